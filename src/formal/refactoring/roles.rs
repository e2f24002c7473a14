//! Which schemas of a document are its state, its initialisation and its operations.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Result;
use super::claims::{Part, Variables};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::formal::logic::{Expr, Pred, Test};
use crate::formal::zed::{Document, Signature, World, exists, undecorated};

pub(super) struct Specification {
    pub document: Arc<Document>,
    pub state: String,
    pub components: Signature,
    pub init: Option<String>,
}

fn primed(name: &str) -> String {
    format!("{name}'")
}

fn schemas(document: &Document) -> impl Iterator<Item = (&str, &Signature)> {
    let named = document.schemas.iter().filter(|(name, _)| !name.starts_with(['Δ', 'Ξ']));
    named.filter_map(|(name, _)| Some((&**name, document.signature(name)?)))
}

pub(super) fn is_used(document: &Document, name: &str) -> bool {
    document.schemas.iter().any(|(_, used)| used.contains(name))
}

/// `Init`, `InitLibrary` and `LibraryInit` are named so, and `Finite` and `InitiatePayment` are not.
fn is_named_init(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    let starts = |(at, _): (usize, &str)| {
        at == 0 || name[..at].ends_with('_') || name[at..].starts_with('I')
    };
    lower.match_indices("init").any(starts) && !lower.contains("initiat")
}

fn has_all(signature: &Signature, state: &Signature, decoration: &str) -> bool {
    state.iter().all(|(name, kind)| signature.get(&format!("{name}{decoration}")) == Some(kind))
}

fn ambiguous(document: &Document, role: &str, names: [&str; 2]) -> Diagnostic {
    let [first, second] = names.map(quoted);
    Diagnostic::new(format!("both {first} and {second} could be meant; name one"))
        .in_field(role)
        .in_file(&document.file)
}

/// The largest schema without decorations that another one changes.
fn find_state(document: &Document) -> Result<&str> {
    let is_changed = |state| schemas(document).any(|(_, it)| has_all(it, state, "'"));
    let mut states = Vec::from_iter(schemas(document).filter(|&(name, state)| {
        !is_named_init(name)
            && !state.is_empty()
            && state.keys().all(|it| undecorated(it) == it)
            && is_changed(state)
    }));
    // A generic schema is the state only if no instance of it is.
    if states.iter().any(|(name, _)| !document.is_generic(name)) {
        states.retain(|(name, _)| !document.is_generic(name));
    }
    let has_delta =
        |name: &str| ['Δ', 'Ξ'].iter().any(|it| is_used(document, &format!("{it}{name}")));
    states.sort_by_key(|&(name, state)| std::cmp::Reverse((state.len(), has_delta(name))));
    let Some(&(name, state)) = states.first() else {
        let cause = if document.schemas.is_empty() {
            "it has no Z schema"
        } else if schemas(document).any(|(name, _)| document.is_generic(name)) {
            r"it has no state; if that is an instance of a generic schema, define it as in `State \defs Pool[DISK]`"
        } else {
            "it has no state: a schema whose components another one has with primes"
        };
        return Err(Diagnostic::new(cause).in_file(&document.file));
    };
    match states.iter().find(|(_, other)| !has_all(state, other, "")) {
        Some((other, _)) => Err(ambiguous(document, "state", [name, other])),
        None => Ok(name),
    }
}

fn find_init<'a>(document: &'a Document, state: &Signature) -> Result<Option<&'a str>> {
    let fits = |it: &Signature| has_all(it, state, "'") || has_all(it, state, "");
    let mut found =
        Vec::from_iter(schemas(document).filter(|&(name, it)| is_named_init(name) && fits(it)));
    if found.is_empty() {
        found.extend(schemas(document).filter(|&(name, it)| {
            it.len() == state.len() && has_all(it, state, "'") && !is_used(document, name)
        }));
    }
    // One that has a before-state too is more likely an operation, and one that is used a part.
    let rank = |&(name, it): &(&str, &Signature)| {
        (
            has_all(it, state, "'") && has_all(it, state, ""),
            found.iter().any(|(other, _)| {
                document.schemas.iter().any(|(user, used)| user == other && used.contains(name))
            }),
        )
    };
    let best = found.iter().map(rank).min();
    match Vec::from_iter(found.iter().filter(|it| Some(rank(it)) == best).map(|it| it.0))[..] {
        [first, second, ..] => Err(ambiguous(document, "init", [first, second])),
        ref rest => Ok(rest.first().copied()),
    }
}

impl Specification {
    /// What is not named is taken from a `machine` environment, or found by convention.
    pub fn new(document: Document, state: Option<&str>, init: Option<&str>) -> Result<Self> {
        let signature = |name: &str, role: &str| {
            document.signature(name).ok_or_else(|| {
                Diagnostic::new(format!("there is no schema {}", quoted(name)))
                    .in_field(role)
                    .in_file(&document.file)
            })
        };
        let unfit = |name: &str, role: &str, cause: &str| {
            Err(Diagnostic::new(format!("{} {cause}", quoted(name)))
                .in_field(role)
                .in_file(&document.file))
        };
        document.machine.iter().try_for_each(|name| signature(name, "machine").map(drop))?;
        let listed = |place: usize| document.machine.get(place).map(String::as_str);
        let state = state.or(listed(0)).map_or_else(|| find_state(&document), Ok)?;
        let components = signature(state, "state")?.clone();
        if components.is_empty() || components.keys().any(|it| undecorated(it) != it) {
            return unfit(
                state,
                "state",
                "is no state, which has components, and no decorated ones",
            );
        }
        let init = init
            .or(listed(1))
            .map_or_else(|| find_init(&document, &components), |it| Ok(Some(it)))?;
        if let Some(name) = init
            && let own = signature(name, "init")?
            && !has_all(own, &components, "'")
            && !has_all(own, &components, "")
        {
            return unfit(name, "init", "lacks some component of the state");
        }
        let state = state.to_owned();
        let init = init.map(String::from);
        Ok(Self { document: Arc::new(document), state, components, init })
    }

    pub fn schemas(&self) -> impl Iterator<Item = &str> {
        schemas(&self.document).map(|it| it.0)
    }

    pub fn is_state_or_init(&self, name: &str) -> bool {
        name == self.state || Some(name) == self.init.as_deref()
    }

    /// Whether a schema has some component of the state with this decoration.
    pub fn has_state(&self, name: &str, decoration: &str) -> bool {
        self.document.signature(name).is_some_and(|own| {
            self.components.keys().any(|it| own.contains_key(&format!("{it}{decoration}")))
        })
    }

    fn has_parameter(&self, name: &str, decoration: char) -> bool {
        self.document
            .signature(name)
            .is_some_and(|own| own.keys().any(|it| it.ends_with(decoration)))
    }

    /// Whether it is generic and the state is an instance, or the other way round.
    fn is_of_another_instance(&self, name: &str) -> bool {
        let differs = |(component, kind): (&String, _)| {
            self.components.get(undecorated(component)).is_some_and(|own| own != kind)
        };
        self.document.is_generic(name) != self.document.is_generic(&self.state)
            && self.document.signature(name).is_some_and(|own| own.iter().any(differs))
    }

    /// Whether it changes the state, gives an output from it, or tests an input against it.
    pub fn may_be_operation(&self, name: &str) -> bool {
        let has_parameter = self.has_parameter(name, '?') || self.has_parameter(name, '!');
        Some(name) != self.init.as_deref()
            && !self.is_of_another_instance(name)
            && (self.has_state(name, "'") || (self.has_state(name, "") && has_parameter))
    }

    /// Whether it has neither an after-state nor an output.
    pub fn is_condition(&self, name: &str) -> bool {
        !self.has_state(name, "'") && !self.has_parameter(name, '!')
    }

    /// A condition, or a schema without a before-state, is one only if no other schema uses it.
    pub fn is_operation(&self, name: &str) -> bool {
        let is_whole = self.has_state(name, "") && !self.is_condition(name);
        self.may_be_operation(name) && (is_whole || !is_used(&self.document, name))
    }

    /// Whether a `machine` environment lists the operations.
    pub fn has_listing(&self) -> bool {
        self.document.machine.len() >= 2
    }

    pub fn operations(&self) -> Vec<&str> {
        match self.document.machine.get(2..) {
            Some(listed) => listed.iter().map(String::as_str).collect(),
            None => self.schemas().filter(|name| self.is_operation(name)).collect(),
        }
    }

    /// Whether it may be only a part of other operations.
    pub fn is_helper(&self, name: &str) -> bool {
        !self.has_listing()
            && self
                .document
                .schemas
                .iter()
                .any(|(user, used)| used.contains(name) && self.is_operation(user))
    }

    /// An operation's inputs and outputs. Any other component that is not of the state counts as an input,
    /// but is hidden in an initialisation.
    pub fn parameters(&self, operation: &str) -> Result<Signature> {
        let mut own = self.document.signature(operation).cloned().unwrap_or_default();
        for (name, kind) in self
            .components
            .iter()
            .flat_map(|(name, kind)| [(name.clone(), kind), (primed(name), kind)])
        {
            if let Some(other) = own.remove(&name).filter(|other| other != kind) {
                let cause = format!(
                    "{} has the type {other} in {}, and {kind} in the state",
                    quoted(&name),
                    quoted(operation)
                );
                return Err(Diagnostic::new(cause).in_file(&self.document.file));
            }
        }
        own.retain(|name, _| Some(operation) != self.init.as_deref() || name.ends_with(['?', '!']));
        Ok(own)
    }

    pub fn variables(&self, decoration: &str, world: &mut World) -> Variables {
        self.components
            .iter()
            .map(|(name, kind)| (name.clone(), world.unknown(&format!("{name}{decoration}"), kind)))
            .collect()
    }

    /// The components that `values` lacks are hidden.
    fn instance(
        &self,
        name: &str,
        mut values: BTreeMap<String, Expr>,
        world: &mut World,
    ) -> Result<Pred> {
        let own = self.document.signature(name).into_iter().flatten();
        let hidden = Vec::from_iter(
            own.filter(|(it, _)| !values.contains_key(*it))
                .map(|(it, kind)| (it.clone(), world.unknown(it, kind))),
        );
        values.extend(hidden.iter().map(|(name, it)| (name.clone(), Expr::Name(it.slot))));
        let pred = self.document.instance(name, &values, world)?;
        Ok(if hidden.is_empty() {
            pred
        } else {
            exists(hidden.into_iter().map(|it| it.1).collect(), pred)
        })
    }

    pub fn invariant(&self, state: &Variables, world: &mut World) -> Result<Part> {
        Ok(Part::new(
            &self.state,
            &[state],
            self.instance(&self.state, named(state, "").collect(), world)?,
        ))
    }

    /// Without an initialisation, every state is initial.
    pub fn initial(&self, state: &Variables, world: &mut World) -> Result<Part> {
        let Some(name) = &self.init else { return Ok(Part::new("Init", &[state], Pred::all([]))) };
        let is_primed =
            self.document.signature(name).is_some_and(|it| has_all(it, &self.components, "'"));
        Ok(Part::new(
            name,
            &[state],
            self.instance(name, named(state, if is_primed { "'" } else { "" }).collect(), world)?,
        ))
    }

    /// An operation without any after-state leaves the state as it is. An initialisation without
    /// one describes the state that it leads to.
    pub fn step(
        &self,
        name: &str,
        [now, parameters, next]: [&Variables; 3],
        world: &mut World,
    ) -> Result<Part> {
        let is_unprimed = !self.has_state(name, "'");
        let only_looks = is_unprimed && Some(name) != self.init.as_deref();
        let plain = if is_unprimed && !only_looks { next } else { now };
        let values =
            named(plain, "").chain(named(parameters, "")).chain(named(next, "'")).collect();
        let same = named(next, "")
            .zip(named(now, ""))
            .filter(|_| only_looks)
            .map(|(a, b)| Test::Equal.of(a.1, b.1));
        // The states that an initialisation allows are a part of their own.
        let title =
            if self.is_state_or_init(name) { format!("{name} step") } else { name.to_owned() };
        Ok(Part::new(
            &title,
            &[now, parameters, next],
            Pred::all(same.chain([self.instance(name, values, world)?])),
        ))
    }
}

fn named(variables: &Variables, decoration: &str) -> impl Iterator<Item = (String, Expr)> {
    variables.iter().map(move |(name, it)| (format!("{name}{decoration}"), Expr::Name(it.slot)))
}
