//! `minerbench traces`

use std::path::{Path, PathBuf};

use clap::Args;

use super::Result;
use super::options::text_of;
use super::out_folder::OutFolder;
use super::output::{print, progress_bar};
use super::systems::plan_with_files;
use crate::base::diagnostic::{Diagnostic, counted};
use crate::benchmark::experiment::{MAX_SPEC_BYTES, Spec};
use crate::models::formats::load;

/// All that the command writes into its folder.
const NAMES: [&str; 7] =
    ["instances.csv", "README.md", "example.py", "json", "negatives", "traces", "abbadingo"];

#[derive(Args)]
pub(super) struct Traces {
    /// The experiment, in TOML or JSON; its miners do not matter
    spec: PathBuf,
    /// Gets each instance's traces in three formats, with a README and an example miner
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Traces {
    pub fn execute(self) -> Result {
        let bytes = load(&self.spec, MAX_SPEC_BYTES)?;
        let text = text_of(&self.spec, &bytes)?;
        let in_spec = |error: Diagnostic| error.in_file(self.spec.display());
        let spec = Spec::parse(&text).map_err(in_spec)?.with_placeholder_miner();
        let beside = self.spec.parent().unwrap_or(Path::new(""));
        let (plan, _) = plan_with_files(spec, beside, Vec::new(), &[]).map_err(in_spec)?;
        plan.check_handout().map_err(in_spec)?;
        let mut folder = OutFolder::open(&self.out)?;
        // Another experiment's traces would mix with these, and the example may have been edited.
        let is_taken = |name: &&str| {
            let path = self.out.join(name);
            path.is_file() || path.read_dir().is_ok_and(|mut entries| entries.next().is_some())
        };
        if let Some(name) = NAMES.into_iter().find(is_taken) {
            let cause = format!("it has {name} already; choose another folder");
            return Err(Diagnostic::new(cause).in_file(self.out.display()).into());
        }
        let bar = progress_bar(plan.instance_count() as u64, "instances");
        plan.hand_out(None, |files| {
            bar.inc(1);
            files.into_iter().try_for_each(|file| folder.add(&file.path, file.bytes))
        })?;
        folder.commit([])?;
        drop(bar);
        Ok(print(format_args!(
            "Wrote the traces of {}. {} says how to compare your models.",
            counted(plan.instance_count(), "instance"),
            self.out.join("README.md").display()
        ))?)
    }
}
