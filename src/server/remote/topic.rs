//! The kinds of message that a server and its workers exchange.

/// The last part of a subject.
#[derive(Clone, Copy, Debug)]
pub(super) enum Topic {
    Tasks,
    Results,
    /// The pieces of a report that is too large for one message.
    Pieces,
    Files,
    Pulses,
}
