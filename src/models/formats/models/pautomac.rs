//! PAutomaC's target models: the chances of starting (I), stopping (F), emitting a symbol (S)
//! and moving (T). The automaton has whatever has a chance above zero. The weight of a transition
//! is the product of not stopping, emitting its symbol and moving to its target.

use std::collections::HashMap;

use crate::base::diagnostic::Diagnostic;
use crate::models::automata::Weighted;
use crate::models::formats::ReadOptions;
use crate::models::formats::draft::{Draft, NamedModel};
use crate::models::formats::text::numbered_lines;
use crate::models::formats::weights::{self, GivenWeights};

pub(crate) fn is_pautomac(text: &str) -> bool {
    text.trim_start().starts_with("I: (state)")
}

pub(crate) fn read(
    text: &str,
    weighted: &mut Option<Weighted>,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    let (mut draft, mut section) = (Draft::default(), "");
    let (mut emitted, mut moves) = (HashMap::new(), Vec::new());
    let mut given = GivenWeights::default();
    for (number, line) in numbered_lines(text) {
        if let Some((heading @ ("I" | "F" | "S" | "T"), _)) = line.split_once(':') {
            section = heading;
            continue;
        }
        let fault = || {
            Diagnostic::new("expected the fields that the heading names in brackets, and a chance")
                .on_line(number)
        };
        let (key, chance) =
            line.strip_prefix('(').and_then(|l| l.split_once(')')).ok_or_else(fault)?;
        let chance = weights::chance(chance.trim().parse().map_err(|_| fault())?);
        let chance = chance.map_err(|cause| Diagnostic::new(cause).on_line(number))?;
        if chance == 0.0 {
            continue;
        }
        match (section, &key.splitn(4, ',').map(str::trim).collect::<Vec<_>>()[..]) {
            ("I", &[state]) => given.starts.push((draft.state(state)?, chance)),
            ("F", &[state]) => given.stops.push((draft.state(state)?, chance)),
            ("S", &[state, symbol]) => {
                emitted.insert((state, symbol), chance);
            }
            ("T", &[source, symbol, target]) => moves.push((source, symbol, target, chance)),
            _ => return Err(fault()),
        }
    }
    draft.marked = given.starts.iter().map(|&(state, _)| state).collect();
    draft.accepting = given.stops.iter().map(|&(state, _)| state).collect();
    let stops: HashMap<_, _> = given.stops.iter().copied().collect();
    for (source, label, target, moving) in moves {
        let Some(emitting) = emitted.get(&(source, label)) else { continue };
        let (source, target) = (draft.state(source)?, draft.state(target)?);
        let symbol = draft.labels.intern(label);
        draft.connect(source, Some(symbol), target)?;
        let going_on = 1.0 - stops.get(&source).unwrap_or(&0.0);
        given.steps.push(((source, symbol, target), going_on * emitting * moving));
    }
    // Where the initial states have to be assumed, there may be several, and none has a chance.
    let given = (!given.starts.is_empty() || options.initial.is_some()).then_some(given);
    if given.is_none() {
        warnings.push("dropped the probabilities, since no state has a chance to start".to_owned());
    }
    draft.into_weighted(given, weighted, options, warnings)
}
