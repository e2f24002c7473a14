//! Who is ranked, and where the experiments have the trials of each.

use super::origin::Origin;
use super::selection::{Conditions, Ranked, find};
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::Choice;
use crate::base::wording::listed;
use crate::benchmark::experiment::{Entrant, EvidenceKind, Vocabulary};
use crate::benchmark::report::sweeps::Variant;

/// Where one experiment has an entrant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Place {
    /// The experiment's index in the pool.
    pub part: usize,
    /// The miner or learner, in that experiment's list.
    pub entrant: usize,
    /// The oracle, in that experiment's list, if it is a part of what is ranked.
    pub oracle: Option<usize>,
}

/// The entrants of a comparison. Two versions of one miner are two entrants.
#[derive(Clone, Debug)]
pub(crate) struct Roster {
    /// It is `None` for miners.
    pub ranked: Option<Ranked>,
    /// The learners of all experiments.
    pub learners: Vec<String>,
    /// The one that is held fixed while oracles are ranked.
    pub learner: Option<String>,
    /// Whether there is more than one oracle that could be ranked.
    pub has_rival_oracles: bool,
    pub(super) names: Vec<String>,
    /// The settings of each entrant.
    pub(super) variants: Vec<Variant>,
    /// For each entrant, where the experiments have it, in their order.
    pub(super) places: Vec<Vec<Place>>,
    unranked: Unranked,
}

/// The oracles that are no rivals of the ranked ones.
#[derive(Clone, Debug, Default)]
struct Unranked {
    /// They look at the true machine, so they would always win, and suit no real system.
    perfect: Vec<String>,
    /// They have another `noise` or `membership` than the first that tests. Those describe the
    /// system, and are not for a user to choose.
    on_other_terms: Vec<String>,
}

/// An entry of the experiments' lists, with all places at which they have it.
struct Member {
    name: String,
    variant: Variant,
    places: Vec<Place>,
}

impl Roster {
    pub(super) fn new(origins: &[Origin], conditions: &Conditions) -> Result<Self, Diagnostic> {
        let entrants = entrants(origins);
        let learners = Vec::from_iter(entrants.iter().map(|it| it.name.clone()));
        let (mut oracles, others) = oracles(origins);
        let has_rival_oracles = oracles.len() > 1 && !origins[0].plan.is_frozen();
        let ranked = ranked(&origins[0], conditions, entrants.len() == 1 && has_rival_oracles)?;
        let mut learner = None;
        let mut unranked = Unranked::default();
        let members = match ranked {
            None | Some(Ranked::Learners) => entrants,
            Some(Ranked::Oracles | Ranked::Pairings) if oracles.is_empty() => {
                let cause = "these results have no oracle that tests, so only learners are ranked";
                return Err(Diagnostic::new(cause).in_field("rank"));
            }
            Some(Ranked::Oracles) => {
                let fixed = find("learner", conditions.learner.as_deref(), &learners)?;
                let fixed = &entrants[fixed.unwrap_or(0)];
                for oracle in &mut oracles {
                    oracle.places = places_of_both(fixed, oracle);
                }
                learner = Some(fixed.name.clone());
                unranked = others;
                oracles
            }
            Some(Ranked::Pairings) => {
                unranked = others;
                let of_learner = |learner| oracles.iter().map(move |it| pairing(learner, it));
                entrants.iter().flat_map(of_learner).collect()
            }
        };
        let members = Vec::from_iter(members.into_iter().filter(|it| !it.places.is_empty()));
        if members.is_empty() {
            return Err(Diagnostic::new("it ran with no oracle that tests").in_field("learner"));
        }
        Ok(Self {
            ranked,
            learners,
            learner,
            has_rival_oracles,
            names: members.iter().map(|it| it.name.clone()).collect(),
            variants: members.iter().map(|it| it.variant.clone()).collect(),
            places: members.into_iter().map(|it| it.places).collect(),
            unranked,
        })
    }

    /// Whether each entrant has an oracle of its own, so that there is none to choose.
    pub fn ranks_oracles(&self) -> bool {
        matches!(self.ranked, Some(Ranked::Oracles | Ranked::Pairings))
    }

    /// It is `None` where the words are those of the experiments.
    pub(super) fn vocabulary(&self) -> Option<&'static Vocabulary> {
        const OF_ORACLES: Vocabulary = Vocabulary {
            entrant: "oracle",
            evidence: "learner",
            subject: "system",
            repetition: "run",
        };
        match self.ranked? {
            Ranked::Learners => None,
            Ranked::Oracles => Some(&OF_ORACLES),
            Ranked::Pairings => Some(&Vocabulary { entrant: "pairing", ..OF_ORACLES }),
        }
    }

    pub(super) fn caveats(&self) -> impl Iterator<Item = String> {
        let Unranked { perfect, on_other_terms } = &self.unranked;
        let reasons = [
            ("knowing the true machine", perfect),
            ("having another noise or kind of query than the first", on_other_terms),
        ];
        let given = reasons.into_iter().filter(|(_, names)| !names.is_empty());
        given.map(|(reason, names)| format!("Not ranked, for {reason}: {}.", listed(names.clone())))
    }
}

/// What the conditions ask to be ranked. `suggests_oracles` decides if they leave it open.
fn ranked(
    first: &Origin,
    conditions: &Conditions,
    suggests_oracles: bool,
) -> Result<Option<Ranked>, Diagnostic> {
    let refuse = |field: &str, cause: &str| Err(Diagnostic::new(cause).in_field(field));
    // A form sends an empty value for none.
    let is_given = |name: &Option<String>| name.as_ref().is_some_and(|name| !name.is_empty());
    let fixes_learner = is_given(&conditions.learner);
    let fixes_oracle = is_given(&conditions.strategy);
    let asking = if conditions.rank.is_some() { "rank" } else { "learner" };
    if first.plan.cost_metrics().is_empty() {
        let is_asked = conditions.rank.is_some() || fixes_learner;
        return if is_asked { refuse(asking, "these results are of miners") } else { Ok(None) };
    }
    let is_implied = fixes_learner || (suggests_oracles && !fixes_oracle);
    let implied = if is_implied { Ranked::Oracles } else { Ranked::Learners };
    match conditions.rank.unwrap_or(implied) {
        Ranked::Learners | Ranked::Pairings if fixes_learner => {
            refuse("learner", "a learner is held fixed only while oracles are ranked")
        }
        Ranked::Oracles | Ranked::Pairings if fixes_oracle => {
            refuse("strategy", "an oracle is held fixed only while learners are ranked")
        }
        ranked => Ok(Some(ranked)),
    }
}

/// The miners or learners.
fn entrants(origins: &[Origin]) -> Vec<Member> {
    let mut entries: Vec<(&Choice<Entrant>, _, _)> = Vec::new();
    for (part, Origin { plan, .. }) in origins.iter().enumerate() {
        for (entrant, choice) in plan.entrants().iter().enumerate() {
            let place = Place { part, entrant, oracle: None };
            entries.push((choice, plan.entrant_version(entrant), place));
        }
    }
    gathered(entries)
}

/// The oracles that can be ranked, and the others.
fn oracles(origins: &[Origin]) -> (Vec<Member>, Unranked) {
    let mut testing = Vec::new();
    let mut perfect = Vec::new();
    let mut on_other_terms = Vec::new();
    let mut terms = None;
    for (part, Origin { plan, .. }) in origins.iter().enumerate() {
        for (index, choice) in plan.evidence().iter().enumerate() {
            let EvidenceKind::Queries(oracle) = &choice.value else { continue };
            // Experiments that are put together have the same version of each oracle.
            let entry = (choice, None, Place { part, entrant: 0, oracle: Some(index) });
            if oracle.is_perfect() {
                perfect.push(entry);
            } else if *terms.get_or_insert(oracle.conditions) == oracle.conditions {
                testing.push(entry);
            } else {
                on_other_terms.push(entry);
            }
        }
    }
    let names = |entries| gathered(entries).into_iter().map(|it| it.name).collect();
    (gathered(testing), Unranked { perfect: names(perfect), on_other_terms: names(on_other_terms) })
}

/// Makes one member of the entries that have the same settings and version.
fn gathered<T>(entries: Vec<(&Choice<T>, Option<u32>, Place)>) -> Vec<Member> {
    let mut known: Vec<(&Choice<T>, Option<u32>, Vec<Place>)> = Vec::new();
    for (choice, version, place) in entries {
        match known.iter_mut().find(|it| it.0.complete == choice.complete && it.1 == version) {
            Some((.., places)) => places.push(place),
            None => known.push((choice, version, vec![place])),
        }
    }
    let member = |(choice, version, places): &(&Choice<T>, Option<u32>, Vec<Place>)| {
        let versions = known.iter().filter(|(it, ..)| it.complete == choice.complete).count();
        // Two versions of an uploaded miner may have been written alike.
        let namesakes = known.iter().filter(|(it, ..)| it.label == choice.label).count();
        let name = match version.filter(|_| versions > 1) {
            Some(version) => format!("{} (version {version})", choice.label),
            None if namesakes > 1 => choice.complete.clone(),
            None => choice.label.clone(),
        };
        let mut variant = Variant::new(choice);
        variant.kind.extend(version.map(|it| format!(" in version {it}")));
        Member { name, variant, places: places.clone() }
    };
    known.iter().map(member).collect()
}

fn pairing(learner: &Member, oracle: &Member) -> Member {
    let name = format!("{} with {}", learner.name, oracle.name);
    let variant = Variant::without_settings(&name);
    Member { name, variant, places: places_of_both(learner, oracle) }
}

/// The places in those experiments that ran the learner with the oracle.
fn places_of_both(learner: &Member, oracle: &Member) -> Vec<Place> {
    let with_oracle = |place: &Place| {
        let beside = oracle.places.iter().find(|other| other.part == place.part)?;
        Some(Place { oracle: beside.oracle, ..*place })
    };
    learner.places.iter().filter_map(with_oracle).collect()
}
