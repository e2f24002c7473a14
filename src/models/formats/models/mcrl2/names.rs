//! Labels as mCRL2 actions. A name depends on its label alone, so separate files agree.

use std::fmt;

/// Keywords, built-in functions, and the names in every file that we write.
const RESERVED: &str = "\
    act allow bes block comm condeq condsm cons delay delta dist div end eqinf eqn eqninf exists \
    false forall form glob hide in inf init lambda map mod mu nil nu pbes pres proc rename res \
    sort struct sum sup tau true val var whr yaled Bag Bool FBag FSet Int List Nat Pos Real Set \
    abs ceil count exp floor head if max min pick pred rhead round rtail sqrt succ tail Bag2Set \
    Int2Nat Int2Pos Int2Real Nat2Int Nat2Pos Nat2Real Pos2Int Pos2Nat Pos2Real Real2Int Real2Nat \
    Real2Pos Set2Bag Spec States Value s";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Action {
    pub name: String,
    pub arguments: Vec<String>,
}

impl Action {
    /// `name(a,b)` keeps its structure. Any other text becomes one name.
    pub fn of(text: &str) -> Self {
        let call = text.strip_suffix(')').and_then(|text| text.split_once('('));
        match call.filter(|(name, list)| {
            !(name.is_empty() || list.is_empty() || list.contains(['(', ')']))
        }) {
            Some((name, list)) => Self {
                name: identifier(name),
                arguments: list.split(',').map(identifier).collect(),
            },
            None => Self { name: identifier(text), arguments: Vec::new() },
        }
    }

    /// An action that no label gives: its one apostrophe does not follow a lone `x`.
    pub fn marker(word: &str) -> Self {
        Self { name: format!("{word}'"), arguments: Vec::new() }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.arguments[..] {
            [] => f.write_str(&self.name),
            arguments => write!(f, "{}({})", self.name, arguments.join(",")),
        }
    }
}

/// Each character that cannot be in a name becomes its hexadecimal code between apostrophes.
/// What is then no free name gets `x'` in front. Only those have an odd number of apostrophes,
/// so no two texts get the same name.
fn identifier(text: &str) -> String {
    let mut name = String::new();
    for character in text.chars() {
        if character.is_ascii_alphanumeric() || character == '_' {
            name.push(character);
        } else {
            name += &format!("'{:x}'", u32::from(character));
        }
    }
    let is_state = name.strip_prefix('s').is_some_and(|rest| rest.parse::<u32>().is_ok());
    let is_free = name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && !is_state
        && !RESERVED.split(' ').any(|word| word == name);
    if is_free { name } else { format!("x'{name}") }
}

/// The inside of `|…|`, in which some adapters wrap each label.
pub(super) fn between_bars(label: &str) -> Option<&str> {
    fn inside(text: &str) -> Option<&str> {
        text.strip_prefix('|')?.strip_suffix('|')
    }
    inside(label).filter(|text| inside(text).is_none())
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn labels_keep_their_structure_and_become_legal() {
        for (label, action) in [
            ("PCS(Running)", "PCS(Running)"),
            ("ACK+PSH(V,V,1)", "ACK'2b'PSH(V,V,x'1)"),
            ("init(true,s3)", "x'init(x'true,x's3)"),
            ("close()", "close'28''29'"),
            ("é", "x''e9'"),
            ("", "x'"),
        ] {
            assert_eq!(Action::of(label).to_string(), action);
        }
    }

    #[test]
    fn no_two_short_labels_share_an_action() {
        let (mut labels, mut seen) = (vec![String::new()], HashMap::new());
        while let Some(label) = labels.pop() {
            if label.len() < 5 {
                labels.extend("xs27'(),".chars().map(|next| format!("{label}{next}")));
            }
            assert_eq!(seen.insert(Action::of(&label).to_string(), label), None);
        }
        assert_eq!(seen.len(), 37_449);
    }
}
