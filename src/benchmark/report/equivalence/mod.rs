//! Two models' differences for people: as text, as rows of a table, and as a diagram.
//!
//! `templates/differences.html` has the same pieces for pages.

mod diagram;
mod text;
mod wording;

pub use diagram::difference_dot;
pub use text::comparison_text;
pub(crate) use text::{differences_text, visible};
pub(crate) use wording::{answers, cause, extent, place, rows, verdict, word};
