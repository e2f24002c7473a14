//! What a submission records of a miner or learner that the server runs for it.

use serde::{Deserialize, Serialize};

use crate::base::parameters::{Choice, descriptions};
use crate::learning::LEARNERS;
use crate::mining::miners::MINERS;
use crate::processes::external::MinerInfo;

/// A miner or learner that is entered in a challenge.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EnteredMiner {
    /// With every parameter, and with its version if it is a program.
    pub miner: String,
    /// `None` for a built-in one.
    pub own: Option<MinerInfo>,
    /// The version of a built-in one. Release 0.1, in which all had version 1, recorded none.
    #[serde(default)]
    pub version: Option<u32>,
}

impl EnteredMiner {
    pub fn new(choice: &Choice<impl Sized>, own: Option<&MinerInfo>) -> Self {
        let pinned =
            |own: &MinerInfo| MinerInfo { written: own.version.full_name(), ..own.clone() };
        Self { miner: choice.complete.clone(), own: own.map(pinned), version: None }.updated()
    }

    /// Whether this build has another version of it.
    pub fn is_outdated(&self) -> bool {
        self.own.is_none() && version_of(&self.miner) != Some(self.version.unwrap_or(1))
    }

    /// With the version that this build has of it.
    #[must_use]
    pub fn updated(self) -> Self {
        let version = if self.own.is_none() { version_of(&self.miner) } else { None };
        Self { version, ..self }
    }
}

fn version_of(miner: &str) -> Option<u32> {
    let name = miner.split(':').next()?;
    let mut built_in = descriptions(MINERS).into_iter().chain(descriptions(LEARNERS));
    Some(built_in.find(|description| description.name == name)?.version)
}
