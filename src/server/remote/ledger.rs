//! The server's record of the tasks that are out, and of the workers that have them.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use tokio::sync::oneshot;

use super::Parcel;
use super::claims::{Claim, Holders, MAX_DEATHS, Ruling};
use super::messages::{
    Echo, Ending, FileName, MAX_INFLATED_BYTES, Piece, Pulse, THIS_BUILD, Ticket,
};
use super::roster::{Roster, WorkerState};

#[derive(Default)]
pub(super) struct Ledger {
    pub roster: Roster,
    /// What each [`Echo`] says.
    pub wants_spare: bool,
    waiting: HashMap<Ticket, Waiting>,
}

/// A task that is out.
struct Waiting {
    parcel: Arc<Parcel>,
    holders: Holders,
    ending: oneshot::Sender<Ending>,
    /// What each worker has sent so far of an ending that comes in pieces.
    pieces: HashMap<u64, String>,
}

/// The tasks that a worker has, and was granted.
fn tasks_of<'a>(
    pulse: &'a Pulse,
    waiting: &'a HashMap<Ticket, Waiting>,
) -> impl Iterator<Item = &'a Waiting> {
    let held = pulse.tickets.iter().filter_map(|ticket| waiting.get(ticket));
    held.filter(|task| task.holders.contains(pulse.id))
}

impl Ledger {
    /// Gives where the task's ending will arrive.
    pub fn open(&mut self, ticket: Ticket, parcel: Arc<Parcel>) -> oneshot::Receiver<Ending> {
        let (ending, receiver) = oneshot::channel();
        self.waiting.insert(
            ticket,
            Waiting { parcel, holders: Holders::default(), ending, pieces: HashMap::new() },
        );
        receiver
    }

    pub fn withdraw(&mut self, ticket: Ticket) {
        self.waiting.remove(&ticket);
    }

    /// Only the files of tasks that are out can be fetched.
    pub fn file(&self, name: &FileName) -> Option<&Vec<u8>> {
        self.waiting.values().find_map(|task| task.parcel.files.get(name))
    }

    pub fn workers(&self) -> Vec<WorkerState> {
        self.roster.states(|pulse| tasks_of(pulse, &self.waiting).count())
    }

    pub fn end(&mut self, ticket: Ticket, ending: Ending) {
        if let Some(task) = self.waiting.remove(&ticket) {
            _ = task.ending.send(ending);
        }
    }

    /// The last piece ends its task. A piece that comes again changes nothing.
    pub fn add_piece(&mut self, piece: Piece) {
        let Some(task) = self.waiting.get_mut(&piece.ticket) else { return };
        let json = task.pieces.entry(piece.worker).or_default();
        if piece.offset == json.len() && json.len() < MAX_INFLATED_BYTES {
            json.push_str(&piece.text);
        }
        if piece.is_last {
            let ending = serde_json::from_str(json).unwrap_or_else(|error| {
                Ending::GivenUp(format!("its results cannot be read: {error}"))
            });
            self.end(piece.ticket, ending);
        }
    }

    pub fn echo(&mut self, pulse: Pulse) -> Echo {
        let now = Instant::now();
        let worker = pulse.id;
        let has_suspect =
            tasks_of(&pulse, &self.waiting).any(|it| it.holders.is_suspect_at(worker));
        let claim = pulse.claim.map(|ticket| Claim { worker, ticket, has_suspect });
        let mut unwanted = pulse.tickets.clone();
        if self.roster.note(pulse, now) {
            self.roster.forget_silent(|pulse| tasks_of(pulse, &self.waiting).next().is_some());
        }
        let granted = claim.filter(|claim| self.grant(claim, now)).map(|claim| claim.ticket);
        unwanted.retain(|ticket| !self.waiting.contains_key(ticket));
        Echo { build: *THIS_BUILD, unwanted, granted, wants_spare: self.wants_spare }
    }

    fn grant(&mut self, claim: &Claim, now: Instant) -> bool {
        let Some(task) = self.waiting.get_mut(&claim.ticket) else { return false };
        let ruling = task.holders.rule(claim, &self.roster, now);
        if ruling == Ruling::GivenUp {
            let cause = format!("{MAX_DEATHS} workers took them, and died or fell silent");
            self.end(claim.ticket, Ending::GivenUp(cause));
        }
        ruling == Ruling::Granted
    }
}
