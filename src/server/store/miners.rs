//! Uploaded miners, one row for each version.

use std::sync::Arc;

use jiff::Timestamp;

use super::sql::{Record, Transaction, sql};
use super::work::accessors;
use super::{
    Ownership, Result, Scope, Store, Stored, Work, from_json, now, time, to_json, unreadable,
};
use crate::processes::external::{External, Host, MinerInfo, Version};

#[derive(Clone, Debug)]
pub struct UploadedMiner {
    pub id: i64,
    pub version: Version,
    /// The size of its zip.
    pub bytes: u64,
    pub ownership: Ownership,
    pub created_at: Timestamp,
}

impl Stored for UploadedMiner {
    const WORK: Work = Work::Miners;

    fn from_row(row: &Record) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            version: Version { hash: row.get("hash")?, manifest: from_json(row, "manifest")? },
            bytes: row.count("bytes")?,
            ownership: Ownership::from_row(row)?,
            created_at: time(row.get("created_at")?)?,
        })
    }

    accessors!(version.manifest.name);
}

const NEXT_TURN: &str = "SELECT COALESCE(MAX(turn), 0) + 1 FROM miners WHERE name = $1";

impl Store {
    /// Makes this the owner's newest version, and gives its id. One that they have keeps its id.
    pub async fn add_miner(
        &self,
        version: &Version,
        zip: &[u8],
        owner: Option<i64>,
    ) -> Result<i64> {
        let mut transaction = self.begin().await?;
        let Version { hash, manifest } = version;
        let turn: i64 = sql(NEXT_TURN).bind(&manifest.name).number(&mut transaction).await?;
        let renew = sql(
            "UPDATE miners SET turn = $1 WHERE name = $2 AND hash = $3 AND owner_id IS NOT DISTINCT FROM $4 RETURNING id",
        );
        let known = renew
            .bind(turn)
            .bind(&manifest.name)
            .bind(hash)
            .bind(owner)
            .value(&mut transaction)
            .await?;
        let id = match known {
            Some(id) => id,
            None => {
                keep_package(&mut transaction, hash, zip).await?;
                let insert = sql(
                    "INSERT INTO miners (name, hash, manifest, turn, owner_id, is_public, bytes, created_at)
                     VALUES ($1, $2, $3, $4, $5, FALSE, $6, $7) RETURNING id",
                );
                let insert = insert
                    .bind(&manifest.name)
                    .bind(hash)
                    .bind(to_json(manifest)?)
                    .bind(turn)
                    .bind(owner);
                insert.bind(zip.len()).bind(now()).number(&mut transaction).await?
            }
        };
        transaction.commit().await?;
        Ok(id)
    }

    /// Everyone's versions under a name that `scope` may see, the last uploaded first.
    pub async fn miners_named(&self, name: &str, scope: Scope) -> Result<Vec<UploadedMiner>> {
        self.list(Work::Miners.visible(scope).push(" AND name = ? ORDER BY turn DESC").bind(name))
            .await
    }

    pub async fn package(&self, hash: &str) -> Result<Vec<u8>> {
        let query = sql("SELECT zip FROM packages WHERE hash = $1").bind(hash);
        query.value(&self.readers).await?.ok_or_else(|| unreadable("a miner's files are missing"))
    }

    /// The work of making miners ready to run, which can be heavy.
    pub async fn miner_loader(
        &self,
        miners: &[MinerInfo],
        host: &Arc<Host>,
    ) -> Result<impl FnOnce() -> Result<Vec<External>> + use<>> {
        let host = host.clone();
        let packed = self.packed(miners).await?;
        Ok(move || {
            packed
                .into_iter()
                .map(|(info, zip)| host.load_zip(info, zip).map_err(unreadable))
                .collect()
        })
    }

    pub(super) async fn packed(&self, miners: &[MinerInfo]) -> Result<Vec<(MinerInfo, Vec<u8>)>> {
        let mut packed = Vec::new();
        for info in miners {
            packed.push((info.clone(), self.package(&info.version.hash).await?));
        }
        Ok(packed)
    }
}

/// Stores a miner's files once.
pub(super) async fn keep_package(
    connection: &mut Transaction,
    hash: &str,
    zip: &[u8],
) -> Result<()> {
    let keep = sql("INSERT INTO packages (hash, zip) VALUES ($1, $2) ON CONFLICT DO NOTHING");
    keep.bind(hash).bind(zip).run(connection).await?;
    Ok(())
}
