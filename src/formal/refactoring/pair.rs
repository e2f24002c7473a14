//! Two specifications, read and matched, with the formulas that claims about them are made of.

use std::collections::BTreeMap;

use super::claims::{Leftover, Part, Variables};
use super::needs::Needs;
use super::request::Sizes;
use super::retrieve::Retrieve;
use super::roles::Specification;
use super::selection::Selection;
use super::{Request, Result, Side};
use crate::formal::logic::{Bounds, Pred};
use crate::formal::zed::{Document, Signature, World};

pub(super) struct Pair {
    pub world: World,
    pub bounds: Bounds,
    pub sides: [Model; 2],
    pub retrieve: Retrieve,
    /// The retrieve relation between the before-states, and between the after-states.
    pub related: [Part; 2],
    /// The retrieve relation between each side's before-state and the other's after-state.
    pub crossed: [Part; 2],
    pub operations: Vec<(String, Comparison)>,
    /// The initialisations as an operation, if they have more than the states that they allow.
    pub start: Option<Comparison>,
    pub deleted_parts: Vec<DeletedPart>,
    pub leftovers: Vec<Leftover>,
    pub needs: Needs,
    pub is_scope_given: bool,
    /// Why no verdict may be "preserved".
    pub unchecked: Vec<String>,
    /// Whether each side has text that is not read, and may define a schema that it seems to lack.
    pub is_partly_read: [bool; 2],
    pub renames: BTreeMap<String, String>,
    pub warnings: Vec<String>,
}

/// The formulas of two operations, or why they cannot be compared.
pub(super) type Comparison = std::result::Result<Operation, String>;

/// An operation that only the first specification has, where others use it as a part.
pub(super) struct DeletedPart {
    pub name: String,
    /// It, beside each operation of the second specification that has its inputs and outputs.
    pub candidates: Vec<(String, Operation)>,
}

pub(super) struct Model {
    pub specification: Specification,
    pub constants: Variables,
    pub axioms: Part,
    pub now: Variables,
    pub next: Variables,
    /// The invariant of `now`, and that of `next`.
    pub invariant: [Part; 2],
    /// It says that `next` is an initial state.
    pub initial: Part,
}

pub(super) struct Operation {
    pub inputs: Variables,
    pub outputs: Variables,
    pub steps: [Part; 2],
    /// For asking what else a side can answer: other outputs, and each side's step with them.
    pub other_outputs: Variables,
    pub other_steps: [Part; 2],
}

pub(super) fn declare(signature: &Signature, world: &mut World) -> Variables {
    signature.iter().map(|(name, kind)| (name.clone(), world.unknown(name, kind))).collect()
}

impl Model {
    pub fn new(specification: Specification, side: Side, world: &mut World) -> Result<Self> {
        let document = &specification.document;
        let [now, next] = ["", "'"].map(|it| specification.variables(it, world));
        let constants = Variables::from_iter(
            document.constants.iter().map(|name| (name.clone(), world.constants[name].clone())),
        );
        let axioms = Part::new("axioms", &[], Pred::all(document.axioms.clone())).of(side);
        let invariant = [
            specification.invariant(&now, world)?.of(side),
            specification.invariant(&next, world)?.of(side),
        ];
        let initial = specification.initial(&next, world)?.of(side);
        Ok(Self { specification, constants, axioms, now, next, invariant, initial })
    }

    pub fn file(&self) -> &str {
        &self.specification.document.file
    }
}

impl Pair {
    pub fn read(request: &Request, sizes: &Sizes) -> Result<Self> {
        Self::read_spliced(request, sizes).map_err(|error| request.relocated(error))
    }

    fn read_spliced(request: &Request, sizes: &Sizes) -> Result<Self> {
        let options = &request.options;
        let undoing = request.undoing()?;
        let unchanged = BTreeMap::new();
        let mut world = options.world(sizes)?;
        let mut read =
            |side: Side, source: &super::LatexFile, renames: &BTreeMap<String, String>| {
                let role = |names: &Option<[String; 2]>| {
                    names
                        .as_ref()
                        .map(|it| &it[side as usize])
                        .map(|it| renames.get(it).unwrap_or(it).clone())
                };
                let document = Document::read(&source.name, &source.text, renames, &mut world)?;
                Specification::new(
                    document,
                    role(&options.state).as_deref(),
                    role(&options.init).as_deref(),
                )
            };
        if !undoing.is_empty() {
            // Its errors are to have its own names.
            Document::read(
                &request.after.name,
                &request.after.text,
                &unchanged,
                &mut options.world(sizes)?,
            )?;
        }
        let sides = [
            read(Side::Before, &request.before, &unchanged)?,
            read(Side::After, &request.after, &undoing)?,
        ];
        let retrieve = Retrieve::new(&sides, request.retrieve.as_ref(), &mut world)?;
        let [before, after] = sides;
        let before = Model::new(before, Side::Before, &mut world)?;
        let after = Model::new(after, Side::After, &mut world)?;
        let mut between = |ours, theirs| retrieve.between([ours, theirs], &mut world);
        let related = [between(&before.now, &after.now)?, between(&before.next, &after.next)?];
        let crossed = [between(&before.now, &after.next)?, between(&before.next, &after.now)?];
        let specifications = [&before.specification, &after.specification];
        let selection = Selection::new(specifications, options, &undoing)?;
        let mut pair = Self {
            world,
            bounds: Bounds::default(),
            sides: [before, after],
            retrieve,
            related,
            crossed,
            operations: Vec::new(),
            start: None,
            deleted_parts: Vec::new(),
            leftovers: Vec::new(),
            needs: Needs::default(),
            is_scope_given: options.scope.is_some(),
            unchecked: Vec::new(),
            is_partly_read: [false; 2],
            renames: options.renames.clone(),
            warnings: [request.warnings(), selection.warnings].concat(),
        };
        for name in selection.compared {
            let comparison = match pair.absence(&name, options.operations.is_empty()) {
                Some(cause) => Err(cause),
                None => pair.comparison([&name; 2])?,
            };
            pair.operations.push((name, comparison));
        }
        pair.start = pair.initialisations()?;
        selection.deleted_parts.into_iter().try_for_each(|name| pair.add_deleted_part(name))?;
        pair.note_idle_schemas(selection.idle)?;
        pair.note_unread_text(request)?;
        pair.needs = Needs::of(&pair, options);
        pair.bounds = options.bounds(&pair.world, sizes.scope, &pair.needs.integers)?;
        Ok(pair)
    }

    pub fn side(&self, side: Side) -> &Model {
        &self.sides[side as usize]
    }

    /// All that may go to the solver.
    pub fn all_operations(&self) -> impl Iterator<Item = &Operation> {
        let compared = self.operations.iter().map(|it| &it.1).chain(&self.start).flatten();
        let candidates = self.deleted_parts.iter().flat_map(|it| &it.candidates);
        compared.chain(candidates.map(|it| &it.1))
    }

    /// Says which side lacks an operation, if one does.
    fn absence(&self, name: &str, heeds_listing: bool) -> Option<String> {
        self.sides.iter().find_map(|model| {
            let own = &model.specification;
            let file = model.file();
            if !own.may_be_operation(name) {
                return Some(format!("{file} does not have it; if it was renamed, say so"));
            }
            let is_unlisted =
                heeds_listing && own.has_listing() && !own.operations().contains(&name);
            is_unlisted.then(|| format!("the `machine` of {file} does not list it"))
        })
    }

    fn initialisations(&mut self) -> Result<Option<Comparison>> {
        let [before, after] = self.sides.each_ref().map(|it| &it.specification);
        let (Some(ours), Some(theirs)) = (before.init.clone(), after.init.clone()) else {
            return Ok(None);
        };
        let has_more = |side: &Specification, name: &str| -> Result<bool> {
            let has_both_states = side.has_state(name, "") && side.has_state(name, "'");
            Ok(has_both_states || !side.parameters(name)?.is_empty())
        };
        let is_needed = has_more(before, &ours)? || has_more(after, &theirs)?;
        is_needed.then(|| self.comparison([&ours, &theirs])).transpose()
    }

    fn add_deleted_part(&mut self, name: String) -> Result<()> {
        let remaining = self.side(Side::After).specification.operations();
        let mut candidates = Vec::new();
        for other in Vec::from_iter(remaining.into_iter().map(String::from)) {
            if let Ok(operation) = self.comparison([&name, &other])? {
                candidates.push((other, operation));
            }
        }
        self.deleted_parts.push(DeletedPart { name, candidates });
        Ok(())
    }

    /// Compares a schema before the refactoring with one after it.
    fn comparison(&mut self, names: [&str; 2]) -> Result<Comparison> {
        let ours = self.sides[0].specification.parameters(names[0])?;
        let theirs = self.sides[1].specification.parameters(names[1])?;
        if ours != theirs {
            let extra = |own: &Signature, other: &Signature| {
                let extra = Vec::from_iter(
                    own.iter()
                        .filter(|(name, kind)| other.get(*name) != Some(kind))
                        .map(|(name, kind)| format!("{name}: {kind}")),
                );
                if extra.is_empty() { "nothing".to_owned() } else { extra.join("; ") }
            };
            return Ok(Err(format!(
                "its inputs and outputs differ: {} became {}",
                extra(&ours, &theirs),
                extra(&theirs, &ours)
            )));
        }
        let (answers, given): (Signature, Signature) =
            ours.into_iter().partition(|(name, _)| name.ends_with(['!', '\'']));
        let [inputs, outputs, other_outputs] =
            [&given, &answers, &answers].map(|it| declare(it, &mut self.world));
        let mut step = |side: Side, outputs: &Variables| {
            let model = &self.sides[side as usize];
            let parameters = inputs.clone().into_iter().chain(outputs.clone()).collect();
            model
                .specification
                .step(names[side as usize], [&model.now, &parameters, &model.next], &mut self.world)
                .map(|it| it.of(side))
        };
        let steps = [step(Side::Before, &outputs)?, step(Side::After, &outputs)?];
        let other_steps = [step(Side::Before, &other_outputs)?, step(Side::After, &other_outputs)?];
        Ok(Ok(Operation { inputs, outputs, steps, other_outputs, other_steps }))
    }
}
