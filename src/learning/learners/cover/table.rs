//! The observation table of a cover automaton, after Ipate (2012).
//!
//! A cell is the last answer to a prefix and a suffix, and exists only if the two fit the bound.
//! Two prefixes are similar if they agree on the suffixes that fit after the longer. That is not
//! transitive, but agreeing on the suffixes up to one length is, so each length has its classes.

use std::collections::hash_map::Entry;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::learning::{Machine, Node, Output, Result, Teacher};
use crate::models::automata::Symbol;

/// Cells that are asked together.
const BATCH: usize = 4096;

struct Row {
    word: Vec<Symbol>,
    /// `None` until it has been asked.
    node: Option<Node>,
    /// For each length of suffix, a number for its cells and how many of them that stands for.
    cells: Vec<(u32, u32)>,
    /// The first of its successors' rows, if it is in S and shorter than the bound.
    successors: Option<usize>,
    is_prefix: bool,
}

pub struct CoverTable {
    bound: usize,
    /// The answer to the empty word, if the table is an automaton's and not a Mealy machine's.
    empty: Option<Output>,
    /// S and its successors.
    rows: Vec<Row>,
    /// W, by length.
    suffixes: Vec<Vec<Vec<Symbol>>>,
    /// Numbers lists of cells: a list and one more cell give the longer list.
    lists: FxHashMap<(u32, Output), u32>,
    machine: Machine,
    /// The row of each state.
    states: Vec<usize>,
}

/// For each length, the class of each row that has room for a suffix of that length.
type Classes = Vec<Vec<u32>>;

impl CoverTable {
    /// A table for a system that answers each input with whether the word so far is accepted.
    pub fn of_automaton(width: usize, bound: usize, empty: Output) -> Self {
        Self { empty: Some(empty), ..Self::new(width, bound, vec![vec![Vec::new()]]) }
    }

    pub(super) fn of_machine(width: usize) -> Self {
        Self::new(
            width,
            1,
            vec![Vec::new(), (0..width as u32).map(|input| vec![Symbol(input)]).collect()],
        )
    }

    fn new(width: usize, bound: usize, suffixes: Vec<Vec<Vec<Symbol>>>) -> Self {
        let root = Row {
            word: Vec::new(),
            node: Some(Node::ROOT),
            cells: Vec::new(),
            successors: None,
            is_prefix: true,
        };
        let lists = FxHashMap::default();
        let machine = Machine::new(width, 1);
        Self { bound, empty: None, rows: vec![root], suffixes, lists, machine, states: vec![0] }
    }

    pub fn bound(&self) -> usize {
        self.bound
    }

    /// The hypothesis of the last [`CoverTable::close`].
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// The shortest word in the table for each state, with its last answer.
    pub fn states(&self, teacher: &Teacher) -> Vec<(&[Symbol], Output)> {
        self.states
            .iter()
            .map(|&row| (&self.rows[row].word[..], self.answer(self.rows[row].node, teacher)))
            .collect()
    }

    pub fn prefixes(&self) -> impl Iterator<Item = &[Symbol]> {
        self.rows.iter().filter(|row| row.is_prefix).map(|row| &row.word[..])
    }

    pub fn suffixes(&self) -> impl Iterator<Item = &[Symbol]> {
        self.suffixes.iter().flatten().map(Vec::as_slice)
    }

    /// All cells so far are kept.
    pub fn raise_bound(&mut self, bound: usize) {
        self.bound = self.bound.max(bound);
    }

    /// Adds a word and its prefixes to S. One that is longer than the bound raises it.
    pub fn add_prefix(&mut self, word: &[Symbol]) {
        self.raise_bound(word.len());
        word.iter().fold(0, |row, input| {
            let next = self.successors(row) + input.index();
            self.rows[next].is_prefix = true;
            next
        });
    }

    /// Adds a word and its suffixes to W.
    pub fn add_suffix(&mut self, word: &[Symbol]) {
        self.suffixes.resize(self.suffixes.len().max(word.len() + 1), Vec::new());
        for suffix in (0..word.len()).map(|start| &word[start..]) {
            if self.suffixes[suffix.len()].iter().all(|known| known != suffix) {
                self.suffixes[suffix.len()].push(suffix.to_vec());
            }
        }
    }

    fn successors(&mut self, row: usize) -> usize {
        if let Some(first) = self.rows[row].successors {
            return first;
        }
        let first = self.rows.len();
        for input in self.machine.inputs() {
            let word = [&self.rows[row].word[..], &[input]].concat();
            self.rows.push(Row {
                word,
                node: None,
                cells: Vec::new(),
                successors: None,
                is_prefix: false,
            });
        }
        *self.rows[row].successors.insert(first)
    }

    /// The length of the longest suffixes that a row has cells for.
    fn room(&self, row: usize) -> usize {
        (self.bound - self.rows[row].word.len()).min(self.suffixes.len() - 1)
    }

    fn answer(&self, node: Option<Node>, teacher: &Teacher) -> Output {
        let node = node.filter(|&node| node != Node::ROOT);
        node.map_or(self.empty.unwrap_or(Output::NONE), |node| teacher.tree().output(node))
    }

    /// Makes the table consistent and closed, and builds its hypothesis.
    pub fn close(&mut self, teacher: &mut Teacher) -> Result {
        loop {
            self.fill(teacher)?;
            let mut prefixes =
                Vec::from_iter((0..self.rows.len()).filter(|&row| self.rows[row].is_prefix));
            prefixes.sort_by_key(|&row| (self.rows[row].word.len(), &self.rows[row].word));
            let classes = self.classes(teacher)?;
            if let Some(suffix) = self.inconsistency(&prefixes, &classes, teacher)? {
                self.add_suffix(&suffix);
                continue;
            }
            // The least prefix in each class.
            let mut least = FxHashMap::default();
            for &row in &prefixes {
                (0..=self.room(row)).for_each(|length| {
                    _ = least.entry((length, classes[length][row])).or_insert(row)
                });
            }
            if !self.promote(&mut least, &classes) {
                self.build(
                    &prefixes,
                    |table, row| least[&(table.room(row), classes[table.room(row)][row])],
                    teacher,
                );
                return Ok(());
            }
        }
    }

    fn fill(&mut self, teacher: &mut Teacher) -> Result {
        for row in 0..self.rows.len() {
            if self.rows[row].is_prefix && self.rows[row].word.len() < self.bound {
                self.successors(row);
            }
        }
        let mut missing = Vec::new();
        let mut bytes = 0;
        for row in 0..self.rows.len() {
            let room = self.room(row);
            self.rows[row].cells.resize(room + 1, (0, 0));
            for (length, &(_, known)) in self.rows[row].cells.iter().enumerate() {
                missing.extend(
                    (known as usize..self.suffixes[length].len()).map(|index| (row, length, index)),
                );
            }
            bytes += size_of::<Row>() + 4 * self.rows[row].word.len() + 16 * (room + 1);
            if missing.len() >= BATCH || row + 1 == self.rows.len() {
                teacher.hold(bytes + 24 * self.lists.len())?;
                self.ask(&std::mem::take(&mut missing), teacher)?;
            }
        }
        Ok(())
    }

    fn ask(&mut self, cells: &[(usize, usize, usize)], teacher: &mut Teacher) -> Result {
        let ends = teacher.ask_all(cells.iter().map(|&(row, length, index)| {
            let Row { word, node, .. } = &self.rows[row];
            let way = if node.is_some() { &[][..] } else { word };
            (node.unwrap_or(Node::ROOT), way.iter().chain(&self.suffixes[length][index]).copied())
        }))?;
        for (&(row, length, _), end) in cells.iter().zip(ends) {
            self.rows[row].node = teacher.tree().upwards(end).nth(length).or(Some(Node::ROOT));
            let answer = self.answer(Some(end), teacher);
            let fresh = self.lists.len() as u32 + 1;
            let (list, known) = &mut self.rows[row].cells[length];
            (*list, *known) = (*self.lists.entry((*list, answer)).or_insert(fresh), *known + 1);
        }
        Ok(())
    }

    fn classes(&self, teacher: &Teacher) -> Result<Classes> {
        let mut classes = Classes::new();
        for length in 0..self.suffixes.len() {
            teacher.budget().spend(self.rows.len())?;
            let mut numbers = FxHashMap::default();
            let class = |(index, row): (usize, &Row)| {
                let Some((list, _)) = row.cells.get(length) else { return 0 };
                let fresh = numbers.len() as u32;
                *numbers
                    .entry((classes.last().map(|shorter| shorter[index]), *list))
                    .or_insert(fresh)
            };
            classes.push(self.rows.iter().enumerate().map(class).collect());
        }
        Ok(classes)
    }

    /// A shortest input and suffix that part two prefixes sooner than any suffix alone does.
    fn inconsistency(
        &self,
        prefixes: &[usize],
        classes: &Classes,
        teacher: &mut Teacher,
    ) -> Result<Option<Vec<Symbol>>> {
        for (length, after) in classes.iter().enumerate() {
            let before = &classes[(length + 1).min(classes.len() - 1)];
            let mut firsts = FxHashMap::default();
            teacher.budget().spend(prefixes.len() * self.machine.width())?;
            for &row in
                prefixes.iter().take_while(|&&row| self.rows[row].word.len() + length < self.bound)
            {
                let Some(ours) = self.rows[row].successors else { continue };
                let theirs = *firsts.entry(before[row]).or_insert(ours);
                let Some(input) = self
                    .machine
                    .inputs()
                    .find(|it| after[ours + it.index()] != after[theirs + it.index()])
                else {
                    continue;
                };
                for suffix in &self.suffixes[length] {
                    let mut answer = |first: usize| -> Result<Output> {
                        let end = teacher.ask(
                            self.rows[first + input.index()].node.unwrap_or(Node::ROOT),
                            suffix,
                        )?;
                        Ok(self.answer(Some(end), teacher))
                    };
                    if answer(ours)? != answer(theirs)? {
                        return Ok(Some([&[input], &suffix[..]].concat()));
                    }
                }
            }
        }
        Ok(None)
    }

    /// Adds to S the successors that are similar to no prefix of their length or less.
    fn promote(&mut self, least: &mut FxHashMap<(usize, u32), usize>, classes: &Classes) -> bool {
        let mut others =
            Vec::from_iter((0..self.rows.len()).filter(|&row| !self.rows[row].is_prefix));
        others.sort_by_key(|&row| self.rows[row].word.len());
        let mut has_grown = false;
        for row in others {
            let is_short = |table: &Self, other: usize| {
                table.rows[other].word.len() <= table.rows[row].word.len()
            };
            if least
                .get(&(self.room(row), classes[self.room(row)][row]))
                .is_some_and(|&other| is_short(self, other))
            {
                continue;
            }
            (self.rows[row].is_prefix, has_grown) = (true, true);
            for (length, classes) in classes.iter().enumerate().take(self.room(row) + 1) {
                match least.entry((length, classes[row])) {
                    Entry::Occupied(other) if is_short(self, *other.get()) => {}
                    entry => _ = entry.insert_entry(row),
                }
            }
        }
        has_grown
    }

    /// `similar` gives the least prefix that is similar to a row.
    fn build(
        &mut self,
        prefixes: &[usize],
        similar: impl Fn(&Self, usize) -> usize,
        teacher: &Teacher,
    ) {
        let kept = FxHashSet::from_iter(prefixes.iter().map(|&row| similar(self, row)));
        self.states = prefixes.iter().copied().filter(|row| kept.contains(row)).collect();
        let numbers: FxHashMap<_, _> = self.states.iter().copied().zip(0..).collect();
        let mut machine = Machine::new(self.machine.width(), self.states.len());
        for (state, &row) in self.states.iter().enumerate() {
            for input in machine.inputs() {
                // Whatever follows a word as long as the bound is free.
                let next = self.rows[row].successors.map_or(row, |first| first + input.index());
                let node = self.rows[row].node.and_then(|node| teacher.tree().child(node, input));
                machine.set(
                    state,
                    input,
                    numbers[&similar(self, next)],
                    self.answer(node.or(self.rows[row].node), teacher),
                );
            }
        }
        self.machine = machine;
    }
}
