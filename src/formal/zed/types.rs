//! Z's types. Only the members of an empty set or sequence are ever unknown.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::sync::Arc;

use crate::formal::logic::Expr;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Type {
    Unknown,
    Int,
    /// A given set or free type.
    Given(String),
    Set(Arc<Type>),
    /// Its values are pairs, nested to the left.
    Tuple(Arc<[Type]>),
    /// Its values are tuples, in the order of the names.
    Binding(Arc<BTreeMap<String, Type>>),
}

impl Type {
    pub fn set(self) -> Self {
        Self::Set(Arc::new(self))
    }

    pub fn relation(from: Self, to: Self) -> Self {
        Self::Tuple([from, to].into()).set()
    }

    pub fn sequence(self) -> Self {
        Self::relation(Self::Int, self)
    }

    pub fn member(&self) -> Option<Self> {
        match self {
            Self::Set(member) => Some(Self::clone(member)),
            Self::Unknown => Some(Self::Unknown),
            _ => None,
        }
    }

    pub fn sides(&self) -> Option<[Self; 2]> {
        match self.member()? {
            Self::Tuple(parts) => <[Self; 2]>::try_from(parts.to_vec()).ok(),
            Self::Unknown => Some([Self::Unknown, Self::Unknown]),
            _ => None,
        }
    }

    /// The type that both are, if there is one.
    pub fn joined(&self, other: &Self) -> Option<Self> {
        match (self, other) {
            (Self::Unknown, known) | (known, Self::Unknown) => Some(known.clone()),
            (Self::Set(ours), Self::Set(theirs)) => Some(ours.joined(theirs)?.set()),
            (Self::Tuple(ours), Self::Tuple(theirs)) if ours.len() == theirs.len() => ours
                .iter()
                .zip(theirs.iter())
                .map(|(a, b)| a.joined(b))
                .collect::<Option<_>>()
                .map(Self::Tuple),
            _ => (self == other).then(|| self.clone()),
        }
    }

    pub(super) fn is_known(&self) -> bool {
        match self {
            Self::Unknown => false,
            Self::Set(member) => member.is_known(),
            Self::Tuple(parts) => parts.iter().all(Self::is_known),
            Self::Binding(fields) => fields.values().all(Self::is_known),
            Self::Int | Self::Given(_) => true,
        }
    }

    /// Notes what `other` has in the place of each given set.
    pub(super) fn match_parts(&self, other: &Self, found: &mut BTreeMap<String, Self>) {
        match (self, other) {
            (Self::Given(name), _) => {
                let known = found.entry(name.clone()).or_insert(Self::Unknown);
                if let Some(both) = known.joined(other) {
                    *known = both;
                }
            }
            (Self::Set(ours), Self::Set(theirs)) => ours.match_parts(theirs, found),
            (Self::Tuple(ours), Self::Tuple(theirs)) => {
                ours.iter().zip(theirs.iter()).for_each(|(a, b)| a.match_parts(b, found));
            }
            (Self::Binding(ours), Self::Binding(theirs)) => {
                ours.values().zip(theirs.values()).for_each(|(a, b)| a.match_parts(b, found));
            }
            _ => {}
        }
    }

    /// Whether it has more than `room` parts, which it uses up.
    pub(super) fn overflows(&self, room: &mut usize) -> bool {
        *room = room.saturating_sub(1);
        *room == 0
            || match self {
                Self::Set(member) => member.overflows(room),
                Self::Tuple(parts) => parts.iter().any(|part| part.overflows(room)),
                Self::Binding(fields) => fields.values().any(|field| field.overflows(room)),
                _ => false,
            }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let inner = |part: &Self| {
            if let Self::Tuple(_) = part { format!("({part})") } else { part.to_string() }
        };
        match self {
            Self::Unknown => f.write_str("?"),
            Self::Int => f.write_str("ℤ"),
            Self::Given(name) => f.write_str(name),
            Self::Set(member) => write!(f, "ℙ {}", inner(member)),
            Self::Tuple(parts) => f.write_str(&Vec::from_iter(parts.iter().map(inner)).join(" × ")),
            Self::Binding(fields) => write!(
                f,
                "[{}]",
                Vec::from_iter(fields.iter().map(|(name, kind)| format!("{name}: {kind}")))
                    .join("; ")
            ),
        }
    }
}

#[derive(Clone)]
pub(super) struct Typed {
    pub expr: Expr,
    pub kind: Type,
}

pub(super) type Locals = HashMap<String, Typed>;
