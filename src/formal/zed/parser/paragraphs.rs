//! Reads each Z environment as paragraphs: schemas, axioms, given sets, free types and definitions.

use std::collections::BTreeMap;

use super::cursor::Parser;
use crate::formal::zed::Result;
use crate::formal::zed::environments::environments;
use crate::formal::zed::syntax::{Paragraph, Shape, Term, Text};
use crate::formal::zed::tokens::{Fixity, Kind, Token};

const MAX_FORMALS: usize = 20;

/// A paragraph with its offset, and the tokens that it was read from.
pub(in crate::formal::zed) struct Written {
    pub at: usize,
    pub paragraph: Paragraph,
    pub wording: Vec<Kind>,
}

pub(in crate::formal::zed) fn paragraphs(
    text: &str,
    renames: &BTreeMap<String, String>,
) -> Result<Vec<Written>> {
    let mut paragraphs = Vec::new();
    for environment in environments(text, renames)? {
        let mut parser = Parser { text, tokens: &environment.tokens, depth: 0 };
        let mut add = |at, paragraph, tokens: &[Token]| {
            let wording = tokens.iter().map(|token| token.kind.clone()).collect();
            paragraphs.push(Written { at, paragraph, wording });
        };
        let at = environment.at;
        match environment.name.as_str() {
            "schema" => {
                let name = parser.schema_name()?;
                let formals = parser.formals()?;
                parser.separator();
                let text = Box::new(parser.text(r"\where")?);
                let term = Term { at, shape: Shape::Binder("[".to_owned(), text, None) };
                add(at, Paragraph::Definition(name, formals, term), &environment.tokens);
            }
            "axdef" | "gendef" => {
                let formals = parser.formals()?;
                parser.separator();
                let text = parser.text(r"\where")?;
                let paragraph = if formals.is_empty() {
                    Paragraph::Axioms(text)
                } else {
                    Paragraph::GenericConstants(formals, text)
                };
                add(at, paragraph, &environment.tokens);
            }
            "machine" => {
                let name = |token: &Token| {
                    if let Kind::Name(name) = &token.kind { Some(name.clone()) } else { None }
                };
                let names = parser.tokens.iter().filter_map(name).skip(1).collect();
                add(at, Paragraph::Machine(names), &[]);
                continue;
            }
            _ => {
                while parser.peek(0) != &Kind::End {
                    let start = parser.tokens;
                    for paragraph in parser.unboxed()? {
                        let is_given = matches!(paragraph, Paragraph::Given(_));
                        let length = if is_given { 0 } else { start.len() - parser.tokens.len() };
                        add(start[0].at, paragraph, &start[..length]);
                    }
                    if !parser.separator() {
                        break;
                    }
                }
            }
        }
        if parser.peek(0) != &Kind::End {
            return Err(parser.expected("the end of the line"));
        }
    }
    Ok(paragraphs)
}

impl Parser<'_> {
    /// Reads one line of an environment such as `zed`. A list of given sets gives a paragraph for each.
    fn unboxed(&mut self) -> Result<Vec<Paragraph>> {
        if let Some((name, formals)) = self.generic_operator() {
            return Ok(vec![Paragraph::Definition(name, formals, self.term(0)?)]);
        }
        let mut ahead = *self;
        if ahead.eat("[") && ahead.names_before("]") {
            *self = ahead;
            let names = self.separated(",", Self::name)?;
            return self.expect("]").map(|()| names.into_iter().map(Paragraph::Given).collect());
        } else if self.names_before(":") {
            return Err(self.refuse(
                "a declaration belongs in an `axdef` or a schema, not in `zed`".to_owned(),
            ));
        }
        let name = ahead.schema_name().unwrap_or_default();
        // A predicate may start with a name and brackets too.
        let formals = ahead.formals();
        let paragraph = match ahead.sign(0) {
            "::=" if formals.as_ref().is_ok_and(|it| !it.is_empty()) => {
                return Err(self.refuse("a free type cannot be generic".to_owned()));
            }
            sign @ ("::=" | "==" | r"\defs") if !name.is_empty() => {
                let formals = formals?;
                *self = ahead;
                self.skip();
                match sign {
                    "::=" => Paragraph::FreeType(name, self.separated("|", Self::branch)?),
                    _ => Paragraph::Definition(name, formals, self.term(0)?),
                }
            }
            _ => Paragraph::Axioms(Text {
                declarations: Vec::new(),
                predicates: vec![self.term(0)?],
            }),
        };
        Ok(vec![paragraph])
    }

    /// Reads one branch of a free type: its name, and a constructor's domain.
    fn branch(&mut self) -> Result<(String, Option<Term>)> {
        let name = self.name()?;
        let domain = self
            .eat(r"\ldata")
            .then(|| self.term(0).and_then(|it| self.expect(r"\rdata").map(|()| it)));
        Ok((name, domain.transpose()?))
    }

    /// The formal generic parameters, if there are any.
    fn formals(&mut self) -> Result<Vec<String>> {
        if !self.eat("[") {
            return Ok(Vec::new());
        }
        let names = self.separated(",", Self::name)?;
        if names.len() > MAX_FORMALS {
            return Err(self.refuse(format!("a definition may have {MAX_FORMALS} parameters")));
        }
        self.expect("]").map(|()| names)
    }

    /// Reads the name and the parameters of `\op X ==` or `X \op Y ==`, if that comes next.
    fn generic_operator(&mut self) -> Option<(String, Vec<String>)> {
        let mut ahead = *self;
        let mut formals = Vec::from_iter(ahead.name().ok());
        let fixity = if formals.is_empty() { Fixity::PrefixGeneric } else { Fixity::InfixGeneric };
        let (name, _) = ahead.operator(0).filter(|it| it.1 == fixity)?;
        ahead.skip();
        formals.push(ahead.name().ok()?);
        ahead.eat("==").then(|| {
            *self = ahead;
            (name.to_owned(), formals)
        })
    }
}
