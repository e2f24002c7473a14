//! All that an experiment is run from, as a store keeps it and as it travels to a worker.

use super::{Plan, Spec, Supplied, Upload, UploadInfo};
use crate::base::diagnostic::Diagnostic;
use crate::processes::external::{Host, MinerInfo};

#[derive(Clone, Debug)]
pub struct PlanInputs {
    pub spec: Spec,
    /// The name and JSON of each system.
    pub systems: Vec<(String, String)>,
    /// Each uploaded miner, with its zip.
    pub miners: Vec<(MinerInfo, Vec<u8>)>,
    /// Each set of uploaded models, with its JSON.
    pub uploads: Vec<(UploadInfo, String)>,
}

impl PlanInputs {
    /// Loads its systems and miners, which can be heavy.
    pub fn into_plan(self, host: &Host) -> Result<Plan, Diagnostic> {
        let systems =
            Supplied::all_from_json(self.systems.iter().map(|(name, json)| (name.as_str(), json)))?;
        let miners = self.miners.into_iter().map(|(info, zip)| host.load_zip(info, zip));
        let miners = miners.collect::<Result<_, _>>()?;
        let uploads = self.uploads.into_iter().map(|(info, json)| Upload::load(info, &json));
        Plan::with_uploads(self.spec, systems, miners, uploads.collect::<Result<_, _>>()?)
    }
}
