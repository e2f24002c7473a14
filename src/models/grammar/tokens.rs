//! The words and signs of pseudocode.

use std::ops::Range;

use crate::base::diagnostic::{Diagnostic, quoted};

const KEYWORDS: [&str; 6] = ["do", "alt", "or", "opt", "loop", "reuse"];
/// Each value of an argument is a label.
const MAX_VALUE: u32 = 99;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Open,
    Close,
    Keyword(&'a str),
    /// `#name:`
    Naming(&'a str),
    /// `#name`
    Name(&'a str),
    Call {
        signature: &'a str,
        values: Option<Range<u32>>,
    },
    Event(String),
    End,
}

pub(super) struct Tokens<'a> {
    text: &'a str,
    offset: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0 }
    }

    /// The next token, and where it starts.
    pub fn read(&mut self) -> Result<(Token<'a>, usize), Diagnostic> {
        let mut rest = self.text[self.offset..].trim_start();
        while rest.starts_with("//") {
            rest = rest.split_once('\n').map_or("", |(_, after)| after).trim_start();
        }
        let start = self.text.len() - rest.len();
        let (token, length) =
            token(rest).map_err(|cause| Diagnostic::new(cause).at_offset(self.text, start))?;
        self.offset = start + length;
        Ok((token, start))
    }
}

fn token(rest: &str) -> Result<(Token<'_>, usize), String> {
    Ok(match rest.chars().next() {
        None => (Token::End, 0),
        Some('{') => (Token::Open, 1),
        Some('}') => (Token::Close, 1),
        Some('"') => in_quotes(rest).map(|(label, length)| (Token::Event(label), length))?,
        Some('#') => {
            let name = rest[1..].split(|c| !is_in_name(c)).next().unwrap_or_default();
            match rest[1 + name.len()..].starts_with(':') {
                _ if name.is_empty() => {
                    return Err("`#` starts a name, as in `#1:`; a comment starts with `//`".into());
                }
                true => (Token::Naming(name), name.len() + 2),
                false => (Token::Name(name), name.len() + 1),
            }
        }
        Some(_) => {
            let ends = |c: char| c.is_whitespace() || "{}\"".contains(c);
            let text = rest.split(ends).next().unwrap_or_default();
            let text = text.split("//").next().unwrap_or_default();
            (word(text)?, text.len())
        }
    })
}

fn word(text: &str) -> Result<Token<'_>, String> {
    if KEYWORDS.contains(&text) {
        Ok(Token::Keyword(text))
    } else if is_plain_event(text) {
        Ok(Token::Event(text.to_owned()))
    } else if text.ends_with([';', ',']) {
        Err(format!("{} has a sign at its end; white space alone separates steps", quoted(text)))
    } else if text.contains('>') {
        call(text)
    } else if text.contains('<') {
        Err(format!("{} is a return; leave it out, as every call returns by itself", quoted(text)))
    } else {
        Err(format!(
            "{} is no step; a call reads `caller>callee.method`, and an event with other signs \
             than `_`, `-` and `.` goes in double quotes",
            quoted(text)
        ))
    }
}

fn call(text: &str) -> Result<Token<'_>, String> {
    let (signature, argument) = text.split_once('(').map_or((text, None), |(s, a)| (s, Some(a)));
    let names = signature.split_once('>').and_then(|(caller, target)| {
        target.split_once('.').map(|(callee, method)| [caller, callee, method])
    });
    let is_name = |name: &&str| !name.is_empty() && name.chars().all(is_in_name);
    if !names.is_some_and(|names| names.iter().all(is_name)) {
        return Err(format!("{} is no call; write `caller>callee.method`", quoted(text)));
    }
    let values = |argument: &str| {
        let argument = argument.strip_suffix(')')?;
        let (first, last) = argument.split_once("..").unwrap_or((argument, argument));
        let (first, last) = (first.parse::<u32>().ok()?, last.parse::<u32>().ok()?);
        (first <= last && last <= MAX_VALUE).then(|| first..last + 1)
    };
    let refusal = || {
        format!(
            "the argument in {} must be a number from 0 to {MAX_VALUE}, or a range such as `(2..5)`",
            quoted(text)
        )
    };
    let values = argument.map(|argument| values(argument).ok_or_else(refusal)).transpose()?;
    Ok(Token::Call { signature, values })
}

/// The label that `rest` starts with, which is escaped as in JSON, and its length there.
fn in_quotes(rest: &str) -> Result<(String, usize), String> {
    let mut strings = serde_json::Deserializer::from_str(rest).into_iter::<String>();
    match strings.next() {
        Some(Ok(label)) if label.is_empty() => Err("an event needs a name".to_owned()),
        Some(Ok(label)) => Ok((label, strings.byte_offset())),
        _ => Err("this quote is not closed on its line, or has a `\\` that escapes nothing".into()),
    }
}

fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '-'
}

fn is_plain_event(label: &str) -> bool {
    !label.is_empty()
        && !KEYWORDS.contains(&label)
        && label.chars().all(|c| is_in_name(c) || c == '.')
}

fn with_quotes(label: &str) -> String {
    serde_json::Value::from(label).to_string()
}

/// An event as a step of a program.
pub(super) fn spell_event(label: &str) -> String {
    if is_plain_event(label) { label.to_owned() } else { with_quotes(label) }
}

/// A trace as [`parse_trace`] reads it.
pub fn spell_trace(labels: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let is_odd = |character: char| character.is_whitespace() || character.is_control();
    let spell =
        |label: &str| match label.is_empty() || label.starts_with('"') || label.contains(is_odd) {
            true => with_quotes(label),
            false => label.to_owned(),
        };
    labels.into_iter().map(|label| spell(label.as_ref())).collect::<Vec<_>>().join(" ")
}

/// Labels with white space between them. One that has white space is in double quotes.
pub fn parse_trace(text: &str) -> Result<Vec<String>, Diagnostic> {
    let (mut labels, mut rest) = (Vec::new(), text.trim_start());
    while let Some(word) = rest.split_whitespace().next() {
        let (label, length) = match word.starts_with('"') {
            true => in_quotes(rest)
                .map_err(|cause| Diagnostic::new(cause).at_offset(text, text.len() - rest.len()))?,
            false => (word.to_owned(), word.len()),
        };
        labels.push(label);
        rest = rest[length..].trim_start();
    }
    Ok(labels)
}
