//! What all kinds of users' work share: an owner, a size, and being public or not.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::sql::{Place, Query, Record, Transaction, sql};
use super::terms::require_in_time;
use super::{Result, Store};

pub(super) const REMOVE_UNUSED_MODELS: &str = "DELETE FROM models
    WHERE NOT EXISTS (SELECT 1 FROM models_of_experiments AS used WHERE used.hash = models.hash)
      AND NOT EXISTS (SELECT 1 FROM models_of_submissions AS used WHERE used.hash = models.hash)";

pub(super) const REMOVE_UNUSED_PACKAGES: &str = "DELETE FROM packages WHERE hash NOT IN (
    SELECT hash FROM miners UNION SELECT hash FROM experiment_packages
    UNION SELECT package FROM submissions WHERE package IS NOT NULL)";

/// A kind of work. It displays as the name of its table, which is also its place in addresses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Work {
    Experiments,
    Library,
    Challenges,
    Submissions,
    Miners,
    Covers,
    Refactorings,
}

impl Work {
    pub const ALL: [Self; 7] = [
        Self::Experiments,
        Self::Library,
        Self::Challenges,
        Self::Submissions,
        Self::Miners,
        Self::Covers,
        Self::Refactorings,
    ];

    pub fn noun(self) -> &'static str {
        match self {
            Self::Experiments => "experiment",
            Self::Library => "library item",
            Self::Challenges => "challenge",
            Self::Submissions => "submission",
            Self::Miners => "miner",
            Self::Covers => "cover",
            Self::Refactorings => "refactoring",
        }
    }

    /// Whether it keeps the files that it was made from, which are published apart from it.
    fn has_sources(self) -> bool {
        matches!(self, Self::Covers | Self::Refactorings | Self::Submissions)
    }

    /// The user whose quota and threads it takes, in SQL. A baseline takes those of its challenge's owner.
    pub(super) fn payer(self) -> &'static str {
        if self != Self::Submissions {
            return "owner_id";
        }
        "CASE WHEN is_baseline
         THEN (SELECT owner_id FROM challenges WHERE challenges.id = challenge_id)
         ELSE owner_id END"
    }

    /// Its rows with their owners' names, ready for a condition.
    pub(super) fn select(self) -> Query {
        sql(format!(
            "SELECT *, (SELECT name FROM users WHERE users.id = owner_id) AS owner_name,
                    {} AS is_withdrawn FROM {self} WHERE ",
            self.is_withdrawn()
        ))
    }

    /// Its rows that are published, or that [`Scope::owns`].
    pub(super) fn visible(self, scope: Scope) -> Query {
        scope.bound_to(self.select().push(&format!("(is_public OR {})", Scope::OWNS)))
    }
}

impl fmt::Display for Work {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Clone, Debug, Default, Serialize, ToSchema)]
pub struct Ownership {
    #[serde(skip)]
    pub owner_id: Option<i64>,
    /// Null for work that was made without accounts.
    pub owner: Option<String>,
    /// Whether others may see it.
    pub published: bool,
    /// Whether an administrator keeps it from being published.
    pub withdrawn: bool,
}

impl Ownership {
    pub(super) fn from_row(row: &Record) -> Result<Self> {
        Ok(Self {
            owner_id: row.get("owner_id")?,
            owner: row.get("owner_name")?,
            published: row.get("is_public")?,
            withdrawn: row.get("is_withdrawn")?,
        })
    }
}

/// Whose work counts as someone's own.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scope {
    pub everyone: bool,
    pub user: Option<i64>,
    pub ownerless: bool,
}

impl Scope {
    /// [`Scope::owns`] as a condition, whose values [`Scope::bound_to`] gives.
    pub(super) const OWNS: &str = "(? OR owner_id = ? OR (owner_id IS NULL AND ?))";

    pub(super) fn bound_to(self, query: Query) -> Query {
        query.bind(self.everyone).bind(self.user).bind(self.ownerless)
    }

    pub fn owns(self, ownership: &Ownership) -> bool {
        self.everyone || ownership.owner_id.map_or(self.ownerless, |owner| self.user == Some(owner))
    }
}

/// A kind of work as a type.
pub trait Stored: Sized {
    const WORK: Work;

    fn from_row(row: &Record) -> Result<Self>;
    fn id(&self) -> i64;
    fn name(&self) -> &str;
    fn ownership(&self) -> &Ownership;
}

/// The accessors of [`Stored`], given the field that holds the name.
macro_rules! accessors {
    ($($name:ident).+) => {
        fn id(&self) -> i64 {
            self.id
        }

        fn name(&self) -> &str {
            &self.$($name).+
        }

        fn ownership(&self) -> &Ownership {
            &self.ownership
        }
    };
}
pub(super) use accessors;

impl Store {
    pub(super) async fn list<T: Stored>(&self, query: Query) -> Result<Vec<T>> {
        query.all(&self.readers).await?.iter().map(T::from_row).collect()
    }

    pub async fn find<T: Stored>(&self, id: i64) -> Result<Option<T>> {
        Ok(self.list(T::WORK.select().push("id = ?").bind(id)).await?.pop())
    }

    /// The newest that `scope` may see, among those whose ids are below `before`.
    pub async fn newest<T: Stored>(&self, scope: Scope, before: i64, limit: u32) -> Result<Vec<T>> {
        let query = T::WORK.visible(scope).push(" AND id < ? ORDER BY id DESC LIMIT ?");
        self.list(query.bind(before).bind(limit)).await
    }

    /// A user's newest.
    pub async fn owned<T: Stored>(&self, user: i64, limit: u32) -> Result<Vec<T>> {
        let query = T::WORK.select().push("owner_id = ? ORDER BY id DESC LIMIT ?");
        self.list(query.bind(user).bind(limit)).await
    }

    /// Publishes all or none. `with_sources` adds a cover's project, a refactoring's documents or
    /// a submission's models.
    pub async fn publish(&self, pieces: &[(Work, i64)], with_sources: bool) -> Result<()> {
        let mut transaction = self.begin().await?;
        for &(work, id) in pieces {
            let sources =
                if with_sources && work.has_sources() { ", is_source_public = TRUE" } else { "" };
            let update = sql(format!("UPDATE {work} SET is_public = TRUE{sources} WHERE id = ?"));
            update.bind(id).run(&mut transaction).await?;
        }
        transaction.commit().await
    }

    pub async fn unpublish(&self, work: Work, id: i64) -> Result<()> {
        let sources = if work.has_sources() { ", is_source_public = FALSE" } else { "" };
        let update = sql(format!("UPDATE {work} SET is_public = FALSE{sources} WHERE id = ?"));
        update.bind(id).run(&self.writer).await.map(drop)
    }

    /// The work must be a cover, a refactoring or a submission.
    pub async fn has_published_sources(&self, work: Work, id: i64) -> Result<bool> {
        let query = sql(format!("SELECT 1 FROM {work} WHERE id = ? AND is_source_public"));
        Ok(query.bind(id).optional(&self.readers).await?.is_some())
    }

    /// Removes a piece of work with all that hangs on it.
    pub async fn delete(&self, work: Work, id: i64) -> Result<()> {
        let mut transaction = self.begin().await?;
        if work == Work::Submissions {
            require_in_time(&mut transaction, "id", id).await?;
        }
        if work == Work::Miners {
            disown_bundled_copies(&mut transaction, id).await?;
        }
        for statement in [
            format!("DELETE FROM {work} WHERE id = ?"),
            format!("DELETE FROM languages WHERE work = '{work}' AND work_id = ?"),
            // One with a hash goes on holding for new uploads of that content.
            format!(
                "DELETE FROM withdrawals WHERE work = '{work}' AND work_id = ? AND hash IS NULL"
            ),
        ] {
            sql(statement).bind(id).run(&mut transaction).await?;
        }
        remove_unused_files(&mut transaction).await?;
        transaction.commit().await
    }

    pub async fn bytes_used(&self, user: i64) -> Result<u64> {
        bytes_used(user, (&self.readers).into()).await
    }
}

/// All that counts against a user's quota.
pub(super) async fn bytes_used(user: i64, place: Place<'_>) -> Result<u64> {
    let sums = Work::ALL.map(|work| {
        let bytes = if work.keeps_models() { "bytes + model_bytes" } else { "bytes" };
        format!("(SELECT COALESCE(SUM({bytes}), 0) FROM {work} WHERE owner_id = $1)")
    });
    // The rest of a baseline is in its challenge's `bytes`.
    let of_baselines = "(SELECT COALESCE(SUM(model_bytes), 0) FROM submissions WHERE is_baseline
                         AND challenge_id IN (SELECT id FROM challenges WHERE owner_id = $1))";
    let of_clients = "(SELECT COALESCE(SUM(run_bytes), 0) FROM clients
                       WHERE submission_id IN (SELECT id FROM submissions WHERE owner_id = $1))";
    let of_work = sums.join(" + ");
    let query = sql(format!("SELECT CAST({of_work} + {of_baselines} + {of_clients} AS BIGINT)"));
    Ok(query.bind(user).number(place).await?.unsigned_abs())
}

pub(super) async fn remove_unused_files(transaction: &mut Transaction) -> Result<()> {
    let contents = "DELETE FROM contents WHERE hash NOT IN (SELECT hash FROM library UNION SELECT hash FROM experiment_contents)";
    sql(contents).run(&mut *transaction).await?;
    sql(REMOVE_UNUSED_MODELS).run(&mut *transaction).await?;
    sql(REMOVE_UNUSED_PACKAGES).run(transaction).await.map(drop)
}

/// Deleting a miner also ends the copies of it that its owner's replays have.
async fn disown_bundled_copies(transaction: &mut Transaction, miner: i64) -> Result<()> {
    let update = sql("UPDATE experiment_packages SET is_bundled = FALSE WHERE EXISTS (
             SELECT 1 FROM miners, experiments
             WHERE miners.id = $1 AND miners.hash = experiment_packages.hash
               AND experiments.id = experiment_packages.experiment_id
               AND experiments.owner_id IS NOT DISTINCT FROM miners.owner_id)");
    update.bind(miner).run(transaction).await.map(drop)
}
