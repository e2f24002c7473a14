//! StateChum's and STAMINA's signed traces: `+ a b`, `- a c`, or several as `+ [[a, b], [c]]`.

use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::models::automata::{Alphabet, TraceSet, Words};
use crate::models::formats::origins::Origins;
use crate::models::formats::text::uncommented_lines;

/// These lines steer StateChum's learner, and hold no trace.
const SETTINGS: &[&str] =
    &["active", "passive", "config", "k", "ltl", "ifthenFSM", "textoutput", "dotoutput", "showpta"];

fn is_setting(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|word| SETTINGS.contains(&word))
}

/// Whether the traces are positive, and their text.
fn signed(line: &str) -> Option<(bool, &str)> {
    let rest = line.strip_prefix(['+', '-'])?;
    (rest.is_empty() || rest.starts_with([' ', '\t', '[']))
        .then(|| (line.starts_with('+'), rest.trim()))
}

pub(crate) fn is_statechum(text: &str) -> bool {
    let mut lines = uncommented_lines(text).filter(|(_, line)| !is_setting(line)).peekable();
    let starts_signed = lines.peek().is_some_and(|(_, line)| signed(line).is_some());
    starts_signed && lines.map(|(_, l)| if signed(l).is_some() { 1 } else { -1 }).sum::<i64>() > 0
}

pub(crate) fn read(
    text: &str,
    origins: &mut Origins,
    warnings: &mut Vec<String>,
) -> Result<TraceSet, Diagnostic> {
    let mut alphabet = Alphabet::default();
    let (mut positive, mut negative, mut settings) = (Words::default(), Words::default(), 0);
    for (number, line) in uncommented_lines(text) {
        if is_setting(line) {
            settings += 1;
            continue;
        }
        let fault = |message| Diagnostic::new(message).on_line(number);
        let (is_positive, rest) = signed(line).ok_or_else(|| {
            fault(format!(
                "{} starts with neither `+` nor `-`; if the file is one trace a line, \
                 set the option `format` to `lines`",
                quoted(line)
            ))
        })?;
        let words = if is_positive { &mut positive } else { &mut negative };
        let places = origins.of_class(is_positive);
        if !rest.starts_with('[') {
            places.add_line(number);
            words.push(rest.split_whitespace().map(|label| alphabet.intern(label)));
            continue;
        }
        let unlisted = || fault("expected a list of traces, such as `[[a, b], [c]]`".to_owned());
        for trace in items(rest).ok_or_else(unlisted)? {
            places.add_line(number);
            words.push(items(trace).ok_or_else(unlisted)?.iter().map(|l| alphabet.intern(l)));
        }
    }
    if settings > 0 {
        warnings.push(format!("skipped {} for StateChum's learner", counted(settings, "setting")));
    }
    Ok(TraceSet { alphabet: Arc::new(alphabet), positive, negative })
}

/// The items of `[a, f(b, c)]`. Commas inside brackets of any kind separate nothing.
fn items(list: &str) -> Option<Vec<&str>> {
    let inside = list.strip_prefix('[')?.strip_suffix(']')?.trim();
    let (mut items, mut start, mut depth) = (Vec::new(), 0, 0usize);
    for (offset, byte) in inside.bytes().enumerate() {
        match byte {
            b'[' | b'(' | b'{' => depth += 1,
            b']' | b')' | b'}' => depth = depth.checked_sub(1)?,
            b',' if depth == 0 => {
                items.push(inside[start..offset].trim());
                start = offset + 1;
            }
            _ => {}
        }
    }
    items.extend((!inside.is_empty()).then(|| inside[start..].trim()));
    (depth == 0 && !items.contains(&"")).then_some(items)
}
