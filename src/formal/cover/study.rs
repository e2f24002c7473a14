//! The learner at work on one machine. It sees only the gate's answers, and counterexamples.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::FxHashSet;

use super::gate::{Gate, Outline};
use super::table::{numbers, symbols};
use super::{Result, Table, Word};
use crate::base::budget::Budget;
use crate::base::diagnostic::Diagnostic;
use crate::learning::{BlackBox, CoverTable, Node, Output, Outputs, Teacher};
use crate::models::automata::{Dfa, Nfa, StateId, Symbol};

pub(super) struct Study<'a> {
    feasible: &'a Nfa,
    teacher: Teacher<'a>,
    pub table: CoverTable,
    accepted: Output,
    queries: Arc<AtomicU64>,
    /// The counterexamples that changed the table, in order.
    pub counterexamples: Vec<Word>,
}

/// How many events of `word` an automaton that is deterministic can follow.
pub(super) fn followed(automaton: &Nfa, word: &[Symbol]) -> usize {
    let step = |state: &mut StateId, &event: &Symbol| {
        automaton.graph().successors(*state, event).next().map(|to| *state = to)
    };
    word.iter().scan(Dfa::START, step).count()
}

impl<'a> Study<'a> {
    /// `feasible` is deterministic, accepts in every state, and is right up to any bound that will
    /// be used. `earlier` is a table of the same machine.
    pub fn new(
        feasible: &'a Nfa,
        bound: usize,
        earlier: Option<&Table>,
        outline: Option<Outline>,
        budget: &'a Budget,
    ) -> Result<Self> {
        let outputs = Outputs::default();
        let queries = Arc::<AtomicU64>::default();
        let answers = ["feasible", "infeasible"].map(|label| outputs.intern(label));
        let mut gate = Gate::new(feasible, answers, outline, queries.clone());
        let known = Vec::from_iter(
            earlier
                .iter()
                .flat_map(|it| &it.answers)
                .map(|(word, length)| (symbols(word), *length)),
        );
        if known.iter().any(|(word, length)| followed(feasible, word) != *length) {
            return Err(Diagnostic::new("the table has answers that the machine does not give")
                .in_field("from")
                .into());
        }
        known.iter().for_each(|(word, _)| gate.recall(word));
        let system = BlackBox {
            inputs: feasible.alphabet().clone(),
            outputs,
            instances: vec![Box::new(gate)],
        };
        let mut teacher = Teacher::new(system, budget);
        for (word, length) in &known {
            teacher.recall(
                word,
                &Vec::from_iter(
                    (0..word.len()).map(|index| answers[usize::from(index >= *length)]),
                ),
            )?;
        }
        let mut table = CoverTable::of_automaton(feasible.alphabet().len(), bound, answers[0]);
        earlier
            .iter()
            .flat_map(|it| &it.prefixes)
            .for_each(|word| table.add_prefix(&symbols(word)));
        earlier
            .iter()
            .flat_map(|it| &it.suffixes)
            .for_each(|word| table.add_suffix(&symbols(word)));
        table.close(&mut teacher)?;
        Ok(Self {
            feasible,
            teacher,
            table,
            accepted: answers[0],
            queries,
            counterexamples: Vec::new(),
        })
    }

    /// The sequences whose feasibility the machine had to decide.
    pub fn queries(&self) -> u64 {
        self.queries.load(Ordering::Relaxed)
    }

    /// The hypothesis without its rejecting sink.
    pub fn automaton(&self) -> Nfa {
        let machine = self.table.machine();
        let mut count = 0;
        let number = |(_, answer): &(_, Output)| {
            (*answer == self.accepted).then(|| (StateId(count), count += 1).0)
        };
        let numbers = Vec::from_iter(self.table.states(&self.teacher).iter().map(number));
        let cells =
            (0..numbers.len()).flat_map(|state| machine.inputs().map(move |event| (state, event)));
        let transitions = cells.filter_map(|(from, event)| {
            Some((numbers[from]?, event, numbers[machine.step(from, event).0]?))
        });
        Nfa::new(
            self.feasible.alphabet().clone(),
            vec![Dfa::START],
            vec![true; count as usize],
            &Vec::from_iter(transitions),
        )
    }

    /// A shortest word for each state, that of the sink too.
    pub fn access_words(&self) -> Vec<&[Symbol]> {
        self.table.states(&self.teacher).into_iter().map(|(word, _)| word).collect()
    }

    pub fn is_wrong_on(&self, word: &[Symbol]) -> bool {
        (followed(&self.automaton(), word) == word.len())
            != (followed(self.feasible, word) == word.len())
    }

    pub fn refute(&mut self, counterexample: Word) -> Result<()> {
        self.table.add_prefix(&counterexample);
        self.counterexamples.push(counterexample);
        Ok(self.table.close(&mut self.teacher)?)
    }

    /// A shortest sequence within the bound that the hypothesis gets wrong.
    pub fn counterexample(&self) -> Result<Option<Word>> {
        let automaton = self.automaton();
        let mut seen = FxHashSet::default();
        let mut open = VecDeque::from([([Dfa::START; 2], Word::new())]);
        while let Some((pair, word)) =
            open.pop_front().filter(|(_, word)| word.len() < self.table.bound())
        {
            self.teacher.budget().spend(self.teacher.width())?;
            for event in self.table.machine().inputs() {
                let longer = || [&word[..], &[event]].concat();
                match [(&automaton, pair[0]), (self.feasible, pair[1])]
                    .map(|(side, at)| side.graph().successors(at, event).next())
                {
                    [Some(ours), Some(theirs)] if seen.insert([ours, theirs]) => {
                        open.push_back(([ours, theirs], longer()))
                    }
                    [Some(_), None] | [None, Some(_)] => return Ok(Some(longer())),
                    _ => {}
                }
            }
        }
        Ok(None)
    }

    /// Learns until the hypothesis is right up to the bound.
    pub fn finish(&mut self) -> Result<()> {
        while let Some(counterexample) = self.counterexample()? {
            if self.table.prefixes().any(|prefix| prefix == counterexample) {
                return Err(Diagnostic::new(
                    "the learner makes no progress, which is a fault in minerbench",
                )
                .into());
            }
            self.refute(counterexample)?;
        }
        Ok(())
    }

    pub fn save_in(&self, table: &mut Table) {
        let tree = self.teacher.tree();
        let mut open = vec![Node::ROOT];
        table.bound = self.table.bound();
        table.prefixes = self.table.prefixes().map(numbers).collect();
        table.suffixes = self.table.suffixes().map(numbers).collect();
        while let Some(node) = open.pop() {
            let is_feasible = node == Node::ROOT || tree.output(node) == self.accepted;
            if is_feasible && tree.children(node).next().is_some() {
                open.extend(tree.children(node));
            } else {
                let word = numbers(&tree.word(node));
                table.answers.push((word.clone(), word.len() - usize::from(!is_feasible)));
            }
        }
    }
}
