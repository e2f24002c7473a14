//! The finite part of a model that is executed: what a user asks for, and what it came to.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::base::diagnostic::{Diagnostic, counted, grouped, quoted};
use crate::formal::logic::parse_range;

pub(super) const MAX_SET_SIZE: usize = 1000;
const MAX_INTEGERS: i64 = 100_000;
const MAX_CHOICES: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Scope {
    /// Sizes of carrier sets. The others get theirs from the axioms, or one near 3 that fits them.
    pub sets: BTreeMap<String, usize>,
    /// Values of constants, in Event-B. The others take the values that the axioms allow.
    pub constants: BTreeMap<String, String>,
    /// The least and greatest value of an integer that nothing else bounds.
    pub integers: [i64; 2],
    /// Whether such an integer also takes the numbers that it is compared with, and their
    /// neighbours. It does unless the range was given.
    #[serde(default)]
    pub tries_thresholds: bool,
    /// Whether a constant that no event, invariant, variant or theorem speaks of takes only one
    /// value. It does, except in a scope that was stored without this field.
    #[serde(default)]
    pub skips_unused: bool,
    /// The most choices of constants that are followed.
    pub choices: usize,
}

impl Default for Scope {
    fn default() -> Self {
        Self {
            sets: BTreeMap::new(),
            constants: BTreeMap::new(),
            integers: [-1, 3],
            tries_thresholds: true,
            skips_unused: true,
            choices: 1000,
        }
    }
}

fn split<'a>(text: &'a str, shape: &str, field: &str) -> Result<(String, &'a str), Diagnostic> {
    let (name, value) = (text.split_once('='))
        .filter(|(name, value)| !name.trim().is_empty() && !value.trim().is_empty())
        .ok_or_else(|| {
            Diagnostic::new(format!("expected {shape}, not {}", quoted(text))).in_field(field)
        })?;
    Ok((name.trim().to_owned(), value.trim()))
}

fn twice(name: &str, field: &str) -> Diagnostic {
    Diagnostic::new(format!("{} is given twice", quoted(name))).in_field(field)
}

impl Scope {
    /// Takes `NAME=SIZE`.
    pub fn add_set(&mut self, text: &str) -> Result<(), Diagnostic> {
        let (name, size) = split(text, "NAME=SIZE", "set")?;
        let refusal = || {
            Diagnostic::new(format!("a size is a whole number, not {}", quoted(size)))
                .in_field("set")
        };
        self.sets
            .insert(name.clone(), size.parse().map_err(|_| refusal())?)
            .map_or(Ok(()), |_| Err(twice(&name, "set")))
    }

    /// Takes `NAME=VALUE`.
    pub fn add_constant(&mut self, text: &str) -> Result<(), Diagnostic> {
        let (name, value) = split(text, "NAME=VALUE", "constant")?;
        self.constants
            .insert(name.clone(), value.to_owned())
            .map_or(Ok(()), |_| Err(twice(&name, "constant")))
    }

    /// Takes several of each, which replace those of the same name that it has.
    pub fn add<'a>(
        &mut self,
        mut sets: impl Iterator<Item = &'a str>,
        mut constants: impl Iterator<Item = &'a str>,
    ) -> Result<(), Diagnostic> {
        let mut given = Self::default();
        sets.try_for_each(|text| given.add_set(text))?;
        constants.try_for_each(|text| given.add_constant(text))?;
        self.sets.append(&mut given.sets);
        self.constants.append(&mut given.constants);
        Ok(())
    }

    /// Takes `LOW..HIGH`.
    pub fn set_integers(&mut self, text: &str) -> Result<(), Diagnostic> {
        let refusal =
            || Diagnostic::new(format!("expected a range such as -1..3, not {}", quoted(text)));
        self.integers = parse_range(text).ok_or_else(|| refusal().in_field("integers"))?;
        self.tries_thresholds = false;
        Ok(())
    }

    pub fn check(&self) -> Result<(), Diagnostic> {
        let refuse = |field: &str, most: &dyn fmt::Display, what: &str| {
            Err(Diagnostic::new(format!("there must be 1 to {} {what}", grouped(most)))
                .in_field(field))
        };
        if let Some((name, _)) =
            self.sets.iter().find(|(_, size)| !(1..=MAX_SET_SIZE).contains(size))
        {
            refuse("set", &MAX_SET_SIZE, &format!("elements in {}", quoted(name)))
        } else if !(0..MAX_INTEGERS).contains(&self.integers[1].saturating_sub(self.integers[0])) {
            refuse("integers", &MAX_INTEGERS, "integers in the range")
        } else if !(1..=MAX_CHOICES).contains(&self.choices) {
            refuse("choices", &MAX_CHOICES, "choices")
        } else {
            Ok(())
        }
    }
}

/// What a result holds for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[non_exhaustive]
pub struct ScopeReport {
    pub sets: Vec<SetReport>,
    /// The constants that the user fixed.
    pub constants: BTreeMap<String, String>,
    /// How many choices of constants were followed. Of those that differ only in the names of elements, not all are.
    pub choices: usize,
    /// Whether the axioms allow more of them, which were left out.
    pub has_more_choices: bool,
    /// The constants that nothing but axioms speaks of. Each choice has just one value for them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unused_constants: Vec<String>,
    pub integers: [i64; 2],
    /// Whether each integer also took the numbers that it is compared with, and their neighbours.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub tries_thresholds: bool,
    /// The names for which only those integers were tried, and three next to each of their bounds.
    pub narrowed: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct SetReport {
    pub name: String,
    pub size: usize,
    /// Whether constants name its elements.
    pub is_enumerated: bool,
}

impl ScopeReport {
    /// The scope in words. `choices` says what holds of the constants that were not fixed.
    pub(super) fn spelled_with(&self, choices: &str) -> String {
        let sets = self
            .sets
            .iter()
            .map(|set| format!("{} has {}", set.name, counted(set.size, "element")));
        let mut parts = Vec::from_iter(
            sets.chain(self.constants.iter().map(|(name, value)| format!("{name} = {value}"))),
        );
        parts.push(choices.to_owned());
        if !self.unused_constants.is_empty() {
            let names = self.unused_constants.join(", ");
            parts.push(format!("any one value for {names}, which the machine does not use"));
        }
        if !self.narrowed.is_empty() {
            let [low, high] = self.integers;
            let names = self.narrowed.join(", ");
            let compared = if self.tries_thresholds { " or to a number in the model" } else { "" };
            parts.push(format!(
                "only the integers {low}..{high}, and those next to a bound{compared}, for {names}"
            ));
        }
        parts.join("; ")
    }
}

impl fmt::Display for ScopeReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let only = if self.has_more_choices { "only " } else { "" };
        let choices = format!("{only}{} of constants", counted(self.choices, "choice"));
        f.write_str(&self.spelled_with(&choices))
    }
}
