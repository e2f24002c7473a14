//! An experiment's inputs, as files that a worker fetches by their hashes.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Result;
use super::broker::Broker;
use super::messages::{FileName, FileRequest, decode, encode};
use super::topic::Topic;
use crate::benchmark::experiment::{PlanInputs, Spec, UploadInfo};
use crate::processes::external::MinerInfo;
use crate::server::mutex::locked;

#[derive(Serialize, Deserialize)]
struct Listing {
    spec: Spec,
    systems: Vec<(String, FileName)>,
    miners: Vec<(MinerInfo, FileName)>,
    uploads: Vec<(UploadInfo, FileName)>,
}

pub struct Parcel {
    pub(super) listing: FileName,
    pub(super) files: HashMap<FileName, Vec<u8>>,
    /// Since when no worker has been able to run it.
    stranded_since: Mutex<Option<Instant>>,
}

impl Parcel {
    /// Packs the inputs of a plan for workers. This is heavy work.
    pub fn pack(PlanInputs { spec, systems, miners, uploads }: PlanInputs) -> Result<Self> {
        let mut files = HashMap::new();
        let mut add = |bytes: Vec<u8>| {
            let name = name_of(&bytes);
            files.insert(name.clone(), bytes);
            name
        };
        let systems = systems.into_iter().map(|(name, json)| (name, add(json.into()))).collect();
        let miners = miners.into_iter().map(|(info, zip)| (info, add(zip))).collect();
        let uploads = uploads.into_iter().map(|(info, json)| (info, add(json.into()))).collect();
        let listing = add(encode(&Listing { spec, systems, miners, uploads })?);
        Ok(Self { listing, files, stranded_since: Mutex::default() })
    }

    pub(super) fn note_run(&self) {
        *locked(&self.stranded_since) = None;
    }

    /// Gives how long that has been so.
    pub(super) fn note_no_able_worker(&self) -> Duration {
        locked(&self.stranded_since).get_or_insert_with(Instant::now).elapsed()
    }

    pub(super) async fn fetch(broker: &Broker, listing: &FileName) -> Result<PlanInputs> {
        let listing: Listing = decode(&fetch_file(broker, listing).await?)?;
        let mut plan_inputs = PlanInputs {
            spec: listing.spec,
            systems: Vec::new(),
            miners: Vec::new(),
            uploads: Vec::new(),
        };
        for (name, file) in listing.systems {
            plan_inputs.systems.push((name, String::from_utf8(fetch_file(broker, &file).await?)?));
        }
        for (info, file) in listing.miners {
            plan_inputs.miners.push((info, fetch_file(broker, &file).await?));
        }
        for (info, file) in listing.uploads {
            plan_inputs.uploads.push((info, String::from_utf8(fetch_file(broker, &file).await?)?));
        }
        Ok(plan_inputs)
    }
}

fn name_of(bytes: &[u8]) -> FileName {
    FileName { hash: format!("{:x}", Sha256::digest(bytes)), bytes: bytes.len() }
}

async fn fetch_file(broker: &Broker, name: &FileName) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while bytes.len() < name.bytes {
        let piece = broker
            .ask(Topic::Files, &FileRequest { name: name.clone(), offset: bytes.len() })
            .await?;
        if piece.is_empty() {
            return Err("the server no longer has a file".into());
        }
        bytes.extend(piece);
    }
    if name_of(&bytes) == *name { Ok(bytes) } else { Err("a file does not have its hash".into()) }
}
