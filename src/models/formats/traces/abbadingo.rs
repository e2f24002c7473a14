//! The Abbadingo format, which STAMINA, PAutomaC and FlexFringe use too.
//!
//! A header gives the number of traces and of labels. Each further line has a class (1 for
//! positive, 0 for negative), a length, and that many labels. PAutomaC leaves the class out.

use std::str::SplitWhitespace;
use std::sync::Arc;

use super::numbered_lines;
use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::models::automata::{Alphabet, TraceSet, Words};
use crate::models::formats::origins::Origins;
use crate::models::formats::symbols::{as_identifier, decoded};

/// Numeric traces, one a line, can start like a header too. So the rows must bear it out, by
/// their number or by most having the right shape. A damaged row is then an error, not data.
pub(crate) fn is_abbadingo(text: &str) -> bool {
    let mut lines = numbered_lines(text);
    let header = lines.next().map_or("", |(_, line)| line);
    let Some(declared) = declared_traces(header) else {
        return false;
    };
    let rows = lines.count();
    // Times of day have colons too, so a header with attributes needs rows of the right shape.
    (rows == declared && !header.contains(':'))
        || 2 * fitting_rows(text, true).max(fitting_rows(text, false)) > rows
}

/// Whether every line would do as a row.
pub(super) fn lacks_header(text: &str) -> bool {
    numbered_lines(text).all(|(_, line)| matches!(row(line, true), Ok(("0" | "1", _))))
}

fn fitting_rows(text: &str, has_class: bool) -> usize {
    numbered_lines(text).skip(1).filter(|(_, line)| row(line, has_class).is_ok()).count()
}

pub(crate) fn read(
    text: &str,
    origins: &mut Origins,
    warnings: &mut Vec<String>,
) -> Result<TraceSet, Diagnostic> {
    let mut lines = numbered_lines(text);
    let (number, header) = lines.next().unwrap_or((1, ""));
    let declared = declared_traces(header).ok_or_else(|| {
        Diagnostic::new("an Abbadingo file starts with its numbers of traces and labels")
            .on_line(number)
    })?;
    let has_class = fitting_rows(text, true) >= fitting_rows(text, false);
    let has_attributes = header.contains(':');
    if has_attributes {
        warnings.push("the header declares attributes, so all after a `:` was dropped".to_owned());
    }
    let mut alphabet = Alphabet::default();
    let (mut positive, mut negative, mut unknown) = (Words::default(), Words::default(), 0);
    for (number, line) in lines {
        let fault = |cause: String| {
            let advice = "if the file is one trace a line, set the option `format` to `lines`";
            Diagnostic::new(format!("{cause}; {advice}")).on_line(number)
        };
        let (class, labels) = row(line, has_class).map_err(fault)?;
        let is_positive = match class {
            "1" | "+" => true,
            "0" | "-" => false,
            "-1" | "?" => {
                unknown += 1;
                true
            }
            _ => {
                return Err(fault(format!(
                    "the class is {}, not 1 (positive) or 0 (negative)",
                    quoted(class)
                )));
            }
        };
        origins.of_class(is_positive).add_line(number);
        let words = if is_positive { &mut positive } else { &mut negative };
        words.push(
            labels.map(|l| alphabet.intern(&decoded(if has_attributes { bare(l) } else { l }))),
        );
        // Beside known classes, -1 could as well mean negative.
        if unknown > 0 && unknown < positive.len() + negative.len() {
            let message = "only some traces have the unknown class -1 or ?; give each 1 or 0";
            return Err(Diagnostic::new(message).on_line(number));
        }
    }
    if unknown > 0 {
        warnings.push("the traces have no class, so all were taken as positive".to_owned());
    }
    let found = positive.len() + negative.len();
    if found != declared {
        let declared = counted(declared, "trace");
        warnings.push(format!("the header says {declared}, but the file has {found}"));
    }
    Ok(TraceSet { alphabet: Arc::new(alphabet), positive, negative })
}

/// FlexFringe puts attributes after a colon, and declares them so in the header.
fn bare(word: &str) -> &str {
    word.split_once(':').map_or(word, |(bare, _)| bare)
}

fn declared_traces(header: &str) -> Option<usize> {
    let numbers: Option<Vec<usize>> =
        header.split_whitespace().map(|word| bare(word).parse().ok()).collect();
    numbers.filter(|numbers| numbers.len() == 2).map(|numbers| numbers[0])
}

/// A row's class and labels.
fn row(line: &str, has_class: bool) -> Result<(&str, SplitWhitespace<'_>), String> {
    let mut words = line.split_whitespace();
    let class = if has_class { words.next() } else { Some("?") };
    let (Some(class), Some(Ok(length))) = (class, words.next().map(|w| bare(w).parse::<usize>()))
    else {
        return Err("expected a class and a length before the labels".to_owned());
    };
    match words.clone().count() {
        found if found == length => Ok((bare(class), words)),
        found => Err(format!(
            "the length is given as {length}, but the trace has {}",
            counted(found, "label")
        )),
    }
}

/// The traces, with symbols that FlexFringe takes.
pub fn write(traces: &TraceSet) -> String {
    let count = traces.positive.len() + traces.negative.len();
    let mut text = format!("{count} {}\n", traces.alphabet.len());
    let symbols = Vec::from_iter(traces.alphabet.labels().map(as_identifier));
    for (class, words) in [(1, &traces.positive), (0, &traces.negative)] {
        for word in words.iter() {
            text += &format!("{class} {}", word.len());
            text.extend(word.iter().flat_map(|&symbol| [" ", &symbols[symbol.index()]]));
            text.push('\n');
        }
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positive_negative_and_empty_traces_read_back() {
        let text = "3 2\n1 2 a b\n1 0\n0 1 b\n";
        assert!(is_abbadingo(text));
        let traces = read(text, &mut Origins::default(), &mut Vec::new()).unwrap();
        assert_eq!((traces.positive.len(), traces.negative.len()), (2, 1));
        assert_eq!(write(&traces), text);
    }

    #[test]
    fn numeric_traces_are_not_taken_for_it() {
        assert!(!is_abbadingo("1 2\n3 4 5\n1 2 7\n"));
    }

    #[test]
    fn damage_is_reported() {
        let error = read("2 2\n1 1 a\n\n1 3 a b\n", &mut Origins::default(), &mut Vec::new())
            .unwrap_err()
            .to_string();
        assert!(
            error.starts_with("line 4: the length is given as 3, but the trace has 2 labels"),
            "{error}"
        );
        let mut warnings = Vec::new();
        read("9 2\n1 1 a\n", &mut Origins::default(), &mut warnings).unwrap();
        assert_eq!(warnings, ["the header says 9 traces, but the file has 1"]);
    }
}
