//! What a file calls the states of its model.

use std::borrow::Cow;

use super::StateId;

/// A name is shown at every step of a word, so a longer one is cut short.
const MAX_NAME_LENGTH: usize = 100;

/// The name of each state, in one text. A state without a name goes by its number.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StateNames {
    text: String,
    ends: Vec<usize>,
}

impl StateNames {
    pub fn of(&self, state: StateId) -> Cow<'_, str> {
        let Some(&end) = self.ends.get(state.index()) else { return state.0.to_string().into() };
        let start = state.index().checked_sub(1).map_or(0, |before| self.ends[before]);
        self.text[start..end].into()
    }

    /// The names come in the order of their states.
    pub fn iter(&self) -> impl Iterator<Item = Cow<'_, str>> {
        (0..self.ends.len()).map(|index| self.of(StateId::new(index)))
    }

    /// About what they take as a list in JSON.
    pub fn bytes(&self) -> usize {
        self.text.len() + r#""","#.len() * self.ends.len()
    }
}

impl<Name: AsRef<str>> FromIterator<Name> for StateNames {
    fn from_iter<Names: IntoIterator<Item = Name>>(names: Names) -> Self {
        let mut all = Self::default();
        for name in names {
            let mut characters = name.as_ref().chars();
            all.text.extend(characters.by_ref().take(MAX_NAME_LENGTH));
            all.text.extend(characters.next().map(|_| '…'));
            all.ends.push(all.text.len());
        }
        all
    }
}
