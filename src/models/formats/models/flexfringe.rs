//! FlexFringe's JSON, and the counts by which it and FlexFringe's DOT say what a state accepts,
//! and how likely each transition is.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::models::automata::Weighted;
use crate::models::formats::draft::{Draft, NamedModel};
use crate::models::formats::weights::GivenWeights;
use crate::models::formats::{ReadOptions, json};

/// Names and numbers stand for each other freely in these files, so both are read as text.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct Name(String);

impl TryFrom<Value> for Name {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        match value {
            Value::String(text) => Ok(Self(text)),
            Value::Number(number) => Ok(Self(number.to_string())),
            _ => Err("expected a name or a number"),
        }
    }
}

#[derive(Deserialize)]
struct Document {
    types: Option<Vec<Name>>,
    alphabet: Option<Vec<Name>>,
    nodes: Vec<Node>,
    edges: Vec<Edge>,
}

#[derive(Deserialize)]
struct Node {
    id: Name,
    /// Its parent in the prefix tree.
    source: Option<Name>,
    label: Option<String>,
    data: Option<Data>,
}

#[derive(Deserialize)]
struct Data {
    final_counts: Option<BTreeMap<String, u64>>,
    /// How often each label was read here. Only some heuristics write it, each in its own way.
    #[serde(default)]
    trans_counts: Value,
}

impl Node {
    fn count_of(&self, label: &str) -> Option<u64> {
        let count = self.data.as_ref()?.trans_counts.get(label)?;
        count.as_u64().or_else(|| count.as_str()?.trim().parse().ok())
    }
}

#[derive(Deserialize)]
struct Edge {
    source: Name,
    target: Name,
    #[serde(alias = "label")]
    name: Name,
}

/// How many traces of each class end in one state.
type Endings<'a> = Vec<(&'a str, u64)>;

pub(crate) fn is_flexfringe(text: &str) -> Result<bool, Diagnostic> {
    #[derive(Deserialize)]
    struct Keys {
        nodes: Option<IgnoredAny>,
    }
    Ok(json::parse::<Keys>(text)?.nodes.is_some())
}

pub(crate) fn read(
    text: &str,
    weighted: &mut Option<Weighted>,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    let Document { types, alphabet, nodes, edges } = json::parse(text)?;
    let (types, mut draft) = (types.unwrap_or_default(), Draft::default());
    draft.labels = alphabet.iter().flatten().map(|label| &label.0).collect();
    let mut endings = Vec::new();
    for node in &nodes {
        let state = draft.state(&node.id.0)?;
        if state.index() != endings.len() {
            let message = format!("node {} is listed twice", quoted(&node.id.0));
            return Err(Diagnostic::new(message).in_field("nodes"));
        }
        // Some versions call the root -1, and then its children name that as their parent.
        if draft.marked.is_empty() && node.source.as_ref().is_some_and(|parent| parent.0 == "-1") {
            draft.marked.push(state);
        }
        let mut counts = match node.data.as_ref().and_then(|data| data.final_counts.as_ref()) {
            Some(counts) => counts.iter().map(|(class, &count)| (&**class, count)).collect(),
            None => endings_in(node.label.as_deref().unwrap_or_default()),
        };
        for (class, _) in &mut counts {
            let name = class.parse().ok().and_then(|index: usize| types.get(index));
            *class = name.map_or(*class, |name| &name.0);
        }
        endings.push(counts);
    }
    for edge in &edges {
        let (source, target) = (draft.state(&edge.source.0)?, draft.state(&edge.target.0)?);
        let symbol = draft.labels.intern(&edge.name.0);
        draft.connect(source, Some(symbol), target)?;
    }
    if let Some(first) = draft.states().nth(nodes.len()) {
        let (count, first) =
            (counted(draft.states().len() - nodes.len(), "node"), draft.name(first));
        warnings.push(format!("added {count} that only edges name, such as {first}"));
    }
    mark_accepting(&mut draft, &endings, "1", options, warnings)?;
    let counts = (draft.transitions().iter().zip(&edges))
        .map(|((source, ..), edge)| nodes.get(source.index())?.count_of(&edge.name.0));
    let given = counted_weights(&draft, counts.collect(), &endings, warnings);
    draft.into_weighted(given, weighted, options, warnings)
}

/// Weights from the count of each of the draft's transitions, if the counts allow that.
pub(crate) fn counted_weights(
    draft: &Draft,
    counts: Vec<Option<u64>>,
    endings: &[Endings],
    warnings: &mut Vec<String>,
) -> Option<GivenWeights> {
    if counts.iter().all(Option::is_none) {
        return None;
    }
    let obstacle = match classes_in(endings).len() {
        _ if draft.marked.len() != 1 => Some("no one state is marked as the root"),
        _ if counts.contains(&None) => Some("some edges have none"),
        0 => Some("none says where traces end"),
        1 => None,
        _ => Some("they mix traces of several classes"),
    };
    if let Some(obstacle) = obstacle {
        warnings.push(format!("the counts give no weights, since {obstacle}"));
        return None;
    }
    // An edge that is listed twice has still been counted once.
    let steps = draft.transitions().iter().copied().zip(counts.into_iter().flatten());
    let steps = BTreeMap::from_iter(steps).into_iter().map(|(step, count)| (step, count as f64));
    let stops = endings.iter().map(|counts| counts.iter().map(|&(_, count)| count as f64).sum());
    Some(GivenWeights {
        steps: steps.collect(),
        stops: draft.states().zip(stops).collect(),
        are_counts: true,
        ..GivenWeights::default()
    })
}

/// The classes of which some trace ends in a state.
fn classes_in<'a>(endings: &[Endings<'a>]) -> BTreeSet<&'a str> {
    // A class's name may be long and shared by all states, so each spelling is compared once.
    let mut seen = BTreeSet::new();
    (endings.iter().flatten())
        .filter(|&&(class, count)| count > 0 && seen.insert((class.as_ptr(), class.len())))
        .map(|&(class, _)| class)
        .collect()
}

/// The counts in a label such as `fin: 0:21 , 1:3 , path: …`.
pub(crate) fn endings_in(label: &str) -> Endings<'_> {
    let after = label.split_once("fin:").map_or("", |(_, after)| after);
    (after.split([' ', ',', '\n']).filter(|word| !word.is_empty()))
        .map_while(|word| {
            word.rsplit_once(':').and_then(|(c, count)| Some((c, count.parse().ok()?)))
        })
        .collect()
}

/// A state accepts if positive traces end in it, and no other class outnumbers them there.
/// `likely` is the positive class if there are several and the user names none.
pub(crate) fn mark_accepting(
    draft: &mut Draft,
    endings: &[Endings],
    likely: &str,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<(), Diagnostic> {
    let classes = classes_in(endings);
    let Some(&first) = classes.first() else {
        draft.accept_all("no trace is counted as ending in any state", options, warnings);
        return Ok(());
    };
    let guess = if classes.len() == 1 { first } else { likely };
    let positive = options.positive.as_deref().unwrap_or(guess);
    let listed = classes.iter().take(5).map(|class| quoted(class)).collect::<Vec<_>>().join(", ");
    if !classes.contains(positive) {
        return Err(Diagnostic::new(format!(
            "no trace of class {} ends in any state; set the option `positive` to one of {listed}",
            quoted(positive)
        )));
    }
    if options.positive.is_none() && options.accepting.is_none() {
        warnings.push(format!(
            "states where most traces that end are of class {} were taken to accept; \
             the option `positive` chooses among {listed}",
            quoted(positive)
        ));
    }
    for (state, counts) in draft.states().zip(endings) {
        let most = counts.iter().map(|&(_, count)| count).max().filter(|&most| most > 0);
        if most.is_some_and(|most| counts.contains(&(positive, most))) {
            draft.accepting.push(state);
        }
    }
    Ok(())
}
