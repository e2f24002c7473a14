//! Automata in our own JSON. The fields for weights are left out of one that has none.

use serde::{Deserialize, Serialize};

use super::parts::{VERSION, alphabet, at, edges, finished, initial_state, list, transitions};
use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::models::automata::{Nfa, Smoothing, StateId, Transition, Weighted};
use crate::models::formats::json;
use crate::models::formats::weights::{GivenWeights, chance, weight};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct FsaDocument {
    minerbench: u32,
    kind: String,
    labels: Vec<String>,
    initial: Vec<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    starts: Option<Vec<f64>>,
    states: Vec<FsaState>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    smoothing: Option<SmoothingDocument>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct FsaState {
    accepting: bool,
    edges: Vec<[u32; 2]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    chances: Option<Vec<f64>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    stop: Option<f64>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct SmoothingDocument {
    escape_at_start: f64,
    escapes: Vec<f64>,
    labels: Vec<f64>,
    unknown: f64,
    stop: f64,
}

/// An automaton with weights is also left in `weighted`.
pub(super) fn read(
    text: &str,
    weighted: &mut Option<Weighted>,
    warnings: &mut Vec<String>,
) -> Result<Nfa, Diagnostic> {
    let document: FsaDocument = json::parse(text)?;
    let FsaDocument { labels, initial, states, .. } = &document;
    let labels = alphabet(labels, "labels")?;
    let initial = initial.iter().map(|&number| initial_state(number, states.len()));
    let transitions = transitions(states.iter().map(|state| &state.edges), &labels)?;
    let accepting = states.iter().map(|state| state.accepting).collect();
    let nfa = Nfa::new(labels, initial.collect::<Result<_, _>>()?, accepting, &transitions);
    if document.has_weights() {
        let name = |state: StateId| quoted(&state.0.to_string());
        *weighted = Some(document.weights(&transitions)?.settle(&nfa, name, warnings)?);
    }
    Ok(nfa)
}

impl FsaDocument {
    fn of(nfa: &Nfa) -> Self {
        let state = |state| FsaState {
            accepting: nfa.is_accepting(state),
            edges: edges(nfa.graph(), state),
            chances: None,
            stop: None,
        };
        Self {
            minerbench: VERSION,
            kind: "fsa".to_owned(),
            labels: list(nfa.alphabet()),
            initial: nfa.initial().iter().map(|state| state.0).collect(),
            starts: None,
            states: nfa.graph().states().map(state).collect(),
            smoothing: None,
        }
    }

    fn has_weights(&self) -> bool {
        self.starts.is_some()
            || self.smoothing.is_some()
            || self.states.iter().any(|state| state.chances.is_some() || state.stop.is_some())
    }

    /// `transitions` has the edges of all states, in the order of the file.
    fn weights(&self, transitions: &[Transition]) -> Result<GivenWeights, Diagnostic> {
        let mut given = GivenWeights::default();
        if self.starts.is_some() || self.initial.len() != 1 {
            let starts = self.starts.as_deref().unwrap_or_default();
            let starts = one_each(starts, self.initial.len(), "initial state", weight);
            let starts = starts.map_err(|cause| Diagnostic::new(cause).in_field("starts"))?;
            given.starts = self.initial.iter().copied().map(StateId).zip(starts).collect();
        }
        let mut steps = Vec::with_capacity(transitions.len());
        for (index, state) in self.states.iter().enumerate() {
            let chances = state.chances.as_deref().unwrap_or_default();
            let chances = one_each(chances, state.edges.len(), "edge", weight);
            let in_chances =
                |cause| Diagnostic::new(cause).in_field(format!("states[{index}].chances"));
            steps.extend(chances.map_err(in_chances)?);
            let stop = weight(state.stop.unwrap_or(0.0)).map_err(at("states", index))?;
            given.stops.push((StateId::new(index), stop));
        }
        given.steps = transitions.iter().copied().zip(steps).collect();
        let smoothing = self.smoothing.as_ref().map(|it| self.checked(it, transitions)).transpose();
        given.smoothing =
            smoothing.map_err(|cause| Diagnostic::new(cause).in_field("smoothing"))?;
        Ok(given)
    }

    fn checked(
        &self,
        given: &SmoothingDocument,
        transitions: &[Transition],
    ) -> Result<Smoothing, String> {
        let label_chances = one_each(&given.labels, self.labels.len(), "label", weight)?;
        let mut is_used = vec![false; self.labels.len()];
        transitions.iter().for_each(|(_, symbol, _)| is_used[symbol.index()] = true);
        if let Some(label) = (0..is_used.len()).find(|&it| !is_used[it] && label_chances[it] > 0.0)
        {
            return Err(format!(
                "no edge has {}, so its chance must be 0",
                quoted(&self.labels[label])
            ));
        }
        Ok(Smoothing {
            escape_at_start: chance(given.escape_at_start)?,
            escapes: one_each(&given.escapes, self.states.len(), "state", chance)?,
            label_chances,
            unknown: weight(given.unknown)?,
            stop: weight(given.stop)?,
        })
    }
}

/// A list with a number that passes `check` for each of `count` things.
fn one_each(
    numbers: &[f64],
    count: usize,
    thing: &str,
    check: fn(f64) -> Result<f64, String>,
) -> Result<Vec<f64>, String> {
    if numbers.len() != count {
        let (found, things) = (counted(numbers.len(), "number"), counted(count, thing));
        return Err(format!("expected a number for each {thing}, but found {found} for {things}"));
    }
    numbers.iter().copied().map(check).collect()
}

pub(super) fn write(nfa: &Nfa) -> Result<String, Diagnostic> {
    finished(serde_json::to_string(&FsaDocument::of(nfa)))
}

pub(in crate::models::formats) fn write_weighted(
    weighted: &Weighted,
) -> Result<String, Diagnostic> {
    let (nfa, chances) = (weighted.nfa(), weighted.chances());
    let mut document = FsaDocument::of(nfa);
    document.starts = Some(chances.starts.clone());
    for (state, entry) in nfa.graph().states().zip(&mut document.states) {
        entry.chances = Some(chances.steps[nfa.graph().edge_numbers(state)].to_vec());
        entry.stop = entry.accepting.then(|| weighted.stop(state));
    }
    document.smoothing = weighted.smoothing().map(|it| SmoothingDocument {
        escape_at_start: it.escape_at_start,
        escapes: it.escapes.clone(),
        labels: it.label_chances.clone(),
        unknown: it.unknown,
        stop: it.stop,
    });
    finished(serde_json::to_string(&document))
}
