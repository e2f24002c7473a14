//! What was read from a file, and narrowing it to what a caller expects.

use super::{Content, DataSetParts, Format, Origins, Target, native, write, write_weighted};
use crate::base::diagnostic::{Diagnostic, DiagnosticKind};
use crate::models::automata::{Mealy, Nfa, StateNames, TraceSet, Weighted};
use crate::models::grammar::Written;

/// Something that was read, with all that had to be assumed or skipped on the way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Reading<T = Content> {
    /// What the file holds.
    pub content: T,
    /// The program that the content is the automaton of, if the file holds one.
    pub(crate) program: Option<Written>,
    /// The content with its weights, if the file holds an automaton that has them.
    pub(crate) weights: Option<Weighted>,
    /// The machine that the content is the automaton of, if a miner wrote one.
    pub(crate) machine: Option<Box<Mealy>>,
    /// What comes with the traces, if the file holds a data set.
    pub(crate) data_set: Option<Box<DataSetParts>>,
    /// Where each trace stands in the file, if it holds traces.
    pub(crate) origins: Box<Origins>,
    /// What the file calls its states, if it holds a model and names them.
    pub(crate) state_names: Box<StateNames>,
    pub(crate) format: Format,
    /// Whether it is a machine that was read as an automaton.
    pub(super) has_steps: bool,
    /// What had to be assumed or skipped.
    pub warnings: Vec<String>,
}

impl<T> Reading<T> {
    /// The automaton with its weights, if the file holds one that has them.
    pub fn weights(&self) -> Option<&Weighted> {
        self.weights.as_ref()
    }

    pub(super) fn narrowed<Narrow>(
        self,
        narrow: impl FnOnce(T) -> Result<Narrow, Diagnostic>,
    ) -> Result<Reading<Narrow>, Diagnostic> {
        Ok(Reading {
            content: narrow(self.content)?,
            program: self.program,
            weights: self.weights,
            machine: self.machine,
            data_set: self.data_set,
            origins: self.origins,
            state_names: self.state_names,
            format: self.format,
            has_steps: self.has_steps,
            warnings: self.warnings,
        })
    }
}

impl Reading {
    /// As [`write()`], but weights are kept where they can be. In our own JSON a program stays a
    /// program, and a data set stays whole.
    pub(crate) fn write(&self, target: Target) -> Result<String, Diagnostic> {
        if let (Some(parts), Target::Json) = (&self.data_set, target) {
            return Ok(parts.json.clone());
        }
        if let Some(weighted) = &self.weights {
            return write_weighted(weighted, target);
        }
        match (&self.program, target) {
            (Some(program), Target::Json) => native::write_program(program),
            _ => write(&self.content, target),
        }
    }

    /// Fails if the file holds no automaton.
    pub fn into_fsa(self) -> Result<Reading<Nfa>, Diagnostic> {
        self.require_no_data_set()?;
        self.narrowed(|content| match content {
            Content::Fsa(nfa) => Ok(nfa),
            Content::Traces(_) => Err(traces_instead_of("an automaton")),
            Content::Mealy(_) | Content::Moore(_) => Err(Diagnostic::new(
                "expected an automaton that accepts or rejects traces, but this is a machine with \
                 outputs; set the option `kind` to `fsa` to read each `input / output` as one label",
            )),
        })
    }

    /// As [`Reading::into_fsa`], but a machine gives the automaton of its steps.
    pub(crate) fn into_language(mut self) -> Result<Reading<Nfa>, Diagnostic> {
        if self.content.as_mealy().is_none() {
            return self.into_fsa();
        }
        self.has_steps = true;
        self.into_mealy()?.narrowed(|machine| machine.check_steps().map(|()| machine.steps()))
    }

    /// Fails if the file holds neither a Mealy nor a Moore machine.
    pub(crate) fn into_machine(self) -> Result<Self, Diagnostic> {
        match self.content {
            Content::Moore(_) => Ok(self),
            _ => self.into_mealy()?.narrowed(|machine| Ok(Content::Mealy(machine))),
        }
    }

    /// A Moore machine answers each input with the output of the state that it leads to.
    pub fn into_mealy(mut self) -> Result<Reading<Mealy>, Diagnostic> {
        self.require_no_data_set()?;
        if matches!(self.content, Content::Moore(_)) {
            let note = "a Moore machine is taken as a Mealy machine, without its first output";
            self.warnings.push(note.to_owned());
        }
        self.narrowed(|content| match content {
            Content::Mealy(mealy) => Ok(mealy),
            Content::Moore(moore) => Ok(moore.to_mealy()),
            Content::Fsa(_) => {
                Err(Diagnostic::new("expected a Mealy machine, but this automaton has no outputs"))
            }
            Content::Traces(_) => Err(traces_instead_of("a Mealy machine")),
        })
    }

    /// Fails if the file holds a model. A data set gives its traces to mine, and a warning.
    pub fn into_traces(mut self) -> Result<Reading<TraceSet>, Diagnostic> {
        if self.data_set.is_some() {
            let note = "this is a data set, and only its traces to mine are used, not its reference or test traces";
            self.warnings.push(note.to_owned());
        }
        self.narrowed(|content| match content {
            Content::Traces(traces) => Ok(traces),
            Content::Fsa(_) | Content::Mealy(_) | Content::Moore(_) => {
                Err(Diagnostic::new("expected traces, but this is an automaton"))
            }
        })
    }

    /// For where a model is expected. Its traces must not stand in for a data set's reference.
    pub(crate) fn require_no_data_set(&self) -> Result<(), Diagnostic> {
        let message =
            "expected a model, but this is a data set; give the model as a file of its own";
        self.data_set.as_ref().map_or(Ok(()), |_| Err(Diagnostic::new(message)))
    }
}

/// The error for a file that should hold a model, and reads as traces.
pub(super) fn traces_instead_of(model: &str) -> Diagnostic {
    Diagnostic::new(format!("expected {model}, but this reads as traces"))
        .of_kind(DiagnosticKind::TracesInsteadOfModel)
}
