//! Two specifications, read and matched, with the formulas that claims about them are made of.

use std::collections::BTreeMap;

use super::claims::{Part, Variables};
use super::retrieve::Retrieve;
use super::roles::Specification;
use super::{Request, Result, Side};
use crate::diagnostic::{Diagnostic, quoted};
use crate::logic::{Bounds, Pred};
use crate::zed::{Document, Signature, World};

pub(super) struct Pair {
    pub world: World,
    pub bounds: Bounds,
    pub sides: [Model; 2],
    pub retrieve: Retrieve,
    /// Between the before-states, and between the after-states.
    pub related: [Part; 2],
    /// Between each side's before-state and the other's after-state.
    pub crossed: [Part; 2],
    /// Each name with its formulas, or with why it cannot be compared.
    pub operations: Vec<(String, std::result::Result<Operation, String>)>,
    pub renames: BTreeMap<String, String>,
    pub warnings: Vec<String>,
}

pub(super) struct Model {
    pub specification: Specification,
    pub constants: Variables,
    pub axioms: Part,
    pub now: Variables,
    pub next: Variables,
    /// Of `now`, and of `next`.
    pub invariant: [Part; 2],
    /// Of `next`.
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
        let (document, [now, next]) =
            (&specification.document, ["", "'"].map(|it| specification.variables(it, world)));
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
    pub fn read(request: &Request) -> Result<Self> {
        let (options, undoing, unchanged) = (&request.options, request.undoing()?, BTreeMap::new());
        let mut world = options.world()?;
        let mut read = |side: Side, source: &super::Source, renames: &BTreeMap<String, String>| {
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
                &mut options.world()?,
            )?;
        }
        let sides = [
            read(Side::Before, &request.before, &unchanged)?,
            read(Side::After, &request.after, &undoing)?,
        ];
        let (retrieve, [before, after]) =
            (Retrieve::new(&sides, request.retrieve.as_ref(), &mut world)?, sides);
        let (before, after) = (
            Model::new(before, Side::Before, &mut world)?,
            Model::new(after, Side::After, &mut world)?,
        );
        let mut between = |ours, theirs| retrieve.between([ours, theirs], &mut world);
        let related = [between(&before.now, &after.now)?, between(&before.next, &after.next)?];
        let crossed = [between(&before.now, &after.next)?, between(&before.next, &after.now)?];
        let (bounds, sides) = (options.bounds(&world)?, [before, after]);
        let mut pair = Self {
            world,
            bounds,
            sides,
            retrieve,
            related,
            crossed,
            operations: Vec::new(),
            renames: options.renames.clone(),
            warnings: Vec::new(),
        };
        let names = pair.names(&options.operations, &undoing)?;
        for model in &pair.sides {
            // Operations that the user has left out need no warning.
            let unasked = model.specification.operations().into_iter().map(String::from);
            let known = Vec::from_iter(
                unasked.filter(|_| !options.operations.is_empty()).chain(names.clone()),
            );
            pair.warnings.extend(model.specification.cautions(&known));
        }
        pair.warnings.dedup();
        for name in names {
            let operation = pair.operation(&name)?;
            pair.operations.push((name, operation));
        }
        Ok(pair)
    }

    pub fn side(&self, side: Side) -> &Model {
        &self.sides[side as usize]
    }

    /// Of the operations to compare.
    fn names(
        &mut self,
        asked: &[String],
        undoing: &BTreeMap<String, String>,
    ) -> Result<Vec<String>> {
        let (sides, mut names) = (self.sides.each_ref().map(|it| &it.specification), Vec::new());
        let listing =
            Vec::from_iter(sides.into_iter().filter(|it| !it.document.machine.is_empty()));
        for name in asked {
            let mut spellings = [Some(name), undoing.get(name)].into_iter().flatten();
            let found = spellings.find(|name| sides.iter().any(|it| it.is_operation(name)));
            let known = || Vec::from_iter(sides[0].operations()).join(", ");
            names.push(found.cloned().ok_or_else(|| {
                Diagnostic::new(format!(
                    "there is no operation {}; there are {}",
                    quoted(name),
                    known()
                ))
                .in_field("operation")
            })?);
        }
        for side in if listing.is_empty() { &sides[..] } else { &listing }
            .iter()
            .filter(|_| asked.is_empty())
        {
            let is_part =
                |name: &&str| side.is_helper(name) && !sides.iter().all(|it| it.is_operation(name));
            let (parts, own): (Vec<_>, Vec<_>) = side.operations().into_iter().partition(is_part);
            for name in own {
                names.extend(Some(name.to_owned()).filter(|it| !names.contains(it)));
            }
            if !parts.is_empty() {
                self.warnings.push(format!(
                    "compared only as a part of other operations, as only {} has it: {}",
                    side.document.file,
                    parts.join(", ")
                ));
            }
        }
        Ok(names)
    }

    fn operation(&mut self, name: &str) -> Result<std::result::Result<Operation, String>> {
        if let Some(side) =
            Side::BOTH.into_iter().find(|&it| !self.side(it).specification.is_operation(name))
        {
            return Ok(Err(format!(
                "{} does not have it; if it was renamed, say so",
                self.side(side).file()
            )));
        }
        let (ours, theirs) = (
            self.sides[0].specification.parameters(name)?,
            self.sides[1].specification.parameters(name)?,
        );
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
            let (model, parameters) = (
                &self.sides[side as usize],
                inputs.clone().into_iter().chain(outputs.clone()).collect(),
            );
            model
                .specification
                .step(name, [&model.now, &parameters, &model.next], &mut self.world)
                .map(|it| it.of(side))
        };
        let steps = [step(Side::Before, &outputs)?, step(Side::After, &outputs)?];
        let other_steps = [step(Side::Before, &other_outputs)?, step(Side::After, &other_outputs)?];
        Ok(Ok(Operation { inputs, outputs, steps, other_outputs, other_steps }))
    }
}
