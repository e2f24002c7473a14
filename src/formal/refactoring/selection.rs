//! What becomes of each schema of two specifications, so that none is passed over.

use std::collections::BTreeMap;

use super::roles::{Specification, is_used};
use super::{Options, Result};
use crate::base::diagnostic::{Diagnostic, quoted};

#[derive(Default)]
pub(super) struct Selection {
    /// The operations that are compared with those of the same name.
    pub compared: Vec<String>,
    /// Operations that the refactoring has removed, and that others had used as parts.
    pub deleted_parts: Vec<String>,
    /// Schemas that are neither a state, an initialisation, an operation nor a part of one.
    pub idle: Vec<String>,
    pub warnings: Vec<String>,
}

fn add(names: &mut Vec<String>, name: &str) {
    if !names.iter().any(|it| it == name) {
        names.push(name.to_owned());
    }
}

/// A user may call a schema by its name before or after the refactoring.
fn spellings<'a>(
    name: &'a String,
    undoing: &'a BTreeMap<String, String>,
) -> impl Iterator<Item = &'a String> {
    [name].into_iter().chain(undoing.get(name))
}

fn asked_operation(
    name: &String,
    sides: [&Specification; 2],
    undoing: &BTreeMap<String, String>,
) -> Result<String> {
    let found = spellings(name, undoing).find(|name| sides.iter().any(|it| it.is_operation(name)));
    found.cloned().ok_or_else(|| {
        let known = sides[0].operations().join(", ");
        Diagnostic::new(format!("there is no operation {}; there are {known}", quoted(name)))
            .in_field("operation")
    })
}

fn named_helper(
    name: &String,
    sides: [&Specification; 2],
    undoing: &BTreeMap<String, String>,
    asked: &[String],
) -> Result<String> {
    let refuse = |cause: String| Err(Diagnostic::new(cause).in_field("helper"));
    let is_schema = |name: &&String| sides.iter().any(|it| it.document.signature(name).is_some());
    match spellings(name, undoing).find(is_schema) {
        None => refuse(format!("there is no schema {}", quoted(name))),
        Some(found) if sides.iter().any(|it| it.is_state_or_init(found)) => {
            refuse(format!("{} is the state or the initialisation", quoted(name)))
        }
        Some(found) if asked.contains(found) => {
            refuse(format!("{} is named as an operation too", quoted(name)))
        }
        Some(found) => Ok(found.clone()),
    }
}

impl Selection {
    pub fn new(
        sides: [&Specification; 2],
        options: &Options,
        undoing: &BTreeMap<String, String>,
    ) -> Result<Self> {
        let asked = options.operations.iter().map(|name| asked_operation(name, sides, undoing));
        let mut selection = Self { compared: asked.collect::<Result<_>>()?, ..Self::default() };
        let helper = |name| named_helper(name, sides, undoing, &selection.compared);
        let helpers = options.helpers.iter().map(helper).collect::<Result<Vec<_>>>()?;
        let is_open = |name: &&str| !helpers.iter().any(|it| it == name);
        if options.operations.is_empty() {
            selection.choose_operations(sides, is_open);
        }
        for side in sides {
            // The user has left out the operations that were not asked for.
            let is_left_out = |name| !options.operations.is_empty() && side.is_operation(name);
            for name in side.schemas().filter(is_open).filter(|name| !is_left_out(name)) {
                let has_role = side.is_state_or_init(name)
                    || selection.compared.iter().any(|it| it == name)
                    || is_used(&side.document, name);
                if !has_role {
                    add(&mut selection.idle, name);
                }
            }
        }
        if !options.operations.is_empty() && !selection.idle.is_empty() {
            let idle = std::mem::take(&mut selection.idle);
            selection.warnings.push(format!("not compared: {}", idle.join(", ")));
        }
        Ok(selection)
    }

    fn choose_operations(&mut self, sides: [&Specification; 2], is_open: impl Fn(&&str) -> bool) {
        let has_listing = sides.iter().any(|it| it.has_listing());
        let is_shared = |name: &str| sides.iter().all(|it| it.may_be_operation(name));
        for (is_before, side) in [true, false].into_iter().zip(sides) {
            let is_own_part = |name: &&str| side.is_helper(name) && !is_shared(name);
            if side.has_listing() || !has_listing {
                let own = side.operations().into_iter().filter(&is_open);
                own.filter(|it| !is_own_part(it)).for_each(|name| add(&mut self.compared, name));
            }
            let parts = side.schemas().filter(&is_open).filter(is_own_part);
            // Nothing can have relied on a new part, and one that only tests the state is a condition.
            let (deleted, harmless): (Vec<_>, Vec<_>) = parts
                .filter(|name| side.may_be_operation(name))
                .partition(|name| is_before && !side.is_condition(name));
            self.deleted_parts.extend(deleted.into_iter().map(String::from));
            if !harmless.is_empty() {
                self.warnings.push(format!(
                    "compared only as a part of other operations, as only {} has it: {}",
                    side.document.file,
                    harmless.join(", ")
                ));
            }
        }
        self.deleted_parts.retain(|name| !self.compared.contains(name));
    }
}
