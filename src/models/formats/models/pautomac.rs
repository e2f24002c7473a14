//! PAutomaC's target models: the chances of starting (I), stopping (F), emitting a symbol (S)
//! and moving (T). The automaton has whatever has a chance above zero.

use std::collections::HashSet;

use crate::base::diagnostic::Diagnostic;
use crate::models::formats::draft::Draft;
use crate::models::formats::text::numbered_lines;
use crate::models::formats::{Content, ReadOptions};

pub(crate) fn is_pautomac(text: &str) -> bool {
    text.trim_start().starts_with("I: (state)")
}

pub(crate) fn read(
    text: &str,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<Content, Diagnostic> {
    let (mut draft, mut section) = (Draft::default(), "");
    let (mut emitted, mut moves) = (HashSet::new(), Vec::new());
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
        if chance.trim().parse::<f64>().map_err(|_| fault())? <= 0.0 {
            continue;
        }
        match (section, &key.splitn(4, ',').map(str::trim).collect::<Vec<_>>()[..]) {
            ("I" | "F", &[state]) => {
                let state = draft.state(state)?;
                if section == "I" { &mut draft.marked } else { &mut draft.accepting }.push(state);
            }
            ("S", &[state, symbol]) => {
                emitted.insert((state, symbol));
            }
            ("T", &[source, symbol, target]) => moves.push((source, symbol, target)),
            _ => return Err(fault()),
        }
    }
    for (source, label, target) in moves.into_iter().filter(|m| emitted.contains(&(m.0, m.1))) {
        let (source, target) = (draft.state(source)?, draft.state(target)?);
        let symbol = draft.labels.intern(label);
        draft.connect(source, Some(symbol), target)?;
    }
    warnings
        .push("dropped the probabilities; every trace that has a chance is accepted".to_owned());
    draft.into_fsa(options, warnings)
}
