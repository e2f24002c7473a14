//! What an oracle is: a method of testing, or a comparison with the known machine.

use std::fmt::Debug;
use std::sync::Arc;

use super::Assurance;
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::{Choice, Description, Kind, Parameter, choose_with_shared};
use crate::base::random::Seed;
use crate::learning::{CONDITIONS, Conditions, Machine, Result, Teacher};
use crate::models::automata::Symbol;

/// A way to check hypotheses, with its settings.
#[derive(Clone, Debug)]
pub struct Oracle {
    /// `None` if it compares with the known machine.
    method: Option<Arc<dyn Method>>,
    /// It then overlooks differences that need more inputs than this.
    pub(in crate::learning) longest: usize,
    pub conditions: Conditions,
}

impl Oracle {
    /// Whether it compares with the known machine, instead of testing.
    pub fn is_perfect(&self) -> bool {
        self.method.is_none()
    }

    pub(crate) fn testing(method: impl Method + 'static) -> Self {
        Self { method: Some(Arc::new(method)), ..Self::comparing(usize::MAX) }
    }

    fn comparing(longest: usize) -> Self {
        Self { method: None, longest, conditions: Conditions::default() }
    }

    /// Reads the [`CONDITIONS`] in `text`, and leaves the rest of it to `choose`.
    pub(crate) fn under_conditions(
        text: &str,
        choose: impl FnOnce(&str) -> std::result::Result<Choice<Self>, Diagnostic>,
    ) -> std::result::Result<Choice<Self>, Diagnostic> {
        let (choice, arguments) = choose_with_shared(text, CONDITIONS, choose)?;
        let conditions = Conditions::new(&arguments)?;
        Ok(choice.map(|oracle| Self { conditions, ..oracle }))
    }

    /// The `perfect` oracle has none.
    pub(in crate::learning) fn tester<'a>(
        &self,
        teacher: &Teacher<'a>,
    ) -> Result<Option<Box<dyn Tester + 'a>>> {
        self.method.as_ref().map(|method| method.start(teacher)).transpose()
    }
}

/// A way of testing, with its settings.
pub(crate) trait Method: Debug + Send + Sync {
    fn start<'a>(&self, teacher: &Teacher<'a>) -> Result<Box<dyn Tester + 'a>>;
}

/// A test method at work on one system.
pub(crate) trait Tester {
    /// The hypothesis is minimal, and its states are numbered breadth first.
    fn test(&mut self, hypothesis: &Machine, teacher: &mut Teacher, seed: Seed) -> Result<Verdict>;
}

pub(crate) enum Verdict {
    Refuted(Vec<Symbol>),
    Accepted(Assurance),
}

pub(super) const PERFECT: Kind<Oracle> = Kind {
    description: Description::new(
        "perfect",
        "A shortest counterexample at no cost, for known machines only",
    ),
    build: |_| Oracle::comparing(usize::MAX),
};

pub(super) const BOUNDED: Kind<Oracle> = Kind {
    description: Description::new(
        "bounded",
        "As `perfect`, but content with a model that is right up to a length",
    )
    .with(&[Parameter::whole(
        "length",
        [1, 20, 10_000],
        "Inputs in the longest counterexample",
    )]),
    build: |arguments| Oracle::comparing(arguments.count("length")),
};
