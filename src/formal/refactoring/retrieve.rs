//! The retrieve relation: which states of the two specifications stand for each other.

use std::collections::BTreeMap;

use super::claims::{Part, Variables};
use super::roles::{Specification, is_used};
use super::{LatexFile, Result, Side};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::formal::logic::{Expr, Pred, Test};
use crate::formal::zed::{Document, Signature, World};

pub(super) struct Retrieve {
    /// Components that are equal, before and after.
    equal: Vec<[String; 2]>,
    written: Option<Written>,
    pub is_identity: bool,
    pub description: String,
}

struct Written {
    document: Document,
    schema: String,
    meanings: Meanings,
}

/// The state's component that each of a schema's stands for.
type Meanings = BTreeMap<String, (Side, String)>;

fn meanings(own: &Signature, states: [&Signature; 2]) -> Option<Meanings> {
    let meaning = |(name, kind): (&String, _)| {
        let plain = [Some(&**name), Some(name), name.strip_suffix("_0"), name.strip_suffix("_1")];
        let mut ways = Side::BOTH
            .into_iter()
            .cycle()
            .zip(plain)
            .filter_map(|(side, plain)| Some((side, plain?.to_owned())));
        Some((
            name.clone(),
            ways.find(|(side, plain)| states[*side as usize].get(plain) == Some(kind))?,
        ))
    };
    own.iter().map(meaning).collect()
}

fn listed<'a>(names: impl IntoIterator<Item = &'a String>) -> String {
    Vec::from_iter(names.into_iter().map(|it| quoted(it))).join(", ")
}

impl Retrieve {
    pub fn new(
        sides: &[Specification; 2],
        source: Option<&LatexFile>,
        world: &mut World,
    ) -> Result<Self> {
        let states = sides.each_ref().map(|it| &it.components);
        let shared = states[0].iter().filter(|(name, kind)| states[1].get(*name) == Some(kind));
        let mut equal = Vec::from_iter(shared.map(|(name, _)| [name.clone(), name.clone()]));
        let Some(source) = source else { return Self::by_convention(states, equal) };
        let others = [
            (&sides[0].document, "Before", &*sides[0].state),
            (&sides[1].document, "After", &*sides[1].state),
        ];
        let document = Document::read_beside(&source.name, &source.text, others, world)?;
        let refuse = |cause: &str| Diagnostic::new(cause).in_file(&source.name);
        if let Some(name) = document
            .constants
            .iter()
            .find(|it| !sides.iter().any(|side| side.document.constants.contains(*it)))
        {
            return Err(refuse(&format!(
                "the constant {} belongs in one of the specifications",
                quoted(name)
            )));
        }
        let is_own = |name: &String| {
            sides.iter().all(|it| it.state != *name && it.init.as_ref() != Some(name))
        };
        if !document.axioms.is_empty() {
            return Err(refuse(
                "an axiom belongs in one of the specifications; for a constant with a new name, give a rename",
            ));
        }
        let schemas = document
            .schemas
            .iter()
            .map(|it| &it.0)
            .filter(|name| is_own(name) && !is_used(&document, name));
        let mut found = schemas
            .filter_map(|name| Some((name.clone(), meanings(document.signature(name)?, states)?)));
        let (schema, meanings) = found
            .next()
            .ok_or_else(|| refuse("it has no schema whose components are all of the two states"))?;
        if let Some((other, _)) = found.next() {
            return Err(refuse(&format!(
                "both {} and {} could be the relation; keep one",
                quoted(&schema),
                quoted(&other)
            )));
        }
        equal.retain(|[name, _]| {
            !meanings.iter().any(|(own, (_, plain))| plain == name && own != name)
        });
        let description = format!("they are related by the schema {schema}");
        Ok(Self {
            equal,
            written: Some(Written { document, schema, meanings }),
            is_identity: false,
            description,
        })
    }

    /// Components are matched by name, and the others by a type that only one on each side has.
    fn by_convention(states: [&Signature; 2], mut equal: Vec<[String; 2]>) -> Result<Self> {
        let rest = |equal: &[[String; 2]], side: usize| {
            Signature::from_iter(
                states[side]
                    .clone()
                    .into_iter()
                    .filter(|(name, _)| !equal.iter().any(|it| it[side] == *name)),
            )
        };
        let unnamed = [0, 1].map(|side| rest(&equal, side));
        let mut description = "components of the same name are equal".to_owned();
        for kind in unnamed[0].values() {
            let [ours, theirs] = unnamed
                .each_ref()
                .map(|all| Vec::from_iter(all.keys().filter(|name| all[*name] == *kind)));
            if let ([old], [new]) = (&ours[..], &theirs[..]) {
                description += &format!("; {old} is {new}");
                equal.push([old, new].map(|it| it.to_string()));
            }
        }
        let [old, new] = [0, 1].map(|side| rest(&equal, side));
        if !old.is_empty() && !new.is_empty() {
            let old = listed(old.keys());
            let new = listed(new.keys());
            return Err(Diagnostic::new(format!(
                "the state had {old} and now has {new}; give a retrieve relation, or renames"
            ))
            .in_field("retrieve"));
        }
        let free = Vec::from_iter(old.keys().chain(new.keys()).cloned());
        if !free.is_empty() {
            description += &format!("; only the invariant constrains {}", free.join(", "));
        }
        Ok(Self { equal, written: None, is_identity: free.is_empty(), description })
    }

    /// Whether it leaves something open that the user might have related.
    pub fn is_loose_guess(&self) -> bool {
        self.written.is_none() && !self.is_identity
    }

    pub fn between(&self, states: [&Variables; 2], world: &mut World) -> Result<Part> {
        let value = |side: Side, name: &String| Expr::Name(states[side as usize][name].slot);
        let mut parts =
            Vec::from_iter(self.equal.iter().map(|[old, new]| {
                Test::Equal.of(value(Side::Before, old), value(Side::After, new))
            }));
        if let Some(Written { document, schema, meanings }) = &self.written {
            let values =
                meanings.iter().map(|(own, (side, plain))| (own.clone(), value(*side, plain)));
            parts.push(document.instance(schema, &values.collect(), world)?);
        }
        Ok(Part::new("Retrieve", &states, Pred::all(parts)))
    }
}
