//! Cover automata of Event-B machines, finished or not.

use jiff::Timestamp;

use super::jobs::IS_UNFINISHED;
use super::sql::{Record, sql};
use super::work::accessors;
use super::{
    Ownership, Result, Status, Store, Stored, Work, from_json, now, time, to_json, variant,
};
use crate::formal::cover::{Request, Summary, Table};
use crate::formal::eventb::MachineOutline;

#[derive(Clone, Debug)]
pub struct CoverJob {
    pub id: i64,
    /// The name of its Event-B machine.
    pub name: String,
    pub request: Request,
    pub machines: Vec<MachineOutline>,
    /// The earlier cover whose table this one continued.
    pub earlier: Option<i64>,
    pub status: Status,
    pub error: Option<String>,
    pub summary: Option<Summary>,
    pub ownership: Ownership,
    pub created_at: Timestamp,
}

impl Stored for CoverJob {
    const WORK: Work = Work::Covers;

    fn from_row(row: &Record) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            name: row.get("name")?,
            request: from_json(row, "request")?,
            machines: from_json(row, "machines")?,
            earlier: row.get("earlier_id")?,
            status: variant(row.get("status")?)?,
            error: row.get("error")?,
            summary: from_json(row, "summary")?,
            ownership: Ownership::from_row(row)?,
            created_at: time(row.get("created_at")?)?,
        })
    }

    accessors!(name);
}

pub struct NewCover {
    pub name: String,
    pub request: Request,
    pub machines: Vec<MachineOutline>,
    /// The Rodin project, as a zip.
    pub project: Vec<u8>,
    pub earlier: Option<(i64, Table)>,
    pub owner: Option<i64>,
}

impl Store {
    pub async fn add_cover(&self, new: &NewCover) -> Result<i64> {
        let (earlier, table) = new.earlier.as_ref().map(|(id, table)| (*id, table)).unzip();
        let table = to_json(&table)?;
        let mut transaction = self.begin().await?;
        let insert = sql(
            "INSERT INTO covers (name, request, machines, earlier_id, status, starts, summary, owner_id, is_public, bytes, created_at)
             VALUES (?, ?, ?, ?, 'queued', 0, 'null', ?, FALSE, ?, ?) RETURNING id",
        );
        let insert = insert
            .bind(&*new.name)
            .bind(to_json(&new.request)?)
            .bind(to_json(&new.machines)?)
            .bind(earlier);
        let id = insert
            .bind(new.owner)
            .bind(new.project.len() + table.len())
            .bind(now())
            .number(&mut transaction)
            .await?;
        let insert = sql(
            "INSERT INTO cover_contents (cover_id, project, earlier, result) VALUES (?, ?, ?, 'null')",
        );
        insert.bind(id).bind(&new.project[..]).bind(table).run(&mut transaction).await?;
        transaction.commit().await.map(|()| id)
    }

    /// The zip of its project, and the table that it goes on from.
    pub async fn cover_inputs(&self, id: i64) -> Result<Option<(Vec<u8>, Option<Table>)>> {
        let query = sql("SELECT project, earlier FROM cover_contents WHERE cover_id = ?").bind(id);
        let row = query.optional(&self.readers).await?;
        row.map(|row| Ok((row.get("project")?, from_json(&row, "earlier")?))).transpose()
    }

    /// The cover's result as JSON, which may be long.
    pub async fn cover_result(&self, id: i64) -> Result<Option<String>> {
        sql("SELECT result FROM cover_contents WHERE cover_id = ?")
            .bind(id)
            .value(&self.readers)
            .await
    }

    /// `result` is the whole result's JSON. A cover that has ended stays as it is.
    pub async fn finish_cover(&self, id: i64, summary: &Summary, result: &str) -> Result<()> {
        let mut transaction = self.begin().await?;
        let update = sql(format!(
            "UPDATE covers SET status = 'done', summary = ?, bytes = bytes + ?
             WHERE id = ? AND {IS_UNFINISHED}"
        ));
        let update = update.bind(to_json(summary)?).bind(result.len()).bind(id);
        if update.run(&mut transaction).await? == 0 {
            return Ok(());
        }
        sql("UPDATE cover_contents SET result = ? WHERE cover_id = ?")
            .bind(result)
            .bind(id)
            .run(&mut transaction)
            .await?;
        transaction.commit().await
    }
}
