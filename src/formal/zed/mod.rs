//! Z specifications in LaTeX: read, type-checked, and lowered to formulas that can be solved.
//!
//! A relation such as `=` or `∈` is false if one of its sides is undefined, so `≠` and `∉` are then
//! true. A comprehension leaves undefined members out.

mod document;
mod environments;
mod expressions;
mod inclusions;
mod layout;
mod lowering;
mod paragraphs;
mod parser;
mod schemas;
mod signatures;
mod syntax;
mod tokens;
mod toolkit;
mod tuples;
mod types;
mod unread;
mod world;

pub use document::{Document, Signature};
pub use environments::names;
pub use schemas::{exists, not};
pub use tokens::undecorated;
pub use types::Type;
pub use unread::unread;
use world::Carrier;
pub use world::World;

type Result<T> = std::result::Result<T, crate::base::diagnostic::Diagnostic>;
