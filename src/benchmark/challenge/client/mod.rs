//! A learner that runs elsewhere, and sends its queries and hypotheses in requests.
//!
//! A request becomes a [`Move`]. A [`ClientRun`] is an ordinary trial on a thread of its own, whose
//! learner only passes moves on. So a client is tested, counted and limited by the code that does
//! so for every learner. The same moves always give the same run, which is how one is restored.
//! Start reading at `run.rs`.

mod dialogue;
mod moves;
mod run;
mod state;

pub use moves::{MAX_REQUEST_BYTES, Move, Request};
pub use run::{ClientRun, Played};
pub use state::{ClientState, OpenInstance};
