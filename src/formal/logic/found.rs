//! What a search tells its caller, and what the caller answers.

use super::Swap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Next,
    Stop,
}

impl Flow {
    pub fn stop_if(is_done: bool) -> Self {
        if is_done { Self::Stop } else { Self::Next }
    }
}

/// What a search reports. The evaluator has the values, and the place.
pub enum Found<'a> {
    /// A solution, with the exchanges that leave it as it is. One may come more than once.
    Solution(&'a [Swap]),
    /// A condition has no value, although those before it hold.
    Undefined(&'static str),
    /// The condition of this rank is false.
    Refused(usize),
}
