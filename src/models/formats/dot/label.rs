//! Between DOT's spellings and plain text.

use std::borrow::Cow;

use super::lexer::Id;
use crate::models::formats::entities;

/// The text that Graphviz would show.
pub(super) fn plain(id: Id<'_>) -> Cow<'_, str> {
    match encoded(id) {
        Cow::Borrowed(text) => entities::decode(text),
        Cow::Owned(text) => entities::decode(&text).into_owned().into(),
    }
}

/// As [`plain`], but with references such as `&#47;` left in, so that they separate nothing.
pub(super) fn encoded(id: Id<'_>) -> Cow<'_, str> {
    match id {
        Id::Bare(text) => text.into(),
        Id::Quoted(text) => match &text[1..text.len() - 1] {
            inner if inner.contains(['\\', '"']) => unescaped(text).into(),
            inner => inner.into(),
        },
        Id::Html(text) => without_tags(text).into(),
    }
}

/// The length test keeps a huge value from being decoded once for every edge.
fn short(value: Option<Id<'_>>) -> Option<Cow<'_, str>> {
    value.filter(|value| value.len() < 64).map(plain)
}

pub(super) fn is_one_of(value: Option<Id>, choices: &[&str]) -> bool {
    short(value)
        .is_some_and(|value| choices.iter().any(|choice| value.eq_ignore_ascii_case(choice)))
}

pub(super) fn is_invisible(style: Option<Id>) -> bool {
    let is_invis = |part: &str| ["invis", "invisible"].contains(&&*part.trim().to_lowercase());
    short(style).is_some_and(|styles| styles.split(',').any(is_invis))
}

/// A DOT string that shows as `text` and reads back as `text`.
pub(crate) fn quote(text: &str) -> String {
    format!("\"{}\"", escaped(text, &[]))
}

/// The inside of such a string, in which none of `separators` stands bare.
pub(super) fn escaped(text: &str, separators: &[char]) -> String {
    let text = entities::encode(text, |character| separators.contains(&character));
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n")
}

fn unescaped(strings: &str) -> String {
    let (mut text, mut inside) = (String::new(), false);
    let mut characters = strings.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => inside = !inside,
            '\\' => match characters.next() {
                Some('n' | 'l' | 'r') => text.push('\n'),
                Some(escaped @ ('"' | '\\')) => text.push(escaped),
                Some('\n') | None => {}
                Some(other) => text.extend(['\\', other]),
            },
            _ if inside => text.push(character),
            _ => {}
        }
    }
    text
}

fn without_tags(html: &str) -> String {
    let mut parts = html.split('<');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for (tag, after) in parts.filter_map(|part| part.split_once('>')) {
        let name = tag.split([' ', '\t', '\n']).next().unwrap_or_default();
        match name.trim_end_matches('/').to_ascii_lowercase().as_str() {
            "br" | "/tr" => text.push('\n'),
            "/td" => text.push(' '),
            _ => {}
        }
        text.push_str(after);
    }
    text
}
