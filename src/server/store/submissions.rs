//! Submissions to challenges.

use jiff::Timestamp;

use super::exposures::mark_if_exposed;
use super::grades::add_instances;
use super::sql::{Record, Transaction, sql};
use super::terms::admit;
use super::work::accessors;
use super::{
    Ownership, Result, Status, Store, Stored, Work, from_json, time, to_json, unreadable, variant,
};
use crate::benchmark::challenge::{Barred, EnteredMiner, Grades, Rules, Standing};

#[derive(Clone, Debug)]
pub struct Submission {
    pub id: i64,
    pub challenge: i64,
    pub name: String,
    /// Whether it is part of the challenge, and no user's entry.
    pub is_baseline: bool,
    /// The miner or learner that the server runs for it. Uploaded models and clients have none.
    pub entrant: Option<EnteredMiner>,
    /// Whether its learner runs elsewhere, and sends its queries.
    pub is_client: bool,
    /// Whether its owner had queried the challenge's hidden machines before.
    pub is_repeat: bool,
    pub status: Status,
    /// How many instances are done.
    pub completed: u64,
    pub error: Option<String>,
    /// It means nothing unless the status is done. In a competition it is on the practice
    /// instances, and once that is closed on the final ones.
    pub standing: Standing,
    /// The standing that it had until its competition was closed.
    pub practice: Option<Standing>,
    /// Who made it, if it is an entry of a competition.
    pub competitor: Option<String>,
    /// The version of the challenge's measure, or oracle, that scores it.
    pub scorer_version: u32,
    /// Whether the score of each instance is kept.
    pub is_comparable: bool,
    pub ownership: Ownership,
    pub created_at: Timestamp,
}

impl Submission {
    /// As `entrant`, but also for a baseline of release 0.1, which has its miner only as its name.
    pub fn miner(&self) -> Option<EnteredMiner> {
        let named = || EnteredMiner { miner: self.name.clone(), own: None, version: None };
        self.entrant.clone().or_else(|| self.is_baseline.then(named))
    }
}

impl Stored for Submission {
    const WORK: Work = Work::Submissions;

    fn from_row(row: &Record) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            challenge: row.get("challenge_id")?,
            name: row.get("name")?,
            is_baseline: row.get("is_baseline")?,
            entrant: from_json(row, "entrant")?,
            is_client: row.get("is_client")?,
            is_repeat: row.get("is_repeat")?,
            status: variant(row.get("status")?)?,
            completed: row.count("completed")?,
            error: row.get("error")?,
            standing: from_json(row, "standing")?,
            practice: from_json::<Option<Standing>>(row, "practice_standing")?
                .filter(Standing::has_scores),
            competitor: row.get("competitor")?,
            scorer_version: row.count("scorer_version")?,
            is_comparable: row.get("is_comparable")?,
            ownership: Ownership::from_row(row)?,
            created_at: time(row.get("created_at")?)?,
        })
    }

    accessors!(name);
}

pub struct NewSubmission<'a> {
    pub challenge: i64,
    pub rules: &'a Rules,
    pub name: &'a str,
    /// Uploaded models and clients have none.
    pub miner: Option<&'a EnteredMiner>,
    /// Without them, its miner is queued, or its client is awaited.
    pub grades: Option<&'a Grades>,
    pub is_baseline: bool,
    pub owner: Option<i64>,
    pub published: bool,
    /// When the server had the whole request.
    pub received: Timestamp,
}

impl<'a> NewSubmission<'a> {
    pub fn baseline(
        challenge: i64,
        rules: &'a Rules,
        miner: &'a EnteredMiner,
        grades: Option<&'a Grades>,
    ) -> Self {
        Self {
            challenge,
            rules,
            name: &miner.miner,
            miner: Some(miner),
            grades,
            is_baseline: true,
            owner: None,
            published: true,
            received: Timestamp::now(),
        }
    }

    pub fn client(
        challenge: i64,
        rules: &'a Rules,
        name: &'a str,
        owner: Option<i64>,
        published: bool,
        received: Timestamp,
    ) -> Self {
        Self {
            challenge,
            rules,
            name,
            miner: None,
            grades: None,
            is_baseline: false,
            owner,
            published,
            received,
        }
    }

    fn is_client(&self) -> bool {
        self.miner.is_none() && self.grades.is_none()
    }

    /// A built-in learner cannot be told what its user knows of the machines.
    fn could_replay(&self) -> bool {
        let is_users_code = self.miner.is_none_or(|miner| miner.own.is_some());
        is_users_code && !self.is_baseline && self.rules.exposes_machines()
    }
}

/// Who an entry of a competition is from. Without accounts, its name is all there is to go by.
pub fn competitor(owner: Option<i64>, name: &str) -> String {
    owner.map_or_else(|| format!("name:{name}"), |user| format!("user:{user}"))
}

impl Store {
    pub async fn add_submission(&self, submission: &NewSubmission<'_>) -> Result<i64> {
        let mut transaction = self.begin().await?;
        let id = insert_submission(&mut transaction, submission, None).await?;
        transaction.commit().await?;
        Ok(id)
    }

    /// All the baselines of a challenge, whatever their status.
    pub async fn baselines(&self, challenge: i64) -> Result<Vec<Submission>> {
        let query = Work::Submissions.select().push("is_baseline AND challenge_id = ? ORDER BY id");
        self.list(query.bind(challenge)).await
    }

    /// Notes what a miner is run and scored with, before its first instance is stored.
    pub async fn set_versions(&self, id: i64, miner: &EnteredMiner, scorer: u32) -> Result<()> {
        let update = sql("UPDATE submissions SET entrant = $2, scorer_version = $3 WHERE id = $1");
        update.bind(id).bind(to_json(miner)?).bind(scorer).run(&self.writer).await.map(drop)
    }

    /// The paths of its files that are no instance's model.
    pub async fn ignored_files(&self, id: i64) -> Result<Vec<String>> {
        let query = sql("SELECT ignored_files FROM submission_reports WHERE submission_id = $1");
        let row = query.bind(id).optional(&self.readers).await?;
        row.map_or(Ok(Vec::new()), |row| from_json(&row, "ignored_files"))
    }
}

pub(super) async fn insert_submission(
    transaction: &mut Transaction,
    new: &NewSubmission<'_>,
    batch: Option<i64>,
) -> Result<i64> {
    let is_in_competition = new.rules.competition.is_some() && !new.is_baseline;
    let competitor = is_in_competition.then(|| competitor(new.owner, new.name));
    if let Some(competitor) = &competitor {
        admit(transaction, new.challenge, competitor, new.received).await?;
    }
    let id = sql(
        "INSERT INTO submissions (challenge_id, name, is_baseline, merit, standing, scorer_version,
                                  entrant, package, owner_id, is_public, bytes, created_at, batch_id, status, is_client,
                                  competitor, chosen_at)
         VALUES ($1, $2, $3, 0, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16) RETURNING id",
    )
    .bind(new.challenge)
    .bind(new.name)
    .bind(new.is_baseline)
    .bind(to_json(&Standing::default())?)
    .bind(new.rules.scorer_version().map_err(unreadable)?)
    .bind(to_json(&new.miner)?)
    .bind(new.miner.and_then(|miner| miner.own.as_ref()).map(|own| &own.version.hash))
    .bind(new.owner)
    .bind(new.published)
    .bind(new.rules.bytes_of_submission(new.grades))
    .bind(new.received.as_second())
    .bind(batch)
    .bind(if new.is_client() { Status::Running } else { Status::Queued }.to_string())
    .bind(new.is_client())
    .bind(competitor)
    .bind(new.received.as_microsecond())
    .number(&mut *transaction)
    .await?;
    let is_repeat = new.could_replay() && mark_if_exposed(transaction, id).await?;
    if is_repeat && is_in_competition {
        return Err(Barred::Exposed.into());
    }
    if let Some(grades) = new.grades {
        let report =
            sql("INSERT INTO submission_reports (submission_id, ignored_files) VALUES ($1, $2)");
        report.bind(id).bind(to_json(&grades.ignored_files)?).run(&mut *transaction).await?;
        add_instances(transaction, id, new.rules, &grades.instances).await?;
    }
    Ok(id)
}
