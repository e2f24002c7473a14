//! Whether two models behave alike, and where they do not.
//!
//! Both are brought into one form, a deterministic machine with an output on each transition, and
//! run side by side, breadth first. Inputs and outputs are matched by label.

mod canvas;
mod excerpt;
mod findings;
mod groups;
mod joint;
mod naming;
mod request;
mod search;
mod sides;
#[cfg(test)]
mod tests;

pub use excerpt::{Arrow, Excerpt, Node, Tip};
pub use findings::{
    Cause, Comparison, Difference, Kind, NamedStates, Observation, Run, Side, Step,
};
pub use request::{CompareError, MAX_DIFFERENCES, Model, Options};

use crate::base::budget::{Budget, Exhausted};
use groups::Group;
use naming::Namer;
use request::MAX_STATES;
use search::Search;
use sides::Sides;

/// The most steps in the witnesses of the further differences together.
const MAX_FURTHER_STEPS: usize = 100_000;

/// Compares two models. If the budget runs out when a shortest counterexample is known, the
/// verdict stands.
///
/// ```
/// use minerbench::{Budget, CompareOptions, ReadOptions, compare, read};
///
/// let lamp = |second: &str| {
///     let dot = format!(
///         r#"digraph {{ __start0 -> a; a -> b [label="press / on"]; b -> a [label="press / {second}"] }}"#
///     );
///     read(dot.as_bytes(), &ReadOptions::default())
/// };
/// let (old, new) = (lamp("off")?.content, lamp("on")?.content);
/// let found = compare([old.as_model()?, new.as_model()?], &CompareOptions::default(), &Budget::unlimited())?;
/// assert_eq!(found.counterexample, Some(vec!["press".into(), "press".into()]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn compare(
    models: [Model; 2],
    options: &Options,
    budget: &Budget,
) -> Result<Comparison, CompareError> {
    let mut warnings = Vec::new();
    let sides = Sides::new(models, options, &mut warnings, budget)?;
    let mut search = Search::new(&sides, options.past_differences);
    let stopped = search.explore(budget).err();
    if let Some(reason) = stopped {
        if reason == Exhausted::Cancelled || !search.has_shortest() {
            return Err(reason.into());
        }
        warnings.push(format!(
            "{reason} while looking for further differences; the counterexample is a shortest \
             one, but the counts may be too low"
        ));
    }
    let groups = search.groups();
    let mut further_steps = 0;
    let fits = |group: &&Group| {
        further_steps += group.length;
        further_steps <= MAX_FURTHER_STEPS
    };
    let further = groups.iter().skip(1).take(MAX_DIFFERENCES - 1).take_while(fits);
    let listed = &groups[..groups.len().min(1 + further.count())];
    let (mut differences, mut bytes) = (Vec::new(), 0);
    let mut namer = options.state_names.as_ref().map(|names| Namer::new(&sides, models, names));
    for group in listed {
        let word = search.witness(group);
        // The counterexample's steps are held twice.
        bytes += 2 * sides.run_bytes(&word);
        match budget.hold(bytes) {
            Ok(()) => {}
            Err(reason) if differences.is_empty() => return Err(reason.into()),
            Err(_) => break,
        }
        let mut difference = sides.difference(group, &word);
        if let Some(namer) = &mut namer {
            namer.name(&mut difference, &word, search.depth(group.place));
        }
        differences.push(difference);
    }
    let shortest = differences.first();
    Ok(Comparison {
        equivalent: shortest.is_none(),
        counterexample: shortest.map(|difference| difference.witness.clone()),
        run: shortest.map(|difference| difference.run.clone()).unwrap_or_default(),
        kind: sides.kind,
        names: options.names.clone(),
        excerpt: Excerpt::new(&search, &listed[..differences.len()], namer.as_mut()),
        differences,
        causes: groups.len(),
        complete: stopped.is_none(),
        pairs: search.pair_count(),
        shared_inputs: options.shared_inputs,
        past_differences: options.past_differences,
        own_inputs: sides.own_inputs.clone(),
        warnings,
    })
}
