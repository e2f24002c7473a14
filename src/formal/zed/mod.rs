//! Z specifications in LaTeX: read, type-checked, and lowered to formulas that can be solved.
//!
//! # The problem
//!
//! A Z specification is a LaTeX document, in which formal paragraphs stand between prose. Its main
//! building block is the *schema*: some typed components, with a predicate on them. Schemas include
//! each other, are decorated (`S'`, `ΔS`), and are combined by operators of their own. The solvers
//! in `logic` know none of that. This module turns a document into their plain formulas, or says at
//! which line and column it cannot. Which schema is the state and which are operations is not its
//! concern: `refactoring` decides that.
//!
//! # The way through
//!
//! ```text
//! LaTeX → environments → tokens → paragraphs of Terms → Document → Pred
//! ```
//!
//! 1. `layout.rs` tells Z from prose and from text that is switched off. It blanks text and never
//!    cuts it, so an offset always points into the user's file.
//! 2. `environments.rs` and `tokens.rs` make tokens of each Z environment, and `parser` makes
//!    paragraphs of those. Expressions, predicates and schema expressions share one tree, `Term`,
//!    because only the declarations of their names tell them apart.
//! 3. [`Document::read`] checks the paragraphs in order, so a name is declared before it is used.
//!    Types are checked in the same pass that lowers a term: `expressions.rs` does so for
//!    expressions, `toolkit.rs` for operators, and `schemas.rs` for predicates and schemas.
//! 4. [`Document::instance`] gives a schema's predicate, with the caller's expressions in place of
//!    its components.
//!
//! # The key types
//!
//! A [`Document`] maps each name to its meaning. A schema is kept as its [`Signature`], which gives
//! each component a [`Type`], and as its syntax. It is lowered anew at each use, with the values that
//! its components have there. So decorating or renaming a schema only changes which values are
//! passed in, and no formula has to be rewritten.
//!
//! A generic definition is kept as its syntax too. `definitions.rs` checks it once, with given sets
//! for its parameters, and `generics.rs` lowers it at each use with the actual ones.
//!
//! A [`World`] holds what the documents of one check share: given sets, free types, constants, and
//! the slots of all names. Two documents that are read into one world mean the same thing by the same
//! set or constant, which is what lets their operations be compared. The world also fixes the size
//! of each given set, so a document is read again for each scope.
//!
//! The values of `logic` are fewer than Z's. A tuple becomes nested pairs, a binding the tuple of its
//! components in the order of their names, and a sequence a function from `1..n`.
//!
//! # Undefined values
//!
//! A relation such as `=` or `∈` is false if one of its sides is undefined, so `≠` and `∉` are then
//! true. A comprehension leaves undefined members out. Negate with [`not`], because `Pred::negated`
//! turns `¬ a < b` into `b ≤ a`, which is wrong where a side is undefined.
//!
//! # Limits
//!
//! - Recursive free types are refused. A constructor must be on a fixed set of at most 1,000 members.
//! - An included file is read only if [`spliced`] has put it into the text. [`unread()`] lists the
//!   places that may hold Z and were passed over, so that no verdict rests on them unseen.
//! - A document has at most 1 MB, a formula nests at most 100 deep, and a schema has at most 200
//!   components. With their definitions written out, the formulas of a world have at most two
//!   million parts.
//!
//! `docs/z.md` lists the notation that is read.
//!
//! # Where to start reading
//!
//! Read `syntax.rs` and `document.rs` for the data, then `paragraphs.rs`, and then `schemas.rs`.

mod definitions;
mod document;
mod environments;
mod explicit;
mod expressions;
mod generics;
mod inclusions;
mod layout;
mod lowering;
mod operands;
mod operators;
mod paragraphs;
mod parser;
mod schemas;
mod signatures;
mod splicing;
mod syntax;
mod tokens;
mod toolkit;
mod tuples;
mod types;
mod unicode;
mod unread;
mod world;

pub use document::{Document, Signature};
pub use environments::names;
pub use layout::MAX_BYTES;
pub use schemas::{exists, not};
pub use splicing::{Origin, relocated, spliced};
pub use tokens::undecorated;
pub use types::Type;
pub use unread::unread;
use world::Carrier;
pub use world::World;

type Result<T> = std::result::Result<T, crate::base::diagnostic::Diagnostic>;
