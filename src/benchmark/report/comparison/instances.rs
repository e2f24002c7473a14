//! Whether two experiments ran on the same instances, and where each has the other's entries.

use super::Origin;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::base::parameters::Choice;
use crate::benchmark::experiment::{Plan, Subject};

/// For each entry in the first experiment's lists, its place in another's.
#[derive(Clone, Debug)]
pub(super) struct Alignment {
    pub classes: Vec<usize>,
    /// It is empty if oracles are ranked, since each experiment may then bring its own.
    pub strategies: Vec<usize>,
    pub traces: Vec<usize>,
}

/// An entry of a list: what makes it the same as another, and what it is called.
type Entry = (String, String);

impl Alignment {
    pub fn new(first: &Origin, other: &Origin, ranks_oracles: bool) -> Result<Self, Diagnostic> {
        let (names, plans) = ([&first.name, &other.name], [&first.plan, &other.plan]);
        let refuse = |cause: String| {
            let [first, other] = names;
            Diagnostic::new(format!("{first} and {other} cannot be put together: {cause}"))
                .in_field("experiments")
        };
        let elsewhere =
            |cause: String| refuse(format!("they are not on the same instances, as {cause}"));
        if let Some(cause) = first.plan.input_that_differs(&other.plan) {
            return Err(refuse(format!("{cause}; run the older one again")));
        }
        if first.plan.vocabulary().entrant != other.plan.vocabulary().entrant {
            return Err(refuse("one has miners, and the other learners".to_owned()));
        }
        let align = |what: &str, entries: fn(&Plan) -> Vec<Entry>| {
            let lists = plans.map(entries);
            let places = |from: usize| -> Result<Vec<usize>, Diagnostic> {
                let place = |(key, label): &Entry| {
                    lists[1 - from].iter().position(|(other, _)| other == key).ok_or_else(|| {
                        let (label, owner) = (quoted(label), names[from]);
                        let is_namesake =
                            lists[1 - from].iter().any(|(_, other)| quoted(other) == label);
                        elsewhere(match is_namesake {
                            true => format!("the {what} {label} is not the same in both"),
                            false => format!("only {owner} has the {what} {label}"),
                        })
                    })
                };
                lists[from].iter().map(place).collect()
            };
            places(1).and(places(0))
        };
        let alignment = Self {
            classes: align("class or system", classes)?,
            strategies: match ranks_oracles {
                true => Vec::new(),
                false => align(first.plan.vocabulary().evidence, evidence)?,
            },
            traces: align("number of traces", trace_counts)?,
        };
        let [ours, theirs] = plans.map(Plan::spec);
        let has_log =
            (0..first.plan.classes().len()).any(|class| first.plan.is_cross_validated(class));
        for (key, matters, ours, theirs) in [
            ("seed", true, ours.seed, theirs.seed),
            ("programs", true, ours.programs().into(), theirs.programs().into()),
            ("folds", has_log, ours.folds.into(), theirs.folds.into()),
        ] {
            if matters && ours != theirs {
                return Err(elsewhere(format!(
                    "`{key}` is {ours} in one and {theirs} in the other"
                )));
            }
        }
        for (class, &place) in alignment.classes.iter().enumerate() {
            if let (Some(ours), Some(theirs)) =
                (first.plan.max_length(class), other.plan.max_length(place))
                && ours != theirs
            {
                let system = quoted(&first.plan.classes()[class].label);
                return Err(elsewhere(format!(
                    "`max_length` is {ours} in one and {theirs} in the other for {system}"
                )));
            }
        }
        Ok(alignment)
    }
}

fn evidence(plan: &Plan) -> Vec<Entry> {
    plan.evidence().iter().map(entry).collect()
}

fn trace_counts(plan: &Plan) -> Vec<Entry> {
    let name = |(index, count): (usize, &u32)| match plan.spec().traces {
        Some(_) => count.to_string(),
        None => plan.describe_traces(index),
    };
    plan.trace_counts().iter().enumerate().map(name).map(|name| (name.clone(), name)).collect()
}

fn entry<T>(choice: &Choice<T>) -> Entry {
    (choice.complete.clone(), choice.label.clone())
}

/// A user's system is known by its content, wherever it is kept and whatever it is called.
fn classes(plan: &Plan) -> Vec<Entry> {
    let known = |choice: &Choice<Subject>| match &choice.value {
        Subject::Supplied(supplied) => (supplied.info.identity().to_owned(), choice.label.clone()),
        _ => entry(choice),
    };
    plan.classes().iter().map(known).collect()
}
