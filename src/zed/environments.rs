//! Finding the Z in a LaTeX document, among its prose and comments.

use std::collections::{BTreeMap, BTreeSet};

use super::tokens::{Kind, Token, tokens, undecorated, without_soft_breaks};
use crate::diagnostic::{Diagnostic, quoted};

pub(super) struct Environment {
    pub name: String,
    pub at: usize,
    /// The last is [`Kind::End`].
    pub tokens: Vec<Token>,
}

const ENVIRONMENTS: [&str; 6] = ["zed", "syntax", "axdef", "schema", "gendef", "machine"];
const OBJECT_Z: [&str; 5] = ["class", "genschema", "op", "state", "init"];

/// What LaTeX or fuzz would read, with all else blanked so that offsets stay.
fn code(text: &str) -> String {
    let mut is_for_fuzz = false;
    let blank = |line: &str| {
        // fuzz reads a whole environment whose lines start with `%% `.
        if let Some(rest) = line.strip_prefix("%% ")
            && (is_for_fuzz || rest.trim_start().starts_with(r"\begin{"))
        {
            is_for_fuzz = !rest.contains(r"\end{");
            return format!("   {}", uncommented(rest));
        }
        uncommented(line)
    };
    let lines = Vec::from_iter(text.split('\n').map(blank)).join("\n");
    let mut code = lines.replace(r"\begin {", r" \begin{").replace(r"\end {", r" \end{");
    let start_of_line = |code: &str, command: &str, from: usize| {
        let mut found = code[from..].match_indices(command).map(|(at, _)| from + at);
        found.find(|&at| code[..at].trim_end_matches([' ', '\t']).ends_with('\n') || at == 0)
    };
    code.truncate(start_of_line(&code, r"\end{document}", 0).unwrap_or(code.len()));
    let mut from = 0;
    while let Some(start) = start_of_line(&code, r"\iffalse", from) {
        let mut ends = code[start..].match_indices('\\').map(|(at, _)| start + at);
        let is_end = |&at: &usize| {
            let command = code[at + 1..].split(|it: char| !it.is_ascii_alphabetic()).next();
            matches!(command, Some("fi" | "else"))
        };
        from = ends.find(is_end).unwrap_or(code.len());
        code.replace_range(start..from, &" ".repeat(from - start));
    }
    code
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

/// Whether a `\verb` is open at the end.
fn ends_in_verb(code: &str) -> bool {
    let mut line = code.rsplit('\n').next().unwrap_or_default();
    while let Some((_, rest)) = line.split_once(r"\verb") {
        let mut quoted = rest.strip_prefix('*').unwrap_or(rest).chars();
        line = match quoted.next().filter(|delimiter| !delimiter.is_alphabetic()) {
            Some(delimiter) => match quoted.as_str().split_once(delimiter) {
                Some((_, after)) => after,
                None => return true,
            },
            None => rest,
        };
    }
    false
}

/// The first place of each kind that may hold Z, and is not read.
pub fn unread(text: &str) -> Vec<Diagnostic> {
    let code = code(text);
    let body = code.find(r"\begin{document}").unwrap_or(0);
    let included =
        [r"\input{", r"\input ", r"\include{"].into_iter().filter_map(|it| code[body..].find(it));
    let included =
        included.min().map(|at| (body + at, "the file that is included here is not read"));
    let mut displays =
        code[body..].split(r"\[").skip(1).filter_map(|rest| Some(rest.split_once(r"\]")?.0));
    let defining = displays.find(|it| [r"\defs", "::=", "=="].iter().any(|sign| it.contains(sign)));
    let defining = defining.map(|it| {
        (
            it.as_ptr().addr() - code.as_ptr().addr(),
            "this definition is in no Z environment, and is not read",
        )
    });
    included
        .into_iter()
        .chain(defining)
        .map(|(at, cause)| Diagnostic::new(cause).at_offset(text, at))
        .collect()
}

/// All that the Z of a document has, without decorations.
pub fn names(text: &str) -> Result<BTreeSet<String>, Diagnostic> {
    let tokens = environments(text, &BTreeMap::new())?.into_iter().flat_map(|it| it.tokens);
    Ok(tokens
        .filter_map(|token| {
            if let Kind::Name(name) = token.kind {
                Some(undecorated(&name).to_owned())
            } else {
                None
            }
        })
        .collect())
}

/// A name that is a key of `renames` is read as its value.
pub(super) fn environments(
    text: &str,
    renames: &BTreeMap<String, String>,
) -> Result<Vec<Environment>, Diagnostic> {
    let (code, mut found) = (code(text), Vec::new());
    // Some collections print a whole specification verbatim.
    let wrapper = code.find(r"\begin{verbatim}").filter(|&at| code[..at].trim().is_empty());
    let mut from = code.find(r"\begin{document}").or(wrapper.map(|at| at + 1)).unwrap_or(0);
    while let Some(at) = code[from..].find(r"\begin{").map(|offset| from + offset) {
        let name = code[at + 7..].split('}').next().unwrap_or_default();
        let (start, refuse) = ((at + 8 + name.len()).min(code.len()), |cause: String| {
            Diagnostic::new(cause).at_offset(text, at)
        });
        let end = code[start..].find(&format!(r"\end{{{name}}}"));
        let is_starred = name.strip_suffix('*').is_some_and(|it| ENVIRONMENTS.contains(&it));
        from = start;
        if ends_in_verb(&code[..at]) {
            continue;
        } else if OBJECT_Z.contains(&name) || is_starred {
            return Err(refuse(format!("the environment {} is not supported", quoted(name))));
        } else if ENVIRONMENTS.contains(&name)
            || ["verbatim", "comment", "lstlisting"].contains(&name)
        {
            from +=
                end.ok_or_else(|| refuse(format!("the environment {} has no end", quoted(name))))?;
            if ENVIRONMENTS.contains(&name) {
                let mut tokens = tokens(&code[..from], start)
                    .map_err(|(at, cause)| Diagnostic::new(cause).at_offset(text, at))?;
                for token in &mut tokens {
                    if let Kind::Name(name) = &mut token.kind
                        && let Some(other) = renames.get(undecorated(name))
                    {
                        name.replace_range(..undecorated(name).len(), other);
                    }
                }
                found.push(Environment {
                    name: name.to_owned(),
                    at,
                    tokens: without_soft_breaks(tokens, from),
                });
            }
        }
    }
    Ok(found)
}
