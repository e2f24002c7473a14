//! An experiment in one zip: its spec, inputs, results and kept models.
//!
//! A bundle may come from anyone. Reading one checks it, and runs nothing.

mod index;
mod inputs;
mod models;
mod outline;
mod rows;
#[cfg(test)]
mod tests;
mod verdict;

pub use inputs::Inputs;
pub use models::BundledModels;
pub use outline::Outline;
pub use rows::leading_rows;
pub use verdict::{Difference, Replay, Verdict, first_difference};

use std::collections::HashMap;
use std::ops::Range;

use crate::base::archive::{self, NamedFile};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::benchmark::experiment::{Plan, Row, Upload, content_hash};
use crate::benchmark::suite::terms_text;
use crate::processes::external::Package;
use index::{INDEX_FILE, Index, miner_file, system_file, upload_file};

const RESULTS_FILE: &str = "results.csv";
const ABOUT_SUITES: &str = "\
This experiment uses public suites that other people made. If this bundle has a folder `suites`,
that holds their data, which no licence lets you pass on. Without that folder the bundle still
replays, wherever `minerbench suite fetch NAME` has been run.
";

#[derive(Debug)]
pub struct Bundle {
    /// Enough to report on it, but not to run it.
    pub plan: Plan,
    /// The version of minerbench that packed it.
    pub packed_by: String,
    pub inputs: Inputs,
    /// They are in the order of trials.
    pub rows: Vec<Row>,
}

impl Bundle {
    /// `results` is the whole of `results.csv`.
    pub fn pack(plan: &Plan, inputs: Inputs, results: Vec<u8>) -> Result<Vec<u8>, Diagnostic> {
        inputs.check_room(results.len() as u64)?;
        let index = Index::new(plan, &inputs);
        let unwritable =
            |cause: String| Diagnostic::new(format!("the bundle cannot be packed: {cause}"));
        let json =
            serde_json::to_vec_pretty(&index).map_err(|error| unwritable(error.to_string()))?;
        let mut files = vec![
            NamedFile::new(INDEX_FILE, json),
            NamedFile::new("spec.toml", index.plan()?.to_toml()),
            NamedFile::new(RESULTS_FILE, results),
        ];
        files.extend(
            terms_text(plan.spec())
                .map(|terms| NamedFile::new("TERMS.txt", format!("{ABOUT_SUITES}\n{terms}"))),
        );
        let systems = inputs.systems.into_iter().enumerate();
        files
            .extend(systems.filter_map(|(at, json)| {
                Some(NamedFile::new(system_file(plan.spec(), at), json?))
            }));
        let miners = inputs.miners.into_iter().enumerate();
        files.extend(miners.filter_map(|(at, zip)| Some(NamedFile::new(miner_file(at), zip?))));
        let uploads = inputs.uploads.into_iter().enumerate();
        files.extend(uploads.filter_map(|(at, json)| Some(NamedFile::new(upload_file(at), json?))));
        files.extend(inputs.models.into_files().map_err(|error| unwritable(error.to_string()))?);
        archive::pack(files).map_err(|error| unwritable(error.to_string()))
    }

    pub fn read(file: &NamedFile) -> Result<Self, Diagnostic> {
        if !file.is_zip() {
            return Err(Diagnostic::new("it is no bundle, as it is no zip").in_file(&file.path));
        }
        Self::from_files(archive::unpack_all(std::slice::from_ref(file))?)
            .map_err(|error| Diagnostic::new(error.to_string()).in_file(&file.path))
    }

    fn from_files(files: Vec<NamedFile>) -> Result<Self, Diagnostic> {
        // Someone may have unpacked it, and zipped up the folder.
        let folder = files.iter().find_map(|file| file.path.strip_suffix(INDEX_FILE));
        let folder = folder.unwrap_or_default().to_owned();
        let mut files: HashMap<_, _> = files.into_iter().map(|it| (it.path, it.bytes)).collect();
        let mut take = |path: &str| files.remove(&format!("{folder}{path}"));
        let missing = |path: &str| Diagnostic::new(format!("it is no bundle, as it has no {path}"));
        let in_index = |error: Diagnostic| error.in_file(INDEX_FILE);
        let index = Index::parse(&take(INDEX_FILE).ok_or_else(|| missing(INDEX_FILE))?)
            .map_err(in_index)?;
        let plan = index.plan().map_err(in_index)?;
        let results = take(RESULTS_FILE).ok_or_else(|| missing(RESULTS_FILE))?;
        let rows = rows::parse(&plan, &results).map_err(|error| error.in_file(RESULTS_FILE))?;
        let mut inputs = Inputs::default();
        let mut take_json = |path: String, name: &str, hash: &str| {
            let checked = |bytes| {
                let json = String::from_utf8(bytes).ok().filter(|json| content_hash(json) == hash);
                json.ok_or_else(|| altered(name).in_file(&path))
            };
            take(&path).map(checked).transpose()
        };
        for (at, info) in plan.systems().enumerate() {
            inputs.systems.push(take_json(system_file(plan.spec(), at), &info.name, &info.hash)?);
        }
        for (at, Upload { info, .. }) in plan.uploads().iter().enumerate() {
            inputs.uploads.push(take_json(upload_file(at), &info.name, &info.hash)?);
        }
        inputs.models = BundledModels::read(&rows, &mut take)?;
        inputs.miners = (0..plan.own_miners().len()).map(|at| take(&miner_file(at))).collect();
        Ok(Self { plan, packed_by: index.minerbench, inputs, rows })
    }

    /// The stretches of its plan's trials of which it has no row, as after a cancel. A replay has
    /// nothing to check there, and skips them.
    pub fn gaps(&self) -> Vec<Range<u64>> {
        let mut gaps = Vec::new();
        let mut reached = 0;
        for trial in self.rows.iter().map(|row| row.trial).chain([self.plan.trial_count()]) {
            gaps.extend((reached < trial).then_some(reached..trial));
            reached = trial + 1;
        }
        gaps
    }

    /// The number of trials of which it has rows.
    pub fn trial_count(&self) -> u64 {
        self.rows.chunk_by(|a, b| a.trial == b.trial).count() as u64
    }

    /// The plan's uploads with their models. It fails if the bundle lacks one.
    pub fn uploads(&self) -> Result<Vec<Upload>, Diagnostic> {
        let mut uploads = Vec::new();
        for (at, Upload { info, .. }) in self.plan.uploads().iter().enumerate() {
            let json = self.inputs.uploads[at].as_ref().ok_or_else(|| {
                let name = quoted(&info.name);
                Diagnostic::new(format!("the bundle was packed without the models of {name}"))
            })?;
            let upload = Upload::load(info.clone(), json);
            uploads.push(upload.map_err(|error| error.in_file(upload_file(at)))?);
        }
        Ok(uploads)
    }

    /// The files of one of the plan's own miners, if the bundle has them. How it runs is read from
    /// those files, which its hash covers, and never from the index.
    pub fn package(&self, miner: usize) -> Result<Option<Package>, Diagnostic> {
        let version = &self.plan.own_miners()[miner].info.version;
        let path = miner_file(miner);
        let unpack = |zip: &Vec<u8>| {
            let package =
                Package::new(&[NamedFile::new("miner.zip", zip.clone())], &version.manifest.name)
                    .map_err(|error| Diagnostic::new(error.message))?;
            let is_same = package.version.hash == version.hash;
            is_same.then_some(package).ok_or_else(|| altered(&version.full_name()))
        };
        self.inputs.miners[miner]
            .as_ref()
            .map(unpack)
            .transpose()
            .map_err(|error| error.in_file(path))
    }
}

fn altered(name: &str) -> Diagnostic {
    Diagnostic::new(format!("it is not the {} that the results were made with", quoted(name)))
}
