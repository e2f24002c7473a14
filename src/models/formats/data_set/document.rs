//! A data set in our own JSON. Each part is a document of its own within it.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::parts::{DataSetParts, ScoredLabels};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, counted};
use crate::models::automata::{Mealy, Nfa, TraceSet, Weighted, relative_chances};
use crate::models::formats::solution::check_chances;
use crate::models::formats::{Content, Reading, Target, json, steps};

const VERSION: u32 = 1;
const KIND: &str = "dataset";
/// The time that working out the chances of the test traces may take.
const SOLVING_TIME: Duration = Duration::from_secs(60);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Document<'a> {
    minerbench: u32,
    kind: String,
    #[serde(default, skip_serializing_if = "ScoredLabels::is_all")]
    labels: ScoredLabels,
    #[serde(borrow)]
    traces: &'a RawValue,
    #[serde(borrow, default, skip_serializing_if = "Option::is_none")]
    reference: Option<&'a RawValue>,
    #[serde(borrow, default, skip_serializing_if = "Option::is_none")]
    test: Option<&'a RawValue>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    solution: Option<Vec<f64>>,
}

/// The parts of a data set as they were read, before anyone has checked that they fit together.
pub(super) struct Pieces {
    pub traces: Reading,
    pub reference: Option<Reading>,
    pub test: Option<Reading>,
    pub solution: Option<Vec<f64>>,
    pub labels: ScoredLabels,
}

/// A document of another version is left to the reader that says so.
pub(crate) fn is_data_set(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Heading {
        minerbench: u32,
        kind: String,
    }
    text.contains(KIND)
        && serde_json::from_str(text)
            .is_ok_and(|it: Heading| it.minerbench == VERSION && it.kind == KIND)
}

/// `read_json` reads one of the documents within it.
pub(crate) fn read(
    text: &str,
    read_json: impl Fn(&str) -> Result<Reading, Diagnostic>,
) -> Result<Reading, Diagnostic> {
    let Document { labels, traces, reference, test, solution, .. } = json::parse(text)?;
    let read_part = |field: &str, part: &RawValue| {
        let reading = match is_data_set(part.get()) {
            true => Err(Diagnostic::new("a data set cannot hold another")),
            false => read_json(part.get()),
        };
        reading.map_err(|error| Diagnostic::new(error.to_string()).in_field(field))
    };
    let pieces = Pieces {
        traces: read_part("traces", traces)?,
        reference: reference.map(|part| read_part("reference", part)).transpose()?,
        test: test.map(|part| read_part("test", part)).transpose()?,
        solution,
        labels,
    };
    pieces.assemble()
}

impl Pieces {
    /// Gives a reading of the traces, which carries the other parts. Traces alone stay a plain log.
    pub fn assemble(mut self) -> Result<Reading, Diagnostic> {
        self.check()?;
        if self.reference.is_none() && self.test.is_none() {
            return Ok(self.traces);
        }
        let machine = self.reference.as_ref().and_then(|it| it.content.as_mealy());
        let machine_steps = machine.map(|it| steps_of(&it)).transpose()?;
        let is_machine = machine_steps.is_some();
        if is_machine {
            self.spell_steps_alike()?;
        }
        let json = self.to_json()?;
        let Self { mut traces, reference, test, solution, labels } = self;
        let (reference, weights) = match (machine_steps, reference) {
            (None, Some(automaton)) => {
                let Reading { content, weights, .. } = automaton.into_fsa()?;
                (Some(content), weights)
            }
            (steps, _) => (steps, None),
        };
        let test = test.map(Reading::into_traces).transpose()?.map(|it| it.content);
        let solution = match (solution, weights, &test) {
            (None, Some(weights), Some(test)) => solution_from(&weights, test)?,
            (given, ..) => given,
        };
        let parts = DataSetParts { reference, is_machine, test, solution, labels, json };
        traces.data_set = Some(Box::new(parts));
        Ok(traces)
    }

    /// Spells the steps of its traces as those of a machine are, so that `a / x` matches `a/x`.
    fn spell_steps_alike(&mut self) -> Result<(), Diagnostic> {
        let parts = [("traces", Some(&mut self.traces)), ("test", self.test.as_mut())];
        for (field, reading) in parts {
            if let Some(Reading { content: Content::Traces(log), .. }) = reading {
                steps::respell(log).map_err(|error| error.in_field(field))?;
            }
        }
        Ok(())
    }

    fn check(&self) -> Result<(), Diagnostic> {
        traces_of(&self.traces, "traces")?;
        let reference = self.reference.as_ref().map(|it| &it.content);
        if let Some(Content::Traces(_)) = reference {
            let message = "expected an automaton, but this reads as traces";
            return Err(Diagnostic::new(message).in_field("reference"));
        }
        let test = self.test.as_ref().map(|test| traces_of(test, "test")).transpose()?;
        if reference.is_none() && self.labels == ScoredLabels::Shared {
            let message = "labels can be shared only with a `reference`";
            return Err(Diagnostic::new(message).in_field("labels"));
        }
        let Some(chances) = &self.solution else { return Ok(()) };
        check_solution(chances, test).map_err(|error| error.in_field("solution"))
    }

    fn to_json(&self) -> Result<String, Diagnostic> {
        let unwritable = |error: serde_json::Error| Diagnostic::new(error.to_string());
        let raw =
            |part: &Reading| RawValue::from_string(part.write(Target::Json)?).map_err(unwritable);
        let traces = raw(&self.traces)?;
        let reference = self.reference.as_ref().map(raw).transpose()?;
        let test = self.test.as_ref().map(raw).transpose()?;
        let document = Document {
            minerbench: VERSION,
            kind: KIND.to_owned(),
            labels: self.labels,
            traces: &traces,
            reference: reference.as_deref(),
            test: test.as_deref(),
            solution: self.solution.clone(),
        };
        Ok(serde_json::to_string(&document).map_err(unwritable)? + "\n")
    }
}

fn traces_of<'a>(reading: &'a Reading, field: &str) -> Result<&'a TraceSet, Diagnostic> {
    let message = match &reading.content {
        _ if reading.data_set.is_some() => "expected traces, but this is a whole data set",
        Content::Traces(set) if set.positive.is_empty() => "there is no positive trace",
        Content::Traces(set) => return Ok(set),
        Content::Fsa(_) | Content::Mealy(_) | Content::Moore(_) => {
            "expected traces, but this is an automaton"
        }
    };
    Err(Diagnostic::new(message).in_field(field))
}

fn steps_of(reference: &Mealy) -> Result<Nfa, Diagnostic> {
    reference.check_steps().map_err(|error| error.in_field("reference"))?;
    Ok(reference.steps())
}

/// Gives `None` if some test trace is negative, or none has a chance.
fn solution_from(reference: &Weighted, test: &TraceSet) -> Result<Option<Vec<f64>>, Diagnostic> {
    if !test.negative.is_empty() {
        return Ok(None);
    }
    let budget = Budget::new(SOLVING_TIME, usize::MAX);
    let log2_chances =
        reference.log2_chances(&test.positive, &test.alphabet, &budget).map_err(|reason| {
            let message = format!(
                "in working out the chances of the test traces, {reason}; give a `solution`"
            );
            Diagnostic::new(message).in_field("reference")
        })?;
    Ok(log2_chances.iter().any(|log2| log2.is_finite()).then(|| relative_chances(&log2_chances)))
}

fn check_solution(chances: &[f64], test: Option<&TraceSet>) -> Result<(), Diagnostic> {
    let test = test.ok_or_else(|| Diagnostic::new("it needs the `test` traces that it is of"))?;
    if !test.negative.is_empty() {
        return Err(Diagnostic::new("some test traces are negative, and those have no chances"));
    }
    if chances.len() != test.positive.len() {
        return Err(Diagnostic::new(format!(
            "it has {}, and there are {}",
            counted(chances.len(), "chance"),
            counted(test.positive.len(), "test trace")
        )));
    }
    check_chances(chances)
}
