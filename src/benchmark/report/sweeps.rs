//! The numbers that vary within the lists of a spec.
//!
//! They are found from the entries' settings, and not from how the spec wrote them. So `ktail:k=1..2`
//! is the same sweep as `ktail:k=1` beside `ktail:k=2`, also if two experiments have one each.

use crate::base::parameters::{Choice, Notation, spelled_out};
use crate::benchmark::experiment::{EvidenceKind, Plan, Subject};
use crate::learning::CONDITIONS;
use crate::mining::programs::{CLASS_PARAMETERS, PRESETS, PROGRAMS, SAMPLING_PARAMETERS};

/// A parameter of a user's miner may be any text. A larger number is taken for a name.
const LARGEST_VALUE: f64 = 1e15;

/// An entry of one of a spec's lists, taken apart.
#[derive(Clone, Debug)]
pub(crate) struct Variant {
    /// What results call it.
    pub label: String,
    /// The miner, strategy or generator that it sets up, with any version.
    pub kind: String,
    /// The value of each parameter, ordered by their names.
    pub settings: Vec<(String, String)>,
}

impl Variant {
    pub fn new<T>(choice: &Choice<T>) -> Self {
        let Ok(notation) = Notation::parse(&choice.complete) else {
            return Self::without_settings(&choice.label);
        };
        let owned = |&(key, value): &(&str, &str)| (key.to_owned(), value.to_owned());
        let mut settings = Vec::from_iter(notation.settings.iter().map(owned));
        settings.sort();
        Self { label: choice.label.clone(), kind: notation.name.to_owned(), settings }
    }

    /// It is part of no sweep.
    pub fn without_settings(label: &str) -> Self {
        Self { label: label.to_owned(), kind: label.to_owned(), settings: Vec::new() }
    }

    fn of_evidence(choice: &Choice<EvidenceKind>) -> Self {
        let mut variant = Self::new(choice);
        let shared = match choice.value {
            EvidenceKind::Traces(_) => SAMPLING_PARAMETERS,
            EvidenceKind::Queries(_) => CONDITIONS,
        };
        shared.iter().for_each(|it| variant.fill_in(it.name, it.default));
        variant
    }

    fn of_class(choice: &Choice<Subject>) -> Self {
        let mut variant = Self::new(choice);
        match &choice.value {
            Subject::Class(class) if class.generator().name == PROGRAMS.name => {
                let preset = PRESETS.iter().find(|preset| preset.name == variant.kind);
                let chances = preset.map_or(&[][..], |preset| &preset.probabilities);
                for (place, parameter) in CLASS_PARAMETERS.iter().enumerate() {
                    let default = chances.get(place).copied().unwrap_or(parameter.default);
                    variant.fill_in(parameter.name, default);
                }
                // The name of such a class says nothing about its programs.
                Self { kind: PROGRAMS.name.to_owned(), ..variant }
            }
            Subject::Class(_) | Subject::Machines(_) => variant,
            _ => Self::without_settings(&choice.label),
        }
    }

    /// Adds a default that the complete text leaves out.
    fn fill_in(&mut self, parameter: &str, default: f64) {
        if let Err(place) = self.settings.binary_search_by(|(key, _)| key.as_str().cmp(parameter)) {
            self.settings.insert(place, (parameter.to_owned(), default.to_string()));
        }
    }

    fn number(&self, parameter: &str) -> Option<f64> {
        let (_, text) = self.settings.iter().find(|(key, _)| key == parameter)?;
        text.parse().ok().filter(|value: &f64| value.abs() <= LARGEST_VALUE)
    }

    fn differs_only_in(&self, parameter: &str, other: &Self) -> bool {
        let is_fixed = |(key, _): &&(String, String)| key != parameter;
        let fixed = self.settings.iter().filter(is_fixed);
        self.kind == other.kind && fixed.eq(other.settings.iter().filter(is_fixed))
    }

    fn label_without(&self, parameter: &str) -> String {
        let Ok(Notation { name, settings }) = Notation::parse(&self.label) else {
            return self.label.clone();
        };
        spelled_out(name, settings.into_iter().filter(|(key, _)| *key != parameter))
    }
}

/// The list of a spec in which a number varies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum List {
    Traces,
    Evidence,
    Classes,
    Entrants,
}

/// Entries that differ only in the swept number.
#[derive(Clone, Debug)]
pub(crate) struct Family {
    /// What they have in common, such as `ktail`.
    pub label: String,
    /// Each value with the place of its entry in the list. They rise, and there are at least two.
    pub members: Vec<(f64, usize)>,
}

/// A number that takes several values.
#[derive(Clone, Debug)]
pub struct Sweep {
    pub(crate) list: List,
    pub(crate) parameter: String,
    /// There is at least one.
    pub(crate) families: Vec<Family>,
    /// The list that the spec has the number in. It differs from `list` where oracles are ranked.
    owner: List,
}

impl Sweep {
    /// The sweeps of a plan, with `entrants` in the place of its own.
    pub(crate) fn all(plan: &Plan, entrants: &[Variant]) -> Vec<Self> {
        let of_count = |count: &u32| Variant {
            settings: vec![("traces".to_owned(), count.to_string())],
            ..Variant::without_settings("traces")
        };
        let traces = Vec::from_iter(plan.trace_counts().iter().map(of_count));
        let evidence = Vec::from_iter(plan.evidence().iter().map(Variant::of_evidence));
        let classes = Vec::from_iter(plan.classes().iter().map(Variant::of_class));
        let lists = [
            (List::Traces, &traces[..]),
            (List::Evidence, &evidence),
            (List::Classes, &classes),
            (List::Entrants, entrants),
        ];
        lists.into_iter().flat_map(|(list, variants)| Self::within(list, variants)).collect()
    }

    /// The sweeps of a comparison whose entrants are oracles, or have one each.
    pub(crate) fn among_oracles(plan: &Plan, entrants: &[Variant]) -> Vec<Self> {
        let mut sweeps = Self::all(plan, entrants);
        sweeps.retain(|sweep| sweep.list != List::Evidence);
        for sweep in sweeps.iter_mut().filter(|sweep| sweep.list == List::Entrants) {
            sweep.owner = List::Evidence;
        }
        sweeps
    }

    fn within(list: List, variants: &[Variant]) -> Vec<Self> {
        let settings = variants.iter().flat_map(|variant| &variant.settings);
        let mut parameters = Vec::from_iter(settings.map(|(key, _)| key));
        parameters.sort();
        parameters.dedup();
        let sweep = |parameter: &String| Self {
            list,
            owner: list,
            parameter: parameter.clone(),
            families: families(variants, parameter),
        };
        parameters.into_iter().map(sweep).filter(|sweep| !sweep.families.is_empty()).collect()
    }

    /// Whether its chart has this entrant.
    pub(crate) fn shows(&self, entrant: usize) -> bool {
        let mut members = self.families.iter().flat_map(|family| &family.members);
        self.list != List::Entrants || members.any(|&(_, place)| place == entrant)
    }

    /// What a user asks for it by, such as `traces` or `strategy.noise`.
    pub fn name(&self) -> String {
        let owner = match self.owner {
            List::Traces => return self.parameter.clone(),
            List::Evidence => "strategy",
            List::Classes => "class",
            List::Entrants => "miner",
        };
        format!("{owner}.{}", self.parameter)
    }

    /// What a sentence calls it, such as `the strategy's noise`.
    pub(crate) fn title(&self, plan: &Plan) -> String {
        let words = plan.vocabulary();
        let owner = match self.owner {
            List::Traces => return "the number of traces".to_owned(),
            List::Evidence => words.evidence,
            List::Classes => words.subject,
            List::Entrants => words.entrant,
        };
        format!("the {owner}'s {}", self.parameter)
    }
}

fn families(variants: &[Variant], parameter: &str) -> Vec<Family> {
    let mut groups: Vec<Vec<(f64, usize)>> = Vec::new();
    for (place, variant) in variants.iter().enumerate() {
        let Some(value) = variant.number(parameter) else { continue };
        let is_its_own = |group: &&mut Vec<(f64, usize)>| {
            variant.differs_only_in(parameter, &variants[group[0].1])
        };
        match groups.iter_mut().find(is_its_own) {
            Some(group) => group.push((value, place)),
            None => groups.push(vec![(value, place)]),
        }
    }
    let family = |mut members: Vec<(f64, usize)>| {
        members.sort_by(|a, b| a.0.total_cmp(&b.0));
        members.dedup_by(|a, b| a.0 == b.0);
        let label = |&(_, place): &(f64, usize)| variants[place].label_without(parameter);
        let mut labels = Vec::from_iter(members.iter().map(label));
        labels.dedup_by(|a, b| a.split(':').next() == b.split(':').next());
        (members.len() > 1).then(|| Family { label: labels.join(", "), members })
    };
    groups.into_iter().filter_map(family).collect()
}
