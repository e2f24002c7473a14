//! The queues of work that runs in one piece: covers and refactorings.

use super::sql::sql;
use super::{Result, Store, Work};

impl Store {
    /// The oldest that has not ended, and how often a server crashed while it ran. It is now marked as running.
    pub async fn begin_task(&self, work: Work) -> Result<Option<(i64, u32)>> {
        let query = sql(format!(
            "SELECT id, starts FROM {work} WHERE status IN ('queued', 'running') ORDER BY id LIMIT 1"
        ));
        let Some(row) = query.optional(&self.readers).await? else { return Ok(None) };
        let (id, starts): (i64, u32) = (row.get("id")?, row.count("starts")?);
        let update =
            sql(format!("UPDATE {work} SET status = 'running', starts = starts + 1 WHERE id = ?"));
        update.bind(id).run(&self.writer).await.map(|_| Some((id, starts)))
    }

    /// Takes back the start of a task that a clean stop of the server has interrupted.
    pub async fn requeue_task(&self, work: Work, id: i64) -> Result<()> {
        let update = sql(format!(
            "UPDATE {work} SET status = 'queued', starts = starts - 1 WHERE id = ? AND status = 'running'"
        ));
        update.bind(id).run(&self.writer).await.map(drop)
    }

    pub async fn has_task(&self, work: Work, id: i64) -> Result<bool> {
        Ok(sql(format!("SELECT COUNT(*) FROM {work} WHERE id = ?"))
            .bind(id)
            .number(&self.readers)
            .await?
            > 0)
    }

    pub async fn fail_task(&self, work: Work, id: i64, cause: String) -> Result<()> {
        let update = sql(format!("UPDATE {work} SET status = 'failed', error = ? WHERE id = ?"));
        update.bind(cause).bind(id).run(&self.writer).await.map(drop)
    }
}
