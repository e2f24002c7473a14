//! The server's side: it hands chunks out, and waits for their rows.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use async_nats::jetstream::stream::RawMessageErrorKind;
use futures_util::StreamExt;
use tokio::sync::{Notify, oneshot};

use super::broker::{Broker, Topic};
use super::messages::{
    Build, Echo, Ending, FileRequest, Pulse, Report, Task, Ticket, decode, encode,
};
use super::roster::{Roster, WorkerState};
use super::{Parcel, Result};
use crate::budget::Cancellation;
use crate::experiment::{Failure, Outcome, Plan, Progress, Row};

/// One runs and one waits, so that no thread idles between two.
const CHUNKS_PER_THREAD: usize = 2;
const MAX_WINDOW: usize = 4096;
const LOOK_UP_EVERY: Duration = Duration::from_secs(1);
/// How often a task that has had no answer is looked for in the queue.
const CHECK_EVERY: Duration = Duration::from_secs(10);

pub struct Dispatcher {
    broker: Broker,
    state: Mutex<State>,
    /// Fires when the window may have grown.
    grown: Notify,
}

#[derive(Default)]
struct State {
    roster: Roster,
    waiting: HashMap<Ticket, (Arc<Parcel>, oneshot::Sender<Ending>)>,
}

impl Dispatcher {
    /// Empties the queue, since the store knows what remains, and starts to answer workers.
    pub async fn start(broker: Broker) -> Result<Arc<Self>> {
        let pulse = Pulse {
            build: Build::CURRENT,
            id: 0,
            name: "a second server".to_owned(),
            threads: 0,
            tickets: Vec::new(),
            trials: 0,
        };
        if broker.ask(Topic::Pulses, &pulse).await.is_ok() {
            return Err("another server is using this queue; give each its own --queue".into());
        }
        broker.open_queue().await?.purge().await?;
        let dispatcher = Arc::new(Self { broker, state: Mutex::default(), grown: Notify::new() });
        for topic in [Topic::Pulses, Topic::Files, Topic::Results] {
            let (mut requests, dispatcher) = (
                dispatcher.broker.client.subscribe(dispatcher.broker.subject(topic)).await?,
                dispatcher.clone(),
            );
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

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How many chunks may be out at once.
    pub fn window(&self) -> usize {
        (CHUNKS_PER_THREAD * self.state().roster.threads()).min(MAX_WINDOW)
    }

    pub async fn window_grown(&self) {
        self.grown.notified().await;
    }

    pub fn workers(&self) -> Vec<WorkerState> {
        self.state().roster.states()
    }

    pub fn is_connected(&self) -> bool {
        self.broker.is_connected()
    }

    fn answer(&self, topic: Topic, request: &[u8]) -> Result<Vec<u8>> {
        match topic {
            Topic::Pulses => {
                let (pulse, mut state): (Pulse, _) = (decode(request)?, self.state());
                let unwanted = pulse
                    .tickets
                    .iter()
                    .copied()
                    .filter(|it| !state.waiting.contains_key(it))
                    .collect();
                state.roster.note(pulse);
                self.grown.notify_one();
                encode(&Echo { build: Build::CURRENT, unwanted })
            }
            Topic::Files => {
                let (FileRequest { name, offset }, state) = (decode(request)?, self.state());
                let file = state.waiting.values().find_map(|(parcel, _)| parcel.files.get(&name));
                let rest = file.and_then(|file| file.get(offset..)).unwrap_or_default();
                Ok(rest[..rest.len().min(self.broker.room())].to_vec())
            }
            Topic::Results | Topic::Tasks => {
                let Report { ticket, ending } = decode(request)?;
                if let Some((_, waiter)) = self.state().waiting.remove(&ticket) {
                    _ = waiter.send(ending);
                }
                Ok(Vec::new())
            }
        }
    }

    /// As [`run_chunk`](crate::experiment::run_chunk), on some worker. It waits out any fault.
    pub async fn run(
        &self,
        plan: &Plan,
        parcel: &Arc<Parcel>,
        chunk: Range<u64>,
        cancellation: &Cancellation,
    ) -> Option<Progress> {
        let mut unable = HashSet::new();
        while !cancellation.is_cancelled() {
            let cause = match self.hand_out(parcel, &chunk, cancellation).await {
                Ok(Ending::Ran(progress)) if is_of(&progress, plan, &chunk) => {
                    return Some(progress);
                }
                Ok(Ending::Ran(_)) => "a worker sent rows of other trials".to_owned(),
                Ok(Ending::GivenUp(cause)) => cause,
                Ok(Ending::Unable(worker, cause)) => {
                    unable.insert(worker);
                    if self.state().roster.has_other_than(&unable) {
                        continue;
                    }
                    cause
                }
                Ok(Ending::Returned) => continue,
                Err(error) => {
                    tracing::warn!(%error, "cannot hand out a chunk, and will try again");
                    tokio::time::sleep(LOOK_UP_EVERY).await;
                    _ = self.broker.open_queue().await;
                    continue;
                }
            };
            tracing::error!(first = chunk.start, end = chunk.end, cause, "gave up on a chunk");
            return Some(given_up(plan, chunk, &cause));
        }
        None
    }

    async fn hand_out(
        &self,
        parcel: &Arc<Parcel>,
        chunk: &Range<u64>,
        cancellation: &Cancellation,
    ) -> Result<Ending> {
        let (ticket, (sender, mut ending)) =
            (getrandom::u64().map_err(|error| error.to_string())?, oneshot::channel());
        self.state().waiting.insert(ticket, (parcel.clone(), sender));
        let result = async {
            let task = encode(&Task {
                build: Build::CURRENT,
                ticket,
                parcel: parcel.listing.clone(),
                chunk: chunk.clone(),
            })?;
            let published = self
                .broker
                .jetstream
                .publish(self.broker.subject(Topic::Tasks), task.clone().into())
                .await?;
            let (place, mut checked) = (published.await?.sequence, Instant::now());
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
        self.state().waiting.remove(&ticket);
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

fn is_of(Progress { trials, rows, .. }: &Progress, plan: &Plan, chunk: &Range<u64>) -> bool {
    trials.start == chunk.start
        && (chunk.start + 1..=chunk.end).contains(&trials.end)
        && rows.iter().map(|row| (row.trial, row.measure)).eq(places(plan, trials.clone()))
}

fn given_up(plan: &Plan, chunk: Range<u64>, cause: &str) -> Progress {
    let detail =
        format!("the server gave up on trials {} to {}: {cause}", chunk.start, chunk.end - 1);
    let failure = Failure { outcome: Outcome::Abandoned, detail };
    let rows = places(plan, chunk.clone())
        .map(|(trial, measure)| Row::failed(trial, measure, failure.clone()));
    // Counted as slow, so that the next chunks are small and take fewer sound trials with them.
    Progress { rows: rows.collect(), trials: chunk, time: CHECK_EVERY }
}
