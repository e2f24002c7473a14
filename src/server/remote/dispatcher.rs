//! The server's side: it hands chunks out, and waits for their rows.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use async_nats::jetstream::stream::RawMessageErrorKind;
use futures_util::StreamExt;

use super::broker::Broker;
use super::ledger::Ledger;
use super::messages::{Ending, FileRequest, Pulse, Report, THIS_BUILD, Task, decode, encode};
use super::roster::WorkerState;
use super::topic::Topic;
use super::{Parcel, Result};
use crate::base::budget::Cancellation;
use crate::benchmark::experiment::{Failure, Outcome, Plan, Progress, Row};
use crate::server::mutex::locked;

/// One runs and one waits, so that no thread idles between two.
const CHUNKS_PER_THREAD: usize = 2;
const MAX_WINDOW: usize = 4096;
const LOOK_UP_EVERY: Duration = Duration::from_secs(1);
/// How often a task that has had no answer is looked for in the queue.
const CHECK_EVERY: Duration = Duration::from_secs(10);
/// How long an experiment that no worker can run waits for one that can, which may be restarting.
const WAIT_FOR_AN_ABLE_WORKER: Duration = Duration::from_secs(60);

pub struct Dispatcher {
    broker: Broker,
    ledger: Mutex<Ledger>,
}

/// Why a chunk has no rows.
enum Setback {
    /// Any of its trials may be the cause.
    OfATrial(String),
    OfTheWorkers(String),
}

impl Dispatcher {
    /// Empties the queue, since the store knows what remains, and starts to answer workers.
    pub async fn start(broker: Broker) -> Result<Arc<Self>> {
        broker.check_queue().await?;
        let pulse = Pulse::idle(0, "a second server".to_owned(), 0);
        if broker.ask(Topic::Pulses, &pulse).await.is_ok() {
            return Err("another server is using this queue; give each its own --queue".into());
        }
        broker.open_queue().await?.purge().await?;
        let dispatcher = Arc::new(Self { broker, ledger: Mutex::default() });
        for topic in [Topic::Pulses, Topic::Files, Topic::Results, Topic::Pieces] {
            let mut requests =
                dispatcher.broker.client.subscribe(dispatcher.broker.subject(topic)).await?;
            let dispatcher = dispatcher.clone();
            tokio::spawn(async move {
                while let Some(request) = requests.next().await {
                    let answer = dispatcher.answer(topic, &request.payload);
                    match (answer, request.reply) {
                        (Ok(answer), Some(to)) => {
                            _ = dispatcher.broker.client.publish(to, answer.into()).await
                        }
                        (Ok(_), None) => {}
                        (Err(error), _) => {
                            tracing::warn!(?topic, %error, "cannot read a worker's message")
                        }
                    }
                }
            });
        }
        Ok(dispatcher)
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        locked(&self.ledger)
    }

    /// The threads of the workers that can take work.
    pub fn threads(&self) -> usize {
        self.ledger().roster.threads()
    }

    /// How many chunks may be out at once.
    pub fn window(&self) -> usize {
        (CHUNKS_PER_THREAD * self.threads()).min(MAX_WINDOW)
    }

    /// While it is asked for, each worker takes a task on its spare thread too.
    pub fn ask_for_spare(&self, is_wanted: bool) {
        self.ledger().wants_spare = is_wanted;
    }

    pub fn workers(&self) -> Vec<WorkerState> {
        self.ledger().workers()
    }

    pub fn is_connected(&self) -> bool {
        self.broker.is_connected()
    }

    fn answer(&self, topic: Topic, request: &[u8]) -> Result<Vec<u8>> {
        match topic {
            Topic::Pulses => {
                let echo = self.ledger().echo(decode(request)?);
                encode(&echo)
            }
            Topic::Files => {
                let FileRequest { name, offset } = decode(request)?;
                let ledger = self.ledger();
                let file = ledger.file(&name);
                let rest = file.and_then(|file| file.get(offset..)).unwrap_or_default();
                Ok(rest[..rest.len().min(self.broker.room())].to_vec())
            }
            Topic::Pieces => {
                let piece = decode(request)?;
                self.ledger().add_piece(piece);
                Ok(Vec::new())
            }
            Topic::Results | Topic::Tasks => {
                let Report { ticket, ending } = decode(request)?;
                self.ledger().end(ticket, ending);
                Ok(Vec::new())
            }
        }
    }

    /// As [`run_chunk`](crate::benchmark::experiment::run_chunk), on some worker. It waits out any fault.
    pub async fn run(
        &self,
        plan: &Plan,
        parcel: &Arc<Parcel>,
        chunk: Range<u64>,
        cancellation: &Cancellation,
    ) -> Option<Progress> {
        let cause = match self.run_together(plan, parcel, &chunk, cancellation).await? {
            Ok(progress) => return Some(progress),
            Err(Setback::OfATrial(_)) if chunk.end - chunk.start > 1 => {
                return self.run_apart(plan, parcel, chunk, cancellation).await;
            }
            Err(Setback::OfATrial(cause) | Setback::OfTheWorkers(cause)) => cause,
        };
        tracing::error!(first = chunk.start, end = chunk.end, cause, "gave up on a chunk");
        Some(given_up(plan, chunk, &cause))
    }

    /// Runs each trial as a chunk of its own, so that only those at fault are given up.
    async fn run_apart(
        &self,
        plan: &Plan,
        parcel: &Arc<Parcel>,
        chunk: Range<u64>,
        cancellation: &Cancellation,
    ) -> Option<Progress> {
        let mut all = Progress { trials: chunk.clone(), ..Progress::before(chunk.start) };
        for trial in chunk {
            let one = Box::pin(self.run(plan, parcel, trial..trial + 1, cancellation)).await?;
            all.rows.extend(one.rows);
            all.models.extend(one.models);
            all.time += one.time;
        }
        Some(all)
    }

    /// Gives `None` if it was cancelled.
    async fn run_together(
        &self,
        plan: &Plan,
        parcel: &Arc<Parcel>,
        chunk: &Range<u64>,
        cancellation: &Cancellation,
    ) -> Option<std::result::Result<Progress, Setback>> {
        let mut unable = HashSet::new();
        while !cancellation.is_cancelled() {
            let setback = match self.hand_out(parcel, chunk, cancellation).await {
                Ok(Ending::Ran(progress)) if is_of(&progress, plan, chunk) => {
                    parcel.note_run();
                    return Some(Ok(progress));
                }
                Ok(Ending::Ran(_)) => {
                    Setback::OfTheWorkers("a worker sent rows of other trials".to_owned())
                }
                Ok(Ending::GivenUp(cause)) => Setback::OfATrial(cause),
                Ok(Ending::Unable(worker, cause)) => {
                    unable.insert(worker);
                    if self.ledger().roster.has_other_than(&unable)
                        || parcel.note_no_able_worker() < WAIT_FOR_AN_ABLE_WORKER
                    {
                        continue;
                    }
                    Setback::OfTheWorkers(cause)
                }
                Ok(Ending::Returned) => continue,
                Err(error) => {
                    tracing::warn!(%error, "cannot hand out a chunk, and will try again");
                    tokio::time::sleep(LOOK_UP_EVERY).await;
                    _ = self.broker.open_queue().await;
                    continue;
                }
            };
            return Some(Err(setback));
        }
        None
    }

    async fn hand_out(
        &self,
        parcel: &Arc<Parcel>,
        chunk: &Range<u64>,
        cancellation: &Cancellation,
    ) -> Result<Ending> {
        let ticket = rand::random();
        let mut ending = self.ledger().open(ticket, parcel.clone());
        let result = async {
            let task = encode(&Task {
                build: *THIS_BUILD,
                ticket,
                parcel: parcel.listing.clone(),
                chunk: chunk.clone(),
            })?;
            let published = self
                .broker
                .jetstream
                .publish(self.broker.subject(Topic::Tasks), task.clone().into())
                .await?;
            let place = published.await?.sequence;
            let mut checked = Instant::now();
            while !cancellation.is_cancelled() {
                if let Ok(ending) = tokio::time::timeout(LOOK_UP_EVERY, &mut ending).await {
                    return Ok(ending?);
                } else if checked.elapsed() > CHECK_EVERY {
                    checked = Instant::now();
                    if self.is_lost(place, &task).await {
                        return ending.try_recv().or(Err("the broker has lost a task".into()));
                    }
                }
            }
            Ok(Ending::Returned)
        };
        let result = result.await;
        self.ledger().withdraw(ticket);
        result
    }

    /// A broker that does not answer has lost nothing yet. One that lost its disk numbers its tasks anew.
    async fn is_lost(&self, place: u64, task: &[u8]) -> bool {
        let Ok(queue) = self.broker.open_queue().await else { return false };
        match queue.get_raw_message(place).await {
            Ok(found) => found.payload != task,
            Err(error) => error.kind() == RawMessageErrorKind::NoMessageFound,
        }
    }
}

/// The trial and measure of each row of some trials.
fn places(plan: &Plan, trials: Range<u64>) -> impl Iterator<Item = (u64, usize)> {
    trials.flat_map(|trial| {
        plan.measures_of(plan.trial(trial).setting.class).map(move |measure| (trial, measure))
    })
}

fn is_of(
    Progress { trials, rows, models, .. }: &Progress,
    plan: &Plan,
    chunk: &Range<u64>,
) -> bool {
    trials.start == chunk.start
        && (chunk.start + 1..=chunk.end).contains(&trials.end)
        && rows.iter().map(|row| (row.trial, row.measure)).eq(places(plan, trials.clone()))
        && models.iter().all(|model| trials.contains(&model.trial))
}

fn given_up(plan: &Plan, chunk: Range<u64>, cause: &str) -> Progress {
    let detail =
        format!("the server gave up on trials {} to {}: {cause}", chunk.start, chunk.end - 1);
    let failure = Failure { outcome: Outcome::Abandoned, detail };
    let rows = places(plan, chunk.clone())
        .map(|(trial, measure)| Row::failed(trial, measure, failure.clone()));
    // Counted as slow, so that the next chunks are small.
    Progress { rows: rows.collect(), trials: chunk, models: Vec::new(), time: CHECK_EVERY }
}
