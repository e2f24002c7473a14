//! Z as it is written. Expressions, predicates and schema expressions share one tree, since only
//! the declarations of their names tell them apart.

pub(super) const QUANTIFIERS: [&str; 3] = [r"\forall", r"\exists", r"\exists_1"];

#[derive(Clone, Debug)]
pub(super) struct Term {
    /// A byte offset in the document.
    pub at: usize,
    pub shape: Shape,
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    /// A name. `\Delta S` is the name `ΔS`.
    Name(String),
    /// A name with its actual generic parameters.
    Instance(String, Vec<Term>),
    Number(i64),
    /// An operator with its operands. `()` is a tuple, `{}` a set, `<>` a sequence, and ` ` an application.
    Operator(String, Vec<Term>),
    /// A quantifier; `\{` for a comprehension; `[` for a schema.
    Binder(String, Box<Text>, Option<Box<Term>>),
    Let(Vec<(String, Term)>, Box<Term>),
    Select(Box<Term>, String),
    /// Each new name with the old one.
    Renamed(Box<Term>, Vec<(String, String)>),
    Hidden(Box<Term>, Vec<String>),
}

/// Declarations, and predicates on them.
#[derive(Clone, Debug, Default)]
pub(super) struct Text {
    pub declarations: Vec<Declaration>,
    pub predicates: Vec<Term>,
}

#[derive(Clone, Debug)]
pub(super) enum Declaration {
    Names(Vec<String>, Term),
    Included(Term),
}

#[derive(Debug)]
pub(super) enum Paragraph {
    Given(String),
    /// Each constant, or constructor with its domain.
    FreeType(String, Vec<(String, Option<Term>)>),
    /// The definition of a schema, or an abbreviation for anything else, with its formal parameters.
    Definition(String, Vec<String>, Term),
    Axioms(Text),
    /// A `gendef`, with its formal parameters.
    GenericConstants(Vec<String>, Text),
    /// The state, the initialisation and the operations.
    Machine(Vec<String>),
}

impl Term {
    /// A name, with the generic parameters that are written after it.
    pub fn named(&self) -> Option<(&str, &[Self])> {
        match &self.shape {
            Shape::Name(name) => Some((name, &[])),
            Shape::Instance(name, actuals) => Some((name, actuals)),
            _ => None,
        }
    }

    /// Whether it uses such a name, be it bound or free.
    pub fn mentions(&self, is_it: &dyn Fn(&str) -> bool) -> bool {
        let has = |term: &Self| term.mentions(is_it);
        match &self.shape {
            Shape::Name(name) => is_it(name),
            Shape::Instance(name, actuals) => is_it(name) || actuals.iter().any(has),
            Shape::Number(_) => false,
            Shape::Operator(_, operands) => operands.iter().any(has),
            Shape::Binder(_, text, body) => {
                text.mentions(is_it) || body.as_deref().is_some_and(has)
            }
            Shape::Let(definitions, body) => has(body) || definitions.iter().any(|it| has(&it.1)),
            Shape::Select(inner, _) | Shape::Hidden(inner, _) => has(inner),
            Shape::Renamed(inner, pairs) => has(inner) || pairs.iter().any(|it| is_it(&it.0)),
        }
    }

    /// Whether both are the same names and operators, and bind nothing.
    pub fn is_like(&self, other: &Self) -> bool {
        match (&self.shape, &other.shape) {
            (Shape::Name(ours), Shape::Name(theirs)) => ours == theirs,
            (Shape::Number(ours), Shape::Number(theirs)) => ours == theirs,
            (Shape::Operator(our_head, ours), Shape::Operator(their_head, theirs))
            | (Shape::Instance(our_head, ours), Shape::Instance(their_head, theirs)) => {
                our_head == their_head
                    && ours.len() == theirs.len()
                    && ours.iter().zip(theirs).all(|(a, b)| a.is_like(b))
            }
            _ => false,
        }
    }
}

impl Text {
    pub fn mentions(&self, is_it: &dyn Fn(&str) -> bool) -> bool {
        let declared = self.declarations.iter().map(|declaration| match declaration {
            Declaration::Names(_, term) | Declaration::Included(term) => term,
        });
        declared.chain(&self.predicates).any(|term| term.mentions(is_it))
    }
}
