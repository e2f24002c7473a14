//! Reads expressions, predicates and schema texts, by precedence climbing.

use super::cursor::Parser;
use super::signs::{
    APPLICATION, ARROWS, BINDERS, CONSTANTS, CROSS, LEVELS, POSTFIXES, PREFIXES, RELATIONS,
};
use crate::formal::zed::Result;
use crate::formal::zed::syntax::{Declaration, Shape, Term, Text};
use crate::formal::zed::tokens::{Fixity, Kind, listed};

/// How deeply a formula may nest. Each operator of a chain counts like a pair of brackets.
const MAX_DEPTH: usize = 100;

impl Parser<'_> {
    /// Reads a term that has only the operators from `level` on.
    pub fn term(&mut self, level: usize) -> Result<Term> {
        let outer = self.depth;
        self.deepen()?;
        let mut left = self.prefixed()?;
        while let Some(found) = self.infix_level(level) {
            self.deepen()?;
            let at = self.at();
            let own = self.operator(0);
            let sign = self.sign(0);
            self.skip();
            if sign == r"\hide" {
                let names = self.expect("(").and_then(|()| self.separated(",", Self::name))?;
                self.expect(")")?;
                left = Term { at, shape: Shape::Hidden(Box::new(left), names) };
                continue;
            }
            let mut operands = vec![left, self.term(found + usize::from(!LEVELS[found].1))?];
            if let Some(operator) = own {
                left = applied(at, operator, operands);
                continue;
            }
            let mut signs = vec![sign];
            while listed(LEVELS[found].0, self.sign(0)) && (found == RELATIONS || found == CROSS) {
                signs.push(self.sign(0));
                self.skip();
                self.deepen()?;
                operands.push(self.term(found + 1)?);
            }
            // A chain such as `a < b \leq c` has all its signs.
            left = Term {
                at,
                shape: Shape::Operator(
                    if found == RELATIONS { signs.join(" ") } else { sign.to_owned() },
                    operands,
                ),
            };
        }
        self.depth = outer;
        Ok(left)
    }

    /// The level of the operator that comes next, if it is one between two terms from `least` on.
    fn infix_level(&self, least: usize) -> Option<usize> {
        let level = match self.operator(0) {
            Some((_, Fixity::InfixFunction(priority))) => CROSS + priority,
            Some((_, Fixity::InfixRelation)) => RELATIONS,
            Some((_, Fixity::InfixGeneric)) => ARROWS,
            _ if self.sign(0) == r"\hide" => return (least <= 1).then_some(0),
            _ => LEVELS.iter().position(|level| listed(level.0, self.sign(0)))?,
        };
        (level >= least).then_some(level)
    }

    fn prefixed(&mut self) -> Result<Term> {
        let at = self.at();
        let sign = self.sign(0);
        if let Some(own @ (_, fixity @ (Fixity::PrefixRelation | Fixity::PrefixGeneric))) =
            self.operator(0)
            && self.sign(1) != r"\_"
        {
            self.skip();
            let level = if fixity == Fixity::PrefixRelation { ARROWS } else { APPLICATION };
            return Ok(applied(at, own, vec![self.term(level)?]));
        }
        let operator = |operands| Shape::Operator(sign.to_owned(), operands);
        if !listed(PREFIXES, sign)
            && !listed(BINDERS, sign)
            && !listed(r"\lnot \pre \if \let", sign)
        {
            return self.application();
        }
        self.skip();
        let shape = match sign {
            r"\lnot" | r"\pre" => operator(vec![self.term(RELATIONS)?]),
            r"\if" => {
                let condition = self.term(0)?;
                let then = self.expect(r"\then").and_then(|()| self.term(0))?;
                operator(vec![
                    condition,
                    then,
                    self.expect(r"\else").and_then(|()| self.term(RELATIONS + 1))?,
                ])
            }
            r"\let" => {
                let definitions = self.separated(";", |it| {
                    Ok((it.name()?, it.expect("==").and_then(|()| it.term(0))?))
                })?;
                Shape::Let(definitions, Box::new(self.expect("@").and_then(|()| self.term(0))?))
            }
            _ if listed(PREFIXES, sign) => operator(vec![self.term(APPLICATION)?]),
            _ => {
                let text = Box::new(self.text("|")?);
                let has_body =
                    if sign == r"\mu" { self.eat("@") } else { self.expect("@").map(|()| true)? };
                Shape::Binder(
                    sign.to_owned(),
                    text,
                    has_body.then(|| self.term(0)).transpose()?.map(Box::new),
                )
            }
        };
        Ok(Term { at, shape })
    }

    /// `f x y` is `(f x) y`; but `\# \dom f` is `\# (\dom f)`, as people mean it.
    fn application(&mut self) -> Result<Term> {
        let starts = |it: &Self| {
            matches!(it.peek(0), Kind::Name(_) | Kind::Number(_))
                || listed(CONSTANTS, it.sign(0))
                || listed(r"( \{ \langle \theta", it.sign(0))
        };
        let is_toolkit = listed(CONSTANTS, self.sign(0));
        let mut left = self.postfixed()?;
        while starts(self) {
            self.deepen()?;
            let at = left.at;
            let argument = if is_toolkit { self.application()? } else { self.postfixed()? };
            left = self.postfixes(Term {
                at,
                shape: Shape::Operator(" ".to_owned(), vec![left, argument]),
            })?;
        }
        Ok(left)
    }

    /// Reads an atom with the postfix operators that follow it.
    fn postfixed(&mut self) -> Result<Term> {
        self.deepen()?;
        let atom = self.atom()?;
        let term = self.postfixes(atom);
        self.depth -= 1;
        term
    }

    fn postfixes(&mut self, mut term: Term) -> Result<Term> {
        while let (at, sign) = (self.at(), self.sign(0))
            && let own = self.operator(0).filter(|it| it.1 == Fixity::PostfixFunction)
            && (own.is_some() || listed(POSTFIXES, sign) || listed(r"\limg . [", sign))
        {
            self.deepen()?;
            self.skip();
            if let Some(operator) = own {
                term = applied(at, operator, vec![term]);
                continue;
            }
            let shape = match (sign, self.peek(0)) {
                (r"\limg", _) => Shape::Operator(
                    sign.to_owned(),
                    vec![term, self.term(0).and_then(|it| self.expect(r"\rimg").map(|()| it))?],
                ),
                (".", Kind::Number(place)) => {
                    self.skip();
                    Shape::Select(Box::new(term), place.to_string())
                }
                (".", Kind::Name(_)) => Shape::Select(Box::new(term), self.name()?),
                // A full stop that ends the sentence.
                (".", _) => return Ok(term),
                ("[", _) if self.sign(1) == "/" => {
                    let pairs = self.separated(",", |it| {
                        Ok((it.name()?, it.expect("/").and_then(|()| it.name())?))
                    })?;
                    self.expect("]").map(|()| Shape::Renamed(Box::new(term), pairs))?
                }
                ("[", _) if matches!(&term.shape, Shape::Name(name) if name == r"\emptyset") => {
                    self.term(0).and_then(|_| self.expect("]")).map(|()| term.shape)?
                }
                ("[", _) => {
                    return Err(self.refuse(
                        "only a name that the document defines takes generic parameters".to_owned(),
                    ));
                }
                _ => Shape::Operator(sign.to_owned(), vec![term]),
            };
            term = Term { at, shape };
        }
        Ok(term)
    }

    fn atom(&mut self) -> Result<Term> {
        let at = self.at();
        let sign = self.sign(0);
        if let Some(name) = self.template() {
            return Ok(Term { at, shape: Shape::Name(name) });
        }
        let shape = match self.peek(0) {
            Kind::Number(number) => {
                self.skip();
                Shape::Number(*number)
            }
            Kind::Name(_) => self.reference()?,
            _ if listed(r"\Delta \Xi", sign) => self.reference()?,
            _ if listed(CONSTANTS, sign) => {
                self.skip();
                Shape::Name(sign.to_owned())
            }
            _ if listed(r"( \{ \langle [ \theta", sign) => {
                self.skip();
                let is_text = self.names_before(":") || self.starts_with_inclusion();
                match sign {
                    "(" => match self.list("()", ")")? {
                        Shape::Operator(_, mut only) if only.len() == 1 => {
                            return Ok(only.remove(0));
                        }
                        tuple => tuple,
                    },
                    r"\langle" => self.list("<>", r"\rangle")?,
                    r"\theta" => Shape::Operator(
                        sign.to_owned(),
                        vec![Term { at, shape: self.reference()? }],
                    ),
                    r"\{" if !is_text => self.list("{}", r"\}")?,
                    _ => {
                        let text = Box::new(self.text("|")?);
                        let member =
                            (sign != "[" && self.eat("@")).then(|| self.term(0)).transpose()?;
                        self.expect(if sign == "[" { "]" } else { r"\}" })?;
                        Shape::Binder(sign.to_owned(), text, member.map(Box::new))
                    }
                }
            }
            _ => return Err(self.expected("an expression")),
        };
        Ok(Term { at, shape })
    }

    /// Reads terms up to `close`, as the operands of the operator `name`.
    fn list(&mut self, name: &str, close: &str) -> Result<Shape> {
        let members =
            if self.sign(0) == close { Vec::new() } else { self.separated(",", |it| it.term(0))? };
        self.expect(close).map(|()| Shape::Operator(name.to_owned(), members))
    }

    /// A name, with the actual generic parameters that follow it.
    fn reference(&mut self) -> Result<Shape> {
        let mut name = self.schema_name()?;
        let is_renaming = self.sign(2) == "/";
        if is_renaming || !self.eat("[") {
            return Ok(Shape::Name(name));
        }
        let actuals = self.separated(",", |it| it.term(0))?;
        self.expect("]")?;
        while listed("' ? !", self.sign(0)) {
            name += self.sign(0);
            self.skip();
        }
        Ok(Shape::Instance(name, actuals))
    }

    /// Declarations, and predicates after `bar`.
    pub fn text(&mut self, bar: &str) -> Result<Text> {
        let mut text = Text::default();
        while self.sign(0) != bar
            && (text.declarations.is_empty() || self.separator())
            && self.peek(0) != &Kind::End
        {
            text.declarations.push(match self.names_before(":") {
                true => Declaration::Names(
                    self.separated(",", Self::name)?,
                    self.expect(":").and_then(|()| self.term(RELATIONS + 1))?,
                ),
                false => Declaration::Included(self.postfixed()?),
            });
        }
        if self.eat(bar) {
            while (text.predicates.is_empty() || self.separator()) && self.peek(0) != &Kind::End {
                text.predicates.push(self.term(0)?);
            }
        }
        Ok(text)
    }

    /// Whether a schema's name comes next, as a declaration.
    fn starts_with_inclusion(mut self) -> bool {
        let has_name = self.schema_name().is_ok();
        let mut depth = 0;
        while self.peek(0) != &Kind::End && (depth > 0 || listed("[ ' ? !", self.sign(0))) {
            depth += i32::from(self.sign(0) == "[") - i32::from(self.sign(0) == "]");
            self.skip();
        }
        has_name && listed("| @ ;", self.sign(0))
    }

    /// Counts one more level of nesting, and fails if there are too many.
    fn deepen(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            Err(self.refuse(format!(
                "a formula may nest {MAX_DEPTH} deep, with each operator of a chain counted"
            )))
        } else {
            Ok(())
        }
    }
}

/// An operator of the document's own, as an application, a membership or an instance.
fn applied(at: usize, (name, fixity): (&str, Fixity), mut operands: Vec<Term>) -> Term {
    let term = |shape| Term { at, shape };
    if matches!(fixity, Fixity::InfixGeneric | Fixity::PrefixGeneric) {
        return term(Shape::Instance(name.to_owned(), operands));
    }
    let operator = term(Shape::Name(name.to_owned()));
    let argument = match operands.len() {
        1 => operands.remove(0),
        _ => term(Shape::Operator("()".to_owned(), operands)),
    };
    term(match fixity {
        Fixity::InfixRelation | Fixity::PrefixRelation => {
            Shape::Operator(r"\in".to_owned(), vec![argument, operator])
        }
        _ => Shape::Operator(" ".to_owned(), vec![operator, argument]),
    })
}
