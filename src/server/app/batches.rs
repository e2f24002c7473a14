//! Many experiments and submissions in one request. A batch is its owner's alone.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::access::id_bound;
use super::arrivals::Arrival;
use super::challenges::Entering;
use super::experiments::own_key;
use super::{App, AppError, Batch, BatchOutline, Page, Result};
use crate::base::archive::{MAX_UNPACKED_BYTES, NamedFile};
use crate::base::diagnostic::{Diagnostic, grouped};
use crate::benchmark::experiment::{Spec, content_hash};
use crate::models::formats::{ReadOptions, size_text};
use crate::server::store::NewBatch;

const MAX_BATCH_MEMBERS: usize = 1000;

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct BatchSpec {
    #[serde(default)]
    experiments: Vec<Spec>,
    #[serde(default)]
    submissions: Vec<BatchSubmission>,
}

/// It has either `miner` or `models`.
#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct BatchSubmission {
    challenge: i64,
    /// What the leaderboard calls it. A miner needs none.
    #[serde(default)]
    name: String,
    /// One that the server runs, built in or uploaded.
    miner: Option<String>,
    /// The text of each model, by its file's name.
    models: Option<BTreeMap<String, String>>,
    #[serde(default)]
    publish: bool,
}

/// Names the member that an error is about.
fn within(list: &'static str, index: usize) -> impl Fn(AppError) -> AppError {
    move |error| {
        let mut diagnostic = match error {
            AppError::Invalid(diagnostic) => diagnostic,
            AppError::NotFound(message) => Diagnostic::new(message),
            AppError::Conflict(cause) => {
                return AppError::Conflict(format!("{list}[{index}]: {cause}"));
            }
            other => return other,
        };
        let inner = diagnostic.field.take().map(|field| format!(".{field}"));
        diagnostic.in_field(format!("{list}[{index}]{}", inner.unwrap_or_default())).into()
    }
}

impl App {
    /// Queues all of it or none. Sent again with the same key, it is not queued again.
    pub async fn submit_batch(
        &self,
        spec: BatchSpec,
        idempotency_key: Option<&str>,
    ) -> Result<Batch> {
        let owner = self.paced_writer(&self.limits.new_work)?;
        let json =
            serde_json::to_string(&spec).map_err(|error| AppError::Internal(error.to_string()))?;
        let key = own_key(idempotency_key, owner);
        let digest = content_hash(&json);
        let id = match self.store.batch_with_key(key.as_deref()).await? {
            Some(id) => id,
            None => self.queue_batch(spec, key.as_deref(), &digest, owner).await?,
        };
        let batch = self.batch(id).await?;
        if batch.digest != digest {
            let message = format!("it was used for batch {id}, which has other content");
            return Err(Diagnostic::new(message).in_field("Idempotency-Key").into());
        }
        Ok(batch)
    }

    async fn queue_batch(
        &self,
        spec: BatchSpec,
        idempotency_key: Option<&str>,
        digest: &str,
        owner: Option<i64>,
    ) -> Result<i64> {
        if !(1..=MAX_BATCH_MEMBERS).contains(&(spec.experiments.len() + spec.submissions.len())) {
            let message = format!(
                "a batch has 1 to {} experiments and submissions",
                grouped(MAX_BATCH_MEMBERS)
            );
            return Err(Diagnostic::new(message).in_field("experiments").into());
        }
        let arrival = self.arrivals.note(spec.submissions.iter().map(|it| it.challenge).collect());
        let (mut experiments, mut entries, mut held) = (Vec::new(), Vec::new(), 0);
        for (index, spec) in spec.experiments.into_iter().enumerate() {
            let checked = self.runnable_plan(spec).await.map_err(within("experiments", index))?;
            held += checked.contents.iter().map(String::len).sum::<usize>();
            if held > MAX_UNPACKED_BYTES {
                let message = format!(
                    "the systems so far take more than {}; split the batch",
                    size_text(MAX_UNPACKED_BYTES)
                );
                return Err(within("experiments", index)(Diagnostic::new(message).into()));
            }
            experiments.push(checked);
        }
        for (index, submission) in spec.submissions.iter().enumerate() {
            self.check_submission(submission, &arrival)
                .await
                .map_err(within("submissions", index))?;
        }
        self.pace_submissions(spec.submissions.len())?;
        for (index, submission) in spec.submissions.into_iter().enumerate() {
            entries.push(
                self.entering(submission, &arrival).await.map_err(within("submissions", index))?,
            );
        }
        let experiments: Vec<_> = experiments.iter().map(|checked| checked.to_new(owner)).collect();
        let bytes = experiments
            .iter()
            .map(|new| new.bytes)
            .chain(entries.iter().map(Entering::bytes))
            .sum();
        let _room = self.reserve(bytes).await?;
        let submissions = entries.iter().map(|entry| entry.to_new(owner)).collect();
        let id = self
            .store
            .create_batch(&NewBatch { idempotency_key, digest, owner, experiments, submissions })
            .await?;
        self.stop_lost_programs().await?;
        self.jobs.wake();
        Ok(id)
    }

    async fn entering(&self, submission: BatchSubmission, arrival: &Arrival) -> Result<Entering> {
        let BatchSubmission { challenge, name, miner, models, publish } = submission;
        if let Some(miner) = miner {
            return self.entrant(challenge, name.trim(), miner.trim(), publish, arrival).await;
        }
        let files = models.into_iter().flatten().map(|(path, text)| NamedFile::new(path, text));
        self.graded(
            challenge,
            name.trim(),
            files.collect(),
            ReadOptions::default(),
            publish,
            arrival,
        )
        .await
    }

    async fn check_submission(
        &self,
        submission: &BatchSubmission,
        arrival: &Arrival,
    ) -> Result<()> {
        let challenge = submission.challenge;
        let name = submission.name.trim();
        match (&submission.miner, &submission.models) {
            (Some(miner), None) => {
                self.entrant(challenge, name, miner.trim(), false, arrival).await.map(drop)
            }
            (None, Some(_)) => self.check_entry(challenge, name, arrival).await,
            _ => Err(Diagnostic::new("give either `miner` or `models`").into()),
        }
    }

    pub async fn batch(&self, id: i64) -> Result<Batch> {
        let batch =
            self.store.batch(id).await?.filter(|batch| self.actor.scope().owns(&batch.ownership));
        batch.ok_or_else(|| {
            AppError::NotFound(format!(
                "there is no batch {id}; it may be deleted, or another user's"
            ))
        })
    }

    /// Newest first.
    pub async fn batches(&self, cursor: Option<u64>, limit: u32) -> Result<Page<BatchOutline>> {
        let items = self.store.batches(self.actor.scope(), id_bound(cursor), limit + 1).await?;
        Ok(Page::cut(items, limit, |last| last.id as u64))
    }

    /// Keeps the results so far.
    pub async fn cancel_batch(&self, id: i64) -> Result<Batch> {
        for entry in self.batch(id).await?.submissions.iter().filter(|it| it.status.is_active()) {
            self.require_before_deadline(entry).await?;
        }
        self.store.cancel_batch(id).await?;
        self.jobs.wake();
        self.batch(id).await
    }

    /// As [`App::retry`], for each of its experiments that has ended.
    pub async fn retry_batch(&self, id: i64) -> Result<Batch> {
        let mut lacking = self.batch(id).await?.experiments;
        lacking.retain(|experiment| experiment.completed - experiment.failed < experiment.total);
        for experiment in &lacking {
            self.require_programs_of(experiment).await?;
        }
        for experiment in &lacking {
            self.retry(experiment.id).await?;
        }
        self.batch(id).await
    }

    pub async fn delete_batch(&self, id: i64) -> Result<()> {
        for entry in &self.batch(id).await?.submissions {
            self.require_before_deadline(entry).await?;
        }
        self.cancel_batch(id).await?;
        Ok(self.store.delete_batch(id).await?)
    }
}
