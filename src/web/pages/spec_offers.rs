//! What the boxes of the experiment's form stand for: entries of the catalogues, and uploads.

use super::wording::sentence;
use crate::base::parameters::{Description, Parameter};
use crate::processes::external::{Role, Setting};
use crate::server::app::UploadedMiner;

/// What one box stands for.
pub(super) struct Offer {
    pub name: String,
    /// What the spec calls it: without its version, where that means the same.
    pub entry: String,
    pub summary: String,
    pub parameters: Vec<Input>,
    /// An older version of an uploaded miner is shown only if it is ticked.
    pub is_outdated: bool,
}

pub(super) struct Input {
    pub name: String,
    pub help: String,
    pub default: String,
}

impl From<Description> for Offer {
    fn from(Description { name, summary, parameters, .. }: Description) -> Self {
        let input = |p: &Parameter| Input {
            name: p.name.to_owned(),
            help: p.help.to_owned(),
            default: p.spelled_default(),
        };
        Self {
            name: name.to_owned(),
            entry: name.to_owned(),
            summary: summary.to_owned(),
            parameters: parameters.iter().map(input).collect(),
            is_outdated: false,
        }
    }
}

/// The versions under each name must be the last uploaded first, which is how a name is resolved.
pub(super) fn uploaded_offers(
    miners: &[UploadedMiner],
    is_own: fn(&UploadedMiner) -> bool,
    role: Role,
) -> impl Iterator<Item = Offer> {
    let suits = move |miner: &UploadedMiner| miner.version.manifest.kind == role;
    miners.iter().enumerate().filter_map(move |(index, miner)| {
        let manifest = &miner.version.manifest;
        let newer = &miners[..index];
        let input = |(name, setting): (&String, &Setting)| Input {
            name: name.clone(),
            help: if setting.help.is_empty() {
                sentence(&setting.allowed())
            } else {
                format!("{} ({})", setting.help, setting.allowed())
            }
            .trim_end_matches('.')
            .to_owned(),
            default: setting.default.to_string(),
        };
        let by =
            miner.ownership.owner.as_ref().map_or(String::new(), |owner| format!(" by {owner}"));
        let is_repeated =
            newer.iter().any(|other| other.version.full_name() == miner.version.full_name());
        let is_meant = is_own(miner)
            && !newer
                .iter()
                .any(|other| is_own(other) && other.version.manifest.name == manifest.name);
        (suits(miner) && !is_repeated).then(|| Offer {
            name: miner.version.full_name(),
            entry: if is_meant { manifest.name.clone() } else { miner.version.full_name() },
            summary: format!("Uploaded{by}. {}", manifest.summary),
            parameters: manifest.parameters.iter().flatten().map(input).collect(),
            is_outdated: newer.iter().any(|other| {
                other.version.manifest.name == manifest.name
                    && other.ownership.owner == miner.ownership.owner
                    && suits(other)
            }),
        })
    })
}
