//! Telling the parts of a LaTeX document apart: Z, prose, and what is switched off.
//!
//! A line that starts with `%%` is a comment to LaTeX, but the type checker fuzz reads the rest of
//! it. So such a line counts wherever it may be Z. Text is blanked, never cut, so that offsets stay.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use crate::base::budget::MEGABYTE;
use crate::base::diagnostic::{Diagnostic, quoted};

/// The size of a document, with the files that it includes.
pub const MAX_BYTES: usize = MEGABYTE;

const ENVIRONMENTS: [&str; 6] = ["zed", "syntax", "axdef", "schema", "gendef", "machine"];
const OBJECT_Z: [&str; 5] = ["class", "genschema", "op", "state", "init"];
const LITERAL: [&str; 6] = ["verbatim", "verbatim*", "Verbatim", "comment", "lstlisting", "minted"];

/// The start or end of an environment, any other command, or a brace.
static MARK: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\\(begin|end)\s*\{([^{}\\]*)\}|\\[A-Za-z]+|\\.|[{}]").expect("it is well formed")
});

/// Words side by side with no sign of a formula around them, or a ruled line.
static REMARK: LazyLock<Regex> = LazyLock::new(|| {
    let no_formula = r"[^\\=<>+*|@{}\[\]∀-⋿]*";
    Regex::new(&format!(r"^(?:{no_formula}\pL +\pL{no_formula}|\s*[-=*#]{{3,}}\s*)$"))
        .expect("it is well formed")
});

/// It tells fuzz to pass over the next environment.
static UNCHECKED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?mR)^%%unchecked\b").expect("it is well formed"));

pub(super) struct Block {
    pub name: String,
    pub at: usize,
    /// The bytes between its `\begin` and its `\end`.
    pub content: Range<usize>,
}

pub(super) struct Layout {
    /// The text without comments, but with the `%%` lines.
    pub code: String,
    /// The text without comments and `%%` lines.
    printed: String,
    pub blocks: Vec<Block>,
    /// What LaTeX prints around the blocks, after the preamble.
    pub prose: String,
    /// The same, with the preamble and the `%%` lines.
    pub surroundings: String,
    /// What LaTeX skips, or prints letter for letter.
    pub switched_off: Vec<Range<usize>>,
    /// The environments that follow `%%unchecked`.
    pub unchecked: Vec<Range<usize>>,
    /// Where a Z environment begins or ends that is no block, as in a macro.
    pub strays: Vec<usize>,
}

fn uncommented(line: &str) -> String {
    let mut is_escaped = false;
    let start = line.find(|c| {
        let is_comment = c == '%' && !is_escaped;
        is_escaped = c == '\\' && !is_escaped;
        is_comment
    });
    let start = start.unwrap_or(line.len());
    format!("{}{}", &line[..start], " ".repeat(line.len() - start))
}

pub(super) fn is_remark(text: &str) -> bool {
    REMARK.is_match(text)
}

/// A `%%` line that is read may spoil the line after it too.
pub(super) fn with_advice_on_comments(mut error: Diagnostic, text: &str) -> Diagnostic {
    let Some(line) = error.line.map(|it| it as usize) else { return error };
    let mut near = text.lines().take(line).skip(line.saturating_sub(2));
    if near.any(|it| it.starts_with("%%") && !code_of(it).trim().is_empty()) {
        error.message += "; a line that starts with `%%` is read as Z, and a comment takes one `%`";
    }
    error
}

fn code_of(line: &str) -> String {
    match line.strip_prefix("%%").map(uncommented) {
        Some(rest) if !is_remark(&rest) => format!("  {rest}"),
        _ => uncommented(line),
    }
}

fn by_line(text: &str, read: impl Fn(&str) -> String) -> String {
    Vec::from_iter(text.split(['\n', '\r']).map(read)).join("\n")
}

/// The first of `wanted` among the marks from an offset on.
fn find(text: &str, from: usize, wanted: impl Fn(&Mark) -> bool) -> Option<Mark<'_>> {
    std::iter::successors(Mark::next(text, from), |it| Mark::next(text, it.span.end)).find(wanted)
}

pub(super) fn begins_z(text: &str) -> bool {
    find(text, 0, |it| it.command == "begin" && ENVIRONMENTS.contains(&it.environment)).is_some()
}

struct Mark<'a> {
    span: Range<usize>,
    /// `begin`, `end`, or else all of it.
    command: &'a str,
    environment: &'a str,
}

impl<'a> Mark<'a> {
    fn next(text: &'a str, from: usize) -> Option<Self> {
        let found = MARK.captures_at(text, from)?;
        let whole = found.get(0)?;
        Some(Self {
            span: whole.range(),
            command: found.get(1).unwrap_or(whole).as_str(),
            environment: found.get(2).map_or("", |it| it.as_str()),
        })
    }
}

impl Layout {
    /// Whether the command at an offset is on a `%%` line.
    pub fn is_hidden(&self, at: usize) -> bool {
        self.printed.as_bytes()[at] == b' '
    }

    pub fn of(text: &str) -> Result<Self, Diagnostic> {
        let code = by_line(text, code_of);
        let printed = by_line(text, uncommented);
        let body = find(&printed, 0, |it| (it.command, it.environment) == ("begin", "document"));
        let mut scanner = Scanner {
            text,
            code: &code,
            printed: &printed,
            body: body.map_or(0, |it| it.span.start),
            depth: 0,
            blocks: Vec::new(),
            switched_off: Vec::new(),
            is_next_unchecked: false,
            unchecked: Vec::new(),
            strays: Vec::new(),
        };
        let mut prose = String::new();
        let mut surroundings = String::new();
        let mut directives = UNCHECKED.find_iter(text).peekable();
        let mut from = 0;
        while let Some(mark) = Mark::next(&code, from) {
            while let Some(directive) = directives.next_if(|it| it.start() < mark.span.start) {
                scanner.is_next_unchecked |= directive.start() >= from;
            }
            from = mark.span.end;
            if let Some(end) = scanner.end_of_part(&mark)? {
                for (kept, whole) in [(&mut prose, &printed), (&mut surroundings, &code)] {
                    kept.push_str(&whole[kept.len()..mark.span.start]);
                    kept.push_str(&" ".repeat(end - mark.span.start));
                }
                from = end;
            }
        }
        prose += &printed[prose.len()..];
        surroundings += &code[surroundings.len()..];
        let Scanner { body, blocks, switched_off, unchecked, strays, .. } = scanner;
        prose.replace_range(..body, &" ".repeat(body));
        Ok(Self { code, printed, blocks, prose, surroundings, switched_off, unchecked, strays })
    }
}

struct Scanner<'a> {
    text: &'a str,
    code: &'a str,
    printed: &'a str,
    /// Where the preamble ends.
    body: usize,
    /// This many braces are open.
    depth: usize,
    blocks: Vec<Block>,
    switched_off: Vec<Range<usize>>,
    is_next_unchecked: bool,
    unchecked: Vec<Range<usize>>,
    strays: Vec<usize>,
}

impl Scanner<'_> {
    /// If something other than prose starts at the mark, notes it and gives its end.
    fn end_of_part(&mut self, mark: &Mark) -> Result<Option<usize>, Diagnostic> {
        let Range { start: at, end: after } = mark.span;
        let name = mark.environment;
        let refuse = |fault: &str| {
            let cause = format!("the environment {} {fault}", quoted(name));
            Diagnostic::new(cause).at_offset(self.text, at)
        };
        let is_z = ENVIRONMENTS.contains(&name);
        let is_other_z = OBJECT_Z.contains(&name)
            || name.strip_suffix('*').is_some_and(|it| ENVIRONMENTS.contains(&it));
        let is_in_macro = at < self.body && self.depth > 0;
        let is_hidden = self.printed.as_bytes()[at] == b' ';
        let starts_line = || {
            let before = self.printed[..at].trim_end_matches([' ', '\t']);
            before.is_empty() || before.ends_with('\n')
        };
        let end = match mark.command {
            "begin" if is_z && !is_in_macro => {
                let is_end = |it: &Mark| it.command == "end" && it.environment == name;
                let end = find(self.code, after, is_end).ok_or_else(|| refuse("has no end"))?.span;
                // fuzz does not know a `machine`, so its directive holds for what comes after one.
                if name != "machine" && std::mem::take(&mut self.is_next_unchecked) {
                    self.unchecked.push(at..end.end);
                } else {
                    let content = after..end.start;
                    self.blocks.push(Block { name: name.to_owned(), at, content });
                }
                return Ok(Some(end.end));
            }
            "begin" if is_other_z && !is_in_macro => return Err(refuse("is not supported")),
            _ if is_hidden => return Ok(None),
            "begin" | "end" if is_z => {
                self.strays.push(at);
                return Ok(None);
            }
            // Some collections print a whole specification verbatim.
            "begin" if name == "verbatim" && self.code[..at].trim().is_empty() => return Ok(None),
            "begin" if LITERAL.contains(&name) && !is_in_macro => {
                let end = self.text[after..].find(&format!(r"\end{{{name}}}"));
                after + end.ok_or_else(|| refuse("has no end"))?
            }
            "end" if name == "document" && starts_line() => self.text.len(),
            r"\iffalse" if starts_line() => {
                let end = find(self.printed, after, |it| matches!(it.command, r"\fi" | r"\else"));
                end.map_or(self.text.len(), |it| it.span.start)
            }
            r"\verb" => return Ok(self.end_of_verb(after)),
            other => {
                self.depth += usize::from(other == "{");
                self.depth = self.depth.saturating_sub(usize::from(other == "}"));
                return Ok(None);
            }
        };
        self.switched_off.push(after..end);
        Ok(Some(end))
    }

    fn end_of_verb(&self, from: usize) -> Option<usize> {
        let start = from + usize::from(self.text[from..].starts_with('*'));
        let delimiter = self.text[start..].chars().next()?;
        let content = start + delimiter.len_utf8();
        let length = self.text[content..].find([delimiter, '\n'])?;
        Some(self.text.ceil_char_boundary(content + length + 1))
    }
}
