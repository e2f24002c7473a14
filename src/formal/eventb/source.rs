//! One file of Event-B, in XML or as text, and the components in it.

use super::names::{disguised_text, disguised_xml, reveal_names, revealed};
use crate::base::archive::NamedFile;
use crate::base::budget::MEGABYTE;
use crate::base::diagnostic::{Diagnostic, grouped};
use crate::models::formats::{decode, xml};
use rossi::{Component, ParseError};

/// The parser builds a chain of operators as a tree of that depth.
const LONGEST_FORMULA: usize = 50_000;

/// Each makes its file be parsed again, so a large file may have fewer.
const MAX_UNLABELLED: usize = 1000;

/// The words that a component starts with in the text notation.
pub(super) const KEYWORDS: [&str; 2] = ["machine", "context"];

pub(super) struct ComponentFile {
    pub path: String,
    pub text: String,
    pub assumption: Option<Assumption>,
}

/// The encoding of a file had to be assumed.
pub(super) struct Assumption {
    pub warning: String,
    /// The file as it came, which gives the same warning whenever it is read again.
    pub bytes: Vec<u8>,
}

pub(super) fn is_xml(path: &str) -> bool {
    [".bum", ".buc"].iter().any(|end| path.to_lowercase().ends_with(end))
}

/// Whether a file holds Event-B, by its name or by how its text starts.
pub fn is_component(file: &NamedFile) -> bool {
    let starts_so = |text: &str| {
        let text = rossi::comments::mask_comments(text).to_lowercase();
        let is_keyword = |word: &str| KEYWORDS.contains(&word);
        text.split_whitespace().next().is_some_and(is_keyword)
            && text.split_whitespace().last() == Some("end")
    };
    is_xml(&file.path)
        || file.path.to_lowercase().ends_with(".eventb")
        || (file.bytes.len() <= MAX_BYTES
            && decode(&file.bytes).is_ok_and(|it| it.satisfies(starts_so)))
}

/// The names of a file's components, as far as they can be told without parsing it.
pub(super) fn component_names(file: &NamedFile) -> Vec<String> {
    let Ok(source) = ComponentFile::read(file) else { return Vec::new() };
    if source.is_xml() {
        return vec![source.stem().to_owned()];
    }
    let code = rossi::comments::mask_comments(&source.text);
    let pairs = code.split_whitespace().zip(code.split_whitespace().skip(1));
    let named = pairs.filter(|(word, _)| KEYWORDS.iter().any(|it| it.eq_ignore_ascii_case(word)));
    named.map(|(_, name)| name.to_owned()).collect()
}

impl ComponentFile {
    pub fn read(file: &NamedFile) -> Result<Self, Diagnostic> {
        let mut assumption = None;
        let decoded = decode(&file.bytes).map_err(|error| error.in_file(&file.path))?;
        let text = decoded.reporting(|warning| {
            let warning = format!("{}: {warning}", file.path);
            assumption = Some(Assumption { warning, bytes: file.bytes.clone() });
        });
        Ok(Self { path: file.path.clone(), text: text.into_owned(), assumption })
    }

    pub fn warning(&self) -> Option<String> {
        self.assumption.as_ref().map(|assumption| assumption.warning.clone())
    }

    pub fn to_file(&self) -> NamedFile {
        match &self.assumption {
            Some(assumption) => NamedFile::new(&self.path, assumption.bytes.clone()),
            None => NamedFile::new(&self.path, self.text.as_str()),
        }
    }

    /// Call it on a deep stack.
    pub fn components(&self) -> Result<Vec<Component>, Diagnostic> {
        let too_long = || {
            Diagnostic::new(format!("a formula is longer than {} bytes", grouped(LONGEST_FORMULA)))
        };
        let parsed = if self.is_xml() {
            let checked = xml::walk(&self.text, |_, step| {
                let xml::Step::Open(tag) = step else { return Ok(()) };
                for kind in ["predicate", "assignment", "expression"] {
                    let formula = tag.get(&format!("org.eventb.core.{kind}"))?.unwrap_or_default();
                    (formula.len() <= LONGEST_FORMULA).then_some(()).ok_or_else(too_long)?;
                }
                Ok(())
            });
            // The parser passes over a guard or axiom that has an end tag.
            let is_leaf = |name: &str| {
                let kind = name.strip_prefix("org.eventb.core.");
                kind.is_some_and(|it| it != "event" && !it.ends_with("File"))
            };
            checked
                .and_then(|()| {
                    xml::with_empty_tags(self.text.trim_start_matches('\u{feff}'), is_leaf)
                })
                .and_then(|text| {
                    rossi::parse_xml(&disguised_xml(&text)).map_err(|error| unparsed(&error, false))
                })
                .map(|mut it| {
                    // In Rodin, a file's name is that of its component.
                    let (Component::Machine(rossi::Machine { name, .. })
                    | Component::Context(rossi::Context { name, .. })) = &mut it;
                    self.stem().clone_into(name);
                    vec![it]
                })
        } else if let Some(offset) = self.overlong_formula() {
            Err(too_long().at_offset(&self.text, offset))
        } else {
            rossi::parse_components(&self.text).map_err(|error| unparsed(&error, true))
        };
        let mut components = parsed.map_err(|error| error.in_file(&self.path))?;
        components.iter_mut().for_each(reveal_names);
        Ok(components)
    }

    /// As [`Self::components`], but text that the parser refuses is first put in a form that it takes.
    pub fn adapted_components(&mut self) -> Result<Vec<Component>, Diagnostic> {
        let mut parsed = self.components();
        if parsed.is_err() && !self.is_xml() {
            self.label_actions();
            parsed = self.components();
        }
        if parsed.is_err() && !self.is_xml() {
            self.text = disguised_text(&self.text);
            self.label_actions();
            parsed = self.components();
        }
        parsed
    }

    /// Older files in the text notation leave labels out, which the parser insists on.
    fn label_actions(&mut self) {
        if self.overlong_formula().is_some() {
            return;
        }
        for number in 1..=MAX_UNLABELLED.min(4 * MEGABYTE / (1 + self.text.len())) {
            let Err(ParseError::MissingLabel { line, column, .. }) =
                rossi::parse_components(&self.text)
            else {
                return;
            };
            let lines_before = self.text.split_inclusive('\n').take(line.saturating_sub(1));
            let line_start: usize = lines_before.map(str::len).sum();
            let mut characters = self.text[line_start..].char_indices();
            let Some((offset, _)) = characters.nth(column.saturating_sub(1)) else { return };
            self.text.insert_str(line_start + offset, &format!("@unlabelled{number} "));
        }
    }

    fn is_xml(&self) -> bool {
        is_xml(&self.path) || self.text.trim_start().starts_with('<')
    }

    /// The offset of the first formula in the text notation that is too long for the parser.
    fn overlong_formula(&self) -> Option<usize> {
        let code = rossi::comments::mask_comments(&self.text);
        let is_long =
            |run: &&str| run.split_whitespace().map(str::len).sum::<usize>() > LONGEST_FORMULA;
        code.split('@').find(is_long).map(|run| run.as_ptr().addr() - code.as_ptr().addr())
    }

    pub fn stem(&self) -> &str {
        let name = &self.path[self.folder().len()..];
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    pub fn folder(&self) -> &str {
        self.path.trim_end_matches(|c| c != '/' && c != '\\')
    }
}

/// The parser's message, without its drawing of the line.
pub(super) fn unparsed(error: &ParseError, has_position: bool) -> Diagnostic {
    let text = revealed(&error.to_string()).replace("Pest parsing error:", "");
    let is_drawing = |line: &&str| {
        line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit()).starts_with('|')
    };
    let lines = text.lines().filter(|line| !is_drawing(line));
    let words = lines
        .map(|line| line.split("-->").next().unwrap_or_default().trim().trim_start_matches("= "));
    let message: String =
        Vec::from_iter(words.filter(|it| !it.is_empty())).join(" ").chars().take(400).collect();
    let mut diagnostic = Diagnostic::new(format!("cannot parse it: {message}"));
    if let Some((line, column)) = error.position().filter(|_| has_position) {
        diagnostic = diagnostic.on_line(line);
        diagnostic.column = u32::try_from(column).ok();
    }
    diagnostic
}

/// The most bytes that a project's machines and contexts may have together.
pub(super) const MAX_BYTES: usize = 16 * MEGABYTE;
