//! Finite values.

use std::sync::Arc;

use super::{ILL_TYPED, Result};

/// Pairs are ordered by their first part, so a relation's members are grouped by it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Bool(bool),
    Int(i64),
    /// The number of a carrier set, and a place in it.
    Element(u32, u32),
    Pair(Arc<(Value, Value)>),
    /// Sorted, and without repeats.
    Set(Arc<[Value]>),
}

impl Value {
    pub fn pair(first: Self, second: Self) -> Self {
        Self::Pair(Arc::new((first, second)))
    }

    pub fn set(members: impl IntoIterator<Item = Self>) -> Self {
        Self::Set(sorted(Vec::from_iter(members)))
    }

    pub(super) fn int(&self) -> Result<i64> {
        if let Self::Int(number) = self { Ok(*number) } else { Err(ILL_TYPED) }
    }

    pub(super) fn parts(&self) -> Result<(&Self, &Self)> {
        if let Self::Pair(pair) = self { Ok((&pair.0, &pair.1)) } else { Err(ILL_TYPED) }
    }

    pub(super) fn members(&self) -> Result<&Arc<[Self]>> {
        if let Self::Set(members) = self { Ok(members) } else { Err(ILL_TYPED) }
    }

    /// An upper bound, since values share their parts.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Pair(pair) => 16 + pair.0.bytes() + pair.1.bytes(),
                Self::Set(members) => 16 + members.iter().map(Self::bytes).sum::<usize>(),
                _ => 0,
            }
    }

    /// The value as Event-B writes it. `names` has the elements of each carrier set.
    pub fn spelled(&self, names: &[Vec<String>]) -> String {
        match self {
            Self::Bool(true) => "TRUE".to_owned(),
            Self::Bool(false) => "FALSE".to_owned(),
            Self::Int(number) => number.to_string(),
            Self::Element(set, index) => names[*set as usize][*index as usize].clone(),
            Self::Pair(pair) => match (pair.0.spelled(names), &pair.1) {
                (first, second @ Self::Pair(_)) => format!("{first} ↦ ({})", second.spelled(names)),
                (first, second) => format!("{first} ↦ {}", second.spelled(names)),
            },
            Self::Set(members) if members.is_empty() => "∅".to_owned(),
            Self::Set(members) => {
                let members = Vec::from_iter(members.iter().map(|it| it.spelled(names)));
                format!("{{{}}}", members.join(", "))
            }
        }
    }
}

pub(super) fn sorted(mut members: Vec<Value>) -> Arc<[Value]> {
    members.sort();
    members.dedup();
    members.into()
}
