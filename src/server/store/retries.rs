//! Taking back an experiment's failed trials, so that they are run again.

use std::ops::Range;

use super::models::forget_models;
use super::results::{chunks_of, mark_as_done};
use super::sql::sql;
use super::{Result, Store};

impl Store {
    /// Queues an ended experiment again, if it has failed or missing trials. Says whether it did.
    pub async fn retry(&self, id: i64) -> Result<bool> {
        let mut transaction = self.begin().await?;
        let reopen =
            sql("UPDATE experiments SET status = 'queued', error = NULL, finished_at = NULL,
                 completed = completed - failed, failed = 0, attempt = attempt + 1,
                 starts = 0, furthest = 0
             WHERE id = $1 AND status NOT IN ('queued', 'running') AND completed - failed < total");
        if reopen.bind(id).run(&mut transaction).await? == 0 {
            return Ok(false);
        }
        let failed =
            "SELECT DISTINCT trial FROM results WHERE experiment_id = $1 AND outcome <> 'scored'";
        let trials = sql(format!("{failed} ORDER BY trial")).bind(id).all(&mut transaction).await?;
        let trials: Vec<u64> = trials.iter().map(|row| row.count(0)).collect::<Result<_>>()?;
        let kept = without(chunks_of(id, (&mut transaction).into()).await?, &trials);
        forget_models(&mut transaction, id, failed).await?;
        for statement in [
            &format!("DELETE FROM results WHERE experiment_id = $1 AND trial IN ({failed})"),
            "DELETE FROM chunks WHERE experiment_id = $1",
            "UPDATE replays SET verdict = 'null' WHERE experiment_id = $1",
        ] {
            sql(statement).bind(id).run(&mut transaction).await?;
        }
        mark_as_done(&mut transaction, id, &kept).await?;
        transaction.commit().await.map(|()| true)
    }
}

/// Both are in order. The chunks may overlap, and those that it gives do not.
fn without(chunks: Vec<Range<u64>>, trials: &[u64]) -> Vec<Range<u64>> {
    let mut kept = Vec::new();
    let mut trials = trials.iter().peekable();
    let mut reached = 0;
    for chunk in chunks {
        reached = reached.max(chunk.start);
        while let Some(&trial) = trials.next_if(|&&trial| trial < chunk.end) {
            kept.push(reached..trial);
            reached = reached.max(trial + 1);
        }
        kept.push(reached..chunk.end);
        reached = reached.max(chunk.end);
    }
    kept.retain(|range| !range.is_empty());
    kept
}
