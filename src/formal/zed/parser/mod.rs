//! From tokens to paragraphs.
//!
//! `cursor.rs` has the parser's place in the tokens, and reads signs and names. With that, `terms.rs`
//! reads formulas by the tables in `signs.rs`, and `paragraphs.rs` reads whole environments. Start
//! reading at `paragraphs.rs`.

mod cursor;
mod paragraphs;
mod signs;
mod terms;

pub(super) use paragraphs::{Written, paragraphs};
