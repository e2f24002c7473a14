//! Asking a system again, until the guard is sure of its answers.

use super::Teacher;
use crate::learning::guard::{Flakiness, Foundation, Guard, Heard, Ruling};
use crate::learning::instances::Exchange;
use crate::learning::{LearnError, Machine, Node, Output, Result};
use crate::models::automata::Symbol;

/// A query that is run so often without a result shows a system that is too unreliable to learn.
const MAX_RUNS: usize = 200;

impl Teacher<'_> {
    /// Gives `None` if every answer is believed.
    pub fn flakiness(&self) -> Option<Flakiness> {
        self.guard.as_ref().map(Guard::flakiness)
    }

    /// Runs `word` on the system from a reset, even if the tree knows its answers.
    pub fn ask_again(&mut self, word: &[Symbol]) -> Result<Node> {
        let mut exchange = self.idle.pop().expect("an instance is idle");
        let result = self.repeat(word, &mut exchange);
        self.idle.push(exchange);
        let end = result?;
        self.record(end)?;
        Ok(end)
    }

    /// As [`Teacher::ask`] from the root, but a flaky system has given each answer twice.
    pub fn ask_surely(&mut self, word: &[Symbol]) -> Result<Node> {
        let end = self.ask(Node::ROOT, word)?;
        self.confirm_node(end)?;
        Ok(end)
    }

    fn confirm_node(&mut self, node: Node) -> Result {
        match &self.guard {
            Some(guard) if !guard.is_confirmed(&self.tree, node) => {
                self.ask_again(&self.tree.word(node)).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Does `work` again for as long as it ends in the mending of an answer.
    pub fn despite_mends<T>(&mut self, mut work: impl FnMut(&mut Self) -> Result<T>) -> Result<T> {
        loop {
            match work(self) {
                Err(LearnError::Mended) => {}
                result => return result,
            }
        }
    }

    /// Asks again for each answer that a part of the hypothesis rests on, if it was given only once.
    pub(in crate::learning) fn confirm(
        &mut self,
        hypothesis: &Machine,
        part: Foundation,
    ) -> Result {
        let Some(guard) = &self.guard else { return Ok(()) };
        let mut doubtful = part.unconfirmed(hypothesis, &self.tree, guard, self.budget)?;
        // A child is newer than its parent, and asking for it confirms the parent too.
        doubtful.sort_unstable();
        doubtful.into_iter().rev().try_for_each(|node| self.confirm_node(node))
    }

    /// Takes the end of a query. Once the system has given a wrong answer, all the learner's
    /// queries are asked twice. Otherwise a false state would bring more queries, and those more
    /// false states, before any hypothesis came to be tested.
    pub(super) fn second_hearings(&mut self, end: Node) -> Result {
        let Some(flakiness) = self.flakiness().filter(|_| self.expected.is_none()) else {
            return Ok(());
        };
        self.unconfirmed.push(self.tree.word(end));
        if flakiness.wrong == 0 {
            return Ok(());
        }
        let queries = std::mem::take(&mut self.unconfirmed);
        let mut result = Ok(());
        for word in queries.iter() {
            // A mend may have cut the query short.
            let nodes = word.iter().scan(Node::ROOT, |at, &input| {
                *at = self.tree.child(*at, input)?;
                Some(*at)
            });
            match self.confirm_node(nodes.last().unwrap_or(Node::ROOT)) {
                Err(LearnError::Mended) => {
                    result = Err(LearnError::Mended);
                    self.unconfirmed.push(word.iter().copied());
                }
                other => other?,
            }
        }
        result
    }

    /// During `work`, a new answer that is not the hypothesis's counts only once it is confirmed.
    pub(in crate::learning) fn expecting<T>(
        &mut self,
        hypothesis: &Machine,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.expected = self.guard.is_some().then(|| hypothesis.clone());
        let result = work(self);
        self.expected = None;
        result
    }

    /// Takes an instance's answers after `from`. If it went wrong, it is brought there again.
    pub(super) fn settle(&mut self, from: Node, exchange: &mut Exchange) -> Result<Node> {
        if let Some(end) = self.hear(from, exchange)? {
            return Ok(end);
        }
        let word = [&self.tree.word(from)[..], &exchange.word].concat();
        self.repeat(&word, exchange)
    }

    /// Runs a word until all answers of one run stand. A run that gave a wrong answer is not gone
    /// on with, since the system may be in a wrong state too.
    fn repeat(&mut self, word: &[Symbol], exchange: &mut Exchange) -> Result<Node> {
        for _ in 0..MAX_RUNS {
            if let Some(end) = self.run_afresh(word, exchange)? {
                return Ok(end);
            }
        }
        let cause = format!("the system's answers have not agreed in {MAX_RUNS} runs");
        Err(LearnError::System { cause, query: self.inputs.spell(word) })
    }

    /// Sends one input at a time, so that no checkpoint answers. Gives `None` at a doubted answer.
    fn run_afresh(&mut self, word: &[Symbol], exchange: &mut Exchange) -> Result<Option<Node>> {
        let mut at = Node::ROOT;
        for &input in word {
            exchange.is_fresh = at == Node::ROOT;
            exchange.doubted = exchange.is_fresh.then(|| word.to_vec());
            exchange.word.clear();
            exchange.word.push(input);
            self.cost = self.cost + exchange.cost();
            self.guard.iter_mut().for_each(|guard| guard.count_repeat(exchange.cost()));
            self.instances.exchange(exchange);
            match self.hear(at, exchange)? {
                Some(next) => at = next,
                None => return Ok(None),
            }
        }
        Ok(Some(at))
    }

    /// Adds an instance's answers to the tree. Gives `None` at one that the guard doubts.
    fn hear(&mut self, from: Node, exchange: &mut Exchange) -> Result<Option<Node>> {
        self.check_fault(from, exchange)?;
        self.account_for(exchange.word.len())?;
        let Some(guard) = &mut self.guard else { return self.believe(from, exchange).map(Some) };
        if exchange.is_fresh {
            exchange.expected_state = 0;
        }
        let mut at = from;
        for (index, (&input, &output)) in exchange.word.iter().zip(&exchange.outputs).enumerate() {
            let step = self.expected.as_ref().map(|it| it.step(exchange.expected_state, input));
            exchange.expected_state = step.map_or(0, |(target, _)| target);
            let held = self.tree.child(at, input).map(|child| self.tree.output(child));
            let ruling = match index < exchange.remembered {
                true if held == Some(output) => Ruling::Stands,
                true => Ruling::Doubted,
                false => {
                    let expected = step.map(|(_, output)| output);
                    guard.hear(Heard { place: (at, input), output, held, expected })
                }
            };
            let word = || [&self.tree.word(at)[..], &[input]].concat();
            match ruling {
                Ruling::Stands => at = self.tree.extend(at, input, output),
                Ruling::Doubted => return Ok(None),
                Ruling::Overturns => {
                    return self.mend(&word(), output).and(Err(LearnError::Mended));
                }
                Ruling::Varies { answers, is_recalled } => {
                    let word = word();
                    self.clear_journal(&word, is_recalled)?;
                    return Err(self.varies(&word, answers, is_recalled));
                }
            }
        }
        Ok(Some(at))
    }

    /// Leaves no answer in the journal that would stop the next run, once the answers to `word` vary.
    fn clear_journal(&mut self, word: &[Symbol], is_recalled: bool) -> Result {
        match &mut self.journal {
            Some(journal) if is_recalled => journal.restore_earlier(word),
            Some(journal) => journal.drop_latest(word),
            None => Ok(()),
        }
    }

    /// Replaces the answer to a word's last input, and drops all that came after the wrong one.
    fn mend(&mut self, word: &[Symbol], output: Output) -> Result {
        self.budget.spend(self.tree.node_count())?;
        let Some(guard) = &mut self.guard else { return Ok(()) };
        let end = guard.mend(&mut self.tree, self.inputs.len(), word, output);
        if let Some(journal) = &mut self.journal {
            journal.retract(word)?;
        }
        self.record(end)
    }
}
