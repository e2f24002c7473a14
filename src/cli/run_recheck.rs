//! Whether the commands of an interrupted `run` still give the rows that it kept.
//!
//! A command's version does not cover the modules that it imports, so only running it can tell.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::num::NonZero;
use std::path::Path;

use super::output::{cannot_write, progress_bar};
use super::run_folder::PARTIAL_FILE;
use crate::base::budget::Cancellation;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::benchmark::bundle::{first_difference, leading_rows};
use crate::benchmark::experiment::{Plan, Row, run_chunk};
use crate::processes::external::{External, Role};

/// So many trials are run again for each setting of a command's parameters.
const TRIALS_RECHECKED: usize = 5;

/// Runs a few of the folder's `kept` trials again, and refuses to go on if their rows differ.
pub(super) fn recheck_commands(
    folder: &Path,
    plan: &Plan,
    kept: u64,
    threads: NonZero<usize>,
) -> Result<(), Diagnostic> {
    let trials = trials_to_recheck(plan, kept);
    if trials.is_empty() {
        return Ok(());
    }
    let path = folder.join(PARTIAL_FILE);
    let rows = leading_rows(plan, File::open(&path).map_err(cannot_write(&path))?);
    let rows = Vec::from_iter(rows.filter(|row| trials.contains(&row.trial)));
    let by_trial = Vec::from_iter(rows.chunk_by(|a, b| a.trial == b.trial));
    let bar = progress_bar(by_trial.len() as u64, "trials checked");
    for batch in by_trial.chunks(threads.get()) {
        std::thread::scope(|scope| {
            let checks = batch.iter().map(|rows| scope.spawn(|| recheck_trial(plan, rows)));
            Vec::from_iter(checks).into_iter().try_for_each(|check| {
                check.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
        .map_err(|error| error.in_file(folder.display()))?;
        bar.inc(batch.len() as u64);
    }
    Ok(())
}

/// The entries of the spec that are command lines in a trial, each with its role.
fn commands_in(plan: &Plan, trial: u64) -> impl Iterator<Item = (Role, &str)> {
    let setting = plan.trial(trial).setting;
    let commands = plan.programs_in(setting).filter(|program| program.is_command_line());
    commands.map(move |command| match command.role() {
        Role::Oracle => (Role::Oracle, plan.evidence_label(setting)),
        role => (role, plan.entrant_label(setting.entrant)),
    })
}

/// They are spread evenly from each command's first kept trial to its last.
fn trials_to_recheck(plan: &Plan, kept: u64) -> BTreeSet<u64> {
    let mut by_entry = BTreeMap::<&str, Vec<u64>>::new();
    let has_commands = plan.own_miners().iter().any(External::is_command_line);
    for trial in 0..if has_commands { kept } else { 0 } {
        for (_, entry) in commands_in(plan, trial) {
            by_entry.entry(entry).or_default().push(trial);
        }
    }
    let mut chosen = BTreeSet::new();
    for own in by_entry.values() {
        let last = own.len().saturating_sub(1);
        let places = (0..TRIALS_RECHECKED).map(|step| step * last / (TRIALS_RECHECKED - 1));
        chosen.extend(places.filter_map(|place| own.get(place)));
    }
    chosen
}

fn recheck_trial(plan: &Plan, kept: &[Row]) -> Result<(), Diagnostic> {
    let trial = kept[0].trial;
    let again = run_chunk(plan, trial..trial + 1, &Cancellation::default());
    let again = again.expect("nothing cancels it").rows;
    let difference = kept.iter().zip(&again).find_map(|(old, new)| first_difference(old, new));
    let Some((column, old, new)) = difference else { return Ok(()) };
    let named =
        commands_in(plan, trial).map(|(role, entry)| format!("the {role} {}", quoted(entry)));
    Err(Diagnostic::new(format!(
        "{} does not repeat a trial of the interrupted run: `{column}` was {}, and is {}; \
         if you have changed it or what it imports, add --overwrite to start afresh; \
         if it only varies from run to run, as without a seed, add --resume to go on",
        Vec::from_iter(named).join(" or "),
        quoted(&old),
        quoted(&new),
    )))
}
