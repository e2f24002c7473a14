//! Checks on the parts of a spec, which name the field at fault.

use super::folds::MAX_FOLDS;
use super::supplied::about_system;
use super::sweep::sweep;
use super::{Machines, SPEC_VERSION, Spec, Subject, Supplied, SystemEntry};
use crate::base::diagnostic::{Diagnostic, DiagnosticKind, grouped, quoted};
use crate::base::parameters::Choice;
use crate::mining::programs::Class;
use crate::mining::scoring::MAX_LENGTH_BOUND;

const MAX_NAME_LENGTH: usize = 200;
const MAX_PROGRAMS: u32 = 1_000_000;
const MAX_TRACES: u32 = 100_000;
const MAX_TRACE_COUNTS: usize = 12;
const MAX_CLASSES: usize = 28;
const MAX_SYSTEMS: usize = 100;

/// Checks the name of an experiment, or of anything else that a user names.
pub fn check_name(name: &str) -> Result<(), Diagnostic> {
    // XML, and so SVG, cannot hold the last two characters of the first plane.
    let is_unfit = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    if name.trim().is_empty() || name.chars().count() > MAX_NAME_LENGTH || name.contains(is_unfit) {
        let message = format!("must be one line of 1 to {MAX_NAME_LENGTH} characters");
        return Err(Diagnostic::new(message).in_field("name"));
    }
    Ok(())
}

/// Checks what can be checked before a spec's systems are loaded.
pub fn check_scalars(spec: &Spec) -> Result<(), Diagnostic> {
    if spec.version != SPEC_VERSION {
        let message = format!("this build reads version {SPEC_VERSION}, not {}", spec.version);
        return Err(Diagnostic::new(message).in_field("version"));
    }
    check_name(&spec.name)?;
    // TOML has no larger integers.
    if i64::try_from(spec.seed).is_err() {
        return Err(Diagnostic::new(format!("must be at most {}", i64::MAX)).in_field("seed"));
    }
    check_range(spec.programs(), 1, MAX_PROGRAMS).map_err(|error| error.in_field("programs"))?;
    if let Some(max_length) = spec.max_length {
        check_range(max_length, 1, MAX_LENGTH_BOUND as u32)
            .map_err(|error| error.in_field("max_length"))?;
    }
    check_range(spec.folds, 2, MAX_FOLDS).map_err(|error| error.in_field("folds"))?;
    if spec.systems.len() > MAX_SYSTEMS {
        let message = format!("give at most {MAX_SYSTEMS}, not {}", spec.systems.len());
        return Err(Diagnostic::new(message).in_field("systems"));
    }
    for (index, entry) in spec.systems.iter().enumerate() {
        if let SystemEntry::Table(table) = entry
            && let Some(name) = &table.name
        {
            check_name(name).map_err(|error| error.in_field(format!("systems[{index}].name")))?;
        }
    }
    let count = |count: &u32| {
        check_range(*count, 1, MAX_TRACES)?;
        Ok(Choice { label: count.to_string(), complete: count.to_string(), value: () })
    };
    if let Some(counts) = &spec.traces {
        choose_all("traces", counts, MAX_TRACE_COUNTS, count)?;
    }
    spec.limits.check().map(drop)
}

fn check_range(count: u32, least: u32, most: u32) -> Result<(), Diagnostic> {
    if (least..=most).contains(&count) {
        return Ok(());
    }
    Err(Diagnostic::new(format!(
        "must be from {least} to {}, not {}",
        grouped(most),
        grouped(count)
    )))
}

pub(super) fn choose_all<W, T>(
    field: &str,
    written: &[W],
    most: usize,
    choose: impl Fn(&W) -> Result<Choice<T>, Diagnostic>,
) -> Result<Vec<Choice<T>>, Diagnostic> {
    if !(1..=most).contains(&written.len()) {
        let message = match written.len() {
            0 => "give at least one".to_owned(),
            count => format!("give at most {most}, not {count}"),
        };
        return Err(Diagnostic::new(message).in_field(field));
    }
    let mut choices: Vec<Choice<T>> = Vec::new();
    for (index, entry) in written.iter().enumerate() {
        let located = |error: Diagnostic| error.in_field(format!("{field}[{index}]"));
        let choice = choose(entry).map_err(located)?;
        let same =
            |other: &&Choice<T>| other.complete == choice.complete || other.label == choice.label;
        if let Some(earlier) = choices.iter().find(same) {
            let (this, earlier) = (quoted(&choice.label), quoted(&earlier.label));
            return Err(located(Diagnostic::new(format!("{this} repeats {earlier}"))));
        }
        choices.push(choice);
    }
    Ok(choices)
}

/// As [`choose_all`], where an entry with a range stands for several.
pub(super) fn choose_swept<T>(
    field: &str,
    written: &[String],
    most: usize,
    choose: impl Fn(&str) -> Result<Choice<T>, Diagnostic>,
) -> Result<Vec<Choice<T>>, Diagnostic> {
    let (mut entries, mut origins) = (Vec::new(), Vec::new());
    for (index, entry) in written.iter().enumerate() {
        entries.extend(
            sweep(entry, most).map_err(|error| error.in_field(format!("{field}[{index}]")))?,
        );
        origins.resize(entries.len(), index);
    }
    choose_all(field, &entries, most, |entry| choose(entry)).map_err(|error| {
        let place = |index: usize| format!("{field}[{index}]");
        match (0..entries.len()).find(|&index| error.field == Some(place(index))) {
            Some(index) => error.in_field(place(origins[index])),
            None => error,
        }
    })
}

fn choose_class(spec: &Spec, text: &str) -> Result<Choice<Subject>, Diagnostic> {
    let class = Class::choose(text);
    // Miners may have a class of programs that is named like a machine.
    if (spec.has_learners() || class.is_err())
        && let Some(machines) = Machines::choose(text)?
    {
        return Ok(machines.map(Subject::Machines));
    }
    let class = class.map_err(|mut error| {
        if matches!(error.kind, DiagnosticKind::UnknownName(_)) {
            let names: Vec<_> = Machines::descriptions().map(|kind| kind.name).collect();
            error.message += &format!("; {} also take {}", spec.entrants().0, names.join(", "));
        }
        error
    });
    Ok(class?.map(Subject::Class))
}

/// Writes out the ranges in a spec's classes, so that it lists each class of the results.
pub(super) fn sweep_classes(spec: &mut Spec) -> Result<(), Diagnostic> {
    let mut classes = Vec::new();
    for (index, written) in spec.classes.iter().enumerate() {
        let located = |error: Diagnostic| error.in_field(format!("classes[{index}]"));
        let entries = sweep(written, MAX_CLASSES).map_err(located)?;
        if entries.len() > 1
            && choose_class(spec, &entries[0]).map_err(located)?.label != entries[0]
        {
            let cause = "a class with a name of its own cannot have a range; sweep a preset, as in \
                         `G:max_depth=4..8`, or give each class its name";
            return Err(located(Diagnostic::new(cause)));
        }
        classes.extend(entries);
    }
    if classes != spec.classes {
        // Once they are written out, an error could no longer name the entry as it was written.
        choose_swept("classes", &spec.classes, MAX_CLASSES, |text| choose_class(spec, text))?;
        spec.classes = classes;
    }
    Ok(())
}

/// A spec's classes, followed by its systems.
pub(super) fn choose_subjects(
    spec: &Spec,
    systems: Vec<Supplied>,
) -> Result<Vec<Choice<Subject>>, Diagnostic> {
    let mut subjects = Vec::new();
    if !spec.classes.is_empty() || systems.is_empty() {
        subjects =
            choose_all("classes", &spec.classes, MAX_CLASSES, |text| choose_class(spec, text))?;
    }
    for (index, class) in subjects.iter().enumerate() {
        check_new(&class.value, &subjects[..index])
            .map_err(|error| error.in_field(format!("classes[{index}]")))?;
    }
    for (index, (written, system)) in spec.systems.iter().zip(systems).enumerate() {
        let located = |error: Diagnostic| about_system(index, &system.info.name, &error);
        if spec.systems[..index].contains(written) {
            return Err(located(Diagnostic::new("it is listed twice")));
        }
        system.check_suits(spec).map_err(located)?;
        let mut label = system.info.name.clone();
        while subjects.iter().any(|earlier| earlier.label == label) {
            label += &format!(" ({})", index + 1);
        }
        let subject = Subject::Supplied(system.clone());
        check_new(&subject, &subjects).map_err(located)?;
        subjects.push(Choice { label, complete: written.to_string(), value: subject });
    }
    Ok(subjects)
}

/// A copy has the same trials, which tests of significance would take for new evidence.
fn check_new(subject: &Subject, earlier: &[Choice<Subject>]) -> Result<(), Diagnostic> {
    let is_same = |other: &&Choice<Subject>| match (subject, &other.value) {
        (Subject::Class(ours), Subject::Class(theirs)) => ours == theirs,
        (Subject::Supplied(ours), Subject::Supplied(theirs)) => {
            ours.info.identity() == theirs.info.identity()
        }
        _ => false,
    };
    earlier.iter().find(is_same).map_or(Ok(()), |twin| {
        let twin = quoted(&twin.label);
        Err(Diagnostic::new(format!("it is the same as {twin}, whose trials would count twice")))
    })
}
