//! The loops that admit jobs and start their steps, and the handle through which the server uses them.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use tokio::sync::Notify;
use tokio::time::{sleep, timeout};

use super::admission::admitted;
use super::job::{Context, JobError};
use super::steps::{AnyJob, Ending, RETRY_PAUSE};
use super::turns::{Member, Room, Turn, Turns};
use super::{Counts, kinds};
use crate::processes::external::Host;
use crate::server::mutex::locked;
use crate::server::remote::Dispatcher;
use crate::server::store::{self, JobId, JobRow, Store};

/// A job that was running at so many crashes of the server may have been their cause.
const MAX_CRASHES: u32 = 3;
/// A request whose client hangs up may have stored its job, and woken nobody.
const BETWEEN_LOOKS_AT_THE_STORE: Duration = Duration::from_secs(5);
/// Steps become slow, and workers come, without any event here.
const BETWEEN_LOOKS_AT_THE_STEPS: Duration = Duration::from_millis(250);
/// How long a stop waits for the store to hear that it is no crash.
const REQUEUING_TIME: Duration = Duration::from_secs(2);

/// What runs the steps.
pub struct Executor {
    /// The server's own threads, which run all that the workers do not.
    pub threads: NonZero<usize>,
    pub workers: Option<Arc<Dispatcher>>,
}

/// A handle on the queue. Clones share it.
#[derive(Clone)]
pub struct Jobs {
    context: Arc<Context>,
    threads: NonZero<usize>,
    on_server: Arc<Pool>,
    on_workers: Arc<Pool>,
    /// Fires when the store's unfinished jobs may have changed.
    store_changed: Arc<Notify>,
}

/// A set of threads, with the jobs that take turns on them.
#[derive(Default)]
struct Pool {
    turns: Mutex<Turns<Arc<dyn AnyJob>>>,
    /// Fires when a step may be able to start.
    changed: Notify,
}

impl Pool {
    fn turns(&self) -> MutexGuard<'_, Turns<Arc<dyn AnyJob>>> {
        locked(&self.turns)
    }

    fn has(&self, job: JobId) -> bool {
        self.turns().members().iter().any(|member| member.row.job == job)
    }

    /// Abandons the jobs that have ended, and lets those go that have lost their place. Gives the
    /// ones that have left unfinished.
    fn keep_only(&self, chosen: &[JobRow], unfinished: &[JobRow]) -> Vec<Arc<dyn AnyJob>> {
        let mut turns = self.turns();
        turns.remove(|member| !is_among(member, unfinished));
        for member in turns.members_mut() {
            member.is_leaving = !is_among(member, chosen);
        }
        self.changed.notify_one();
        turns.remove_leavers()
    }
}

/// A job that was queued again after its end is another attempt, and has to be loaded anew.
fn is_among<J>(member: &Member<J>, rows: &[JobRow]) -> bool {
    rows.iter().any(|row| row.job == member.row.job && row.attempt == member.row.attempt)
}

impl Jobs {
    /// Starts the scheduler on the current runtime.
    pub fn start(store: Store, Executor { threads, workers }: Executor, host: Arc<Host>) -> Self {
        let counts = Counts::default();
        let stopping = AtomicBool::new(false);
        let jobs = Self {
            context: Arc::new(Context { store, host, workers, counts, stopping }),
            threads,
            on_server: Arc::default(),
            on_workers: Arc::default(),
            store_changed: Arc::default(),
        };
        // Loading a job may take long, so the steps of others are handed out meanwhile.
        tokio::spawn(jobs.clone().keep_admitting());
        tokio::spawn(jobs.clone().keep_threads_busy());
        if let Some(workers) = jobs.workers() {
            tokio::spawn(jobs.clone().keep_workers_busy(workers.clone()));
        }
        jobs
    }

    /// Makes the scheduler look for jobs that are new, or have ended or been deleted.
    pub fn wake(&self) {
        self.store_changed.notify_one();
    }

    /// At once abandons a job that the store has ended or deleted.
    pub fn stop(&self, job: JobId) {
        for pool in self.pools() {
            pool.turns().remove(|member| member.row.job == job);
        }
        self.wake();
    }

    /// Begins no more steps.
    pub fn begin_stopping(&self) {
        self.context.stopping.store(true, Ordering::Relaxed);
    }

    /// Stops, and gives the steps that are out some time to be stored. The others are left to the
    /// next start.
    pub async fn drain(&self, patience: Duration) {
        self.begin_stopping();
        let stored = async {
            while self.pools().iter().any(|pool| pool.turns().steps_out() > 0) {
                sleep(Duration::from_millis(20)).await;
            }
        };
        _ = timeout(patience, stored).await;
        let interrupted = self.pools().map(|pool| pool.turns().remove(|_| true)).concat();
        _ = timeout(REQUEUING_TIME, self.requeue(interrupted)).await;
    }

    pub fn workers(&self) -> Option<&Arc<Dispatcher>> {
        self.context.workers.as_ref()
    }

    pub fn threads(&self) -> usize {
        self.threads.get()
    }

    pub fn counts(&self) -> Counts {
        self.context.counts.clone()
    }

    /// The steps that the workers have, or without workers those on the server's threads.
    pub fn chunks_out(&self) -> usize {
        let pool = if self.workers().is_some() { &self.on_workers } else { &self.on_server };
        pool.turns().steps_out()
    }

    /// How long a job will take for some more of its units, at its pace so far.
    pub fn time_for(&self, job: JobId, units: u64) -> Option<Duration> {
        self.pools().into_iter().find_map(|pool| {
            pool.turns().members().iter().find(|member| member.row.job == job)?.time_for(units)
        })
    }

    fn pools(&self) -> [&Pool; 2] {
        [&self.on_server, &self.on_workers]
    }

    async fn keep_admitting(self) {
        while !self.context.is_stopping() {
            match self.admit().await {
                Ok(()) => {
                    _ = timeout(BETWEEN_LOOKS_AT_THE_STORE, self.store_changed.notified()).await;
                }
                Err(error) => {
                    tracing::error!(%error, "cannot look for work, and will try again");
                    sleep(RETRY_PAUSE).await;
                }
            }
        }
    }

    /// Makes the loaded jobs those whose turn it is.
    async fn admit(&self) -> store::Result<()> {
        let unfinished = self.context.store.unfinished_jobs().await?;
        let chosen = admitted(&unfinished);
        for pool in self.pools() {
            self.requeue(pool.keep_only(&chosen, &unfinished)).await;
        }
        for row in chosen {
            if self.context.is_stopping() || self.pools().iter().any(|pool| pool.has(row.job)) {
                continue;
            }
            match self.load(row).await {
                Ok(()) | Err(JobError::Unwanted) => {}
                Err(JobError::Store(error)) => return Err(error),
                Err(_) if self.context.is_stopping() => {}
                Err(error) => {
                    self.context.fail(row.job, &error).await?;
                    self.wake();
                }
            }
        }
        Ok(())
    }

    async fn load(&self, row: JobRow) -> Result<(), JobError> {
        let context = self.context.clone();
        // In a task of its own, a panic fails this job and leaves the loop running.
        let loading = tokio::spawn(async move { kinds::load(row.job, &context).await });
        let (job, backlog) = loading.await??;
        // What runs on workers cannot have crashed the server.
        if row.crashes >= MAX_CRASHES && !job.is_for_workers() {
            return Err(JobError::Crashes(row.crashes));
        }
        let pool = if job.is_for_workers() { &self.on_workers } else { &self.on_server };
        pool.turns().admit(job, row, backlog, Instant::now());
        pool.changed.notify_one();
        Ok(())
    }

    async fn requeue(&self, jobs: Vec<Arc<dyn AnyJob>>) {
        for job in jobs {
            while let Err(error) = job.requeue(&self.context).await {
                tracing::error!(job = %job.id(), %error, "cannot requeue a job, and will try again");
                sleep(RETRY_PAUSE).await;
            }
        }
    }

    async fn keep_threads_busy(self) {
        let room = Room { threads: self.threads(), window: self.threads() };
        while !self.context.is_stopping() {
            self.start_steps(&self.on_server, room);
            _ = timeout(BETWEEN_LOOKS_AT_THE_STEPS, self.on_server.changed.notified()).await;
        }
    }

    async fn keep_workers_busy(self, workers: Arc<Dispatcher>) {
        while !self.context.is_stopping() {
            let room = Room { threads: workers.threads(), window: workers.window() };
            self.start_steps(&self.on_workers, room);
            let wants_spare = self.on_workers.turns().is_spare_in_use();
            workers.ask_for_spare(wants_spare);
            _ = timeout(BETWEEN_LOOKS_AT_THE_STEPS, self.on_workers.changed.notified()).await;
        }
    }

    fn start_steps(&self, pool: &Arc<Pool>, room: Room) {
        let mut turns = pool.turns();
        while let Some(turn) = turns.next_turn(room, Instant::now()) {
            tokio::spawn(self.clone().take_turn(pool.clone(), turn));
        }
    }

    async fn take_turn(self, pool: Arc<Pool>, turn: Turn<Arc<dyn AnyJob>>) {
        let Turn { job, number, units, cancellation } = turn;
        let ending = job.clone().step(units, cancellation, self.context.clone()).await;
        let mut turns = pool.turns();
        let frees_a_place = match ending {
            Ending::Stored(stored) => turns.end_step(number, Some(stored)),
            Ending::Interrupted => turns.end_step(number, None),
            Ending::JobOver => {
                turns.remove(|member| Arc::ptr_eq(&member.job, &job));
                turns.end_step(number, None);
                true
            }
        };
        drop(turns);
        pool.changed.notify_one();
        if frees_a_place {
            tracing::info!(job = %job.id(), "a job has had its last step");
            self.wake();
        }
    }
}
