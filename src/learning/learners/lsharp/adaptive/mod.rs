//! L# that starts from a model which the system may resemble.
//!
//! The hypothesis takes the old model's word for each transition until an answer refutes it. So it
//! has the states of the basis, each of which follows the old state that it is most like, and the
//! old states that no query has come to yet. A counterexample brings the states on its way into the
//! basis, and hands the one transition that was wrong to plain L#.
//!
//! Rebuilding the basis and matching states are ideas of Kruger, Junges and Rot's adaptive L#.

mod changes;
mod matching;
mod old_model;
mod rebuilding;
#[cfg(test)]
mod tests;

use super::basis::Basis;
use super::identification::identify_all;
use super::plain::LSharp;
use crate::learning::learners::breakpoint::WrongRun;
use crate::learning::{Learner, Machine, Result, State, Teacher};
use crate::models::automata::{Mealy, Symbol};
use changes::Changes;
use matching::{Match, rematch};
use old_model::OldModel;
use rebuilding::{rebuild, rebuild_next};

/// Each wrong guess takes a round, and a session allows only so many.
const MOST_WRONG_GUESSES: usize = 10_000;
/// The first states have so few answers that some are matched wrongly even by a good model.
const FREE_SURPRISES: usize = 2;

pub(super) struct Adaptive {
    plain: LSharp,
    /// `None` once nothing is taken on trust any more.
    old: Option<OldModel>,
    matches: Vec<Match>,
    /// The old states that have been looked for. A wrong match can hide one from the hypothesis.
    is_sought: Vec<bool>,
    hypothesis: Machine,
    changes: Changes,
    wrong_guesses: usize,
}

impl Adaptive {
    pub fn new(previous: &Mealy, teacher: &Teacher) -> Result<Self> {
        Ok(Self {
            plain: LSharp { basis: Basis::trusting(teacher.width()) },
            old: Some(OldModel::new(previous, teacher)?),
            matches: Vec::new(),
            is_sought: Vec::new(),
            hypothesis: Machine::new(teacher.width(), 1),
            changes: Changes::default(),
            wrong_guesses: 0,
        })
    }

    fn give_up_old_model(&mut self) {
        self.old = None;
        self.plain.basis.doubt_all();
    }

    /// Whether it has been wrong about half of the transitions, or about a third of the states.
    /// Putting its guesses right then costs more than asking does.
    fn is_misleading(&self) -> bool {
        let basis = &self.plain.basis;
        let transitions = basis.nodes.len() * basis.machine.width();
        let allowed = basis.machine.width() + transitions / 2;
        let surprises = self.matches.iter().filter(|found| found.is_surprising()).count();
        self.wrong_guesses > allowed.min(MOST_WRONG_GUESSES)
            || surprises > FREE_SURPRISES + self.matches.len() / 3
    }
}

impl Learner for Adaptive {
    fn hypothesis(&mut self, teacher: &mut Teacher) -> Result<&Machine> {
        let budget = teacher.budget();
        while let Some(old) = &self.old {
            let basis = &mut self.plain.basis;
            identify_all(basis, teacher)?;
            teacher.hold(basis.bytes() + old.bytes())?;
            rematch(&mut self.matches, old, basis, teacher.tree(), budget)?;
            let matches: Vec<_> = self.matches.iter().map(|found| found.old).collect();
            let Some(draft) = old.complete(basis, &matches, teacher.tree(), budget)? else {
                continue;
            };
            budget.spend(teacher.tree().node_count())?;
            let Some(node) = teacher.tree().contradiction(&draft) else {
                self.hypothesis = draft.minimised(budget)?;
                return Ok(&self.hypothesis);
            };
            repair(basis, [&draft, &old.machine], &teacher.tree().word(node), teacher)?;
            if self.is_misleading() {
                self.give_up_old_model();
            }
        }
        self.plain.hypothesis(teacher)
    }

    fn refine(&mut self, teacher: &mut Teacher, counterexample: &[Symbol]) -> Result {
        if self.old.is_none() {
            return self.plain.refine(teacher, counterexample);
        }
        // The next hypothesis meets these answers in the tree.
        if let Some(run) = WrongRun::of(&self.hypothesis, counterexample, teacher)? {
            self.changes.note(&run);
        }
        self.wrong_guesses += 1;
        Ok(())
    }

    fn verify(&mut self, teacher: &mut Teacher) -> Result<Option<Vec<Symbol>>> {
        let Some(old) = &self.old else { return Ok(None) };
        let (basis, hypothesis) = (&mut self.plain.basis, &self.hypothesis);
        if let Some(word) = self.changes.find_more(hypothesis, teacher)? {
            return Ok(Some(word));
        }
        let mut is_rebuilt = vec![false; hypothesis.state_count()];
        self.is_sought.resize(old.machine.state_count(), false);
        // All states come first, so that one query can tell a transition's target from the rest.
        while rebuild_next(basis, [hypothesis, &old.machine], &mut is_rebuilt, teacher)?
            || rebuild_next(basis, [&old.machine; 2], &mut self.is_sought, teacher)?
            || ask_next_state(basis, hypothesis, teacher)?
        {
            teacher.budget().spend(teacher.tree().node_count())?;
            if let Some(node) = teacher.tree().contradiction(hypothesis) {
                return Ok(Some(teacher.tree().word(node)));
            }
        }
        Ok(None)
    }
}

/// Takes one step towards a draft that answers `word` as the tree does. Each step adds a state,
/// asks a transition for the first time, stops trusting one, or rules out a target.
fn repair(
    basis: &mut Basis,
    [draft, old]: [&Machine; 2],
    word: &[Symbol],
    teacher: &mut Teacher,
) -> Result {
    let Some(run) = WrongRun::of(draft, word, teacher)? else { return Ok(()) };
    if let Some(outside) = run.states.iter().position(|&state| state >= basis.nodes.len()) {
        let index = basis.index(run.states[outside - 1], run.word[outside - 1]);
        return rebuild(basis, index, [draft, old], teacher);
    }
    let last = run.word.len() - 1;
    let node = teacher.ask(basis.nodes[run.states[last]], &run.word[last..])?;
    if teacher.tree().output(node) == run.outputs[last] {
        let at = run.breakpoint(|state| basis.nodes[state], teacher)?;
        basis.doubt(basis.index(run.states[at], run.word[at]), None);
    }
    Ok(())
}

/// Identifies the trusted transitions of one state. False if there are none.
fn ask_next_state(basis: &mut Basis, hypothesis: &Machine, teacher: &mut Teacher) -> Result<bool> {
    let places = basis.places_in(hypothesis);
    let is_trusted = |state: State, input| basis.is_trusted(basis.index(state, input));
    // A state that cannot be left is the least likely to have changed.
    let is_sink = |&state: &State| {
        hypothesis.inputs().all(|input| hypothesis.step(places[state], input).0 == places[state])
    };
    let unasked = (0..places.len())
        .filter(|&state| hypothesis.inputs().any(|input| is_trusted(state, input)));
    let Some(state) = unasked.min_by_key(is_sink) else { return Ok(false) };
    teacher.budget().spend(places.len() * hypothesis.width())?;
    for input in hypothesis.inputs() {
        let (target, _) = hypothesis.step(places[state], input);
        basis.doubt(basis.index(state, input), places.iter().position(|&place| place == target));
    }
    identify_all(basis, teacher)?;
    Ok(true)
}
