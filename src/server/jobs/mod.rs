//! Runs the store's unfinished experiments, challenge entries, covers and refactorings in the background.
//!
//! Nothing here has to survive the process. After a restart the store says which trials are
//! missing, and those are run.

mod admission;
mod chunks;
mod entrants;
mod metrics;
mod tasks;

use std::collections::BTreeMap;
use std::num::NonZero;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::sync::{Notify, watch};
use tokio::task::{JoinSet, spawn_blocking};

pub use metrics::Counts;

use crate::base::budget::Cancellation;
use crate::benchmark::experiment::{Backlog, Plan};
use crate::processes::external::{External, Host};
use crate::server::remote::{Dispatcher, Parcel};
use crate::server::store::{self, Experiment, Status, Store, StoreError, Waiting};

const RETRY_PAUSE: Duration = Duration::from_secs(2);

/// A request whose client hangs up may have stored its work, and woken nobody.
async fn woken(signal: &Notify) {
    _ = tokio::time::timeout(Duration::from_secs(5), signal.notified()).await;
}

/// Repeats a query until the store answers. So a full disk or a database that is away delays
/// work, and neither fails it nor has it done again.
async fn patiently<T, F>(query: impl Fn() -> F) -> Result<T, String>
where
    F: Future<Output = store::Result<T>>,
{
    loop {
        match query().await {
            Ok(answer) => return Ok(answer),
            Err(StoreError::Unreadable(cause)) => return Err(cause),
            Err(error) => tracing::error!(%error, "cannot use the database, and will try again"),
        }
        tokio::time::sleep(RETRY_PAUSE).await;
    }
}

/// Cancels work on another thread once nothing waits for it.
#[derive(Default)]
struct CancelOnDrop(Cancellation);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.cancel();
    }
}

/// Where chunks run.
#[derive(Clone)]
pub enum Executor {
    Threads(NonZero<usize>),
    Workers(Arc<Dispatcher>),
}

impl Executor {
    /// How many chunks may be out at once.
    pub fn window(&self) -> usize {
        match self {
            Self::Threads(threads) => threads.get(),
            Self::Workers(dispatcher) => dispatcher.window(),
        }
    }

    async fn window_grown(&self) {
        match self {
            Self::Threads(_) => std::future::pending().await,
            Self::Workers(dispatcher) => dispatcher.window_grown().await,
        }
    }
}

/// A handle on the scheduler. Clones share it.
#[derive(Clone)]
pub struct Jobs {
    store: Store,
    executor: Executor,
    running: Arc<Mutex<BTreeMap<i64, Job>>>,
    wake: Arc<Notify>,
    wake_entrants: Arc<Notify>,
    wake_covers: Arc<Notify>,
    wake_refactorings: Arc<Notify>,
    is_stopping: watch::Sender<bool>,
    /// The loops that run covers and refactorings. They end when the server stops.
    task_loops: Arc<tokio::sync::Mutex<JoinSet<()>>>,
    host: Arc<Host>,
    counts: Counts,
}

struct Job {
    work: Arc<Work>,
    backlog: Backlog,
    started: Instant,
    trials_since_start: u64,
    /// Handed out, and not yet stored.
    chunks_out: u32,
    /// The job with the least goes next, so slow trials do not crowd out quick ones. A new job
    /// starts level with the others, so that it starves none.
    time_used: Duration,
}

/// What the chunks of a job share.
struct Work {
    experiment: Waiting,
    plan: Plan,
    /// If workers run it.
    parcel: Option<Arc<Parcel>>,
    cancellation: Cancellation,
}

impl Jobs {
    /// Starts the scheduler on the current runtime.
    pub fn start(store: Store, executor: Executor, host: Arc<Host>) -> Self {
        let jobs = Self {
            store,
            executor,
            running: Arc::default(),
            wake: Arc::default(),
            wake_entrants: Arc::default(),
            wake_covers: Arc::default(),
            wake_refactorings: Arc::default(),
            is_stopping: watch::Sender::new(false),
            task_loops: Arc::default(),
            host,
            counts: Counts::default(),
        };
        tokio::spawn(jobs.clone().run_entrants());
        let mut loops = jobs.task_loops.try_lock().expect("nothing has begun to stop the jobs");
        loops.spawn(jobs.clone().run_tasks(store::Work::Covers, jobs.wake_covers.clone()));
        loops.spawn(
            jobs.clone().run_tasks(store::Work::Refactorings, jobs.wake_refactorings.clone()),
        );
        drop(loops);
        tokio::spawn(jobs.clone().keep_admitting());
        jobs
    }

    /// Makes the scheduler look for new experiments.
    pub fn wake(&self) {
        self.wake.notify_one();
    }

    /// Makes it look for miners that were entered in challenges.
    pub fn wake_entrants(&self) {
        self.wake_entrants.notify_one();
    }

    pub fn wake_refactorings(&self) {
        self.wake_refactorings.notify_one();
    }

    pub fn wake_covers(&self) {
        self.wake_covers.notify_one();
    }

    /// Abandons the work on an experiment that the store has ended or deleted.
    pub fn stop(&self, id: i64) {
        if let Some(job) = self.running().remove(&id) {
            job.work.cancellation.cancel();
        }
        self.wake();
    }

    /// Begins no more work, and leaves the running submission, cover and refactoring to the next start.
    pub fn begin_stopping(&self) {
        self.is_stopping.send_replace(true);
    }

    fn is_stopping(&self) -> bool {
        *self.is_stopping.borrow()
    }

    /// `None` if the server begins to stop before `work` ends.
    async fn unless_stopped<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        let mut is_stopping = self.is_stopping.subscribe();
        tokio::select! {
            biased;
            _ = is_stopping.wait_for(|&is_stopping| is_stopping) => None,
            outcome = work => Some(outcome),
        }
    }

    /// Stops, and gives the chunks that are out some time to be stored.
    pub async fn drain(&self, patience: Duration) {
        self.begin_stopping();
        let stored = async {
            let mut loops = self.task_loops.lock().await;
            while loops.join_next().await.is_some() {}
            while self.chunks_out() > 0 {
                tokio::time::sleep(Duration::from_millis(20)).await;
            }
        };
        _ = tokio::time::timeout(patience, stored).await;
        self.running().values().for_each(|job| job.work.cancellation.cancel());
    }

    pub fn executor(&self) -> &Executor {
        &self.executor
    }

    pub fn counts(&self) -> Counts {
        self.counts.clone()
    }

    pub fn chunks_out(&self) -> u32 {
        self.running().values().map(|job| job.chunks_out).sum()
    }

    /// An estimate from the pace so far.
    pub fn time_left(&self, experiment: &Experiment) -> Option<Duration> {
        let running = self.running();
        let job = running
            .get(&experiment.id)
            .filter(|job| experiment.status.is_active() && job.trials_since_start > 0)?;
        let left = experiment.total - experiment.completed;
        Some(job.started.elapsed().mul_f64(left as f64 / job.trials_since_start as f64))
    }

    fn running(&self) -> MutexGuard<'_, BTreeMap<i64, Job>> {
        self.running.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Loading an experiment may take long, so the chunks of others are handed out meanwhile.
    async fn keep_admitting(self) {
        let admitted = Arc::new(Notify::new());
        tokio::spawn(self.clone().keep_handing_out(admitted.clone()));
        loop {
            match self.admit(&admitted).await {
                Ok(()) => woken(&self.wake).await,
                Err(error) => {
                    tracing::error!(%error, "cannot look for work, and will try again");
                    tokio::time::sleep(RETRY_PAUSE).await;
                }
            }
        }
    }

    async fn keep_handing_out(self, admitted: Arc<Notify>) {
        let mut tasks = JoinSet::new();
        while !self.is_stopping() {
            let window = self.executor.window();
            while tasks.len() < window
                && let Some(chunk) = self.next_chunk()
            {
                tasks.spawn(chunk);
            }
            tokio::select! {
                () = admitted.notified() => {}
                () = self.executor.window_grown() => {}
                Some(_) = tasks.join_next() => {}
            }
        }
        tasks.detach_all();
    }

    /// Makes the running jobs those whose turn it is.
    async fn admit(&self, admitted: &Notify) -> store::Result<()> {
        let chosen = admission::admitted(&self.store.waiting_experiments().await?);
        self.running().retain(|_, job| {
            let Waiting { id, attempt, .. } = job.work.experiment;
            let is_chosen = chosen.iter().any(|it| (it.id, it.attempt) == (id, attempt));
            if !is_chosen {
                job.work.cancellation.cancel();
            }
            is_chosen
        });
        for waiting in chosen {
            if self.running().contains_key(&waiting.id) {
                continue;
            }
            match self.prepare(waiting).await {
                Err(StoreError::Unreadable(cause)) => self.fail(waiting.id, &cause).await?,
                result => result?,
            }
            admitted.notify_one();
        }
        Ok(())
    }

    async fn fail(&self, id: i64, cause: &str) -> store::Result<()> {
        tracing::error!(experiment = id, cause, "an experiment has failed");
        self.store.set_status(id, Status::Failed, Some(cause)).await.inspect(|()| self.wake())
    }

    async fn prepare(&self, waiting: Waiting) -> store::Result<()> {
        let id = waiting.id;
        let Some(experiment) = self.store.find::<Experiment>(id).await? else {
            return Ok(());
        };
        if experiment.is_outdated() {
            let cause = "it was started with another version of the generator or scorer, whose numbers \
                         must not be mixed with this one's; run it again";
            return self.fail(id, cause).await;
        }
        let (plan_inputs, host) = (self.store.plan_inputs(&experiment).await?, self.host.clone());
        let is_remote = matches!(self.executor, Executor::Workers(_));
        let load = move || {
            let parcel = is_remote.then(|| Parcel::pack(plan_inputs.clone())).transpose();
            let parcel = parcel.map_err(|error| error.to_string())?.map(Arc::new);
            let plan = plan_inputs.into_plan(&host).map_err(|error| error.to_string())?;
            plan.own_miners().iter().find_map(External::obstacle).map_or(Ok(()), Err)?;
            Ok::<_, String>(Work {
                experiment: waiting,
                plan,
                parcel,
                cancellation: Cancellation::default(),
            })
        };
        // Left queued after a panic, it would hold up all behind it.
        let work = match spawn_blocking(load).await.unwrap_or_else(|panic| Err(panic.to_string())) {
            Ok(work) => Arc::new(work),
            Err(cause) => return self.fail(id, &cause).await,
        };
        let backlog = Backlog::new(&work.plan, self.store.stored_chunks(id).await?);
        self.store.set_status(id, Status::Running, None).await?;
        let mut running = self.running();
        let time_used = running.values().map(|job| job.time_used).min().unwrap_or_default();
        running.insert(
            id,
            Job {
                work,
                backlog,
                started: Instant::now(),
                trials_since_start: 0,
                chunks_out: 0,
                time_used,
            },
        );
        Ok(())
    }
}
