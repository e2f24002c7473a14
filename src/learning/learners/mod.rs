//! The learners. To add one, give it a file with a [`Kind`] and a line in [`LEARNERS`].

mod algorithm;
mod breakpoint;
mod cover;
mod discrimination;
mod kv;
mod lsharp;
mod lstar;
mod ttt;

use std::sync::Arc;

pub use algorithm::{Algorithm, Learner};
pub(crate) use cover::CoverTable;

use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::{Choice, Kind};

/// The one that we recommend for a real black box.
pub const DEFAULT_LEARNER: &str = "lsharp";

/// Every built-in learner.
pub const LEARNERS: &[Kind<Arc<dyn Algorithm>>] =
    &[lsharp::KIND, ttt::KIND, kv::KIND, lstar::KIND, cover::KIND];

/// Reads a learner such as `lstar:classic=1`.
pub fn choose_learner(text: &str) -> std::result::Result<Choice<Arc<dyn Algorithm>>, Diagnostic> {
    crate::base::parameters::choose(LEARNERS, "learner", text)
}
