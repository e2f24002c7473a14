//! From tokens to paragraphs, by precedence climbing. The precedences are Spivey's.

use std::collections::BTreeMap;

use super::environments::environments;
use super::syntax::{Declaration, Paragraph, Shape, Term, Text};
use super::tokens::{Fixity, Kind, Token, listed};
use crate::base::diagnostic::{Diagnostic, quoted};

/// Operators in a row nest as brackets do.
const MAX_DEPTH: usize = 100;
const MAX_FORMALS: usize = 20;

/// Loosest first, each with whether it groups to the right.
const LEVELS: [(&str, bool); 15] = [
    (r"\semi \pipe \project", false),
    (r"\iff", false),
    (r"\implies", true),
    (r"\lor", false),
    (r"\land", false),
    (
        r"= \neq < > \leq \geq \in \notin \subseteq \subset \supseteq \supset \partition \prefix \suffix",
        false,
    ),
    (r"\rel \pfun \fun \pinj \inj \psurj \surj \bij", true),
    (r"\cross", false),
    (r"\mapsto", false),
    (r"\upto", false),
    (r"+ - \cup \setminus \cat", false),
    (r"* \div \mod \cap \comp \circ \filter \extract", false),
    (r"\oplus", false),
    (r"\dres \rres \ndres \nrres", false),
    ("", false),
];
const RELATIONS: usize = 5;
const ARROWS: usize = 6;
const CROSS: usize = 7;
const APPLICATION: usize = LEVELS.len() - 1;
const PREFIXES: &str = r"\power \power_1 \finset \finset_1 \seq \seq_1 \iseq \id - \disjoint";
const BINDERS: &str = r"\forall \exists \exists_1 \lambda \mu";
const POSTFIXES: &str = r"\inv \plus \star";
const CONSTANTS: &str = r"\nat \natone \num \emptyset \dom \ran \# \bigcup \bigcap \head \tail \last \front \rev \min \max \squash \succ \true \false";

type Result<T> = std::result::Result<T, Diagnostic>;

/// A paragraph with its offset, and the tokens that it was read from.
pub(super) struct Written {
    pub at: usize,
    pub paragraph: Paragraph,
    pub wording: Vec<Kind>,
}

pub(super) fn paragraphs(text: &str, renames: &BTreeMap<String, String>) -> Result<Vec<Written>> {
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

#[derive(Clone, Copy)]
struct Parser<'a> {
    text: &'a str,
    tokens: &'a [Token],
    depth: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self, ahead: usize) -> &'a Kind {
        self.tokens.get(ahead).map_or(&Kind::End, |token| &token.kind)
    }

    fn sign(&self, ahead: usize) -> &'a str {
        if let Kind::Sign(sign) = self.peek(ahead) { sign } else { "" }
    }

    fn at(&self) -> usize {
        self.tokens[0].at
    }

    fn skip(&mut self) {
        self.tokens = &self.tokens[usize::from(self.tokens.len() > 1)..];
    }

    fn eat(&mut self, sign: &str) -> bool {
        (self.sign(0) == sign).then(|| self.skip()).is_some()
    }

    fn separator(&mut self) -> bool {
        (self.peek(0) == &Kind::Break || self.sign(0) == ";").then(|| self.skip()).is_some()
    }

    fn refuse(&self, cause: String) -> Diagnostic {
        Diagnostic::new(cause).at_offset(self.text, self.at())
    }

    fn expected(&self, what: &str) -> Diagnostic {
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

    fn expect(&mut self, sign: &str) -> Result<()> {
        if self.eat(sign) { Ok(()) } else { Err(self.expected(&quoted(sign))) }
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

    /// The operator of the document's own that is so far ahead.
    fn operator(&self, ahead: usize) -> Option<(&'a str, Fixity)> {
        if let Kind::Operator(name, fixity) = self.peek(ahead) {
            Some((name, *fixity))
        } else {
            None
        }
    }

    /// Reads an operator with a `\_` for each operand, if one comes next.
    fn template(&mut self) -> Option<String> {
        let mut ahead = *self;
        let has_left = ahead.eat(r"\_");
        let (name, _) = ahead.operator(0)?;
        ahead.skip();
        (ahead.eat(r"\_") || has_left).then(|| {
            *self = ahead;
            name.to_owned()
        })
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

    fn name(&mut self) -> Result<String> {
        if let Some(name) = self.template() {
            return Ok(name);
        }
        let Kind::Name(name) = self.peek(0) else { return Err(self.expected("a name")) };
        self.skip();
        Ok(name.clone())
    }

    fn schema_name(&mut self) -> Result<String> {
        let prefix = if self.eat(r"\Delta") {
            "Δ"
        } else if self.eat(r"\Xi") {
            "Ξ"
        } else {
            ""
        };
        Ok(format!("{prefix}{}", self.name()?))
    }

    fn separated<T>(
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
    fn names_before(&self, sign: &str) -> bool {
        let mut ahead = *self;
        ahead.separated(",", Self::name).is_ok() && ahead.sign(0) == sign
    }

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

    fn branch(&mut self) -> Result<(String, Option<Term>)> {
        let name = self.name()?;
        let domain = self
            .eat(r"\ldata")
            .then(|| self.term(0).and_then(|it| self.expect(r"\rdata").map(|()| it)));
        Ok((name, domain.transpose()?))
    }

    /// Declarations, and predicates after `bar`.
    fn text(&mut self, bar: &str) -> Result<Text> {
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

    /// Reads a term that has only the operators from `level` on.
    fn term(&mut self, level: usize) -> Result<Term> {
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
                    (Shape::Select(Box::new(term), place.to_string()), self.skip()).0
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

    fn list(&mut self, name: &str, close: &str) -> Result<Shape> {
        let members =
            if self.sign(0) == close { Vec::new() } else { self.separated(",", |it| it.term(0))? };
        self.expect(close).map(|()| Shape::Operator(name.to_owned(), members))
    }

    fn atom(&mut self) -> Result<Term> {
        let at = self.at();
        let sign = self.sign(0);
        if let Some(name) = self.template() {
            return Ok(Term { at, shape: Shape::Name(name) });
        }
        let shape = match self.peek(0) {
            Kind::Number(number) => (Shape::Number(*number), self.skip()).0,
            Kind::Name(_) => self.reference()?,
            _ if listed(r"\Delta \Xi", sign) => self.reference()?,
            _ if listed(CONSTANTS, sign) => (Shape::Name(sign.to_owned()), self.skip()).0,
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
}
