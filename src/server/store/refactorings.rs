//! Checks of Z refactorings, finished or not.

use jiff::Timestamp;

use super::jobs::IS_UNFINISHED;
use super::sql::{Record, sql};
use super::work::accessors;
use super::{
    Ownership, Result, Status, Store, Stored, Work, from_json, now, time, to_json, variant,
};
use crate::formal::refactoring::{Options, Report, Request};

#[derive(Clone, Debug)]
pub struct Refactoring {
    pub id: i64,
    /// The name of its state schema.
    pub name: String,
    pub options: Options,
    pub status: Status,
    pub error: Option<String>,
    pub report: Option<Report>,
    pub ownership: Ownership,
    pub created_at: Timestamp,
}

impl Refactoring {
    /// The scope of the check. If the user left it to the documents, it is known only once the
    /// check is done.
    pub fn scope(&self) -> Option<usize> {
        self.report.as_ref().map(|report| report.scope).or(self.options.scope)
    }
}

impl Stored for Refactoring {
    const WORK: Work = Work::Refactorings;

    fn from_row(row: &Record) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            name: row.get("name")?,
            options: from_json(row, "options")?,
            status: variant(row.get("status")?)?,
            error: row.get("error")?,
            report: from_json(row, "report")?,
            ownership: Ownership::from_row(row)?,
            created_at: time(row.get("created_at")?)?,
        })
    }

    accessors!(name);
}

impl Store {
    pub async fn add_refactoring(
        &self,
        name: &str,
        request: &Request,
        owner: Option<i64>,
    ) -> Result<i64> {
        let json = to_json(request)?;
        let mut transaction = self.begin().await?;
        let insert = sql(
            "INSERT INTO refactorings (name, options, status, starts, report, owner_id, is_public, bytes, created_at)
             VALUES (?, ?, 'queued', 0, 'null', ?, FALSE, ?, ?) RETURNING id",
        );
        let insert = insert.bind(name).bind(to_json(&request.options)?).bind(owner);
        let id = insert.bind(json.len()).bind(now()).number(&mut transaction).await?;
        let insert =
            sql("INSERT INTO refactoring_requests (refactoring_id, request) VALUES (?, ?)");
        insert.bind(id).bind(json).run(&mut transaction).await?;
        transaction.commit().await.map(|()| id)
    }

    pub async fn refactoring_request(&self, id: i64) -> Result<Option<Request>> {
        let query =
            sql("SELECT request FROM refactoring_requests WHERE refactoring_id = ?").bind(id);
        query.optional(&self.readers).await?.map(|row| from_json(&row, "request")).transpose()
    }

    /// A refactoring that has ended stays as it is.
    pub async fn finish_refactoring(&self, id: i64, report: &Report) -> Result<()> {
        let json = to_json(report)?;
        let update = sql(format!(
            "UPDATE refactorings SET status = 'done', bytes = bytes + ?, report = ?
             WHERE id = ? AND {IS_UNFINISHED}"
        ));
        update.bind(json.len()).bind(json).bind(id).run(&self.writer).await.map(drop)
    }
}
