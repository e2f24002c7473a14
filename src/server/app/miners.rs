//! Uploading miners, testing them, and finding those that a spec names.

use super::programs::withdrawn;
use super::{App, AppError, Lane, Page, Result, UploadedMiner};
use crate::base::archive::{NamedFile, unpack_all};
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::Notation;
use crate::benchmark::experiment::{Spec, Tried, try_out};
use crate::models::formats::decode;
use crate::processes::external::{
    External, MANIFEST_FILE, MinerInfo, Package, Version, is_built_in_oracle,
};
use crate::processes::sandbox::Confinement;

/// What a miner counts as against a quota, besides its files.
const ROW_BYTES: u64 = 1000;
/// More than any list of a spec may have.
const MAX_ENTRIES: usize = 100;

/// The uploaded miners that some work uses.
#[derive(Default)]
pub(super) struct Named {
    pub infos: Vec<MinerInfo>,
    /// The size of their files, which the work keeps even if the miners are deleted.
    pub bytes: u64,
}

impl Named {
    pub fn described(&self) -> Vec<External> {
        self.infos.iter().cloned().map(External::described).collect()
    }
}

impl App {
    /// How uploaded miners run here, or else why they do not.
    pub fn confinement(&self) -> std::result::Result<Confinement, String> {
        self.host.confinement()
    }

    pub async fn runtimes(&self) -> Result<Vec<String>> {
        let host = self.host.clone();
        self.compute_in(Lane::Pages, move || host.runtimes()).await
    }

    fn require_confinement(&self) -> Result<Confinement> {
        self.confinement().map_err(|cause| {
            AppError::Conflict(format!("this server does not run uploaded miners; {cause}"))
        })
    }

    /// How a miner would run here. If it cannot, `field` is at fault.
    pub(super) async fn confinement_for(
        &self,
        written: &str,
        version: &Version,
        field: String,
    ) -> Result<Confinement> {
        let (host, version) = (self.host.clone(), version.clone());
        let usable =
            tokio::task::spawn_blocking(move || host.runtime_of(&version).and(host.confinement()))
                .await?;
        Ok(usable.map_err(|cause| {
            Diagnostic::new(format!("`{written}` cannot run: {cause}")).in_field(field)
        })?)
    }

    /// Adds a version. One that the actor has already becomes their newest again.
    pub async fn upload_miner(
        &self,
        files: Vec<NamedFile>,
        name: &str,
        warn: impl FnOnce(String),
    ) -> Result<UploadedMiner> {
        let owner = self.paced_writer(&self.limits.new_work)?;
        self.require_confinement()?;
        let host = self.host.clone();
        let name = name.to_owned();
        let read = move || {
            let package = Package::new(&files, &name)?;
            host.runtime_of(&package.version)
                .map_err(|cause| Diagnostic::new(cause).in_field("files"))?;
            let zip = package.to_zip().map_err(|error| AppError::Internal(error.to_string()))?;
            Ok::<_, AppError>((package.version, zip, package.warning))
        };
        let (version, zip, warning) = self.compute_in(Lane::Files, read).await??;
        if let Some(warning) = warning {
            warn(warning);
        }
        let _room = self.reserve(ROW_BYTES + zip.len() as u64).await?;
        self.miner(self.store.add_miner(&version, &zip, owner).await?).await
    }

    pub async fn miner(&self, id: i64) -> Result<UploadedMiner> {
        self.visible(id).await
    }

    pub async fn miners(&self, cursor: Option<u64>, limit: u32) -> Result<Page<UploadedMiner>> {
        self.listed(cursor, limit).await
    }

    /// Up to `limit` versions of the newest miners. Under each name the last uploaded is first.
    pub async fn miners_by_name(&self, limit: u32) -> Result<Vec<UploadedMiner>> {
        let mut versions: Vec<UploadedMiner> = Vec::new();
        for miner in self.miners(None, limit).await?.items {
            let name = &miner.version.manifest.name;
            if !versions.iter().any(|known| known.version.manifest.name == *name) {
                versions.extend(self.store.miners_named(name, self.actor.scope()).await?);
            }
        }
        versions.truncate(limit as usize);
        Ok(versions)
    }

    /// The versions that its owner has under its name, the last uploaded first.
    pub async fn versions_of(&self, miner: &UploadedMiner) -> Result<Vec<UploadedMiner>> {
        let mut found =
            self.store.miners_named(&miner.version.manifest.name, self.actor.scope()).await?;
        found.retain(|other| other.ownership.owner_id == miner.ownership.owner_id);
        Ok(found)
    }

    pub async fn miner_zip(&self, miner: &UploadedMiner) -> Result<Vec<u8>> {
        Ok(self.store.package(&miner.version.hash).await?)
    }

    /// Its manifest as it was typed or uploaded, if it was given one.
    pub async fn manifest_text(
        &self,
        miner: &UploadedMiner,
        warn: impl FnOnce(String),
    ) -> Result<Option<String>> {
        let zip = NamedFile::new("miner.zip", self.miner_zip(miner).await?);
        let files = self.compute(move || unpack_all(&[zip])).await??;
        let Some(file) = files.iter().find(|file| file.path == MANIFEST_FILE) else {
            return Ok(None);
        };
        let text =
            decode(&file.bytes)?.reporting(|warning| warn(format!("{MANIFEST_FILE}: {warning}")));
        Ok(Some(text.into_owned()))
    }

    /// Runs a miner, learner or oracle on a small instance. `parameters` are as in `k=3,x=1`.
    pub async fn test_miner(&self, miner: &UploadedMiner, parameters: &str) -> Result<Tried> {
        self.paced_writer(&self.limits.new_work)?;
        if miner.ownership.withdrawn {
            return Err(withdrawn(&miner.version).into());
        }
        let written = miner.version.full_name();
        let confinement = self.require_confinement()?;
        let text = format!("{written}:{parameters}");
        let info = MinerInfo { written, version: miner.version.clone(), confinement };
        let load = self.store.miner_loader(&[info], &self.host).await?;
        let test = move || {
            let run = load()?[0].choose(&text).map_err(|error| error.in_field("parameters"))?;
            try_out(run.value).map_err(|failure| AppError::Internal(failure.detail))
        };
        self.compute_in(Lane::Programs, test).await?
    }

    /// The uploaded miner that `text` names, ready to run, if it names one.
    pub async fn loaded_miner(&self, text: &str) -> Result<Vec<External>> {
        self.writer()?;
        let named = self.miners_in(&[text.to_owned()], |_| "miner".to_owned()).await?;
        if named.infos.is_empty() {
            return Ok(Vec::new());
        }
        let load = self.store.miner_loader(&named.infos, &self.host).await?;
        Ok(self.compute(load).await??)
    }

    /// The programs among a spec's entrants and oracles.
    pub(super) async fn miners_of(&self, spec: &Spec) -> Result<Named> {
        let (field, entries) = spec.entrants();
        let mut named = self.miners_in(entries, |index| format!("{field}[{index}]")).await?;
        for (index, written) in written_names(&spec.oracles) {
            let field = format!("oracles[{index}]");
            if let Some(program) = self.program_called(written, &field).await?
                && (program.version.manifest.is_oracle() || !is_built_in_oracle(written))
            {
                self.add_program(&mut named, written, program, field).await?;
            }
        }
        Ok(named)
    }

    /// The programs that `texts` name. `field` gives the place of each for an error.
    pub(super) async fn miners_in(
        &self,
        texts: &[String],
        field: impl Fn(usize) -> String,
    ) -> Result<Named> {
        let mut named = Named::default();
        for (index, written) in written_names(texts) {
            let field = field(index);
            if let Some(program) = self.program_called(written, &field).await? {
                self.add_program(&mut named, written, program, field).await?;
            }
        }
        Ok(named)
    }

    /// A bare name is the actor's own newest version. Someone else's needs its version, so that
    /// no one can change what another user's spec runs.
    async fn program_called(&self, written: &str, field: &str) -> Result<Option<UploadedMiner>> {
        let scope = self.actor.scope();
        let name = written.split('@').next().unwrap_or_default();
        let is_pinned = written.contains('@');
        let mut called = self.store.miners_named(name, scope).await?.into_iter().filter(|miner| {
            miner.version.is_called(written) && (is_pinned || scope.owns(&miner.ownership))
        });
        let Some(miner) = called.next() else { return Ok(None) };
        if is_pinned && called.any(|other| other.version.hash != miner.version.hash) {
            let cause = format!("several versions are called `{written}`; give more of the hash");
            return Err(Diagnostic::new(cause).in_field(field).into());
        }
        Ok(Some(miner))
    }

    /// Refuses a program that may not or cannot run here.
    async fn add_program(
        &self,
        named: &mut Named,
        written: &str,
        program: UploadedMiner,
        field: String,
    ) -> Result<()> {
        let UploadedMiner { version, bytes, .. } = program;
        if !self.is_offered(&version).await? {
            return Err(withdrawn(&version).in_field(field).into());
        }
        if !named.infos.iter().any(|info| info.written == written) {
            let confinement = self.confinement_for(written, &version, field).await?;
            named.bytes += bytes;
            named.infos.push(MinerInfo { written: written.to_owned(), version, confinement });
        }
        Ok(())
    }
}

/// The name in each entry, with the entry's index. The plan refuses the entries that are left out.
fn written_names(entries: &[String]) -> Vec<(usize, &str)> {
    let entries = entries.iter().enumerate().take(MAX_ENTRIES);
    entries.filter_map(|(index, entry)| Some((index, Notation::parse(entry).ok()?.name))).collect()
}
