//! A worker's side: it takes tasks, runs them and reports. It stores nothing.

use std::collections::VecDeque;
use std::num::NonZero;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::{AckKind, Message};
use futures_util::StreamExt;
use tokio::sync::{OnceCell, OwnedSemaphorePermit, Semaphore, watch};
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};

use super::broker::Broker;
use super::messages::{
    Build, Echo, Ending, FileName, Pulse, Report, THIS_BUILD, Task, Ticket, decode,
};
use super::queue::ForeignStream;
use super::topic::Topic;
use super::{Parcel, Result};
use crate::base::budget::Cancellation;
use crate::benchmark::experiment::{Plan, run_chunk};
use crate::processes::external::{External, Host};
use crate::server::mutex::locked;

const BEAT: Duration = Duration::from_secs(1);
const PLANS_KEPT: usize = 16;
const STOPPING_TIME: Duration = Duration::from_secs(3);

/// A plan, or why it cannot be made here.
type Loaded = Arc<OnceCell<std::result::Result<Arc<Plan>, String>>>;

pub struct Worker {
    broker: Broker,
    host: Arc<Host>,
    identity: Pulse,
    /// Closed when the worker is stopping.
    threads: Arc<Semaphore>,
    /// One more thread, which takes a task only while the server asks for that.
    spare: Arc<Semaphore>,
    is_spare_wanted: watch::Sender<bool>,
    /// The tasks that it has.
    held: Mutex<Vec<(Ticket, Arc<Cancellation>)>>,
    plans: Mutex<VecDeque<(FileName, Loaded)>>,
    trials: AtomicU64,
}

impl Worker {
    pub fn new(
        broker: Broker,
        host: Host,
        name: String,
        threads: NonZero<usize>,
    ) -> Result<Arc<Self>> {
        let id = rand::random();
        let count = u16::try_from(threads.get())?;
        Ok(Arc::new(Self {
            broker,
            host: Arc::new(host),
            identity: Pulse::idle(id, name, count),
            threads: Arc::new(Semaphore::new(threads.get())),
            spare: Arc::new(Semaphore::new(1)),
            is_spare_wanted: watch::Sender::new(false),
            held: Mutex::default(),
            plans: Mutex::default(),
            trials: AtomicU64::new(0),
        }))
    }

    /// Works until `stop`, and then hands back what it has. It fails if the server is of
    /// another build, or the queue is someone else's.
    pub async fn work(self: &Arc<Self>, stop: impl Future<Output = ()>) -> Result<()> {
        let mut has_server = false;
        let working = async {
            for beats in 1.. {
                if self.may_use_queue().await? && self.pulse(None).await?.is_some() {
                    break;
                } else if beats == 5 {
                    tracing::warn!("no server answers yet; check its --nats and --queue");
                }
                sleep(BEAT).await;
            }
            has_server = true;
            tracing::info!("the server has answered");
            tokio::select! {
                result = self.keep_pulse() => result,
                result = self.take_tasks() => result,
            }
        };
        let result = tokio::select! {
            result = working => result,
            () = stop => Ok(()),
        };
        self.threads.close();
        locked(&self.held).iter().for_each(|(_, cancellation)| cancellation.cancel());
        let handing_back = async {
            // The server hears of the stop first, as a task may be slow to let go.
            if has_server {
                _ = self.pulse(None).await;
            }
            while !locked(&self.held).is_empty() {
                sleep(Duration::from_millis(20)).await;
            }
        };
        _ = timeout(STOPPING_TIME, handing_back).await;
        result
    }

    /// `false` if the broker cannot say yet.
    async fn may_use_queue(&self) -> Result<bool> {
        match self.broker.check_queue().await {
            Err(error) if error.is::<ForeignStream>() => Err(error),
            checked => Ok(checked.is_ok()),
        }
    }

    /// The server's answer, if there is one.
    async fn pulse(&self, claim: Option<Ticket>) -> Result<Option<Echo>> {
        let pulse = Pulse {
            threads: if self.threads.is_closed() { 0 } else { self.identity.threads },
            tickets: locked(&self.held).iter().map(|(ticket, _)| *ticket).collect(),
            trials: self.trials.load(Ordering::Relaxed),
            claim,
            ..self.identity.clone()
        };
        let Ok(answer) = self.broker.ask(Topic::Pulses, &pulse).await else { return Ok(None) };
        let echo: Echo = decode(&answer)?;
        check_build(echo.build)?;
        self.is_spare_wanted.send_replace(echo.wants_spare);
        let held = locked(&self.held);
        let unwanted = held.iter().filter(|(ticket, _)| echo.unwanted.contains(ticket));
        unwanted.for_each(|(_, cancellation)| cancellation.cancel());
        Ok(Some(echo))
    }

    async fn keep_pulse(&self) -> Result<()> {
        let mut was_answered = true;
        loop {
            sleep(BEAT).await;
            let is_answered = self.pulse(None).await?.is_some();
            if std::mem::replace(&mut was_answered, is_answered) != is_answered {
                tracing::warn!(is_answered, "the server has gone or come back");
            }
        }
    }

    async fn take_tasks(self: &Arc<Self>) -> Result<()> {
        let mut consumer = None;
        loop {
            let thread = self.free_thread().await?;
            let message = match self.next_message(&mut consumer).await {
                Ok(Some(message)) => message,
                Ok(None) => continue,
                Err(_) => {
                    consumer = None;
                    sleep(BEAT).await;
                    continue;
                }
            };
            let task: Task = decode(&message.payload)?;
            check_build(task.build)?;
            // After its restart, the broker delivers tasks again that are still running.
            if locked(&self.held).iter().any(|(ticket, _)| *ticket == task.ticket) {
                continue;
            }
            let cancellation = Arc::new(Cancellation::default());
            locked(&self.held).push((task.ticket, cancellation.clone()));
            tokio::spawn(self.clone().carry_out(task, message, cancellation, thread));
        }
    }

    async fn free_thread(&self) -> Result<OwnedSemaphorePermit> {
        let spare = async {
            let spare = self.spare.clone().acquire_owned().await;
            _ = self.is_spare_wanted.subscribe().wait_for(|&is_wanted| is_wanted).await;
            spare
        };
        tokio::select! {
            biased;
            thread = self.threads.clone().acquire_owned() => Ok(thread?),
            thread = spare => Ok(thread?),
        }
    }

    async fn next_message(&self, consumer: &mut Option<PullConsumer>) -> Result<Option<Message>> {
        let consumer = match consumer {
            Some(consumer) => consumer,
            None => consumer.insert(self.broker.consumer().await?),
        };
        let next = async {
            consumer
                .batch()
                .max_messages(1)
                .expires(2 * BEAT)
                .messages()
                .await?
                .next()
                .await
                .transpose()
        };
        // A request that went to a broker which then died is never answered.
        timeout(5 * BEAT, next).await?
    }

    async fn carry_out(
        self: Arc<Self>,
        task: Task,
        message: Message,
        cancellation: Arc<Cancellation>,
        thread: OwnedSemaphorePermit,
    ) {
        let work = async {
            match self.pulse(Some(task.ticket)).await {
                Ok(Some(echo)) if echo.granted == Some(task.ticket) => {}
                Ok(Some(echo)) if echo.unwanted.contains(&task.ticket) => {
                    _ = message.ack().await;
                    return;
                }
                _ => {
                    _ = message.ack_with(AckKind::Nak(Some(BEAT))).await;
                    return;
                }
            }
            let ending = self.run(&task, &cancellation).await;
            drop(thread);
            let report = Report { ticket: task.ticket, ending };
            let Ok(messages) = report.into_messages(self.identity.id, self.broker.room()) else {
                return;
            };
            for (topic, bytes) in messages {
                // The server says in its next echo if it has lost interest.
                while self.broker.ask_with(topic, bytes.clone()).await.is_err()
                    && !cancellation.is_cancelled()
                {
                    sleep(BEAT).await;
                }
            }
            _ = message.ack().await;
        };
        let keep_from_others = async {
            loop {
                sleep(BEAT).await;
                _ = message.ack_with(AckKind::Progress).await;
            }
        };
        tokio::select! {
            () = work => {}
            () = keep_from_others => {}
        }
        locked(&self.held).retain(|(_, other)| !Arc::ptr_eq(other, &cancellation));
    }

    async fn run(&self, task: &Task, cancellation: &Cancellation) -> Ending {
        let plan = match self.plan(&task.parcel).await {
            Ok(Ok(plan)) if task.chunk.end <= plan.trial_count() => plan,
            Ok(Ok(_)) => return Ending::GivenUp("the experiment has no such trials".to_owned()),
            Ok(Err(cause)) => {
                // Or it would take every task before a worker that is able can.
                sleep(BEAT).await;
                let Pulse { id, name, .. } = &self.identity;
                return Ending::Unable(*id, format!("on the worker {name}, {cause}"));
            }
            Err(error) => {
                tracing::warn!(%error, "cannot fetch an experiment");
                return Ending::Returned;
            }
        };
        let (chunk, cancellation) = (task.chunk.clone(), cancellation.clone());
        match spawn_blocking(move || run_chunk(&plan, chunk, &cancellation)).await {
            Ok(Some(progress)) => {
                self.trials
                    .fetch_add(progress.trials.end - progress.trials.start, Ordering::Relaxed);
                Ending::Ran(progress)
            }
            Ok(None) => Ending::Returned,
            Err(fault) => Ending::GivenUp(format!("a fault in minerbench stopped them: {fault}")),
        }
    }

    async fn plan(&self, parcel: &FileName) -> Result<std::result::Result<Arc<Plan>, String>> {
        let loaded = {
            let mut plans = locked(&self.plans);
            let place = plans.iter().position(|(name, _)| name == parcel);
            let loaded = place
                .and_then(|place| plans.remove(place))
                .map(|(_, loaded)| loaded)
                .unwrap_or_default();
            plans.push_front((parcel.clone(), loaded.clone()));
            plans.truncate(PLANS_KEPT);
            loaded
        };
        let load = || async {
            let plan_inputs = Parcel::fetch(&self.broker, parcel).await?;
            let host = self.host.clone();
            let plan = spawn_blocking(move || plan_inputs.into_plan(&host)).await?;
            let plan = plan.map_err(|error| error.to_string()).and_then(|plan| {
                let obstacle = plan.own_miners().iter().find_map(External::obstacle);
                obstacle.map_or(Ok(Arc::new(plan)), Err)
            });
            Ok(plan.inspect_err(|cause| tracing::warn!(cause, "cannot run an experiment here")))
        };
        loaded.get_or_try_init(load).await.cloned()
    }
}

fn check_build(theirs: Build) -> Result<()> {
    if theirs == *THIS_BUILD {
        return Ok(());
    }
    Err(format!(
        "the server has {theirs}, and this worker has {}; their numbers must not be mixed",
        *THIS_BUILD
    )
    .into())
}
