//! MINT's format: a `types` block, then blocks headed `trace` or `negtrace` with one event a line.

use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, counted};
use crate::models::automata::{Alphabet, TraceSet, Words};
use crate::models::formats::origins::Origins;
use crate::models::formats::text::uncommented_lines;

/// What follows the word, such as a number, only names the trace.
fn is_heading(line: &str) -> bool {
    matches!(line.split_whitespace().next(), Some("trace" | "negtrace"))
}

pub(crate) fn is_mint(text: &str) -> bool {
    let mut lines = uncommented_lines(text).map(|(_, line)| line);
    lines.next() == Some("types") && lines.any(is_heading)
}

pub(crate) fn read(
    text: &str,
    origins: &mut Origins,
    warnings: &mut Vec<String>,
) -> Result<TraceSet, Diagnostic> {
    let mut lines = uncommented_lines(text).peekable();
    if let Some(&(number, _)) = lines.peek().filter(|(_, l)| *l != "types" && !is_heading(l)) {
        return Err(Diagnostic::new("a MINT file starts with `types` or `trace`").on_line(number));
    }
    let mut lines = lines.skip_while(|(_, line)| !is_heading(line)).peekable();
    let mut alphabet = Alphabet::default();
    let (mut positive, mut negative, mut with_data) = (Words::default(), Words::default(), 0);
    while let Some((number, heading)) = lines.next() {
        let is_positive = heading.starts_with("trace");
        origins.of_class(is_positive).add_line(number);
        let words = if is_positive { &mut positive } else { &mut negative };
        let events = std::iter::from_fn(|| lines.next_if(|(_, line)| !is_heading(line)));
        words.push(events.map(|(_, line)| {
            let named = line.split_once(char::is_whitespace);
            with_data += usize::from(named.is_some());
            alphabet.intern(named.map_or(line, |(name, _)| name))
        }));
    }
    if with_data > 0 {
        let events = counted(with_data, "event");
        warnings.push(format!("dropped the data values of {events}; only names are labels"));
    }
    Ok(TraceSet { alphabet: Arc::new(alphabet), positive, negative })
}
