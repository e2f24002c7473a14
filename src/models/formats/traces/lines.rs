//! One trace a line, with white space or a delimiter between its labels.

use super::csv_row::rows;
use super::spaced_labels::SpacedLabels;
use super::{abbadingo, numbered_lines};
use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::models::automata::{Alphabet, TraceSet, Words};
use crate::models::formats::ReadOptions;
use crate::models::formats::origins::Origins;
use crate::models::grammar::{parse_trace, spell_trace};

/// Some tools put these around each trace. They are no labels, and can spell the empty trace.
const START: &str = "<START>";
const END: &str = "<END>";

pub(crate) fn read(
    text: &str,
    options: &ReadOptions,
    origins: &mut Origins,
    warnings: &mut Vec<String>,
) -> Result<TraceSet, Diagnostic> {
    let traces = split(text, options, origins, warnings)?;
    let suspect = |test: fn(&str) -> bool| {
        let label = traces.alphabet.labels().find(|label| test(label))?;
        let symbol = traces.alphabet.symbol(label)?;
        let first = traces.positive.iter().position(|trace| trace.contains(&symbol))?;
        Some((origins.positive.of(first).line?, label))
    };
    if let Some((number, marker)) = suspect(is_marker) {
        let message =
            format!("{marker} stands inside a trace; put each trace on a line of its own");
        return Err(Diagnostic::new(message).on_line(number));
    }
    let list = suspect(|label| label.contains([',', ';']) && !label.contains(['(', ' ']));
    if let Some((number, label)) = list.filter(|_| options.delimiter.is_none()) {
        warnings.push(format!(
            "line {number}: {} was read as one label; only white space separates labels, unless \
             the option `format` is `lines` and the option `delimiter` is set",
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

fn split(
    text: &str,
    options: &ReadOptions,
    origins: &mut Origins,
    warnings: &mut Vec<String>,
) -> Result<TraceSet, Diagnostic> {
    let mut alphabet = Alphabet::default();
    let mut words = Words::default();
    if let Some(delimiter) = options.delimiter {
        for row in rows(text, delimiter.byte()) {
            let row = row?;
            // A spreadsheet fills the shorter rows with empty cells.
            let labels = Vec::from_iter(row.cells.iter().filter(|cell| !cell.is_empty()));
            origins.positive.add_line(row.line);
            words.push(unmarked_labels(&labels).map(|label| alphabet.intern(label)));
        }
    } else {
        let mut first_doubt = None;
        let mut spaced = SpacedLabels::new();
        for (number, line) in numbered_lines(text) {
            let parsed = line.contains('"').then(|| parse_trace(line));
            let has_control = |label: &String| label.contains(char::is_control);
            if parsed
                .as_ref()
                .is_some_and(|it| it.as_ref().map_or(true, |it| it.iter().any(has_control)))
            {
                first_doubt.get_or_insert(number);
            }
            origins.positive.add_line(number);
            if let Some(Ok(labels)) = parsed {
                let labels = Vec::from_iter(labels.iter().map(String::as_str));
                words.push(unmarked_labels(&labels).map(|label| alphabet.intern(label)));
            } else {
                words.push(spaced.symbols(unmarked_line(line), &mut alphabet).iter().copied());
            }
        }
        warnings.extend(first_doubt.map(|number| {
            format!(
                "line {number}: a label in quotes has a backslash or no end; close it and write \
                 `\\\\` for a backslash, since a line with a faulty label is split at every space"
            )
        }));
    }
    Ok(TraceSet { alphabet: alphabet.into(), positive: words, negative: Words::default() })
}

/// The labels without the marks around them.
fn unmarked_labels<'a>(labels: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let labels = labels.strip_prefix(&[START]).unwrap_or(labels);
    labels.strip_suffix(&[END]).unwrap_or(labels).iter().copied()
}

/// The same for a trimmed line that has not been split yet.
fn unmarked_line(line: &str) -> &str {
    let after_start = line.strip_prefix(START);
    let line =
        after_start.filter(|it| it.chars().next().is_none_or(char::is_whitespace)).unwrap_or(line);
    let before_end = line.strip_suffix(END);
    before_end.filter(|it| it.chars().next_back().is_none_or(char::is_whitespace)).unwrap_or(line)
}

fn has_time_of_day(label: &str) -> bool {
    label.as_bytes().windows(8).any(|time| {
        (0..8).all(|at| if at % 3 == 2 { time[at] == b':' } else { time[at].is_ascii_digit() })
    })
}

/// Whether a line could not tell this label from the marks around a trace.
pub fn is_marker(label: &str) -> bool {
    label == START || label == END
}

/// The positive traces. A label with white space is in double quotes.
pub fn write(traces: &TraceSet) -> String {
    let mut text = String::new();
    for trace in traces.positive.iter() {
        let labels: Vec<_> = trace.iter().map(|&symbol| traces.alphabet.label(symbol)).collect();
        text += &if labels.is_empty() { [START, END].join(" ") } else { spell_trace(labels) };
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
            &ReadOptions::default(),
            &mut Origins::default(),
            &mut warnings,
        )
        .unwrap();
        assert_eq!(write(&traces), "a b\n<START> <END>\nb b\n");
        assert_eq!((traces.alphabet.len(), warnings.len()), (2, 0));
    }

    #[test]
    fn a_marker_is_a_whole_word() {
        for (line, rest) in [("<START>", ""), ("<END>", ""), ("<START>a<END>", "<START>a<END>")] {
            assert_eq!(unmarked_line(line), rest);
        }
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
                read(text, &ReadOptions::default(), &mut Origins::default(), &mut warnings)
                    .unwrap()
                    .positive
                    .len(),
                2
            );
            assert!(warnings[0].starts_with(warning), "{warnings:?}");
        }
    }

    #[test]
    fn two_traces_on_one_line_are_an_error() {
        let error = read(
            "a\n<START> a <END> <START> b <END>",
            &ReadOptions::default(),
            &mut Origins::default(),
            &mut Vec::new(),
        )
        .unwrap_err();
        assert_eq!(error.line, Some(2));
    }
}
