//! One transition a line, as `source -- input / output -> target`.

use super::{EMPTY_LABELS, note_unclear_split, split_answer};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::models::formats::draft::{Draft, NamedModel};
use crate::models::formats::relabelling::note_doubtful;
use crate::models::formats::text::uncommented_lines;
use crate::models::formats::{ModelKind, ReadOptions};

pub(crate) fn is_arrows(text: &str) -> bool {
    let first = uncommented_lines(text).next().and_then(|(_, line)| transition(line));
    first.is_some_and(|(source, _, target)| !source.contains(' ') && !target.contains(' '))
}

fn transition(line: &str) -> Option<(&str, &str, &str)> {
    let (source, rest) = line.split_once("--")?;
    let (label, target) = rest.rsplit_once("->")?;
    let (source, target) = (source.trim(), target.trim());
    (!source.is_empty() && !target.is_empty()).then_some((source, label.trim(), target))
}

pub(crate) fn read(
    text: &str,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    let labels = uncommented_lines(text).filter_map(|(_, line)| Some(transition(line)?.1));
    let is_mealy = match options.kind {
        Some(kind) => kind == ModelKind::Mealy,
        None => labels.clone().any(|label| split_answer(label).is_some()),
    };
    let mut draft = Draft::default();
    for (number, line) in uncommented_lines(text) {
        let fault = |expected: &str| {
            Diagnostic::new(format!("{} is not {expected}", quoted(line))).on_line(number)
        };
        let (source, label, target) =
            transition(line).ok_or_else(|| fault("`source -- input / output -> target`"))?;
        let (source, target) = (draft.state(source)?, draft.state(target)?);
        if is_mealy {
            let (input, output) = split_answer(label).ok_or_else(|| {
                fault("a step with an output; set the option `kind` to `fsa` to keep labels whole")
            })?;
            let answer = draft.input_output(input, output);
            draft.answer(source, answer, target)?;
        } else {
            let symbol = (!EMPTY_LABELS.contains(&label)).then(|| draft.labels.intern(label));
            draft.connect(source, symbol, target)?;
        }
    }
    if is_mealy {
        note_unclear_split(labels, warnings);
        return draft.into_mealy(options, warnings);
    }
    note_doubtful(&draft.labels, options, warnings);
    draft.accept_all("this format does not mark accepting states", options, warnings);
    draft.into_fsa(options, warnings)
}
