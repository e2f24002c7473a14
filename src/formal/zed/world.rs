//! What the documents of one check share: their sets, their constants, and the slots of all names.

use std::collections::{BTreeMap, BTreeSet};

use super::Type;
use super::types::Typed;
use crate::base::diagnostic::quoted;
use crate::formal::logic::{Binary, Expr, Pred, Slot, Unary, Unknown, Value};

/// A given set or free type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Carrier {
    pub name: String,
    pub elements: Vec<String>,
    pub is_given: bool,
    pub has_constructors: bool,
}

/// The constants that a `gendef` has for some actual parameters.
#[derive(Debug)]
pub(super) struct Instance {
    pub constants: Vec<String>,
    pub axiom: Pred,
}

#[derive(Debug, Default)]
pub struct World {
    /// The size of a given set that `sizes` does not name.
    size: usize,
    sizes: BTreeMap<String, usize>,
    pub carriers: Vec<Carrier>,
    pub slots: Vec<(String, Type)>,
    pub constants: BTreeMap<String, Unknown>,
    pub has_sequences: bool,
    /// The numbers that the documents write.
    pub numbers: BTreeSet<i64>,
    /// The parts of formulas that have been made, which inclusion can multiply.
    pub(super) nodes: usize,
    /// The instances that a document has used so far, while it is being read.
    pub(super) instances: Option<Vec<Instance>>,
    /// Whether its formulas are thrown away once their types are checked.
    pub(super) is_only_for_types: bool,
}

impl World {
    pub fn new(size: usize, sizes: BTreeMap<String, usize>) -> Self {
        Self { size, sizes, ..Self::default() }
    }

    pub(super) fn given(&self, name: &str) -> Carrier {
        let elements = (1..=*self.sizes.get(name).unwrap_or(&self.size))
            .map(|number| format!("{name}{number}"));
        Carrier {
            name: name.to_owned(),
            elements: elements.collect(),
            is_given: true,
            has_constructors: false,
        }
    }

    /// Gives the whole set, and its elements in order.
    pub(super) fn add_set(&mut self, carrier: Carrier) -> Result<(Typed, Vec<Value>), String> {
        let name = carrier.name.clone();
        let elements = self.add_carrier(carrier).ok_or_else(|| {
            format!("{} is a given set in one place, and a free type in another", quoted(&name))
        })?;
        let expr = Expr::Literal(Value::set(elements.clone()));
        Ok((Typed { expr, kind: Type::Given(name).set() }, elements))
    }

    /// The constant of this name, which is new unless some document has it.
    pub(super) fn constant(&mut self, name: &str, kind: Type) -> Result<Typed, String> {
        if !self.constants.contains_key(name) {
            let unknown = self.unknown(name, &kind);
            self.constants.insert(name.to_owned(), unknown);
        }
        let slot = self.constants[name].slot;
        let known = self.kind(slot);
        if *known != kind {
            return Err(format!(
                "{} has the type {kind} here, and {known} elsewhere",
                quoted(name)
            ));
        }
        Ok(Typed { expr: Expr::Name(slot), kind })
    }

    /// Gives its elements. A free type may gain elements from another document.
    fn add_carrier(&mut self, carrier: Carrier) -> Option<Vec<Value>> {
        let place =
            self.carriers.iter().position(|it| it.name == carrier.name).unwrap_or_else(|| {
                self.carriers.push(Carrier { elements: Vec::new(), ..carrier.clone() });
                self.carriers.len() - 1
            });
        let known =
            Some(&mut self.carriers[place]).filter(|known| known.is_given == carrier.is_given)?;
        known.has_constructors |= carrier.has_constructors;
        let element = |name: String| {
            let index =
                known.elements.iter().position(|it| *it == name).unwrap_or(known.elements.len());
            known.elements.extend((index == known.elements.len()).then_some(name));
            Value::Element(place as u32, index as u32)
        };
        Some(carrier.elements.into_iter().map(element).collect())
    }

    /// All values of a type.
    pub fn domain(&self, kind: &Type) -> Expr {
        let product = |parts: &mut dyn Iterator<Item = &Type>| {
            parts
                .map(|part| self.domain(part))
                .reduce(|left, right| Binary::Product.of(left, right))
        };
        match kind {
            Type::Int | Type::Unknown => Expr::Integers(None),
            Type::Given(name) => {
                let sets = (0..).zip(&self.carriers).filter(|(_, it)| it.name == *name);
                Expr::Literal(Value::set(sets.flat_map(|(set, it)| {
                    (0..it.elements.len() as u32).map(move |at| Value::Element(set, at))
                })))
            }
            Type::Set(member) => Unary::Subsets.of(self.domain(member)),
            Type::Tuple(parts) => product(&mut parts.iter()).unwrap_or(Expr::Integers(None)),
            Type::Binding(fields) => product(&mut fields.values()).unwrap_or(Expr::Integers(None)),
        }
    }

    pub fn unknown(&mut self, name: &str, kind: &Type) -> Unknown {
        self.slots.push((name.to_owned(), kind.clone()));
        Unknown { slot: self.slots.len() - 1, domain: self.domain(kind) }
    }

    pub fn name(&self, slot: Slot) -> &str {
        &self.slots[slot].0
    }

    pub fn kind(&self, slot: Slot) -> &Type {
        &self.slots[slot].1
    }

    /// A value as Z prints it.
    pub fn spelled(&self, value: &Value, kind: &Type) -> String {
        let joined = |parts: Vec<String>| parts.join(", ");
        match (value, kind) {
            (Value::Element(set, index), _) => {
                self.carriers[*set as usize].elements[*index as usize].clone()
            }
            (Value::Set(members), _) if members.is_empty() => "∅".to_owned(),
            (Value::Set(members), Type::Set(member)) => match (sequence(members), kind.sides()) {
                (Some(items), Some([_, item])) if self.has_sequences => format!(
                    "⟨{}⟩",
                    joined(items.iter().map(|it| self.spelled(it, &item)).collect())
                ),
                _ => format!(
                    "{{{}}}",
                    joined(members.iter().map(|it| self.spelled(it, member)).collect())
                ),
            },
            (_, Type::Tuple(kinds)) => {
                let parts =
                    Vec::from_iter(parts(value, kinds.len()).into_iter().zip(kinds.iter()).map(
                        |(part, kind)| match kind {
                            Type::Tuple(inner) if inner.len() == 2 => {
                                format!("({})", self.spelled(part, kind))
                            }
                            _ => self.spelled(part, kind),
                        },
                    ));
                if parts.len() == 2 { parts.join(" ↦ ") } else { format!("({})", joined(parts)) }
            }
            (_, Type::Binding(fields)) => {
                let field =
                    |(part, (name, kind))| format!("{name} == {}", self.spelled(part, kind));
                format!(
                    "⟨| {} |⟩",
                    joined(
                        parts(value, fields.len())
                            .into_iter()
                            .zip(fields.iter())
                            .map(field)
                            .collect()
                    )
                )
            }
            _ => value.spelled(&Vec::from_iter(self.carriers.iter().map(|it| it.elements.clone()))),
        }
    }
}

fn parts(tuple: &Value, count: usize) -> Vec<&Value> {
    match tuple {
        Value::Pair(pair) if count > 1 => [parts(&pair.0, count - 1), vec![&pair.1]].concat(),
        _ => vec![tuple],
    }
}

fn sequence(members: &[Value]) -> Option<Vec<&Value>> {
    let items = members.iter().zip(1..).map(|(member, place)| match member {
        Value::Pair(pair) if pair.0 == Value::Int(place) => Some(&pair.1),
        _ => None,
    });
    items.collect()
}
