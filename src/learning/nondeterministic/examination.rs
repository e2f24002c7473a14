//! The test of a hypothesis, for outputs that it lacks and for outputs of its own that never come.
//!
//! One run shows the first kind of fault. For the second, the steps that followed each state are
//! counted in a tree, and a path there after which an output is overdue is run until that comes.

use std::collections::VecDeque;

use super::hypothesis::Edge;
use super::observations::{Node, Observations, ROOT};
use super::runs::{Runner, Step};
use crate::learning::{Result, State};
use crate::models::automata::Symbol;

/// At an effort of 1, each edge is tested this often, divided by the smallest chance.
const TESTS_PER_EDGE: f64 = 10.0;

/// A small hypothesis is tested as if it had this many edges, as it may hide a large system.
const MIN_EDGES: f64 = 5.0;

/// After paths of up to this many steps, every output must be seen, tried by the tests or not.
const FULL_DEPTH: usize = 1;

/// After a longer path, an output is overdue once it should have come this often.
const OVERDUE: f64 = 2.0;

/// For each try that it needs, a path may be attempted this often, divided by the smallest chance.
/// Then it counts as impossible.
const ATTEMPTS_PER_TRY: f64 = 20.0;

/// Gives the number of random tests, if the hypothesis passed them and all its outputs came.
pub(super) fn examine(runner: &mut Runner) -> Result<Option<u64>> {
    let sequels = vec![Observations::new(); runner.hypothesis.state_count()];
    let mut examination = Examination { runner, sequels };
    // A hypothesis that allows too much would pass all random tests, so this comes first too.
    if !examination.confirm_outputs(0)? {
        return Ok(None);
    }
    let Some(tests) = examination.test_randomly()? else { return Ok(None) };
    Ok(examination.confirm_outputs(tests)?.then_some(tests))
}

struct Examination<'r, 'a, 'b> {
    runner: &'r mut Runner<'a, 'b>,
    /// For each state, what followed in the runs that were steered there.
    sequels: Vec<Observations>,
}

/// A node in the tree of what followed the state `start`.
struct Place {
    start: State,
    path: Vec<Step>,
    node: Node,
    /// Where the path leads in the hypothesis.
    end: State,
}

impl Examination<'_, '_, '_> {
    /// The tests are independent and drawn alike, which the assurance rests on.
    fn test_randomly(&mut self) -> Result<Option<u64>> {
        let hypothesis = self.runner.hypothesis;
        let settings = self.runner.prober.settings;
        let cells: Vec<_> = hypothesis.cells().collect();
        let tries_per_rarest_edge = |&(state, input): &(State, Symbol)| {
            let edges = hypothesis.edges(state, input).iter();
            let rarest = edges.map(|edge| hypothesis.share(state, input, edge)).fold(1.0, f64::min);
            1.0 / rarest.max(settings.smallest_chance)
        };
        let weights: Vec<_> = cells.iter().map(tries_per_rarest_edge).collect();
        let edges = weights.iter().sum::<f64>().max(MIN_EDGES);
        let tests = settings.effort * edges * TESTS_PER_EDGE / settings.smallest_chance;
        let tests = tests.ceil() as u64;
        for _ in 0..tests {
            let (state, input) = cells[self.runner.stream.weighted(weights.iter().copied())];
            let has_arrived = self.runner.probe(state, input)?;
            if self.runner.is_surprised() {
                return Ok(None);
            } else if has_arrived {
                self.note_sequel(state);
            }
        }
        Ok(Some(tests))
    }

    /// Whether all outputs come that are due, after short paths first. During the first
    /// `thorough_runs`, every output is due.
    fn confirm_outputs(&mut self, thorough_runs: u64) -> Result<bool> {
        let thorough_until = self.runner.prober.cost.resets + thorough_runs;
        let hypothesis = self.runner.hypothesis;
        let root = |start| Place { start, path: Vec::new(), node: ROOT, end: start };
        let mut places: VecDeque<_> = (0..hypothesis.state_count()).map(root).collect();
        while let Some(place) = places.pop_front() {
            self.runner.prober.budget.spend(hypothesis.width())?;
            for input in hypothesis.inputs() {
                for edge in hypothesis.edges(place.end, input) {
                    let is_thorough = self.runner.prober.cost.resets < thorough_until;
                    if !is_thorough && !self.is_due(&place, input, edge) {
                        continue;
                    }
                    let step = (input, edge.output);
                    let Some(node) = self.wait_for(&place, step)? else { return Ok(false) };
                    let path = [&place.path[..], &[step]].concat();
                    places.push_back(Place { start: place.start, path, node, end: edge.target });
                }
            }
        }
        Ok(true)
    }

    fn is_due(&self, place: &Place, input: Symbol, edge: &Edge) -> bool {
        let share = self.runner.hypothesis.share(place.end, input, edge);
        let chance = share.max(self.runner.prober.settings.smallest_chance);
        let sequels = &self.sequels[place.start];
        let expected = chance * sequels.tries(place.node, input) as f64;
        let has_come = sequels.find(place.node, input, edge.output).is_some();
        place.path.len() <= FULL_DEPTH || has_come || expected >= OVERDUE
    }

    /// Runs to a place until the step happens there, and gives its node. `None` is a refutation.
    fn wait_for(&mut self, place: &Place, (input, output): Step) -> Result<Option<Node>> {
        let attempts_per_try = ATTEMPTS_PER_TRY / self.runner.prober.settings.smallest_chance;
        for _ in 0..attempts_per_try as u64 * self.runner.prober.patience() {
            let sequels = &self.sequels[place.start];
            if let Some(node) = sequels.find(place.node, input, output) {
                return Ok(Some(node));
            } else if sequels.tries(place.node, input) > self.runner.prober.patience() {
                break;
            }
            self.attempt(place, input)?;
            if self.runner.is_surprised() {
                break;
            }
        }
        Ok(None)
    }

    /// One run that sends `input` at a place, unless the system's outputs lead elsewhere.
    fn attempt(&mut self, place: &Place, input: Symbol) -> Result {
        if !self.runner.reach(place.start)? {
            return Ok(());
        }
        for &(input, output) in &place.path {
            if self.runner.step(input)? != output {
                return Ok(());
            }
        }
        self.runner.step(input)?;
        self.note_sequel(place.start);
        Ok(())
    }

    fn note_sequel(&mut self, start: State) {
        let mut node = ROOT;
        for &(input, output) in &self.runner.trace {
            node = self.sequels[start].observe(node, input, output);
        }
    }
}
