//! What the options `split` and `hide` do to the labels of any file, once it has been read.

use std::sync::Arc;

use super::draft::too_many;
use super::models::EMPTY_LABELS;
use super::{Content, MAX_TRANSITIONS, ReadOptions, Split};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::models::automata::{Alphabet, Nfa, TraceSet, Words, hide_labels};

/// Other tools spell the empty step so, but these may be real labels too.
const MAYBE_EMPTY: &[&str] = &["eps", "epsilon", "lambda", "tau", "τ", "Λ"];

/// Applies both options, and says whether they changed anything.
pub(super) fn apply(
    content: &mut Content,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<bool, Diagnostic> {
    let mut is_changed = false;
    if let (Content::Fsa(nfa), Some(Split::Lists)) = (&mut *content, options.split) {
        is_changed = nfa.alphabet().labels().any(|label| items(label) != [label]);
        if is_changed {
            *nfa = split(nfa)?;
        } else {
            warnings.push("the option `split` has no effect, since no label is a list".to_owned());
        }
    }
    let labels = match &*content {
        Content::Fsa(nfa) => nfa.alphabet().clone(),
        Content::Traces(traces) => traces.alphabet.clone(),
        Content::Mealy(_) | Content::Moore(_) => return Ok(is_changed),
    };
    let (hidden, unknown): (Vec<_>, Vec<_>) =
        hidden_labels(options, &labels).into_iter().partition(|it| labels.symbol(it).is_some());
    for label in unknown.into_iter().map(quoted) {
        warnings
            .push(format!("the option `hide` has no effect on {label}, which is no label here"));
    }
    let is_hidden = |label: &str| hidden.contains(&label);
    match content {
        _ if hidden.is_empty() => return Ok(is_changed),
        Content::Fsa(nfa) => {
            *nfa = hide_labels(nfa, is_hidden, MAX_TRANSITIONS)
                .ok_or_else(|| too_many(MAX_TRANSITIONS, "transitions").in_field("hide"))?;
        }
        Content::Traces(traces) => *traces = without_events(traces, is_hidden),
        Content::Mealy(_) | Content::Moore(_) => {}
    }
    Ok(true)
}

/// Commas separate them, unless the whole text is a label.
fn hidden_labels<'a>(options: &'a ReadOptions, labels: &Alphabet) -> Vec<&'a str> {
    match options.hide.as_deref() {
        None | Some(ReadOptions::NONE) => Vec::new(),
        Some(text) if labels.symbol(text).is_some() => vec![text],
        Some(text) => outside_brackets(text, &[',']),
    }
}

fn without_events(traces: &TraceSet, is_hidden: impl Fn(&str) -> bool) -> TraceSet {
    let alphabet = Alphabet::from_iter(traces.alphabet.labels().filter(|it| !is_hidden(it)));
    let kept = traces.alphabet.translation_to(&alphabet);
    let [positive, negative] = [&traces.positive, &traces.negative].map(|words| {
        let mut rest = Words::default();
        words.iter().for_each(|word| rest.push(word.iter().filter_map(|it| kept[it.index()])));
        rest
    });
    TraceSet { alphabet: Arc::new(alphabet), positive, negative }
}

fn split(nfa: &Nfa) -> Result<Nfa, Diagnostic> {
    let mut alphabet = Alphabet::default();
    let mut symbols_of = Vec::new();
    for label in nfa.alphabet().labels() {
        symbols_of.push(Vec::from_iter(items(label).iter().map(|item| alphabet.intern(item))));
    }
    let mut transitions = Vec::new();
    for (source, symbol, target) in nfa.transitions() {
        transitions.extend(symbols_of[symbol.index()].iter().map(|&item| (source, item, target)));
        if transitions.len() > MAX_TRANSITIONS {
            return Err(too_many(MAX_TRANSITIONS, "transitions").in_field("split"));
        }
    }
    let split = nfa.with_transitions(Arc::new(alphabet), &transitions);
    let is_empty =
        |item: &str| EMPTY_LABELS.contains(&item) && nfa.alphabet().symbol(item).is_none();
    hide_labels(&split, is_empty, MAX_TRANSITIONS)
        .ok_or_else(|| too_many(MAX_TRANSITIONS, "transitions").in_field("split"))
}

/// The labels in a list such as `a, b | [0-9]`. Any other label is its own only item.
fn items(label: &str) -> Vec<String> {
    let of_part = |part: &str| range(part).unwrap_or_else(|| vec![part.to_owned()]);
    let parts = outside_brackets(label, &[',', ';', '|', '\n']);
    if parts.is_empty() {
        vec![label.to_owned()]
    } else {
        parts.into_iter().flat_map(of_part).collect()
    }
}

/// The parts between separators, trimmed and not empty. Those in brackets separate nothing.
fn outside_brackets<'a>(text: &'a str, separators: &[char]) -> Vec<&'a str> {
    let mut depth = 0usize;
    let is_separator = |character: char| {
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth == 0 && separators.contains(&character)
    };
    text.split(is_separator).map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// The digits or letters of `[0-9]` or `a-f`.
pub(super) fn range(label: &str) -> Option<Vec<String>> {
    let inside = label.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(label);
    let &[first, b'-', last] = inside.as_bytes() else { return None };
    let classes = [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase];
    let is_range = first <= last && classes.iter().any(|is_in| is_in(&first) && is_in(&last));
    is_range.then(|| (first..=last).map(|byte| char::from(byte).to_string()).collect())
}

/// Warns of labels that a drawing may mean as several, or as none.
pub(super) fn note_doubtful(labels: &Alphabet, options: &ReadOptions, warnings: &mut Vec<String>) {
    let is_list = |label: &&str| items(label).len() > 1;
    if let Some(label) = labels.labels().find(is_list).filter(|_| options.split.is_none()) {
        warnings.push(format!(
            "{} was read as one label; set the option `split` to `lists` if it is several, or to \
             `none` if not",
            quoted(label)
        ));
    }
    let maybe_empty = labels.labels().find(|label| MAYBE_EMPTY.contains(label));
    if let Some(label) = maybe_empty.filter(|_| options.hide.is_none()) {
        warnings.push(format!(
            "`{label}` was read as a label; set the option `hide` to it if it is the empty step, \
             or to `none` if not"
        ));
    }
}
