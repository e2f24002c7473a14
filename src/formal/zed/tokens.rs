//! The text of a Z environment as tokens. Layout is dropped.

use super::unicode;
use crate::base::diagnostic::quoted;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A name with its decorations, such as `name?` or `known'`.
    Name(String),
    Number(i64),
    /// A command such as `\cup` in its usual spelling, or punctuation.
    Sign(String),
    /// A name that stands beside its operands.
    Operator(String, Fixity),
    /// A line break that separates two things.
    Break,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fixity {
    /// It has a priority from 1 to 6, and 6 binds most tightly.
    InfixFunction(usize),
    InfixRelation,
    InfixGeneric,
    PrefixRelation,
    PrefixGeneric,
    PostfixFunction,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub at: usize,
}

const LAYOUT: &str = r"\, \; \: \! \quad \qquad \t \zbreak \znewpage \left \right \big \Big";
/// Commands that only say how their argument looks.
const FONTS: &str =
    r"\mathit \mathrm \mathsf \mathbf \textit \texttt \text \mbox \mathbin \mathrel";
/// Commands whose argument is no Z.
const ASIDES: [&str; 5] = [r"\label", r"\comment", r"\hspace", r"\vspace", r"\tag"];
const SYNONYMS: &str = r"\wedge=\land \vee=\lor \neg=\lnot \Rightarrow=\implies \imp=\implies \Leftrightarrow=\iff \le=\leq \ge=\geq \ne=\neq
    \mid=| \bullet=@ \spot=@ \dot=@ \ST=\where \Where=\where \times=\cross \varnothing=\emptyset \empty=\emptyset \pset=\power \fset=\finset
    \sdef=\defs \ddef=::= \all=\forall \exi=\exists \mem=\in \nem=\notin \uni=\cup \subs=\subseteq \tfun=\fun \ffun=\pfun \finj=\pinj
    \fovr=\oplus \dsub=\ndres \rsub=\nrres \fcmp=\comp \zcmp=\semi \zhide=\hide \lseq=\langle \rseq=\rangle \integer=\num \nat_1=\natone
    \negate=- \map=\mapsto \zand=\land \zor=\lor \znot=\lnot \frown=\cat \to=\fun \rightarrow=\fun \leftrightarrow=\rel \backslash=\setminus
    \LET=\let \IF=\if \THEN=\then \ELSE=\else \also=\\ \newline=\\ \ldots=\upto \dots=\upto \seqone=\seq_1 \union=\cup";
const PHRASES: [(&str, &str); 6] = [
    (r"\mathbb{N}_1", r"\natone"),
    (r"\mathbb{N}", r"\nat"),
    (r"\mathbb{Z}", r"\num"),
    (r"\mathbb{P}", r"\power"),
    (r"\not\in", r"\notin"),
    (r"\widehat{=}", r"\defs"),
];
/// A line break next to one of these only continues the line.
const CONTINUING: &str = r"\land \lor \implies \iff = \neq < > \leq \geq \in \notin \subseteq \subset \supseteq \supset \cup \cap \setminus
    \oplus \cat \mapsto \upto + * \div \mod \cross \rel \pfun \fun \pinj \inj \psurj \surj \bij \dres \rres \ndres \nrres \comp \circ
    \semi \hide \project \pipe \defs == ::= | @ , : ; \where \then \else \filter \extract \partition \prefix \suffix \\";
const OPENING: &str =
    r"( [ \{ \langle \limg \ldata \lnot \forall \exists \lambda \mu \let \if \pre -";
const CLOSING: &str = r") ] \} \rangle \rimg \rdata";

pub(super) fn listed(list: &str, sign: &str) -> bool {
    list.split_whitespace().any(|it| it == sign)
}

pub fn undecorated(name: &str) -> &str {
    name.trim_end_matches(['\'', '?', '!'])
}

pub(super) fn tokens(
    code: &str,
    mut at: usize,
    mut braces: Option<PlainBraces>,
) -> Result<Vec<Token>, (usize, String)> {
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
            _ if unicode::is_letter(first) => {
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
                    ("#", r"\#"),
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
                let unknown = || {
                    let shown = quoted(&first.to_string());
                    (at, format!("the sign {shown} (U+{:04X}) is not supported", first as u32))
                };
                let (length, sign) = unicode::sign(rest).ok_or_else(unknown)?;
                let (more, sign) = subscripted(sign, &rest[length..]);
                (length + more, Some(Kind::Sign(usual(&sign).to_owned())))
            }
        };
        let lexeme = &rest[..length];
        let kind = braces.as_mut().and_then(|it| it.note(lexeme, kind.is_none())).or(kind);
        tokens.extend(kind.map(|kind| Token { kind, at }));
        at += length;
    }
    Ok(tokens)
}

/// Its length, and its spelling without LaTeX's escapes.
fn name(text: &str) -> (usize, String) {
    let mut rest = text;
    let mut name = String::new();
    loop {
        let is_decorated = name.ends_with(['\'', '?', '!']);
        let (length, part) = match rest.as_bytes() {
            [b'\\', b'_', ..] if !is_decorated => {
                // LaTeX prints `Add\_ 2` as one word.
                let next = rest[2..].trim_start_matches([' ', '\t']);
                let goes_on = next.starts_with(char::is_alphanumeric);
                (if goes_on { rest.len() - next.len() } else { 2 }, "_")
            }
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
            // As in `\mathit{n}'`.
            [b'}', b'\'' | b'?' | b'!', ..] => (1, ""),
            // `S~'` decorates as `S'` does.
            [b'~' | b' ', ..] if rest.trim_start_matches(['~', ' ']).starts_with('\'') => (1, ""),
            _ if rest.starts_with('′') => ('′'.len_utf8(), "'"),
            _ => match (unicode::subscript(rest), rest.chars().next()) {
                (Some((length, digit)), _) => {
                    name.extend(['_', digit]);
                    (length, "")
                }
                (_, Some(next)) if unicode::is_letter(next) && !is_decorated => {
                    (next.len_utf8(), &rest[..next.len_utf8()])
                }
                _ => break,
            },
        };
        name += part;
        rest = &rest[length..];
    }
    (text.len() - rest.len(), name)
}

/// The length of the argument in braces that `text` starts with, if it does.
fn braced(text: &str) -> Option<usize> {
    let mut depth = 0;
    let mut is_escaped = false;
    let is_last = |c| {
        let counts = !is_escaped;
        is_escaped = counts && c == '\\';
        depth += i32::from(counts && c == '{') - i32::from(counts && c == '}');
        c == '}' && depth == 0
    };
    let has_one = text.trim_start_matches('*').trim_start().starts_with('{');
    has_one.then(|| text.find(is_last))?.map(|end| end + 1)
}

fn command(text: &str, mut length: usize) -> (usize, Option<Kind>) {
    let (subscript, mut sign) = subscripted(&text[..length], &text[length..]);
    if subscript > 0 {
        length += subscript;
    } else if sign == r"\t" {
        // Its one digit, with or without braces.
        let digit = text[length..].trim_start_matches([' ', '{']);
        if digit.starts_with(|c: char| c.is_ascii_digit()) {
            length = text.len() - digit.len() + 1;
        }
    } else if ASIDES.contains(&&*sign)
        && let Some(argument) = braced(&text[length..])
    {
        return (length + argument, None);
    } else if let Some(phrase) = PHRASES.into_iter().find(|it| text.starts_with(it.0)) {
        (sign, length) = (phrase.1.to_owned(), phrase.0.len());
    }
    (
        length,
        (!listed(LAYOUT, &sign) && !listed(FONTS, &sign))
            .then(|| Kind::Sign(usual(&sign).to_owned())),
    )
}

fn usual(sign: &str) -> &str {
    let mut synonyms = SYNONYMS.split_whitespace().filter_map(|pair| pair.split_once('='));
    synonyms.find(|(other, _)| *other == sign).map_or(sign, |(_, usual)| usual)
}

/// The length of the subscript 1 that `rest` starts with, if it does, and the sign with it.
fn subscripted(sign: &str, rest: &str) -> (usize, String) {
    let subscript = ["_1", "_{1}", "₁", "↘1↖"].into_iter().find(|it| rest.starts_with(it));
    subscript.map_or((0, sign.to_owned()), |it| (it.len(), format!("{sign}_1")))
}

/// Tells the braces of a set from those of a command, where neither has a backslash.
pub(super) struct PlainBraces {
    /// Whether each open brace is that of a set.
    open: Vec<bool>,
    is_argument_next: bool,
}

impl PlainBraces {
    /// A heading is the argument of its environment.
    pub fn new(has_heading: bool) -> Self {
        Self { open: Vec::new(), is_argument_next: has_heading }
    }

    /// Gives the token of a lexeme that is the brace of a set.
    fn note(&mut self, lexeme: &str, is_layout: bool) -> Option<Kind> {
        let is_set = match lexeme {
            _ if lexeme.trim().is_empty() => return None,
            "{" => {
                self.open.push(!self.is_argument_next);
                !self.is_argument_next
            }
            "}" => self.open.pop() == Some(true),
            _ => {
                for brace in lexeme.matches(['{', '}']) {
                    if brace == "{" { self.open.push(false) } else { _ = self.open.pop() }
                }
                false
            }
        };
        self.is_argument_next = is_layout && listed(FONTS, lexeme);
        is_set.then(|| Kind::Sign(format!("\\{lexeme}")))
    }
}

/// Drops the full stops and commas that belong to the sentence around a paragraph.
pub(super) fn without_punctuation(tokens: &[Token], code: &str) -> Vec<Token> {
    let is = |token: &Token, signs| matches!(&token.kind, Kind::Sign(it) if listed(signs, it));
    let last = tokens.iter().rposition(|it| !is(it, r"\\"));
    let is_punctuation = |index: usize, token: &Token| match tokens.get(index + 1) {
        Some(next) if Some(index) != last && !code[next.at..].starts_with(r"\also") => {
            is(token, ".") && is(next, r"\\ \where")
        }
        _ => is(token, ". ,"),
    };
    let kept = tokens.iter().enumerate().filter(|(index, token)| !is_punctuation(*index, token));
    kept.map(|(_, token)| token.clone()).collect()
}

pub(super) fn without_soft_breaks(tokens: Vec<Token>, end: usize) -> Vec<Token> {
    let is_in = |token: Option<&Token>, lists: [&str; 2]| {
        token.is_none_or(|it| match &it.kind {
            Kind::Sign(sign) => lists.iter().any(|list| listed(list, sign)),
            Kind::Operator(_, fixity) => matches!(
                fixity,
                Fixity::InfixFunction(_) | Fixity::InfixRelation | Fixity::InfixGeneric
            ),
            _ => false,
        })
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
