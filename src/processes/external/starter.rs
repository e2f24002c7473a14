//! The example miners, learners and oracles, for users to start from.

use std::io;

use serde::Deserialize;
use utoipa::ToSchema;

use super::MANIFEST_FILE;
use crate::base::archive::{NamedFile, pack};

#[derive(Clone, Copy, Debug, Deserialize, ToSchema)]
#[non_exhaustive]
pub enum Starter {
    #[serde(rename = "python.zip")]
    Python,
    #[serde(rename = "java.zip")]
    Java,
    #[serde(rename = "aalpy.zip")]
    Aalpy,
    #[serde(rename = "pm4py.zip")]
    Pm4py,
    #[serde(rename = "flexfringe.zip")]
    Flexfringe,
    #[serde(rename = "python-learner.zip")]
    PythonLearner,
    #[serde(rename = "aalpy-learner.zip")]
    AalpyLearner,
    #[serde(rename = "python-oracle.zip")]
    PythonOracle,
    #[serde(rename = "aalpy-oracle.zip")]
    AalpyOracle,
}

macro_rules! example {
    ($folder:literal, $entry:literal) => {
        [
            NamedFile::new(
                $entry,
                include_str!(concat!("../../../examples/", $folder, "/", $entry)),
            ),
            NamedFile::new(
                MANIFEST_FILE,
                include_str!(concat!("../../../examples/", $folder, "/miner.toml")),
            ),
        ]
    };
}

impl Starter {
    /// What its download is called.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Python => "python-miner.zip",
            Self::Java => "java-miner.zip",
            Self::Aalpy => "aalpy-miner.zip",
            Self::Pm4py => "pm4py-miner.zip",
            Self::Flexfringe => "flexfringe-miner.zip",
            Self::PythonLearner => "python-learner.zip",
            Self::AalpyLearner => "aalpy-learner.zip",
            Self::PythonOracle => "python-oracle.zip",
            Self::AalpyOracle => "aalpy-oracle.zip",
        }
    }

    /// It can be uploaded as it is.
    pub fn to_zip(self) -> io::Result<Vec<u8>> {
        pack(match self {
            Self::Python => example!("miners/python", "ktail.py"),
            Self::Java => example!("miners/java", "History.java"),
            Self::Aalpy => example!("miners/aalpy", "aalpy_adapter.py"),
            Self::Pm4py => example!("miners/pm4py", "pm4py_adapter.py"),
            Self::Flexfringe => example!("miners/flexfringe", "flexfringe_adapter.py"),
            Self::PythonLearner => example!("learners/python", "lstar.py"),
            Self::AalpyLearner => example!("learners/aalpy", "aalpy_learner.py"),
            Self::PythonOracle => example!("oracles/python", "random_wp.py"),
            Self::AalpyOracle => example!("oracles/aalpy", "aalpy_oracle.py"),
        })
    }
}
