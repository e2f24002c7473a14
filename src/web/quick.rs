//! Scoring and mining uploaded files at once, for pages and the API alike. Nothing is stored.

use super::upload::{FILES, Upload};
use crate::base::archive::MAX_UNPACKED_BYTES;
use crate::base::budget::{Budget, Exhausted};
use crate::base::diagnostic::{Diagnostic, grouped};
use crate::base::random::Seed;
use crate::benchmark::experiment::{Limits, warning_on_negatives};
use crate::mining::findings::Findings;
use crate::mining::miners::{self, MineError, Unchosen};
use crate::mining::scoring::{Assessment, MAX_LENGTH_BOUND, Measure, assess};
use crate::models::automata::{Mealy, Nfa, Symbol, TraceSet, Weighted, Words};
use crate::models::formats::{self, Content, LabelMap, Reading, Target};
use crate::processes::external::External;

/// Someone is waiting for the answer.
const SECONDS: f64 = 30.0;
/// About what a transition and its state take in DOT, without the label.
const BYTES_PER_TRANSITION: usize = 70;

pub(super) const SCORE_PREFIXES: [&str; 2] = ["reference-", "model-"];

pub(super) struct Scored {
    pub assessment: Assessment,
    pub reference: Nfa,
    /// The model, with its labels mapped.
    pub model: Nfa,
    /// A map for labels that look alike but are not matched. It is empty if there are none.
    pub suggested_map: String,
}

pub(super) struct Mined {
    pub miner: String,
    pub model: Nfa,
    /// The same model with its weights, if the miner gives any.
    pub weights: Option<Weighted>,
    /// The same model as a machine, if the miner reads inputs and outputs.
    pub machine: Option<Mealy>,
    pub pseudocode: Option<String>,
    /// What the miner says of its run, in whole sentences.
    pub notes: Vec<String>,
    pub traces: usize,
    pub accepted: usize,
    pub warnings: Vec<String>,
}

pub(super) fn budget() -> Budget {
    Limits { seconds: SECONDS, ..Limits::default() }.start()
}

/// The traces are a part of the request's gigabyte.
fn budget_beside(traces: &TraceSet) -> Budget {
    let bytes_of = |words: &Words| size_of::<Symbol>() * words.events() + 12 * words.len();
    let held = bytes_of(&traces.positive) + bytes_of(&traces.negative);
    let whole = budget();
    Budget::new(whole.time_limit(), whole.memory_limit().saturating_sub(held))
}

pub(super) fn too_large(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(format!(
        "{cause}; the server allows {SECONDS} seconds and 1 GB, and the command line any amount"
    ))
}

fn unscored(reason: Exhausted) -> Diagnostic {
    match reason {
        Exhausted::Reach { .. } => Diagnostic::new(format!(
            "{reason}; give a length to score only shorter traces, or choose the measure `entropy`"
        ))
        .in_field("max_length"),
        other => too_large(other),
    }
}

pub(super) fn score(upload: &Upload) -> Result<Scored, Diagnostic> {
    let fields = &upload.fields;
    let measure = Measure::choose(fields.get_or("measure", "length"))
        .map_err(|error| error.in_field("measure"))?;
    let max_length = fields.optional_number("max_length", "a whole number")?;
    if max_length > Some(MAX_LENGTH_BOUND) {
        return Err(Diagnostic::new(format!("must be at most {}", grouped(MAX_LENGTH_BOUND)))
            .in_field("max_length"));
    }
    let map = LabelMap::parse(fields.get("map")).map_err(|error| error.in_field("map"))?;
    let reference = upload.read("reference", SCORE_PREFIXES[0], Reading::into_language)?;
    let read_model = upload.read("model", SCORE_PREFIXES[1], Reading::into_language)?;
    let mut model_warnings = read_model.warnings.clone();
    let model = read_model.for_reference(&reference, &map, &mut model_warnings);
    let mut assessment =
        assess(&reference.content, &model, &measure, max_length, Seed::new(1), &budget())
            .map_err(unscored)?;
    for (side, warnings) in [("reference", reference.warnings), ("model", model_warnings)] {
        assessment.warnings.extend(warnings.iter().map(|warning| format!("{side}: {warning}")));
    }
    let suggested_map = LabelMap::suggest(model.alphabet(), reference.content.alphabet());
    Ok(Scored { assessment, reference: reference.content, model, suggested_map })
}

/// `own` has the uploaded miner that `miner` names, if it names one. An empty name means the default.
pub(super) fn mine(
    log: &Reading<TraceSet>,
    miner: &str,
    own: &[External],
) -> Result<Mined, Diagnostic> {
    let (traces, places) = (&log.content, &log.origins.positive);
    let unchosen =
        miner.trim().is_empty().then(|| Unchosen::of(traces, places, &budget_beside(traces)));
    let miner = unchosen.as_ref().map_or(miner, |unchosen| unchosen.miner);
    let miner = External::choose_among(own, miner).map_err(|error| error.in_field("miner"))?;
    if traces.positive.is_empty() {
        return Err(Diagnostic::new("it has no positive trace to mine from").in_field(FILES));
    }
    let mined = miner.value.findings(traces, Seed::new(1), &budget_beside(traces));
    let Findings { model, weights, machine, pseudocode, notes } =
        mined.map_err(|error| match error {
            MineError::Exhausted(reason) => too_large(reason),
            other => Diagnostic::new(other.at(places)).in_field("miner"),
        })?;
    let mut mined =
        Mined { weights, machine, pseudocode, notes, ..Mined::new(miner.complete, model, log)? };
    if let Some(Unchosen { note, warning, .. }) = unchosen {
        mined.notes.splice(..0, note);
        mined.warnings.extend(warning);
    }
    Ok(mined)
}

impl Mined {
    /// Holds a model against the log that it was mined from.
    pub fn new(miner: String, model: Nfa, log: &Reading<TraceSet>) -> Result<Self, Diagnostic> {
        let traces = &log.content;
        let budget = budget();
        let accepted =
            |words| model.count_accepted(words, &traces.alphabet, &budget).map_err(too_large);
        let mut warnings = log.warnings.clone();
        // A kept model has only the name of its miner.
        let built_in = miners::choose(&miner).ok();
        warnings.extend(built_in.and_then(|miner| warning_on_negatives(&miner, traces)));
        if let wrong @ 1.. = accepted(&traces.negative)? {
            warnings.push(format!(
                "the model accepts {} of the {} negative traces",
                grouped(wrong),
                grouped(traces.negative.len())
            ));
        }
        Ok(Self {
            miner,
            weights: None,
            machine: None,
            pseudocode: None,
            notes: Vec::new(),
            traces: traces.positive.len(),
            accepted: accepted(&traces.positive)?,
            model,
            warnings,
        })
    }

    pub fn write(&self, target: Target) -> Result<String, Diagnostic> {
        let labels = self.model.alphabet();
        let line_of = |(_, symbol, _)| BYTES_PER_TRANSITION + labels.label(symbol).len();
        if self.model.transitions().map(line_of).sum::<usize>() > MAX_UNPACKED_BYTES {
            return Err(too_large(format!(
                "the model has {} transitions, and its file would be larger than {}",
                grouped(self.model.transition_count()),
                formats::size_text(MAX_UNPACKED_BYTES)
            )));
        }
        match (&self.machine, &self.weights) {
            (Some(machine), _) => formats::write(&Content::Mealy(machine.clone()), target),
            (None, Some(weights)) => formats::write_weighted(weights, target),
            (None, None) => formats::write(&Content::Fsa(self.model.clone()), target),
        }
    }
}
