//! The attributes that hold weights, as the parser finds them.

use super::lexer::Id;

/// The attributes of our own that hold weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum FigureKey {
    Chance,
    Start,
    Stop,
    Escape,
    Background,
    BackgroundUnknown,
    BackgroundStop,
}

impl FigureKey {
    const ALL: [Self; 7] = [
        Self::Chance,
        Self::Start,
        Self::Stop,
        Self::Escape,
        Self::Background,
        Self::BackgroundUnknown,
        Self::BackgroundStop,
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|key| key.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Chance => "chance",
            Self::Start => "start",
            Self::Stop => "stop",
            Self::Escape => "escape",
            Self::Background => "background",
            Self::BackgroundUnknown => "background_unknown",
            Self::BackgroundStop => "background_stop",
        }
    }
}

/// What an attribute is given for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Owner {
    Graph,
    /// The node of this number.
    Node(u32),
    /// The edges of the statement that starts at this offset.
    Edges(usize),
    /// Whatever follows `node […]` or `edge […]`, or several nodes at once.
    Many,
}

/// An attribute that holds a weight. Few files have any, so they are kept apart from the others.
#[derive(Debug)]
pub(super) struct Figure<'a> {
    pub owner: Owner,
    pub key: FigureKey,
    pub value: Id<'a>,
    /// Where its value starts.
    pub offset: usize,
}
