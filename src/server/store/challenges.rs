//! Challenges and their frozen instances.

use jiff::Timestamp;

use super::languages::{UNKNOWN_LANGUAGE, insert_languages};
use super::sql::{Record, sql};
use super::submissions::{NewSubmission, insert_submission};
use super::terms::rules_in;
use super::work::accessors;
use super::{Ownership, Result, Store, Stored, Work, now, time, to_json, unreadable};
use crate::benchmark::challenge::{Frozen, Material, Rules};

/// Set once the standard challenge has been made, so that it stays gone if it is deleted.
const STANDARD_SETTING: &str = "standard_challenge";

#[derive(Clone, Debug)]
pub struct Challenge {
    pub id: i64,
    pub rules: Rules,
    pub ownership: Ownership,
    pub created_at: Timestamp,
}

impl Stored for Challenge {
    const WORK: Work = Work::Challenges;

    fn from_row(row: &Record) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            rules: rules_in(row)?,
            ownership: Ownership::from_row(row)?,
            created_at: time(row.get("created_at")?)?,
        })
    }

    accessors!(rules.name);
}

/// Who a new challenge is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Standard,
    Owner(Option<i64>),
}

impl Store {
    pub async fn has_made_standard_challenge(&self) -> Result<bool> {
        Ok(self.setting(STANDARD_SETTING).await?.is_some())
    }

    /// It is the only one that counts against no quota.
    pub async fn is_standard_challenge(&self, id: i64) -> Result<bool> {
        let query = sql("SELECT id FROM challenges WHERE id = $1 AND bytes = 0").bind(id);
        Ok(query.optional(&self.readers).await?.is_some())
    }

    /// `languages` are those of the users' automata among its references.
    pub async fn add_challenge(
        &self,
        frozen: &Frozen,
        languages: &[String],
        origin: Origin,
        bytes: u64,
    ) -> Result<i64> {
        let mut transaction = self.begin().await?;
        let owner = if let Origin::Owner(owner) = origin { owner } else { None };
        let insert = sql(
            "INSERT INTO challenges (rules, owner_id, is_public, bytes, created_at) VALUES ($1, $2, $3, $4, $5) RETURNING id",
        );
        let insert =
            insert.bind(to_json(&frozen.rules)?).bind(owner).bind(origin == Origin::Standard);
        let id: i64 = insert.bind(bytes).bind(now()).number(&mut transaction).await?;
        insert_languages(&mut transaction, Work::Challenges, id, languages).await?;
        for (position, material) in (0i64..).zip(&frozen.materials) {
            let insert = sql(
                "INSERT INTO instances (challenge_id, position, traces, reference) VALUES ($1, $2, $3, $4)",
            );
            insert
                .bind(id)
                .bind(position)
                .bind(&*material.traces)
                .bind(material.reference.as_deref())
                .run(&mut transaction)
                .await?;
        }
        for (miner, grades) in &frozen.baselines {
            let baseline = NewSubmission::baseline(id, &frozen.rules, miner, grades.as_ref());
            insert_submission(&mut transaction, &baseline, None).await?;
        }
        if origin == Origin::Standard {
            sql("INSERT INTO settings (name, value) VALUES ($1, 'made')")
                .bind(STANDARD_SETTING)
                .run(&mut transaction)
                .await?;
        }
        transaction.commit().await?;
        Ok(id)
    }

    pub async fn material(&self, challenge: i64, position: usize) -> Result<Material> {
        let query = sql("SELECT * FROM instances WHERE challenge_id = $1 AND position = $2");
        let found = query.bind(challenge).bind(position).optional(&self.readers).await?;
        material(&found.ok_or_else(|| unreadable("an instance is missing"))?)
    }

    /// They come in the order of the challenge's instances.
    pub async fn materials(&self, challenge: i64) -> Result<Vec<Material>> {
        let query = sql(
            "SELECT traces, reference FROM instances WHERE challenge_id = $1 ORDER BY position",
        );
        query.bind(challenge).all(&self.readers).await?.iter().map(material).collect()
    }

    pub async fn challenges_of_unknown_languages(&self) -> Result<Vec<Challenge>> {
        self.holders(UNKNOWN_LANGUAGE).await
    }
}

fn material(row: &Record) -> Result<Material> {
    let traces: String = row.get("traces")?;
    let reference: String = row.get("reference")?;
    Ok(Material { traces: traces.into(), reference: Some(reference.into()) })
}
