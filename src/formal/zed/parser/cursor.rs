//! The parser's place in the tokens of one environment, and the reading of signs and names.

use super::signs::{BINDERS, CONSTANTS, LEVELS, POSTFIXES, PREFIXES};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::formal::zed::Result;
use crate::formal::zed::tokens::{Fixity, Kind, Token, listed};

/// To look ahead, read from a copy.
#[derive(Clone, Copy)]
pub(super) struct Parser<'a> {
    /// The whole document, in which errors are placed.
    pub text: &'a str,
    /// The tokens that have yet to be read.
    pub tokens: &'a [Token],
    /// How deeply the present term is nested.
    pub depth: usize,
}

impl<'a> Parser<'a> {
    pub fn peek(&self, ahead: usize) -> &'a Kind {
        self.tokens.get(ahead).map_or(&Kind::End, |token| &token.kind)
    }

    /// The sign that is so far ahead, or an empty text if that token is no sign.
    pub fn sign(&self, ahead: usize) -> &'a str {
        if let Kind::Sign(sign) = self.peek(ahead) { sign } else { "" }
    }

    /// The offset of the next token in the document.
    pub fn at(&self) -> usize {
        self.tokens[0].at
    }

    /// Moves past the next token, unless it is the last.
    pub fn skip(&mut self) {
        self.tokens = &self.tokens[usize::from(self.tokens.len() > 1)..];
    }

    /// Moves past `sign` if it comes next, and says whether it did.
    pub fn eat(&mut self, sign: &str) -> bool {
        (self.sign(0) == sign).then(|| self.skip()).is_some()
    }

    /// Moves past a line break or a semicolon if one comes next, and says whether it did.
    pub fn separator(&mut self) -> bool {
        (self.peek(0) == &Kind::Break || self.sign(0) == ";").then(|| self.skip()).is_some()
    }

    /// An error at the next token.
    pub fn refuse(&self, cause: String) -> Diagnostic {
        Diagnostic::new(cause).at_offset(self.text, self.at())
    }

    /// An error that says why the next token does not fit where `what` should be.
    pub fn expected(&self, what: &str) -> Diagnostic {
        let lists = [
            PREFIXES,
            BINDERS,
            POSTFIXES,
            CONSTANTS,
            r"\where \defs \{ \} \langle \rangle \limg \rimg \ldata \rdata \then \else \lnot \pre \hide \Delta \Xi \if \let \theta",
        ];
        let is_known =
            |sign| LEVELS.iter().map(|level| level.0).chain(lists).any(|list| listed(list, sign));
        let found = match self.peek(0) {
            Kind::Sign(sign) if sign == r"\_" => {
                let cause =
                    "an operator needs a directive such as `%%inop \\op 3` or `%%inrel \\op`";
                return self.refuse(cause.to_owned());
            }
            Kind::Sign(sign) if sign.starts_with('\\') && !is_known(sign) => {
                return self.refuse(format!("{} is not supported", quoted(sign)));
            }
            Kind::Sign(text) | Kind::Name(text) | Kind::Operator(text, _) => quoted(text),
            Kind::Number(number) => number.to_string(),
            Kind::Break => "the end of the line".to_owned(),
            Kind::End => "the end of the environment".to_owned(),
        };
        self.refuse(format!("expected {what}, not {found}"))
    }

    pub fn expect(&mut self, sign: &str) -> Result<()> {
        if self.eat(sign) { Ok(()) } else { Err(self.expected(&quoted(sign))) }
    }

    /// The operator of the document's own that is so far ahead.
    pub fn operator(&self, ahead: usize) -> Option<(&'a str, Fixity)> {
        if let Kind::Operator(name, fixity) = self.peek(ahead) {
            Some((name, *fixity))
        } else {
            None
        }
    }

    /// Reads an operator with a `\_` for each operand, if one comes next.
    pub fn template(&mut self) -> Option<String> {
        let mut ahead = *self;
        let has_left = ahead.eat(r"\_");
        let (name, _) = ahead.operator(0)?;
        ahead.skip();
        (ahead.eat(r"\_") || has_left).then(|| {
            *self = ahead;
            name.to_owned()
        })
    }

    pub fn name(&mut self) -> Result<String> {
        if let Some(name) = self.template() {
            return Ok(name);
        }
        let Kind::Name(name) = self.peek(0) else { return Err(self.expected("a name")) };
        self.skip();
        Ok(name.clone())
    }

    pub fn schema_name(&mut self) -> Result<String> {
        let prefix = if self.eat(r"\Delta") {
            "Δ"
        } else if self.eat(r"\Xi") {
            "Ξ"
        } else {
            ""
        };
        Ok(format!("{prefix}{}", self.name()?))
    }

    /// Reads one item or more, with `sign` between them.
    pub fn separated<T>(
        &mut self,
        sign: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(sign) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Whether names and then `sign` come next.
    pub fn names_before(&self, sign: &str) -> bool {
        let mut ahead = *self;
        ahead.separated(",", Self::name).is_ok() && ahead.sign(0) == sign
    }
}
