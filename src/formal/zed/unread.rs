//! The places of a document that may hold Z, and are not read.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::Result;
use super::environments::names;
use super::inclusions::{includes_a_file, inclusions};
use super::layout::{Layout, begins_z, is_remark};
use crate::base::diagnostic::Diagnostic;

/// Switched-off Z in more places counts as missing, since each line takes a pass over the text.
const MAX_PLACES: usize = 100;
/// So many bytes of its first line tell an environment from the others.
const MAX_HEADING: usize = 100;

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("it is well formed")
}

static DOUBLE_COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?mR)^[ \t]*%%([^%\r\n]+)"));
static PARENTS: LazyLock<Regex> = LazyLock::new(|| pattern(r"\\parents\b((?:[\w\s,~]|\\_|\\\\)*)"));
/// A command that is being defined comes with what defines it.
static BAR: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"((?:command\*?|\\def|\\let)[\s{]*)?\\(?:where|Where|ST)\b|┌ *\pL"));
/// An abbreviation matters only if it may be a schema. Any other is missed where it is used.
static DEFINITION: LazyLock<Regex> = LazyLock::new(|| {
    let sign = r"\\(?:defs|sdef)\b|\\widehat\{=\}|≙|==[^\n$]*(?:\\(?:Delta|Xi|land|lor|semi|hide)\b|[ΔΞ∧∨⨟⧹])";
    let formals = r"(?:\[[\w, ]*\])?";
    pattern(&format!(r"(\\?\pL(?:\w|\\_)*){formals}(?:[\s~&}}]|\\[,;: ])*(?:{sign})"))
});

pub struct Unread {
    /// The first place of each kind that is a part of the specification, for all that one can tell.
    pub missing: Vec<Diagnostic>,
    pub switched_off: Vec<SwitchedOff>,
}

/// What may be Z, but is no part of a refactoring that leaves it as it is.
pub struct SwitchedOff {
    pub place: Diagnostic,
    /// Its text, without white space.
    pub text: String,
    pub advice: &'static str,
    /// Whether the author has taken it out of the specification.
    pub is_withdrawn: bool,
}

/// Why a kind of text is listed, and what to do about it.
struct Reason {
    cause: &'static str,
    advice: &'static str,
    is_withdrawn: bool,
}

const SKIPPED: Reason = Reason {
    cause: "the Z that follows is switched off or only quoted, and is not read",
    advice: "switch it on, or put a `%` before its lines",
    is_withdrawn: true,
};
const UNCHECKED: Reason = Reason {
    cause: "this environment follows `%%unchecked`, and is not read",
    advice: "take that line away, or put a `%` before the environment's lines",
    is_withdrawn: false,
};
const INCLUDED: Reason = Reason {
    cause: "the file that is included here is not read",
    advice: "give it too, put its text in this place, or put a `%` before the command",
    is_withdrawn: false,
};
const COMMENTED: Reason = Reason {
    cause: "this `%%` line is indented or looks like prose, and is not read",
    advice: "write it without `%%` if it is Z, and with one `%` if it is a comment",
    is_withdrawn: false,
};

fn is_toolkit(section: &str) -> bool {
    section.is_empty() || section.ends_with("toolkit") || section == "prelude"
}

fn first(pattern: &Regex, text: &str, counts: impl Fn(&Captures) -> bool) -> Option<usize> {
    pattern.captures_iter(text).find(counts)?.get(0).map(|found| found.start())
}

/// Two unknown words in a row are taken for prose, because Z puts two words side by side only if
/// at least one is a name that the document has.
fn is_surely_prose(remark: &str, known: &BTreeSet<String>) -> bool {
    let is_unknown = |word: &str| {
        let word = word.trim_end_matches(['.', ',', ':', ';', '!', '?', '\'']);
        word.chars().all(char::is_alphabetic) && !word.is_empty() && !known.contains(word)
    };
    let words = Vec::from_iter(remark.split_whitespace());
    let is_stray_pair = |pair: &[&str]| {
        pair[0].ends_with(char::is_alphabetic) && pair.iter().all(|word| is_unknown(word))
    };
    is_remark(remark)
        && (!remark.contains(char::is_alphabetic) || words.windows(2).any(is_stray_pair))
}

/// The `%%` lines that are not read but may be Z, each after the heading of its environment.
fn double_comments(text: &str, layout: &Layout, known: &BTreeSet<String>) -> Vec<(usize, String)> {
    let mut found = Vec::new();
    // Of an environment that is in such lines as a whole.
    let mut hidden_heading = None;
    for rest in DOUBLE_COMMENT.captures_iter(text).filter_map(|it| it.get(1)) {
        let line = rest.as_str();
        let is_read = !layout.code[rest.range()].trim().is_empty();
        if is_read || line.trim().is_empty() || is_surely_prose(line, known) {
            continue;
        }
        if begins_z(line) {
            hidden_heading = Some(line);
        }
        let blocks = &layout.blocks;
        let block = blocks.get(blocks.partition_point(|it| it.content.end < rest.start()));
        let block = block.filter(|it| it.content.contains(&rest.start()));
        let heading = block.and_then(|it| layout.code[it.at..].lines().next()).or(hidden_heading);
        if let Some(heading) = heading.or(includes_a_file(line).then_some("")) {
            let heading = &heading[..heading.floor_char_boundary(MAX_HEADING)];
            found.push((rest.start() - "%%".len(), format!("{heading}{line}")));
        }
        hidden_heading = hidden_heading.filter(|_| !line.contains(r"\end"));
    }
    found
}

pub fn unread(text: &str) -> Result<Unread> {
    let layout = Layout::of(text)?;
    let Layout { code, prose, switched_off, unchecked, strays, .. } = &layout;
    let (in_the_text, aside): (Vec<_>, Vec<_>) = inclusions(&layout)
        .into_iter()
        .filter(|it| !it.is_in_a_float)
        .partition(|it| it.is_in_the_text);
    let known = names(text)?;
    let has_parent = |found: &Captures| {
        !found[1]
            .split(|it: char| it.is_whitespace() || ",~".contains(it))
            .all(|section| is_toolkit(section.trim_end_matches('\\')))
    };
    // Prose often repeats a definition that an environment has.
    let is_new = |found: &Captures| {
        !found[1].starts_with('\\') && !known.contains(&found[1].replace(r"\_", "_"))
    };
    let places = [
        (
            in_the_text.first().map(|it| it.span.start),
            "the file that is included here is not read; give it too, or put a `%` before the command",
        ),
        (
            first(&PARENTS, prose, has_parent),
            "the parents of this section are not read; put their text in this place",
        ),
        (
            first(&DEFINITION, prose, is_new),
            "this definition is in no Z environment, and is not read",
        ),
        (
            first(&BAR, prose, |found| found.get(1).is_none()),
            "this schema is in no known Z environment, and is not read",
        ),
        (
            strays.first().copied(),
            "this Z environment is begun or ended by a macro or a comment, and is not read",
        ),
    ];
    let place = |at, cause: &str| Diagnostic::new(cause).at_offset(text, at);
    let mut missing =
        Vec::from_iter(places.into_iter().filter_map(|(at, cause)| Some(place(at?, cause))));
    let mut seen = BTreeSet::new();
    let skipped = switched_off.iter().filter(|&part| begins_z(&code[part.clone()]));
    let skipped = skipped.map(|part| (part.start, &code[part.clone()], SKIPPED));
    let unchecked = unchecked.iter().map(|part| (part.start, &code[part.clone()], UNCHECKED));
    let included = aside.into_iter().map(|it| (it.span.start, &code[it.span], INCLUDED));
    let comments = double_comments(text, &layout, &known);
    let mut parts = skipped
        .chain(unchecked)
        .chain(included)
        .chain(comments.iter().map(|(at, line)| (*at, line.as_str(), COMMENTED)))
        .map(|(at, text, reason)| (at, String::from_iter(text.split_whitespace()), reason))
        .filter(|(_, text, _)| seen.insert(text.clone()));
    let noted = |(at, text, Reason { cause, advice, is_withdrawn })| SwitchedOff {
        place: place(at, cause),
        text,
        advice,
        is_withdrawn,
    };
    let switched_off = parts.by_ref().take(MAX_PLACES).map(noted).collect();
    missing.extend(parts.next().map(|(at, _, reason)| place(at, reason.cause)));
    Ok(Unread { missing, switched_off })
}
