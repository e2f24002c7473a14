//! StateChum's and STAMINA's signed traces: `+ a b`, `- a c`, or several as `+ [[a, b], [c]]`.

use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::models::automata::{Alphabet, TraceSet, Words};
use crate::models::formats::origins::Origins;
use crate::models::formats::text::uncommented_lines;

/// These lines steer StateChum's learner, and hold no trace.
const SETTINGS: &[&str] = &[
    "active",
    "passive",
    "config",
    "k",
    "ltl",
    "ifthenFSM",
    "textoutput",
    "dotoutput",
    "showpta",
    "showltl",
];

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
        if !rest.starts_with('[') {
            let words = if is_positive { &mut positive } else { &mut negative };
            origins.of_class(is_positive).add_line(number);
            words.push(rest.split_whitespace().map(|label| alphabet.intern(label)));
            continue;
        }
        let unlisted = || fault("expected a list of traces, such as `[[a, b], [c]]`".to_owned());
        // A line may have several lists, each with its sign.
        let mut rest = line;
        while !rest.is_empty() {
            let (is_positive, list) = signed(rest).ok_or_else(unlisted)?;
            let (traces, after) = items(list).ok_or_else(unlisted)?;
            let words = if is_positive { &mut positive } else { &mut negative };
            for trace in traces {
                let labels =
                    items(trace).filter(|(_, after)| after.is_empty()).ok_or_else(unlisted)?;
                origins.of_class(is_positive).add_line(number);
                words.push(labels.0.iter().map(|label| alphabet.intern(&unquoted(label))));
            }
            rest = after;
        }
    }
    if settings > 0 {
        warnings.push(format!("skipped {} for StateChum's learner", counted(settings, "setting")));
    }
    Ok(TraceSet { alphabet: Arc::new(alphabet), positive, negative })
}

/// The items of `[a, f(b, c), 'd, e']`, and the text after it. Commas inside brackets of any kind,
/// or inside an item in quotes, separate nothing.
fn items(list: &str) -> Option<(Vec<&str>, &str)> {
    let inside = list.strip_prefix('[')?;
    let (mut items, mut start, mut depth) = (Vec::new(), 0, 0usize);
    let mut bytes = inside.bytes().enumerate();
    let mut may_open_quote = true;
    while let Some((offset, byte)) = bytes.next() {
        match byte {
            b'\'' | b'"' if may_open_quote => loop {
                match bytes.next()? {
                    (_, b'\\') => _ = bytes.next(),
                    (_, closing) if closing == byte => break,
                    _ => {}
                }
            },
            b'[' | b'(' | b'{' => depth += 1,
            b']' if depth == 0 => {
                items.extend(
                    (!inside[..offset].trim().is_empty()).then(|| inside[start..offset].trim()),
                );
                return (!items.contains(&"")).then(|| (items, inside[offset + 1..].trim()));
            }
            b']' | b')' | b'}' => depth = depth.checked_sub(1)?,
            b',' if depth == 0 => {
                items.push(inside[start..offset].trim());
                start = offset + 1;
            }
            _ => {}
        }
        may_open_quote = b"[({,".contains(&byte) || (may_open_quote && byte.is_ascii_whitespace());
    }
    None
}

/// StateChum reads Erlang's terms, in which `close`, `'close'` and `"close"` give one label.
fn unquoted(label: &str) -> String {
    let inside = |quote: char| label.strip_prefix(quote)?.strip_suffix(quote);
    let Some(inside) = inside('\'').or_else(|| inside('"')) else { return label.to_owned() };
    let mut characters = inside.chars();
    let unescaped =
        || characters.next().and_then(|it| if it == '\\' { characters.next() } else { Some(it) });
    std::iter::from_fn(unescaped).collect()
}
