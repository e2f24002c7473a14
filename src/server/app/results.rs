//! Reading an experiment's results, finished or not.

use std::ops::Range;
use std::sync::Arc;

use super::summaries::Gathered;
use super::{App, AppError, Experiment, Page, Result, TrialOrder};
use crate::benchmark::experiment::{Plan, Row, Setting};
use crate::benchmark::report::{Failures, Summary};

const TRIALS_PER_READ: usize = 2000;

impl App {
    /// The rows of up to `limit` trials, from `first_trial` on.
    ///
    /// Chunks finish out of order. While the experiment is active the page ends at the first
    /// missing trial, and `next` points there, so a reader that follows it skips nothing.
    pub async fn results(
        &self,
        experiment: &Experiment,
        first_trial: u64,
        limit: usize,
    ) -> Result<Page<Row>> {
        // One trial more than is wanted, since the limit on rows may cut the last one short.
        let mut items = self
            .store
            .rows(experiment.id, first_trial, (limit + 1) * experiment.spec.measures.len())
            .await?;
        let is_active = experiment.status.is_active();
        let trials = items.chunk_by(|a, b| a.trial == b.trial).take(limit).zip(0..);
        let unbroken =
            trials.take_while(|(rows, place)| !is_active || rows[0].trial == first_trial + place);
        let kept = unbroken.map(|(rows, _)| rows.len()).sum();
        let found = items.len();
        items.truncate(kept);
        let next = items.last().map_or(first_trial, |row| row.trial + 1);
        // A replay skips trials, so its numbers may go beyond its total.
        let may_have_more = kept < found
            || (is_active && (next < experiment.total || next < experiment.plan()?.trial_count()));
        let items = self.without_private_details(experiment, items).await?;
        Ok(Page { items, next: may_have_more.then_some(next) })
    }

    /// The next stretch of a read through all results. It is empty once nothing more is there.
    pub async fn read_on(&self, experiment: &Experiment, next_trial: &mut u64) -> Result<Vec<Row>> {
        let rows = self.results(experiment, *next_trial, TRIALS_PER_READ).await?.items;
        *next_trial = rows.last().map_or(*next_trial, |row| row.trial + 1);
        Ok(rows)
    }

    /// Hands the results so far to `sink`, in order and never none at a time.
    pub(super) async fn read_all(
        &self,
        experiment: &Experiment,
        mut sink: impl FnMut(Vec<Row>) -> Result<()>,
    ) -> Result<()> {
        let mut next_trial = 0;
        // Waiting for an empty read could chase a fast experiment to its end.
        while !experiment.status.is_active() || next_trial < experiment.completed {
            let rows = self.read_on(experiment, &mut next_trial).await?;
            if rows.is_empty() {
                break;
            }
            sink(rows)?;
        }
        self.check_unchanged(experiment).await
    }

    /// If it was deleted or retried while it was read, what was read must not pass for all of it.
    pub async fn check_unchanged(&self, experiment: &Experiment) -> Result<()> {
        if self.experiment(experiment.id).await?.attempt == experiment.attempt {
            return Ok(());
        }
        Err(AppError::Conflict("the experiment was retried meanwhile; ask again".to_owned()))
    }

    /// The summary of the results so far.
    pub async fn summary(
        &self,
        experiment: &Experiment,
        failures: Failures,
    ) -> Result<Arc<Summary>> {
        let entry = self.summaries.entry(experiment, failures).await?;
        let Gathered { summary, next_trial } = &mut *entry.lock().await;
        loop {
            let rows = self.read_on(experiment, next_trial).await?;
            rows.iter().for_each(|row| Arc::make_mut(summary).add(row));
            // Waiting for an empty read could chase a fast experiment to its end.
            if rows.is_empty()
                || (experiment.status.is_active() && summary.trials() >= experiment.completed)
            {
                return Ok(summary.clone());
            }
        }
    }

    /// Some of the trials behind one cell of the table.
    pub async fn trials_of_cell(
        &self,
        experiment: &Experiment,
        plan: &Plan,
        cell: (Setting, usize),
        order: TrialOrder,
        range: Range<u64>,
    ) -> Result<Vec<Row>> {
        let rows = self.store.rows_of_cell(experiment.id, plan, cell, order, range).await?;
        self.without_private_details(experiment, rows).await
    }
}
