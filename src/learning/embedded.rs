//! Learning a system that is Rust code in the caller's own process.

use std::sync::Arc;

use super::{
    BlackBox, DEFAULT_LEARNER, DEFAULT_ORACLE, LearnError, MAX_INPUTS, Output, Outputs, Report,
    Session, Sul, choose_learner, choose_oracle,
};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, grouped};
use crate::base::random::Seed;
use crate::models::automata::{Alphabet, Mealy, Symbol};

/// A system that [`learn`] can query. The same inputs after a reset must give the same outputs,
/// but for a wrong answer now and then.
pub trait Adapter {
    /// The inputs that it takes.
    fn inputs(&self) -> Vec<String>;

    /// Puts it in its initial state. An error is its cause, in words.
    fn reset(&mut self) -> Result<(), String>;

    /// Gives it one input, and returns its output.
    fn step(&mut self, input: &str) -> Result<String, String>;
}

/// How [`learn`] goes about it. The default is the one recommended for a real black box.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LearnOptions {
    /// Written as in a spec, such as `ttt`.
    pub learner: String,
    /// Written as in a spec, such as `wp`.
    pub oracle: String,
    /// Decides the random tests.
    pub seed: Seed,
}

impl Default for LearnOptions {
    fn default() -> Self {
        Self { learner: DEFAULT_LEARNER.into(), oracle: DEFAULT_ORACLE.into(), seed: Seed::new(1) }
    }
}

/// Learns a Mealy machine by querying a system, and says what that cost and how sure it is.
///
/// ```
/// use minerbench::{Adapter, Budget, LearnOptions, learn};
///
/// /// Lets one person through for each coin.
/// struct Turnstile(bool);
///
/// impl Adapter for Turnstile {
///     fn inputs(&self) -> Vec<String> {
///         vec!["coin".into(), "push".into()]
///     }
///
///     fn reset(&mut self) -> Result<(), String> {
///         self.0 = false;
///         Ok(())
///     }
///
///     fn step(&mut self, input: &str) -> Result<String, String> {
///         let was_paid = std::mem::replace(&mut self.0, input == "coin");
///         Ok(if input == "push" && was_paid { "turns" } else { "stays" }.into())
///     }
/// }
///
/// let (model, report) = learn(Turnstile(false), &LearnOptions::default(), &Budget::unlimited())?;
/// assert_eq!(model.state_count(), 2);
/// assert!(report.testing.symbols > 0);
///
/// let mut options = LearnOptions::default();
/// options.oracle = "perfect".into();
/// // That oracle needs the machine that is being looked for.
/// assert!(learn(Turnstile(false), &options, &Budget::unlimited()).is_err());
/// # Ok::<(), minerbench::LearnError>(())
/// ```
pub fn learn(
    system: impl Adapter + Send + 'static,
    options: &LearnOptions,
    budget: &Budget,
) -> Result<(Mealy, Report), LearnError> {
    let unavailable = |error: Diagnostic| LearnError::Unavailable(error.to_string());
    let learner = choose_learner(&options.learner).map_err(unavailable)?.value;
    let oracle = choose_oracle(&options.oracle).map_err(unavailable)?.value;
    let inputs = Arc::new(Alphabet::from_iter(system.inputs()));
    let outputs = Outputs::default();
    if !(1..=MAX_INPUTS).contains(&inputs.len()) {
        let cause = format!("the system must have from 1 to {} inputs", grouped(MAX_INPUTS));
        return Err(LearnError::Unavailable(cause));
    }
    let instance = Numbered { system, inputs: inputs.clone(), outputs: outputs.clone() };
    let black_box = BlackBox { inputs, outputs, instances: vec![Box::new(instance)] };
    let mut session = Session::new(black_box, learner, oracle, options.seed, budget);
    session.learn()?;
    Ok((session.model(), session.report()))
}

struct Numbered<A> {
    system: A,
    inputs: Arc<Alphabet>,
    outputs: Outputs,
}

impl<A: Adapter + Send> Sul for Numbered<A> {
    fn reset(&mut self) -> Result<(), String> {
        self.system.reset()
    }

    fn step(&mut self, input: Symbol) -> Result<Output, String> {
        Ok(self.outputs.intern(&self.system.step(self.inputs.label(input))?))
    }
}
