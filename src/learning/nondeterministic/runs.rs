//! Runs of the system that follow its outputs through a hypothesis.

use super::hypothesis::Hypothesis;
use super::partition::Partition;
use super::prober::Prober;
use super::steering::Route;
use crate::base::random::Stream;
use crate::learning::{Output, Result, State};
use crate::models::automata::Symbol;

/// A probe draws the mean length of its random walk from these. Most faults show at once, and a
/// few lie deep.
const MEAN_WALKS: [f64; 8] = [0.0, 0.0, 0.0, 1.0, 1.0, 2.0, 4.0, 16.0];

/// The mean length of the walk that ends a probe, which shows what no separator asks for.
const MEAN_LAST_WALK: f64 = 2.0;

pub(super) type Step = (Symbol, Output);

pub(super) struct Runner<'a, 'b> {
    pub prober: &'a mut Prober<'b>,
    pub hypothesis: &'a Hypothesis,
    pub stream: Stream,
    /// The steps since the run came to its goal.
    pub trace: Vec<Step>,
    /// `None` once the system has given an output that the hypothesis lacks.
    state: Option<State>,
    partition: Partition<'a>,
    /// One to each state.
    routes: Vec<Route>,
}

impl<'a, 'b> Runner<'a, 'b> {
    pub fn new(
        prober: &'a mut Prober<'b>,
        hypothesis: &'a Hypothesis,
        stream: Stream,
    ) -> Result<Self> {
        let partition = Partition::new(hypothesis, prober.budget)?;
        let route = |goal| Route::to(goal, hypothesis, prober);
        let routes = (0..hypothesis.state_count()).map(route).collect::<Result<_>>()?;
        Ok(Self { prober, hypothesis, stream, trace: Vec::new(), state: None, partition, routes })
    }

    /// Whether the hypothesis lacks an output of this run.
    pub fn is_surprised(&self) -> bool {
        self.state.is_none()
    }

    /// Starts a run, and gives whether it came to `goal`.
    pub fn reach(&mut self, goal: State) -> Result<bool> {
        self.prober.reset()?;
        self.state = Some(0);
        for _ in 0..self.routes[goal].max_steps {
            let Some(input) = self.state.and_then(|state| self.routes[goal].inputs[state]) else {
                break;
            };
            self.step(input)?;
        }
        self.trace.clear();
        Ok(self.state == Some(goal))
    }

    pub fn step(&mut self, input: Symbol) -> Result<Output> {
        let output = self.prober.step(input)?;
        self.state = self.state.and_then(|state| self.hypothesis.target(state, input, output));
        self.trace.push((input, output));
        Ok(output)
    }

    /// One random run that tries `input` in `goal`, and then checks where that has led. Gives
    /// whether it came to the goal.
    pub fn probe(&mut self, goal: State, input: Symbol) -> Result<bool> {
        let has_arrived = self.reach(goal)?;
        self.step(input)?;
        let mean = MEAN_WALKS[self.stream.below(MEAN_WALKS.len())];
        self.walk(mean)?;
        let rival = self.stream.below(self.hypothesis.state_count());
        self.separate_from(rival)?;
        self.walk(MEAN_LAST_WALK)?;
        Ok(has_arrived)
    }

    fn walk(&mut self, mean: f64) -> Result {
        while self.stream.chance(mean / (mean + 1.0)) {
            let input = self.stream.below(self.hypothesis.width());
            self.step(Symbol(input as u32))?;
        }
        Ok(())
    }

    /// Sends inputs that could show that the system is in `rival`, and not where it should be.
    fn separate_from(&mut self, mut rival: State) -> Result {
        for _ in 0..self.hypothesis.state_count() {
            let input = self.state.and_then(|state| self.partition.separating_input(state, rival));
            let Some(input) = input else { break };
            let output = self.step(input)?;
            let Some(target) = self.hypothesis.target(rival, input, output) else { break };
            rival = target;
        }
        Ok(())
    }
}
