//! The system under learning, of which only inputs and outputs can be seen.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::models::automata::{Alphabet, Symbol};

/// The most inputs that a system may have.
pub const MAX_INPUTS: usize = 10_000;

/// How [`Output::NONE`] is shown.
pub const NO_OUTPUT: &str = "(no transition)";

/// An answer to an input, numbered by [`Outputs`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Output(pub(super) u32);

impl Output {
    /// The answer of a partial machine that has no transition. It stays in its state.
    pub const NONE: Self = Self(u32::MAX);
}

/// The outputs of a system. Clones share them, so that its instances number them alike.
#[derive(Clone, Debug, Default)]
pub struct Outputs(Arc<Mutex<Alphabet>>);

impl Outputs {
    pub(super) fn starting_with(alphabet: Alphabet) -> Self {
        Self(Arc::new(Mutex::new(alphabet)))
    }

    pub fn intern(&self, label: &str) -> Output {
        Output(self.alphabet().intern(label).0)
    }

    /// `None` for [`Output::NONE`].
    pub fn label(&self, output: Output) -> Option<String> {
        (output != Output::NONE).then(|| self.alphabet().label(Symbol(output.0)).to_owned())
    }

    /// Its label, or [`NO_OUTPUT`].
    pub fn shown(&self, output: Output) -> String {
        self.label(output).unwrap_or_else(|| NO_OUTPUT.to_owned())
    }

    fn alphabet(&self) -> MutexGuard<'_, Alphabet> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One instance of a system. An error is its cause in words; the teacher adds the query.
pub trait Sul: Send {
    fn reset(&mut self) -> Result<(), String>;

    fn step(&mut self, input: Symbol) -> Result<Output, String>;

    /// Resets, and adds the answers to `word` to `outputs`. The last input is the first whose
    /// answer is not known yet. A system with checkpoints may take a short cut, and gives the
    /// number of answers that it remembered instead of asking for them.
    ///
    /// An error is reported at the input after those that were answered.
    fn replay(&mut self, word: &[Symbol], outputs: &mut Vec<Output>) -> Result<usize, String> {
        self.reset().map_err(|cause| format!("the reset failed: {cause}"))?;
        for &input in word {
            outputs.push(self.step(input)?);
        }
        Ok(0)
    }

    /// Drops the checkpoints along a word, since they may have been saved in a run that went wrong.
    fn forget(&mut self, _word: &[Symbol]) {}
}

/// All that a learner is given.
pub struct BlackBox {
    pub inputs: Arc<Alphabet>,
    pub outputs: Outputs,
    /// There is at least one instance. All must behave alike, and are queried side by side.
    pub instances: Vec<Box<dyn Sul>>,
}
