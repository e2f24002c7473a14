//! JFLAP's XML, for finite automata and Mealy and Moore machines.

use std::collections::HashMap;
use std::mem::take;

use crate::base::diagnostic::{Diagnostic, quoted};
use crate::models::automata::StateId;
use crate::models::formats::ReadOptions;
use crate::models::formats::draft::{Draft, NamedModel};
use crate::models::formats::relabelling::{note_doubtful, range};
use crate::models::formats::xml::{Step, walk};

#[derive(Default)]
struct Transition {
    from: String,
    to: String,
    read: String,
    output: String,
}

pub(crate) fn read(
    text: &str,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    let (mut draft, mut kind, mut ids) = (Draft::default(), String::new(), HashMap::new());
    let (mut outputs, mut transitions) = (Vec::<String>::new(), Vec::new());
    let mut current = Transition::default();
    walk(text, |path, step| {
        let [.., parent, name] = path else { return Ok(()) };
        let state = outputs.len().checked_sub(1).map(StateId::new);
        match (&**parent, &**name, step) {
            ("structure", "type", Step::Close(text @ ("fa" | "mealy" | "moore"))) => {
                kind = text.into()
            }
            ("structure", "type", Step::Close(text)) => {
                let message = format!("the type is {}, not `fa`, `mealy` or `moore`", quoted(text));
                return Err(Diagnostic::new(message));
            }
            (_, "state", Step::Open(tag)) => {
                let id = tag.require("id")?;
                let state = draft.new_state(tag.get("name")?.unwrap_or_else(|| id.clone()))?;
                outputs.push(String::new());
                if ids.insert(id, state).is_some() {
                    return Err(Diagnostic::new("an earlier state has the same id"));
                }
            }
            ("state", "initial", Step::Open(_)) => draft.marked.extend(state),
            ("state", "final", Step::Open(_)) => draft.accepting.extend(state),
            ("state", "output", Step::Close(text)) => {
                outputs.last_mut().into_iter().for_each(|output| *output = text.into());
            }
            ("transition", "from", Step::Close(text)) => current.from = text.into(),
            ("transition", "to", Step::Close(text)) => current.to = text.into(),
            ("transition", "read", Step::Close(text)) => current.read = text.into(),
            ("transition", "transout", Step::Close(text)) => current.output = text.into(),
            (_, "transition", Step::Close(_)) => transitions.push(take(&mut current)),
            _ => {}
        }
        Ok(())
    })?;
    // Among single characters, a longer text is likely meant as JFLAP runs it.
    let length = |transition: &Transition| transition.read.chars().count();
    let range_in = |read: &str| range(read).filter(|_| kind == "fa" && read.starts_with('['));
    if let Some(long) = transitions.iter().find(|it| length(it) > 1 && range_in(&it.read).is_none())
        && options.split.is_none()
        && transitions.iter().any(|it| length(it) == 1)
    {
        let label = quoted(&long.read);
        warnings.push(format!("{label} was read as one label; JFLAP reads a character at a time"));
    }
    for Transition { from, to, read, output } in transitions {
        let fault = |what| {
            Diagnostic::new(format!(
                "the transition from {} to {} {what}",
                quoted(&from),
                quoted(&to)
            ))
        };
        let (&source, &target) = ids
            .get(&from)
            .zip(ids.get(&to))
            .ok_or_else(|| fault("names an id that no state has"))?;
        if let Some(labels) = range_in(&read) {
            for label in labels {
                let symbol = draft.labels.intern(&label);
                draft.connect(source, Some(symbol), target)?;
            }
        } else if kind != "mealy" {
            let symbol = (!read.is_empty()).then(|| draft.labels.intern(&read));
            draft.connect(source, symbol, target)?;
        } else if read.is_empty() {
            return Err(fault("has no input"));
        } else {
            let answer = draft.input_output(&read, &output);
            draft.answer(source, answer, target)?;
        }
    }
    match &*kind {
        "fa" => {
            note_doubtful(&draft.labels, options, warnings);
            if draft.accepting.is_empty() && options.accepting.is_none() {
                let warning = "no state is final, so the automaton accepts nothing; \
                               the option `accepting` chooses some";
                warnings.push(warning.to_owned());
            }
            draft.into_fsa(options, warnings)
        }
        "mealy" => draft.into_mealy(options, warnings),
        "moore" => {
            let given = outputs.iter().map(|output| draft.outputs.intern(output)).collect();
            draft.into_moore(given, options, warnings)
        }
        _ => {
            Err(Diagnostic::new("a JFLAP file has a `type` inside `structure`, but this has none"))
        }
    }
}
