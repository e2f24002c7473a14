//! Z as it is written. Expressions, predicates and schema expressions share one tree, since only
//! the declarations of their names tell them apart.

pub(super) const QUANTIFIERS: [&str; 3] = [r"\forall", r"\exists", r"\exists_1"];

#[derive(Debug)]
pub(super) struct Term {
    /// A byte offset in the document.
    pub at: usize,
    pub shape: Shape,
}

#[derive(Debug)]
pub(super) enum Shape {
    /// A name. `\Delta S` is the name `ΔS`.
    Name(String),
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
#[derive(Debug, Default)]
pub(super) struct Text {
    pub declarations: Vec<Declaration>,
    pub predicates: Vec<Term>,
}

#[derive(Debug)]
pub(super) enum Declaration {
    Names(Vec<String>, Term),
    Included(Term),
}

#[derive(Debug)]
pub(super) enum Paragraph {
    Given(String),
    /// Each constant, or constructor with its domain.
    FreeType(String, Vec<(String, Option<Term>)>),
    /// The definition of a schema, or an abbreviation for anything else.
    Definition(String, Term),
    Axioms(Text),
    /// The state, the initialisation and the operations.
    Machine(Vec<String>),
}
