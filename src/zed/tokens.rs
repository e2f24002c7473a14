//! The Z in a LaTeX document, as tokens. Prose, comments and layout are dropped.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::{Diagnostic, quoted};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// With its decorations, such as `name?` or `known'`.
    Name(String),
    Number(i64),
    /// A command such as `\cup` in its usual spelling, or punctuation.
    Sign(String),
    /// A line break that separates two things.
    Break,
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub at: usize,
}

pub(super) struct Environment {
    pub name: String,
    pub at: usize,
    /// The last is [`Kind::End`].
    pub tokens: Vec<Token>,
}

const ENVIRONMENTS: [&str; 6] = ["zed", "syntax", "axdef", "schema", "gendef", "machine"];
const OBJECT_Z: [&str; 2] = ["class", "genschema"];
const LAYOUT: &str = r"\, \; \: \! \quad \qquad \t \zbreak \znewpage \left \right \big \Big \mathit \mathrm \mathsf \mathbf \textit \texttt \text \mbox \mathbin \mathrel";
/// Commands whose argument is no Z.
const ASIDES: [&str; 5] = [r"\label", r"\comment", r"\hspace", r"\vspace", r"\tag"];
const SYNONYMS: &str = r"\wedge=\land \vee=\lor \neg=\lnot \Rightarrow=\implies \imp=\implies \Leftrightarrow=\iff \le=\leq \ge=\geq \ne=\neq
    \mid=| \bullet=@ \spot=@ \dot=@ \ST=\where \Where=\where \times=\cross \varnothing=\emptyset \empty=\emptyset \pset=\power \fset=\finset
    \sdef=\defs \ddef=::= \all=\forall \exi=\exists \mem=\in \nem=\notin \uni=\cup \subs=\subseteq \tfun=\fun \ffun=\pfun \finj=\pinj
    \fovr=\oplus \dsub=\ndres \rsub=\nrres \fcmp=\comp \zcmp=\semi \zhide=\hide \lseq=\langle \rseq=\rangle \integer=\num \nat_1=\natone
    \negate=- \map=\mapsto \zand=\land \zor=\lor \znot=\lnot \frown=\cat \to=\fun \rightarrow=\fun \leftrightarrow=\rel \backslash=\setminus
    \LET=\let \IF=\if \THEN=\then \ELSE=\else \also=\\ \newline=\\ \ldots=\upto \dots=\upto";
/// A line break next to one of these only continues the line.
const CONTINUING: &str = r"\land \lor \implies \iff = \neq < > \leq \geq \in \notin \subseteq \subset \supseteq \supset \cup \cap \setminus
    \oplus \cat \mapsto \upto + * \div \mod \cross \rel \pfun \fun \pinj \inj \psurj \surj \bij \dres \rres \ndres \nrres \comp \circ
    \semi \hide \project \pipe \defs == ::= | @ , : ; \where \then \else \filter \extract \partition \prefix \suffix \\";
const OPENING: &str =
    r"( [ \{ \langle \limg \ldata \lnot \forall \exists \lambda \mu \let \if \pre -";
const CLOSING: &str = r") ] \} \rangle \rimg \rdata";

fn listed(list: &str, sign: &str) -> bool {
    list.split_whitespace().any(|it| it == sign)
}

/// The text with each comment blanked, so that offsets stay. fuzz reads a line after `%% `.
fn uncommented(text: &str) -> String {
    let blank = |line: &str| {
        let mut is_escaped = false;
        let start = line.find(|c| {
            let is_comment = c == '%' && !is_escaped;
            is_escaped = c == '\\' && !is_escaped;
            is_comment
        });
        match start {
            Some(0) if line.starts_with("%% ") && line.contains('\\') => {
                format!("  {}", &line[2..])
            }
            Some(start) => format!("{}{}", &line[..start], " ".repeat(line.len() - start)),
            None => line.to_owned(),
        }
    };
    Vec::from_iter(text.split('\n').map(blank)).join("\n")
}

pub fn undecorated(name: &str) -> &str {
    name.trim_end_matches(['\'', '?', '!'])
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
    let (code, mut found) = (uncommented(text), Vec::new());
    // Some collections print a whole specification verbatim.
    let wrapper = code.find(r"\begin{verbatim}").filter(|&at| code[..at].trim().is_empty());
    let mut from = code.find(r"\begin{document}").or(wrapper.map(|at| at + 1)).unwrap_or(0);
    while let Some(at) = code[from..].find(r"\begin{").map(|offset| from + offset) {
        let name = code[at + 7..].split('}').next().unwrap_or_default();
        let (start, refuse) = ((at + 8 + name.len()).min(code.len()), |cause: String| {
            Diagnostic::new(cause).at_offset(text, at)
        });
        let (end, is_quoted) = (
            code[start..].find(&format!(r"\end{{{name}}}")),
            code[..at].rsplit(char::is_whitespace).next().is_some_and(|it| it.contains(r"\verb")),
        );
        from = start;
        if is_quoted {
            continue;
        } else if OBJECT_Z.contains(&name) {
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

fn tokens(code: &str, mut at: usize) -> Result<Vec<Token>, (usize, String)> {
    let mut tokens = Vec::new();
    while let Some(first) = code[at..].chars().next() {
        let rest = &code[at..];
        let run = |from: usize, fits: fn(char) -> bool| {
            rest[from..].find(|c| !fits(c)).map_or(rest.len(), |length| from + length)
        };
        let (length, kind) = match first {
            _ if first.is_whitespace() || "~&{}$".contains(first) => (first.len_utf8(), None),
            '0'..='9' => {
                let length = run(0, |c| c.is_ascii_digit());
                let number = rest[..length]
                    .parse::<i32>()
                    .map_err(|_| (at, "a number may be 2,147,483,647 at most".to_owned()))?;
                (length, Some(Kind::Number(number.into())))
            }
            _ if first.is_ascii_alphabetic() => {
                let (length, name) = name(rest);
                (length, Some(Kind::Name(name)))
            }
            '\\' if rest[1..].starts_with(|c: char| c.is_ascii_alphabetic()) => {
                command(rest, run(1, |c| c.is_ascii_alphabetic()))
            }
            '\\' if rest.starts_with(r"\\[")
                && rest[3..].starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '.') =>
            {
                (rest.find(']').map_or(2, |end| end + 1), Some(Kind::Sign(r"\\".to_owned())))
            }
            '\\' => {
                let sign = &rest[..1 + rest[1..].chars().next().map_or(0, char::len_utf8)];
                (
                    sign.len(),
                    (!listed(LAYOUT, sign) && sign.trim() != "\\")
                        .then(|| Kind::Sign(sign.to_owned())),
                )
            }
            _ if first.is_ascii() => {
                let long = [
                    ("::=", "::="),
                    ("==", "=="),
                    ("..", r"\upto"),
                    ("^{-1}", r"\inv"),
                    (r"^{\sim}", r"\inv"),
                    (r"^\sim", r"\inv"),
                    ("^+", r"\plus"),
                    ("^{+}", r"\plus"),
                    ("^*", r"\star"),
                    ("^{*}", r"\star"),
                ];
                let (spelled, sign) = long
                    .into_iter()
                    .find(|(spelled, _)| rest.starts_with(spelled))
                    .unwrap_or((&rest[..1], &rest[..1]));
                (spelled.len(), Some(Kind::Sign(sign.to_owned())))
            }
            _ => {
                return Err((
                    at,
                    format!(
                        "{} is not LaTeX; write Z with commands such as \\in",
                        quoted(&first.to_string())
                    ),
                ));
            }
        };
        tokens.extend(kind.map(|kind| Token { kind, at }));
        at += length;
    }
    Ok(tokens)
}

/// Its length, and its spelling without LaTeX's escapes.
fn name(text: &str) -> (usize, String) {
    let (mut rest, mut name) = (text, String::new());
    loop {
        let is_decorated = name.ends_with(['\'', '?', '!']);
        let (length, part) = match rest.as_bytes() {
            [b'\\', b'_', ..] if !is_decorated => (2, "_"),
            [b'_', b'{', ..] => match rest
                .find('}')
                .filter(|&end| rest[2..end].chars().all(|c| c.is_ascii_alphanumeric()))
            {
                Some(end) => {
                    name.push('_');
                    (end + 1, &rest[2..end])
                }
                None => break,
            },
            [b'_', next, ..] if next.is_ascii_alphanumeric() => (2, &rest[..2]),
            [b'\'' | b'?' | b'!', ..] => (1, &rest[..1]),
            [next, ..] if next.is_ascii_alphanumeric() && !is_decorated => (1, &rest[..1]),
            // `S~'` decorates as `S'` does.
            [b'~' | b' ', ..] if rest.trim_start_matches(['~', ' ']).starts_with('\'') => (1, ""),
            _ => break,
        };
        name += part;
        rest = &rest[length..];
    }
    (text.len() - rest.len(), name)
}

fn command(text: &str, mut length: usize) -> (usize, Option<Kind>) {
    let mut sign = text[..length].to_owned();
    if let Some(subscript) = ["_1", "_{1}"].into_iter().find(|it| text[length..].starts_with(it)) {
        (sign, length) = (sign + "_1", length + subscript.len());
    } else if sign == r"\t" {
        length +=
            text[length..].find(|c: char| !c.is_ascii_digit() && c != '{' && c != '}').unwrap_or(0);
    } else if ASIDES.contains(&&*sign) {
        return (text.find('}').map_or(length, |end| end + 1), None);
    } else if let Some(set) = [("{N}", r"\nat"), ("{Z}", r"\num"), ("{P}", r"\power")]
        .into_iter()
        .find(|it| sign == r"\mathbb" && text[length..].starts_with(it.0))
    {
        (sign, length) = (set.1.to_owned(), length + 3);
    }
    let usual = SYNONYMS
        .split_whitespace()
        .filter_map(|pair| pair.split_once('='))
        .find(|(other, _)| *other == sign);
    (
        length,
        (!listed(LAYOUT, &sign))
            .then(|| Kind::Sign(usual.map_or(sign.clone(), |(_, usual)| usual.to_owned()))),
    )
}

fn without_soft_breaks(tokens: Vec<Token>, end: usize) -> Vec<Token> {
    let is_in = |token: Option<&Token>, lists: [&str; 2]| {
        token.is_none_or(|it| matches!(&it.kind, Kind::Sign(sign) if lists.iter().any(|list| listed(list, sign))))
    };
    let is_break = |token: &Token| token.kind == Kind::Sign(r"\\".to_owned());
    let mut kept = Vec::<Token>::new();
    for (index, token) in tokens.iter().enumerate() {
        if !is_break(token) {
            kept.push(token.clone());
        } else if !is_in(kept.last(), [CONTINUING, OPENING])
            && !is_in(tokens.get(index + 1), [CONTINUING, CLOSING])
        {
            kept.push(Token { kind: Kind::Break, at: token.at });
        }
    }
    kept.push(Token { kind: Kind::End, at: end });
    kept
}
