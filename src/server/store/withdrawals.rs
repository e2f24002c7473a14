//! Work that an administrator has withdrawn.

use jiff::Timestamp;

use super::sql::{Record, sql};
use super::{Result, Store, Work, now, time, variant};

#[derive(Clone, Debug)]
pub struct Withdrawal {
    pub id: i64,
    pub work: Work,
    /// The work may have been deleted since.
    pub work_id: i64,
    pub name: String,
    pub owner: Option<String>,
    pub created_at: Timestamp,
}

impl Work {
    /// Whether its rows have a `hash` of their content.
    fn has_hash(self) -> bool {
        matches!(self, Self::Library | Self::Miners)
    }

    /// The condition that a row of its table is withdrawn. That holds for its owner's other
    /// uploads of the same content too.
    pub(super) fn is_withdrawn(self) -> String {
        let same_content = match self.has_hash() {
            true => format!("(taken.hash = {self}.hash AND taken.owner_id = {self}.owner_id)"),
            false => "FALSE".to_owned(),
        };
        format!(
            "EXISTS (SELECT 1 FROM withdrawals AS taken
             WHERE taken.work = '{self}' AND (taken.work_id = {self}.id OR {same_content}))"
        )
    }
}

impl Store {
    /// Makes a piece of work private until the withdrawal is lifted.
    pub async fn withdraw(&self, work: Work, id: i64, name: &str) -> Result<()> {
        let mut transaction = self.begin().await?;
        let hash = if work.has_hash() { "hash" } else { "NULL" };
        let insert = sql(format!(
            "INSERT INTO withdrawals (work, work_id, name, owner_id, hash, created_at)
             SELECT '{work}', id, ?, owner_id, {hash}, ? FROM {work} WHERE id = ? ON CONFLICT DO NOTHING"
        ));
        insert.bind(name).bind(now()).bind(id).run(&mut transaction).await?;
        let hide = format!(
            "UPDATE {work} SET is_public = FALSE WHERE is_public AND {}",
            work.is_withdrawn()
        );
        sql(hide).run(&mut transaction).await?;
        transaction.commit().await
    }

    /// Newest first.
    pub async fn withdrawals(&self) -> Result<Vec<Withdrawal>> {
        let query =
            sql("SELECT *, (SELECT name FROM users WHERE users.id = owner_id) AS owner_name
             FROM withdrawals ORDER BY id DESC");
        let withdrawal = |row: &Record| {
            Ok(Withdrawal {
                id: row.get("id")?,
                work: variant(row.get("work")?)?,
                work_id: row.get("work_id")?,
                name: row.get("name")?,
                owner: row.get("owner_name")?,
                created_at: time(row.get("created_at")?)?,
            })
        };
        query.all(&self.readers).await?.iter().map(withdrawal).collect()
    }

    /// Says whether there was such a withdrawal. The work stays private.
    pub async fn lift_withdrawal(&self, id: i64) -> Result<bool> {
        Ok(sql("DELETE FROM withdrawals WHERE id = $1").bind(id).run(&self.writer).await? > 0)
    }

    /// Whether anyone's miner with these files is withdrawn.
    pub async fn is_package_withdrawn(&self, hash: &str) -> Result<bool> {
        let query = sql("SELECT 1 FROM withdrawals WHERE work = 'miners' AND hash = $1 LIMIT 1");
        Ok(query.bind(hash).optional(&self.readers).await?.is_some())
    }
}
