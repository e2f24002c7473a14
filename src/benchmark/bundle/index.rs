//! `bundle.json`, which says what a bundle's other files are.

use serde::{Deserialize, Serialize};

use super::Inputs;
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::{
    Plan, Spec, Supplied, SystemEntry, SystemInfo, Upload, UploadInfo, Versions, check_name,
};
use crate::benchmark::suite::SuiteProblem;
use crate::models::formats::{decode, json};
use crate::processes::external::{External, Manifest, MinerInfo, Setting};

pub(super) const INDEX_FILE: &str = "bundle.json";
/// Raise it when a build that reads this version would misread the new one.
const FORMAT_VERSION: u32 = 1;

/// The problems of public suites have a folder of their own, so that it can be taken out.
pub(super) fn system_file(spec: &Spec, index: usize) -> String {
    match SuiteProblem::named(&spec.systems[index]) {
        Some(SuiteProblem { suite, problem }) if !suite.is_bundled() => {
            format!("suites/{}/{}.json", suite.name, problem.name)
        }
        _ => format!("systems/{}.json", index + 1),
    }
}

/// The name of a suite's problem means the same anywhere, unlike a path or a library's number.
fn portable_entry(spec: &Spec, index: usize) -> SystemEntry {
    match &spec.systems[index] {
        entry if SuiteProblem::named(entry).is_some() => entry.clone(),
        // Only so does a replay know that the system's answers were guarded.
        entry if entry.live_name().is_some() => entry.clone(),
        _ => system_file(spec, index).into(),
    }
}

pub(super) fn miner_file(index: usize) -> String {
    format!("miners/{}.zip", index + 1)
}

pub(super) fn upload_file(index: usize) -> String {
    format!("uploads/{}.json", index + 1)
}

#[derive(Serialize, Deserialize)]
pub(super) struct Index {
    format_version: u32,
    pub minerbench: String,
    /// These two are the latest among `versions`, for readers that know no more.
    generator_version: u32,
    scorer_version: u32,
    #[serde(default)]
    versions: Versions,
    /// As it was written, since results name things that way.
    spec: Spec,
    systems: Vec<SystemInfo>,
    miners: Vec<MinerInfo>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    uploads: Vec<UploadInfo>,
    /// The inputs that are not in it, for people.
    #[serde(default)]
    withheld: Vec<String>,
}

impl Index {
    pub fn new(plan: &Plan, inputs: &Inputs) -> Self {
        let systems: Vec<SystemInfo> = plan.systems().cloned().collect();
        let miners: Vec<MinerInfo> =
            plan.own_miners().iter().map(|miner| outline(&miner.info)).collect();
        let lacking = systems.iter().zip(&inputs.systems).filter(|(_, json)| json.is_none());
        let mut withheld: Vec<String> = lacking.map(|(info, _)| info.name.clone()).collect();
        let lacking = miners.iter().zip(&inputs.miners).filter(|(_, zip)| zip.is_none());
        withheld.extend(lacking.map(|(info, _)| info.version.full_name()));
        let uploads = Vec::from_iter(plan.uploads().iter().map(|upload| upload.info.clone()));
        let lacking = uploads.iter().zip(&inputs.uploads).filter(|(_, json)| json.is_none());
        withheld.extend(lacking.map(|(info, _)| info.full_name()));
        let [generator_version, scorer_version] = plan.versions().latest();
        Self {
            format_version: FORMAT_VERSION,
            minerbench: env!("CARGO_PKG_VERSION").to_owned(),
            generator_version,
            scorer_version,
            versions: plan.versions().clone(),
            spec: Spec {
                systems: (0..systems.len()).map(|at| portable_entry(plan.spec(), at)).collect(),
                ..plan.spec().clone()
            },
            systems,
            miners,
            uploads,
            withheld,
        }
    }

    pub fn parse(bytes: &[u8]) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Head {
            format_version: u32,
        }
        let text = decode(bytes)?.certain()?;
        let Head { format_version: found } = json::parse(&text)?;
        if found != FORMAT_VERSION {
            let message =
                format!("this minerbench reads version {FORMAT_VERSION}, not {found}; upgrade it");
            return Err(Diagnostic::new(message).in_field("format_version"));
        }
        let index: Self = json::parse(&text)?;
        index.check().map(|()| index)
    }

    /// These reach terminals, pages and file names without passing any other check.
    fn check(&self) -> Result<(), Diagnostic> {
        let require = |is_sound: bool, field: String| {
            is_sound.then_some(()).ok_or_else(|| Diagnostic::new("it is damaged").in_field(field))
        };
        let is_name = |name: &str| check_name(name).is_ok();
        let is_hash =
            |hash: &str| hash.len() == 64 && hash.bytes().all(|byte| byte.is_ascii_hexdigit());
        require(is_name(&self.minerbench), "minerbench".to_owned())?;
        require(self.systems.len() == self.spec.systems.len(), "systems".to_owned())?;
        // A server takes a table's word for what its data set was made from, and we write none.
        let has_no_table = self.spec.systems.iter().all(|entry| entry.as_name().is_some());
        require(has_no_table, "spec.systems".to_owned())?;
        for (at, SystemInfo { name, hash, log_traces, log, .. }) in self.systems.iter().enumerate()
        {
            let least = if log.is_cross_validated() { 2 } else { 1 };
            let has_traces =
                log_traces.is_none_or(|count| count >= least && u32::try_from(count).is_ok());
            // A file's name in the shell may be longer than the name of a library item.
            let is_line = name.len() <= 1000 && !name.contains(char::is_control);
            require(is_line && is_hash(hash) && has_traces, format!("systems[{at}]"))?;
        }
        for (at, MinerInfo { written, version, .. }) in self.miners.iter().enumerate() {
            let mut entries = self.spec.entrants().1.iter().chain(&self.spec.oracles);
            let is_used = entries.any(|entry| entry.trim_start().starts_with(written));
            let is_first = self.miners[..at].iter().all(|earlier| earlier.written != *written);
            let is_named = is_name(written) && is_hash(&version.hash) && version.is_called(written);
            require(is_used && is_first && is_named, format!("miners[{at}]"))?;
        }
        for (at, UploadInfo { name, hash, notes }) in self.uploads.iter().enumerate() {
            let is_line = |note: &String| note.len() <= 10_000 && !note.contains(char::is_control);
            let has_notes = notes.len() <= 10 && notes.iter().all(is_line);
            let is_named = UploadInfo::check_name(name).is_ok() && is_hash(hash);
            require(is_named && has_notes, format!("uploads[{at}]"))?;
        }
        Ok(())
    }

    pub fn plan(&self) -> Result<Plan, Diagnostic> {
        let systems = self.systems.iter().cloned().map(Supplied::described).collect();
        let miners = self.miners.iter().cloned().map(External::described).collect();
        let uploads = self.uploads.iter().cloned().map(Upload::described).collect();
        let plan = Plan::with_uploads(self.spec.clone(), systems, miners, uploads)?;
        Ok(plan.with_versions(&self.versions))
    }
}

/// No more of a miner than its results show. The rest of its manifest is as private as its files.
fn outline(info: &MinerInfo) -> MinerInfo {
    let bare = |(name, setting): (&String, &Setting)| {
        let default = setting.default.clone();
        (
            name.clone(),
            Setting { default, help: String::new(), min: None, max: None, choices: Vec::new() },
        )
    };
    let (mut outline, manifest) = (info.clone(), &info.version.manifest);
    outline.version.manifest = Manifest {
        name: manifest.name.clone(),
        kind: manifest.kind,
        parameters: manifest.parameters.as_ref().map(|all| all.iter().map(bare).collect()),
        ..Manifest::default()
    };
    outline
}
