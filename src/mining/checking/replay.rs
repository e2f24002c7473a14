//! Which traces a model rejects, where each goes wrong, and what was expected there.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;
use utoipa::ToSchema;

use super::excerpt::{CUT_SHORT, Lister, TraceGroup, commonest_first, listed};
use crate::base::budget::{Budget, Exhausted};
use crate::mining::conformance::{Aligner, Variant, Variants, precision_of, rejected_at};
use crate::models::automata::{Alphabet, Cursor, Nfa, Symbol, TraceSet, trim};
use crate::models::formats::Origins;

const MOST_EXPECTED: usize = 50;
const MOST_FAULTS: usize = 20;

/// What a model makes of a file's traces.
#[derive(Clone, Debug, Serialize, ToSchema)]
#[schema(as = CheckedTraces)]
pub struct Replay {
    /// The traces of the file, positive and negative.
    pub traces: usize,
    /// How many of those the model accepts.
    pub accepted: usize,
    pub positive_traces: usize,
    pub positive_accepted: usize,
    pub negative_traces: usize,
    pub negative_accepted: usize,
    /// The mean fitness by alignment of the positive traces. It is null if there are none, or if
    /// aligning them passed a limit.
    pub fitness: Option<f64>,
    /// It is null if the model allows nothing after any prefix of the positive traces.
    pub escaping_precision: Option<f64>,
    /// The share of positive traces that are accepted, if there are traces of both kinds.
    pub sensitivity: Option<f64>,
    /// The share of negative traces that are rejected, if there are any.
    pub specificity: Option<f64>,
    /// The harmonic mean of those two.
    pub bcr: Option<f64>,
    /// As PAutomaC defines it, if a solution was given. It is null if it is infinite.
    pub perplexity: Option<f64>,
    /// The perplexity of the solution itself, which no model can go below.
    pub minimal_perplexity: Option<f64>,
    /// The labels of positive traces that the model lacks. Every trace with one is rejected.
    pub only_in_traces: Vec<String>,
    /// The labels that the model can take, and that no trace has.
    pub only_in_model: Vec<String>,
    /// The 20 commonest ways in which positive traces go wrong.
    pub faults: Vec<Fault>,
    /// The distinct positive traces that are rejected, the commonest first.
    pub rejected: Vec<Rejection>,
    /// The distinct negative traces that are accepted, the commonest first.
    pub wrongly_accepted: Vec<TraceGroup>,
}

/// Equal traces that the model rejects.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Rejection {
    #[serde(flatten)]
    pub group: TraceGroup,
    /// How many events fit, which is the index of the first that does not.
    pub rejected_at: usize,
    /// The label of that event. It is null if the trace ends too early.
    pub found: Option<String>,
    /// The first 50 labels that the model allows there, in alphabetical order.
    pub expected: Vec<String>,
    /// How many labels it allows there.
    pub expected_count: usize,
    /// Whether the trace could have ended there.
    pub may_end: bool,
    /// The fewest events to drop or add for the trace to be accepted. It is null if that is not known.
    pub deviations: Option<usize>,
}

/// Two neighbouring events, between which some traces stop fitting.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub struct Fault {
    /// The last label that fits. It is null at the start.
    pub after: Option<String>,
    /// The first label that does not. It is null at the end.
    pub found: Option<String>,
    pub traces: usize,
}

/// A variant that is rejected, and how many of its events fit.
type Misfit<'a> = (Variant<'a>, usize);

impl Replay {
    pub(super) fn new(
        model: &Nfa,
        traces: &TraceSet,
        origins: &Origins,
        warnings: &mut Vec<String>,
        budget: &Budget,
    ) -> Result<Self, Exhausted> {
        let (model, labels) = (trim(model), &*traces.alphabet);
        let translation = labels.translation_to(model.alphabet());
        let mut cursor = Cursor::new(&model, budget);
        let positive = Variants::of(&traces.positive, budget)?;
        let negative = Variants::of(&traces.negative, budget)?;
        let (mut misfits, mut let_through) = (Vec::new(), Vec::new());
        for variant in positive.iter() {
            let position = rejected_at(&mut cursor, variant.word, &translation)?;
            misfits.extend(position.map(|position| (variant, position)));
        }
        for variant in negative.iter() {
            if rejected_at(&mut cursor, variant.word, &translation)?.is_none() {
                let_through.push(variant);
            }
        }
        misfits.sort_by_key(|(variant, _)| commonest_first(variant));
        let mut replay = Self::counting(traces, &misfits, &let_through);
        replay.escaping_precision = precision_of(&mut cursor, &positive, &translation)?;

        let mut lister = Lister::new(labels, budget);
        for &(variant, position) in &misfits {
            if lister.is_full() {
                break;
            }
            rejected_at(&mut cursor, variant.word, &translation)?;
            let (expected, expected_count) = first_allowed(&mut cursor, model.alphabet())?;
            lister.take_room_for(&expected);
            replay.rejected.push(Rejection {
                group: lister.group(variant, position, &origins.positive),
                rejected_at: position,
                found: variant.word.get(position).map(|&symbol| labels.label(symbol).to_owned()),
                expected,
                expected_count,
                may_end: cursor.is_accepting(),
                deviations: None,
            });
        }
        replay.wrongly_accepted =
            Lister::new(labels, budget).groups(let_through, &origins.negative);
        let groups = replay.rejected.iter().map(|it| &it.group).chain(&replay.wrongly_accepted);
        if listed(groups) < replay.positive_rejected() + replay.negative_accepted {
            warnings.push(CUT_SHORT.to_owned());
        }

        // The verdicts are worth having even if aligning takes too long.
        match replay.align(&model, &misfits, &translation, budget) {
            Err(Exhausted::Cancelled) => return Err(Exhausted::Cancelled),
            Err(reason) => warnings.push(format!("there is no fitness, since {reason}")),
            Ok(()) => {}
        }
        Ok(replay)
    }

    /// The figures that follow from the verdicts alone.
    fn counting(traces: &TraceSet, misfits: &[Misfit], let_through: &[Variant]) -> Self {
        let (positive_traces, negative_traces) = (traces.positive.len(), traces.negative.len());
        let rejected: usize = misfits.iter().map(|(variant, _)| variant.count()).sum();
        let positive_accepted = positive_traces - rejected;
        let negative_accepted = let_through.iter().map(Variant::count).sum();
        let share = |some: usize, all: usize| (all > 0).then(|| some as f64 / all as f64);
        let specificity = share(negative_traces - negative_accepted, negative_traces);
        let sensitivity = specificity.and(share(positive_accepted, positive_traces));
        let harmonic_mean =
            |(a, b): (f64, f64)| if a + b > 0.0 { 2.0 * a * b / (a + b) } else { 0.0 };
        Self {
            traces: positive_traces + negative_traces,
            accepted: positive_accepted + negative_accepted,
            positive_traces,
            positive_accepted,
            negative_traces,
            negative_accepted,
            fitness: None,
            escaping_precision: None,
            sensitivity,
            specificity,
            bcr: sensitivity.zip(specificity).map(harmonic_mean),
            perplexity: None,
            minimal_perplexity: None,
            only_in_traces: Vec::new(),
            only_in_model: Vec::new(),
            faults: commonest_faults(misfits, &traces.alphabet),
            rejected: Vec::new(),
            wrongly_accepted: Vec::new(),
        }
    }

    /// Fills in the deviations and the fitness.
    fn align(
        &mut self,
        model: &Nfa,
        misfits: &[Misfit],
        translation: &[Option<Symbol>],
        budget: &Budget,
    ) -> Result<(), Exhausted> {
        let mut mean = 0.0;
        if let Some(mut aligner) = Aligner::new(model, budget)? {
            let mut lost = 0.0;
            for (index, (variant, _)) in misfits.iter().enumerate() {
                let cost = aligner.cost(variant.word, translation)?;
                lost += variant.count() as f64 * aligner.loss(cost, variant.word);
                if let Some(listed) = self.rejected.get_mut(index) {
                    listed.deviations = Some(cost);
                }
            }
            mean = 1.0 - lost / self.positive_traces as f64;
        }
        self.fitness = (self.positive_traces > 0).then_some(mean);
        Ok(())
    }

    pub fn positive_rejected(&self) -> usize {
        self.positive_traces - self.positive_accepted
    }
}

/// The first labels that the cursor allows, and how many it allows.
fn first_allowed(
    cursor: &mut Cursor,
    labels: &Alphabet,
) -> Result<(Vec<String>, usize), Exhausted> {
    let mut allowed = Vec::from_iter(cursor.allowed()?.map(|symbol| labels.label(symbol)));
    allowed.sort_unstable();
    Ok((allowed.iter().take(MOST_EXPECTED).map(|&label| label.to_owned()).collect(), allowed.len()))
}

fn commonest_faults(misfits: &[Misfit], labels: &Alphabet) -> Vec<Fault> {
    let mut counts = BTreeMap::new();
    for &(variant, position) in misfits {
        let (fitting, rest) = variant.word.split_at(position);
        *counts.entry((fitting.last(), rest.first())).or_default() += variant.count();
    }
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|&(_, traces)| Reverse(traces));
    let spelled = |symbol: Option<&Symbol>| symbol.map(|&symbol| labels.label(symbol).to_owned());
    let fault =
        |((after, found), traces)| Fault { after: spelled(after), found: spelled(found), traces };
    counts.into_iter().take(MOST_FAULTS).map(fault).collect()
}
