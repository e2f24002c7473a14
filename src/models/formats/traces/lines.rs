//! One trace a line, with white space between its labels.

use super::{abbadingo, numbered_lines};
use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::models::automata::TraceSet;
use crate::models::formats::origins::Origins;

/// Some tools put these around each trace. They are no labels, and can spell the empty trace.
const START: &str = "<START>";
const END: &str = "<END>";

pub(crate) fn read(
    text: &str,
    origins: &mut Origins,
    warnings: &mut Vec<String>,
) -> Result<TraceSet, Diagnostic> {
    let labels = |line| {
        let mut labels = str::split_whitespace(line).peekable();
        labels.next_if_eq(&START);
        if labels.clone().next_back() == Some(END) {
            labels.next_back();
        }
        labels
    };
    let traces = TraceSet::from_labels(numbered_lines(text).map(|(_, line)| labels(line)));
    numbered_lines(text).for_each(|(number, _)| origins.positive.add_line(number));
    let suspect = |test: fn(&str) -> bool| {
        traces.alphabet.labels().find(|label| test(label))?;
        numbered_lines(text)
            .find_map(|(number, line)| Some((number, labels(line).find(|label| test(label))?)))
    };
    if let Some((number, marker)) = suspect(|label| label == START || label == END) {
        let message =
            format!("{marker} stands inside a trace; put each trace on a line of its own");
        return Err(Diagnostic::new(message).on_line(number));
    }
    if let Some((number, label)) =
        suspect(|label| label.contains([',', ';']) && !label.contains('('))
    {
        warnings.push(format!(
            "line {number}: {} was read as one label; only white space separates labels",
            quoted(label)
        ));
    }
    if let Some((number, label)) = suspect(|label| label == "#" || label == "//") {
        warnings.push(format!(
            "line {number}: `{label}` was read as a label; this format has no comments"
        ));
    }
    if let Some((number, label)) = suspect(|label| label == "->") {
        warnings.push(format!(
            "line {number}: `{label}` was read as a label; if this is a model, \
             set the option `format` to `dot` or `arrows`"
        ));
    }
    if abbadingo::lacks_header(text) {
        warnings.push(
            "each line starts with what looks like a class and a length, which were read as \
             labels; for Abbadingo, add a first line with the numbers of traces and labels"
                .to_owned(),
        );
    }
    if let Some((number, label)) = suspect(has_time_of_day) {
        warnings.push(format!(
            "line {number}: {} was read as a label; if this is a raw log, set the option `pattern`",
            quoted(label)
        ));
    } else if traces.positive.len() > 2 && traces.positive.iter().all(|trace| trace.len() == 1) {
        warnings.push(
            "each line was read as a trace of one label; if lines are events, \
             set the option `separator`"
                .to_owned(),
        );
    }
    let blank = text.trim_end().lines().count() - traces.positive.len();
    if blank > 0 {
        let blank = counted(blank, "blank line");
        warnings.push(format!("skipped {blank}; write `{START} {END}` for an empty trace"));
    }
    Ok(traces)
}

fn has_time_of_day(label: &str) -> bool {
    label.as_bytes().windows(8).any(|time| {
        (0..8).all(|at| if at % 3 == 2 { time[at] == b':' } else { time[at].is_ascii_digit() })
    })
}

/// The positive traces, whose labels must have no white space.
pub fn write(traces: &TraceSet) -> String {
    let mut text = String::new();
    for trace in traces.positive.iter() {
        let labels: Vec<_> = trace.iter().map(|&symbol| traces.alphabet.label(symbol)).collect();
        text += &if labels.is_empty() { [START, END].join(" ") } else { labels.join(" ") };
        text.push('\n');
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markers_are_no_labels_and_spell_the_empty_trace() {
        let mut warnings = Vec::new();
        let traces = read(
            "<START> a\tb <END>\n<START> <END>\n b  b",
            &mut Origins::default(),
            &mut warnings,
        )
        .unwrap();
        assert_eq!(write(&traces), "a b\n<START> <END>\nb b\n");
        assert_eq!((traces.alphabet.len(), warnings.len()), (2, 0));
    }

    #[test]
    fn doubtful_lines_get_a_warning() {
        for (text, warning) in [
            ("a\n\nb\n\n", "skipped 1 blank line;"),
            ("a\nb,c\n", "line 2: `b,c` was read as one label"),
            ("a\n09:15:00 b\n", "line 2: `09:15:00` was read as a label; if this is a raw log"),
            ("# my traces\na\n", "line 1: `#` was read as a label"),
        ] {
            let mut warnings = Vec::new();
            assert_eq!(
                read(text, &mut Origins::default(), &mut warnings).unwrap().positive.len(),
                2
            );
            assert!(warnings[0].starts_with(warning), "{warnings:?}");
        }
    }

    #[test]
    fn two_traces_on_one_line_are_an_error() {
        let error =
            read("a\n<START> a <END> <START> b <END>", &mut Origins::default(), &mut Vec::new())
                .unwrap_err();
        assert_eq!(error.line, Some(2));
    }
}
