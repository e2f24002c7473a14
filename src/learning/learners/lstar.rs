//! Angluin's L*, with its observation table.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::breakpoint::WrongRun;
use super::{Algorithm, Learner};
use crate::base::parameters::{Description, Kind, Parameter};
use crate::base::random::Seed;
use crate::learning::{Machine, Node, Output, Result, Teacher};
use crate::models::automata::Symbol;

pub(super) const KIND: Kind<Arc<dyn Algorithm>> = Kind {
    description: Description::new(
        "lstar",
        "Angluin's L*, which fills a table of prefixes by suffixes",
    )
    .with(&[Parameter::whole(
        "classic",
        [0, 0, 1],
        "1 adds a counterexample's prefixes as rows; 0 adds one suffix, after Rivest and Schapire",
    )]),
    build: |arguments| Arc::new(LStar { is_classic: arguments.count("classic") == 1 }),
};

/// Cells that are asked together.
const BATCH: usize = 4096;

#[derive(Clone, Copy, Debug)]
struct LStar {
    is_classic: bool,
}

impl Algorithm for LStar {
    fn start(&self, teacher: &Teacher, _: Seed) -> Result<Box<dyn Learner>> {
        let machine = Machine::new(teacher.width(), 1);
        Ok(Box::new(Table {
            is_classic: self.is_classic,
            columns: machine.inputs().map(|input| vec![input]).collect(),
            rows: vec![Row {
                from: Node::ROOT,
                input: None,
                filled: 0,
                content: 0,
                successors: None,
            }],
            contents: FxHashMap::default(),
            short: Vec::new(),
            states: Vec::new(),
            machine,
        }))
    }
}

/// The word of `from`, and then `input`.
#[derive(Clone, Copy)]
struct Row {
    from: Node,
    input: Option<Symbol>,
    /// The columns that `content` covers.
    filled: usize,
    content: u32,
    /// The first of the rows that extend it, if it is a short one.
    successors: Option<usize>,
}

struct Table {
    is_classic: bool,
    columns: Vec<Vec<Symbol>>,
    rows: Vec<Row>,
    /// A prefix tree of the rows' outputs, so that equal rows have one number.
    contents: FxHashMap<(u32, Output), u32>,
    /// Rows that have successors, each with its node.
    short: Vec<(usize, Node)>,
    /// It has each state's index in `short`.
    states: Vec<usize>,
    machine: Machine,
}

impl Table {
    fn fill(&mut self, teacher: &mut Teacher) -> Result {
        // Long words first, so that the cache answers their prefixes.
        let open: Vec<_> = (0..self.rows.len())
            .rev()
            .filter(|&row| self.rows[row].filled < self.columns.len())
            .collect();
        for rows in open.chunks(BATCH.div_ceil(self.columns.len().max(1))) {
            let cells = rows.iter().map(|&row| self.rows[row]).flat_map(|row| {
                self.columns[row.filled..].iter().rev().map(move |column| {
                    (row.from, row.input.into_iter().chain(column.iter().copied()))
                })
            });
            let mut ends = teacher.ask_all(cells)?;
            for &row in rows.iter().rev() {
                let row = &mut self.rows[row];
                for (column, end) in
                    self.columns[row.filled..].iter().zip(std::iter::from_fn(|| ends.pop()))
                {
                    for output in teacher.tree().last_outputs(end, column.len()) {
                        let next = self.contents.len() as u32 + 1;
                        row.content = *self.contents.entry((row.content, output)).or_insert(next);
                    }
                }
                row.filled = self.columns.len();
            }
            teacher.hold(size_of::<Row>() * self.rows.len() + 24 * self.contents.len())?;
        }
        Ok(())
    }

    /// Gives a row its successors, unless it has them, and returns the first.
    fn shorten(&mut self, index: usize, teacher: &mut Teacher) -> Result<usize> {
        let row = self.rows[index];
        if let Some(first) = row.successors {
            return Ok(first);
        }
        let from = teacher.ask(row.from, row.input.as_slice())?;
        let first = self.rows.len();
        let successor =
            |input| Row { from, input: Some(input), filled: 0, content: 0, successors: None };
        self.rows.extend(self.machine.inputs().map(successor));
        self.rows[index].successors = Some(first);
        self.short.push((index, from));
        Ok(first)
    }

    fn successor(&self, short: usize, input: Symbol) -> &Row {
        &self.rows[self.rows[self.short[short].0].successors.unwrap_or_default() + input.index()]
    }

    /// Numbers the different short rows, and gives the state for each content.
    fn number_states(&mut self) -> FxHashMap<u32, usize> {
        let mut numbers = FxHashMap::default();
        self.states.clear();
        for (index, &(row, _)) in self.short.iter().enumerate() {
            numbers.entry(self.rows[row].content).or_insert_with(|| {
                self.states.push(index);
                self.states.len() - 1
            });
        }
        numbers
    }

    /// A new column for two equal short rows whose successors differ.
    fn inconsistency(
        &self,
        numbers: &FxHashMap<u32, usize>,
        teacher: &mut Teacher,
    ) -> Result<Option<Vec<Symbol>>> {
        for (index, &(row, _)) in self.short.iter().enumerate() {
            let pair = [index, self.states[numbers[&self.rows[row].content]]];
            let differs = |&input: &Symbol| {
                self.successor(pair[0], input).content != self.successor(pair[1], input).content
            };
            let Some(input) = self.machine.inputs().find(differs) else { continue };
            for column in &self.columns {
                let word = [&[input][..], column].concat();
                if !teacher.answers_alike(pair.map(|short| self.short[short].1), &word)? {
                    return Ok(Some(word));
                }
            }
        }
        Ok(None)
    }

    /// Makes the table closed and consistent, and reads the machine off it.
    fn settle(&mut self, teacher: &mut Teacher) -> Result {
        self.shorten(0, teacher)?;
        let numbers = loop {
            self.fill(teacher)?;
            let mut numbers = self.number_states();
            let rows = self.rows.len();
            teacher.budget().spend(rows)?;
            for row in 0..rows {
                if let Entry::Vacant(unmatched) = numbers.entry(self.rows[row].content) {
                    unmatched.insert(row);
                    self.shorten(row, teacher)?;
                }
            }
            if self.rows.len() == rows {
                match self.inconsistency(&numbers, teacher)? {
                    Some(column) => self.columns.push(column),
                    None => break numbers,
                }
            }
        };
        self.machine = Machine::new(self.machine.width(), self.states.len());
        for (state, &short) in self.states.iter().enumerate() {
            for input in self.machine.inputs() {
                let child = teacher.tree().child(self.short[short].1, input);
                let output = teacher.tree().output(child.expect("each input is a column"));
                self.machine.set(
                    state,
                    input,
                    numbers[&self.successor(short, input).content],
                    output,
                );
            }
        }
        Ok(())
    }
}

impl Learner for Table {
    fn hypothesis(&mut self, teacher: &mut Teacher) -> Result<&Machine> {
        if self.short.is_empty() {
            self.settle(teacher)?;
        }
        Ok(&self.machine)
    }

    fn refine(&mut self, teacher: &mut Teacher, counterexample: &[Symbol]) -> Result {
        while let Some(run) = WrongRun::of(&self.machine, counterexample, teacher)? {
            if self.is_classic {
                let mut row = 0;
                for input in run.word {
                    row = self.shorten(row, teacher)? + input.index();
                }
                self.shorten(row, teacher)?;
            } else {
                let index = run.breakpoint(|state| self.short[self.states[state]].1, teacher)?;
                self.columns.push(run.word[index + 1..].to_vec());
            }
            self.settle(teacher)?;
        }
        Ok(())
    }
}
