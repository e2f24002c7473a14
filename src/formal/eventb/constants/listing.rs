//! Going through the values of the used constants that the axioms allow.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};

use super::axioms::{Axiom, search_for};
use super::choices::{Choice, varied};
use super::obstacles::Obstacles;
use super::plan::{listed_slots, without_defined};
use super::tables::Table;
use super::witness::{Group, Setting};
use crate::base::budget::Budget;
use crate::formal::eventb::model::Model;
use crate::formal::eventb::scope::Scope;
use crate::formal::logic::{
    Bounds, Evaluator, Fault, Flow, Found, Place, Search, Slot, Swap, Unknown, Value,
};

/// Unused constants that must be listed may lead to known choices so often, before the search ends.
const MAX_REPEATS: usize = 100_000;

/// What is sought. The evaluator has the carrier sets, and the constants that are not sought.
pub struct Task<'a> {
    pub model: &'a Model,
    pub scope: &'a Scope,
    /// The constants that a choice has values for, with those that the user fixed.
    pub open: &'a [Unknown],
    pub unknowns: Vec<Unknown>,
    /// The exchanges that leave what the evaluator has as it is.
    pub swaps: &'a [Swap],
    pub budget: &'a Budget,
}

/// What the search for constants came to.
#[derive(Default)]
pub struct Listing {
    /// The constants that each choice has values for. An unused one that cannot be computed has none.
    pub open: Vec<Unknown>,
    pub choices: Vec<Choice>,
    pub has_more_choices: bool,
    /// The constants of which one value was enough.
    pub unused: Vec<Slot>,
    /// The axioms that cannot be computed, and are taken on trust.
    pub assumed: Vec<Place>,
    pub ill_defined: BTreeMap<Option<Place>, &'static str>,
    /// The last axiom that refused a candidate.
    pub furthest: Option<Place>,
}

impl Listing {
    pub fn new(task: Task, evaluator: &mut Evaluator) -> Result<Self, Fault> {
        let Task { model, scope, open, mut unknowns, swaps, budget } = task;
        let statements = model.axioms.iter().filter(|axiom| !axiom.is_theorem);
        let (trusted, statements): (Vec<_>, Vec<_>) =
            statements.partition(|it| model.is_on_trust(it, evaluator));
        let axioms = Vec::from_iter(statements.into_iter().flat_map(Axiom::parts_of));
        let mut used = BTreeSet::from_iter(open.iter().map(|it| it.slot));
        if scope.skips_unused {
            used = &used & &model.used_names();
            unknowns = without_defined(unknowns, &axioms, evaluator)?;
        }
        let slots = listed_slots(&unknowns, &used, &axioms, evaluator)?;
        let (listed, witnessed): (Vec<_>, Vec<_>) =
            unknowns.iter().cloned().partition(|it| slots.contains(&it.slot));
        let constants = model.constants.iter().map(|it| it.slot);
        let [low, high] = scope.integers;
        let setting = Setting {
            names: constants.chain(model.carriers.iter().copied()).collect(),
            bounds: Bounds { integers: (low..=high).collect(), length: 0 },
            budget,
        };
        let (tied, apart): (Vec<_>, Vec<_>) = Group::all(&witnessed, &axioms, &setting)
            .into_iter()
            .partition(|group| group.inputs.iter().any(|slot| slots.contains(slot)));
        let mut lister = Lister {
            listing: Self {
                open: open.to_vec(),
                unused: unknowns.iter().map(|it| it.slot).filter(|it| !used.contains(it)).collect(),
                assumed: trusted.iter().map(|it| it.place).collect(),
                ..Self::default()
            },
            obstacles: Obstacles {
                axioms: &axioms,
                unknowns: &unknowns,
                setting: &setting,
                is_divided: !witnessed.is_empty(),
                furthest: None,
                ill_defined: BTreeMap::new(),
            },
            tied: tied.into_iter().map(|group| (group, Witnesses::default())).collect(),
            repeats_left: (!slots.is_subset(&used)).then_some(MAX_REPEATS),
            seen: FxHashSet::default(),
            has_tables: false,
            bytes: 0,
            scope,
            used,
        };
        let own = axioms.iter().filter(|it| !it.speaks_of_any(&witnessed)).cloned();
        let (own, closed): (Vec<_>, Vec<_>) = own.partition(|it| it.speaks_of_any(&listed));
        if lister.hold(&closed, evaluator)? && lister.settle(apart, swaps, evaluator)? {
            lister.list(&listed, &own, swaps, evaluator)?;
        }
        if lister.listing.has_more_choices {
            lister.vary(&search_for(&listed, &own), swaps, evaluator)?;
        }
        let Obstacles { furthest, ill_defined, .. } = lister.obstacles;
        Ok(Self { furthest, ill_defined, ..lister.listing })
    }
}

/// What was found for a group, by the values of its inputs.
type Witnesses = FxHashMap<Vec<Value>, Option<Vec<Value>>>;

struct Lister<'a> {
    listing: Listing,
    scope: &'a Scope,
    obstacles: Obstacles<'a>,
    used: BTreeSet<Slot>,
    /// The groups whose axioms speak of listed constants too.
    tied: Vec<(Group, Witnesses)>,
    /// The values of the used constants in each choice so far.
    seen: FxHashSet<Vec<Value>>,
    /// `None` if only used constants are listed.
    repeats_left: Option<usize>,
    /// Whether some constant was listed as a [`Table`].
    has_tables: bool,
    bytes: usize,
}

impl Lister<'_> {
    /// Whether axioms without unknowns are true.
    fn hold(&mut self, axioms: &[Axiom], evaluator: &mut Evaluator) -> Result<bool, Fault> {
        let flow = evaluator.solve(&search_for(&[], axioms), &[], &mut |evaluator, found| {
            self.obstacles.note(evaluator, &found)?;
            Ok(Flow::stop_if(matches!(found, Found::Solution(_))))
        })?;
        Ok(flow == Flow::Stop)
    }

    /// Gives their witnesses to groups that no listed constant bears on. `false` if one has none.
    fn settle(
        &mut self,
        groups: Vec<Group>,
        swaps: &[Swap],
        evaluator: &mut Evaluator,
    ) -> Result<bool, Fault> {
        let Obstacles { axioms, setting, .. } = self.obstacles;
        for mut group in groups {
            let witness = group.witness(evaluator, swaps, setting, &mut |evaluator, found| {
                self.obstacles.note(evaluator, found)
            });
            match witness {
                Ok(Some(values)) => group.load(&values, evaluator),
                Ok(None) => return Ok(false),
                Err(Fault::Beyond(_)) => {
                    let own = axioms.iter().filter(|it| it.speaks_of_any(group.unknowns()));
                    self.listing.assumed.extend(own.map(|axiom| axiom.place));
                    let is_other = |slot: Slot| group.unknowns().iter().all(|it| it.slot != slot);
                    self.listing.open.retain(|constant| is_other(constant.slot));
                    self.listing.unused.retain(|&slot| is_other(slot));
                }
                Err(fault) => return Err(fault),
            }
            self.obstacles.furthest = None;
        }
        Ok(true)
    }

    fn list(
        &mut self,
        unknowns: &[Unknown],
        axioms: &[Axiom],
        swaps: &[Swap],
        evaluator: &mut Evaluator,
    ) -> Result<Flow, Fault> {
        let table = match self.scope.skips_unused {
            true => Table::among(unknowns, axioms, swaps, evaluator)?,
            false => None,
        };
        let Some(table) = table else {
            let search = search_for(unknowns, axioms);
            return evaluator.solve(&search, swaps, &mut |evaluator, found| match found {
                Found::Solution(swaps) => self.take(evaluator, swaps),
                other => self.obstacles.note(evaluator, &other).map(|()| Flow::Next),
            });
        };
        let slot = table.slot;
        let others = Vec::from_iter(unknowns.iter().filter(|it| it.slot != slot).cloned());
        let (later, ready): (Vec<_>, Vec<_>) =
            axioms.iter().cloned().partition(|axiom| axiom.speaks_of_any(&others));
        self.has_tables = true;
        self.obstacles.is_divided |= !others.is_empty();
        for value in table {
            self.obstacles.setting.budget.spend(swaps.len().pow(2))?;
            evaluator.values[slot] = value.clone();
            if self.hold(&ready, evaluator)? {
                let swaps = Swap::keeping(swaps, [&value].into_iter());
                if self.list(&others, &later, &swaps, evaluator)? == Flow::Stop {
                    return Ok(Flow::Stop);
                }
            }
        }
        Ok(Flow::Next)
    }

    /// Puts drawn choices in the place of most of those that were found first.
    fn vary(
        &mut self,
        search: &Search,
        swaps: &[Swap],
        evaluator: &mut Evaluator,
    ) -> Result<(), Fault> {
        let first = std::mem::take(&mut self.listing.choices);
        // On a large set, the exchanges would refuse nearly all that is drawn.
        let sorting = if self.has_tables { &[] } else { swaps };
        let mut choices = varied(first, search, sorting, evaluator, &mut |evaluator, swaps| {
            self.completed(evaluator, swaps)
        })?;
        for choice in choices.iter_mut().filter(|it| self.has_tables && it.swaps.is_empty()) {
            self.obstacles.setting.budget.spend(swaps.len().pow(2))?;
            choice.swaps = Swap::keeping(swaps, choice.used.iter());
        }
        self.listing.choices = choices;
        Ok(())
    }

    /// Takes the values of the listed constants as a choice, if they are new and have witnesses.
    fn take(&mut self, evaluator: &mut Evaluator, swaps: &[Swap]) -> Result<Flow, Fault> {
        if self.seen.contains(&self.used_values(evaluator)) {
            self.repeats_left = self.repeats_left.map(|left| left.saturating_sub(1));
            self.listing.has_more_choices = self.repeats_left == Some(0);
        } else if let Some(choice) = self.completed(evaluator, swaps)? {
            self.grow(&choice.values, size_of_val(swaps))?;
            self.seen.insert(choice.used.clone());
            let Listing { choices, has_more_choices, .. } = &mut self.listing;
            *has_more_choices = choices.len() == self.scope.choices;
            choices.extend((!*has_more_choices).then_some(choice));
        }
        Ok(Flow::stop_if(self.listing.has_more_choices))
    }

    /// The values of the listed constants, with witnesses for the others.
    fn completed(
        &mut self,
        evaluator: &mut Evaluator,
        swaps: &[Swap],
    ) -> Result<Option<Choice>, Fault> {
        let setting = self.obstacles.setting;
        for index in 0..self.tied.len() {
            let (group, known) = &mut self.tied[index];
            let inputs =
                Vec::from_iter(group.inputs.iter().map(|&it| evaluator.values[it].clone()));
            if !known.contains_key(&inputs) {
                let witness =
                    group.witness(evaluator, swaps, setting, &mut |evaluator, found| {
                        self.obstacles.note(evaluator, found)
                    })?;
                known.insert(inputs.clone(), witness.clone());
                self.grow(&[inputs.clone(), witness.unwrap_or_default()].concat(), 0)?;
            }
            let (group, known) = &self.tied[index];
            let Some(witness) = &known[&inputs] else { return Ok(None) };
            group.load(witness, evaluator);
        }
        let values = self.listing.open.iter().map(|it| evaluator.values[it.slot].clone()).collect();
        // An exchange may change a witness, since the machine cannot tell.
        Ok(Some(Choice { values, used: self.used_values(evaluator), swaps: swaps.to_vec() }))
    }

    fn used_values(&self, evaluator: &Evaluator) -> Vec<Value> {
        self.used.iter().map(|&slot| evaluator.values[slot].clone()).collect()
    }

    fn grow(&mut self, values: &[Value], more_bytes: usize) -> Result<(), Fault> {
        self.bytes += values.iter().map(Value::bytes).sum::<usize>() + more_bytes;
        Ok(self.obstacles.setting.budget.hold(self.bytes)?)
    }
}
