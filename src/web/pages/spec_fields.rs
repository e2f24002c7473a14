//! Between the fields of the experiment's form and a spec.

use super::pairing::systems_in;
use super::spec_groups::Group;
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::{Limits, Spec};
use crate::learning::DEFAULT_ORACLE;
use crate::mining::programs::{CLASS_PARAMETERS, PRESETS};
use crate::web::fields::{Fields, list, number};

const WHOLE: &str = "a whole number";
/// A hidden field with the spec that the form is a copy of. Boxes cannot say how a spec spelled and
/// ordered its entries, so this does.
pub(super) const COPIED: &str = "copied";

/// Whether it is the form for learners.
pub(super) fn has_learners(fields: &Fields) -> bool {
    fields.has("subject", "learners")
}

/// What the four groups hold. The form shows the oracle that a spec leaves out.
fn lists(spec: &Spec) -> [Vec<String>; 4] {
    let evidence = match (spec.has_learners(), &spec.oracles[..]) {
        (false, _) => spec.strategies.clone(),
        (true, []) => vec![DEFAULT_ORACLE.to_owned()],
        (true, oracles) => oracles.to_vec(),
    };
    [spec.classes.clone(), evidence, spec.entrants().1.to_vec(), spec.measures.clone()]
}

pub(super) fn to_spec(groups: &[Group; 4], fields: &Fields) -> Result<Spec, Diagnostic> {
    let copied = Spec::from_json(fields.get(COPIED)).ok();
    let copied_lists = copied.as_ref().map(lists).unwrap_or_default();
    let [classes, evidence, entrants, measures] =
        std::array::from_fn(|at| groups[at].read(fields, &copied_lists[at]));
    let mut spec = Spec {
        name: fields.get("name").trim().to_owned(),
        seed: fields.number("seed", WHOLE)?,
        classes: classes?.into_iter().chain(own_class(fields)?).collect(),
        programs: fields.optional_number("programs", WHOLE)?,
        systems: systems_in(fields)?,
        max_length: fields.optional_number("max_length", WHOLE)?,
        folds: fields.number_or("folds", WHOLE, Spec::default().folds)?,
        measures: measures?,
        limits: Limits {
            seconds: fields.number("limits.seconds", "a number")?,
            megabytes: fields.number("limits.megabytes", WHOLE)?,
        },
        ..Spec::default()
    };
    if has_learners(fields) {
        spec.learners = at_least_one("learners", entrants?)?;
        spec.oracles = at_least_one("oracles", evidence?)?;
    } else {
        spec.traces = trace_counts(fields)?;
        spec.strategies = evidence?;
        spec.miners = entrants?;
    }
    if let Some(copied) = copied {
        write_as(&copied, &mut spec);
    }
    Ok(spec)
}

/// Where a spec says the same as the one that it is a copy of, it gets that one's way of saying it.
fn write_as(copied: &Spec, spec: &mut Spec) {
    if spec.name == copied.name.trim() {
        spec.name.clone_from(&copied.name);
    }
    if copied.oracles.is_empty() && spec.oracles == [DEFAULT_ORACLE] {
        spec.oracles.clear();
    }
    let earlier = &copied.systems;
    spec.systems
        .sort_by_key(|it| earlier.iter().position(|other| other == it).unwrap_or(usize::MAX));
}

/// A spec without learners would mean miners, and one without oracles the default one.
fn at_least_one(field: &str, entries: Vec<String>) -> Result<Vec<String>, Diagnostic> {
    if entries.is_empty() {
        return Err(Diagnostic::new("give at least one").in_field(field));
    }
    Ok(entries)
}

fn trace_counts(fields: &Fields) -> Result<Option<Vec<u32>>, Diagnostic> {
    let mut counts = Vec::new();
    for text in list("traces", fields.get("traces"))? {
        counts.push(number("traces", &text, WHOLE)?);
    }
    Ok((!counts.is_empty()).then_some(counts))
}

fn own_class(fields: &Fields) -> Result<Option<String>, Diagnostic> {
    if !fields.has("own", "yes") {
        return Ok(None);
    }
    let mut settings = Vec::new();
    for parameter in CLASS_PARAMETERS {
        let expected = format!("a number for `{}`", parameter.name);
        let value: f64 =
            number("classes", fields.get(&format!("own.{}", parameter.name)), &expected)?;
        settings.push(format!("{}={value}", parameter.name));
    }
    Ok(Some(format!("{}:{}", fields.get("own.name").trim(), settings.join(","))))
}

/// As [`from_spec`], for a form that gives this very spec unless it is changed.
pub(super) fn from_copy(groups: &[Group; 4], spec: &Spec) -> Fields {
    let mut fields = from_spec(groups, spec);
    fields.add(COPIED, serde_json::to_string(spec).expect("JSON can hold every spec"));
    fields
}

pub(super) fn from_spec(groups: &[Group; 4], spec: &Spec) -> Fields {
    let mut fields = Fields::default();
    fields.add("name", &spec.name);
    fields.add("seed", spec.seed);
    spec.programs.iter().for_each(|count| fields.add("programs", count));
    spec.max_length.iter().for_each(|length| fields.add("max_length", length));
    fields.add("folds", spec.folds);
    spec.systems.iter().for_each(|system| fields.add("systems", system));
    let traces = Vec::from_iter(spec.traces.iter().flatten().map(u32::to_string));
    fields.add("traces", traces.join(", "));
    fields.add("limits.seconds", spec.limits.seconds);
    fields.add("limits.megabytes", spec.limits.megabytes);
    fields.add("subject", spec.entrants().0);
    for (group, entries) in groups.iter().zip(lists(spec)) {
        group.write(&entries, &mut fields);
    }
    // A class of one's own starts out like the last preset, which has every kind of block.
    let probabilities =
        PRESETS.last().into_iter().flat_map(|preset| preset.probabilities).map(Some);
    for (parameter, probability) in
        CLASS_PARAMETERS.iter().zip(probabilities.chain(std::iter::repeat(None)))
    {
        fields.add(format!("own.{}", parameter.name), probability.unwrap_or(parameter.default));
    }
    fields.add("own.name", "mine");
    fields
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::benchmark::experiment::EXAMPLES;
    use crate::web::pages::spec_groups::groups;

    #[test]
    fn a_spec_comes_back_from_the_form_as_it_was() {
        let odd =
            "classes=['G','A','x:like=B,objects=2']\nminers=['pta','ktail:k=1']\ntraces=[5,500]";
        let specs = EXAMPLES.iter().map(|example| example.spec()).chain([Spec::parse(odd)]);
        for spec in specs.map(Result::unwrap) {
            let groups = groups(&[], |_| true, spec.has_learners());
            assert_eq!(to_spec(&groups, &from_copy(&groups, &spec)), Ok(spec));
        }
    }

    #[test]
    fn a_miners_unchanged_parameters_stay_out_of_its_name() {
        let groups = groups(&[], |_| true, false);
        let mut fields =
            from_spec(&groups, &Spec::parse("classes=['A']\nminers=['ktail:k=3']").unwrap());
        fields.add("miners", "blocks");
        assert_eq!(to_spec(&groups, &fields).unwrap().miners, ["blocks", "ktail:k=3"]);
    }
}
