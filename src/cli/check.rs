//! `minerbench check`

use std::path::{Path, PathBuf};

use clap::Args;

use super::options::{LimitFlags, ReadFlags, Role, label_map, propose_map};
use super::output::{check_writable, print, print_json, protect_input, spinner, warn, write_file};
use super::{Result, Stop};
use crate::base::diagnostic::{Diagnostic, counted, grouped, quoted};
use crate::benchmark::report::check::{as_csv, cause, figures, verdict};
use crate::mining::checking::{Checked, Excerpt, Finding, LogSide, Replay, TraceGroup, check};
use crate::mining::scoring::first_labels;
use crate::models::equivalence::CompareError;
use crate::models::formats::{self, Applies, MAX_FILE_BYTES, Reading};

#[derive(Args)]
pub(super) struct Check {
    /// An automaton, or a log to compare the traces with
    model: PathBuf,
    /// The traces to check
    traces: PathBuf,
    /// The true chance of each trace, as PAutomaC gives it, for the perplexity of a weighted model
    #[arg(long, value_name = "FILE")]
    solution: Option<PathBuf>,
    /// Renames the model's labels first, with one `from => to` a line
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Exit with 1 if a positive trace is rejected, or a negative one accepted
    #[arg(long)]
    strict: bool,
    /// How many entries of each list are printed as text
    #[arg(long, value_name = "N", default_value_t = 10)]
    show: usize,
    /// Write a row for each trace that does not conform
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Print JSON, which has the whole lists
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    model_reading: ReadFlags<ModelOrLog>,
    #[command(flatten)]
    traces_reading: ReadFlags<NewTraces>,
}

struct ModelOrLog;
struct NewTraces;

impl Role for ModelOrLog {
    const PREFIX: &str = "model-";
    const HEADING: &str = "Reading the model, or the first log";
}

impl Role for NewTraces {
    const PREFIX: &str = "traces-";
    const HEADING: &str = "Reading the traces to check";
    const NEVER: Option<Applies> = Some(Applies::ToModels);
}

impl Check {
    pub fn execute(self) -> Result {
        let limits = self.limits.limits()?;
        if let Some(out) = &self.csv {
            let given = [&self.model, &self.traces].into_iter();
            let mut inputs = given.chain(&self.solution).chain(&self.map);
            inputs.try_for_each(|input| protect_input(input, out))?;
            check_writable(out)?;
        }
        let model = self.model_reading.read(&self.model, Reading::into_checkable)?;
        let traces = self.traces_reading.read(&self.traces, Reading::into_traces)?;
        let solution = self.solution.as_deref().map(read_solution).transpose()?;
        let mut doubts = Vec::new();
        let map = self.map.as_ref().map(|path| label_map(path, &mut doubts)).transpose()?;
        let of_readings = Checked::warnings_of(&model, &traces);

        let waiting = spinner("Checking");
        let budget = limits.start();
        let checked = check(model, &traces, &map.unwrap_or_default(), solution.as_deref(), &budget);
        drop(waiting);
        let mut checked = checked.map_err(|error| match error {
            CompareError::Refused(mut error) => {
                error.field = error.field.map(|field| format!("--{field}"));
                Stop::from(error)
            }
            CompareError::Exhausted(reason) => reason.into(),
        })?;
        checked.warnings.extend(doubts);
        checked.warnings.iter().for_each(warn);
        propose_map(&checked.suggested_map);
        // These were printed as the files were read.
        checked.warnings.extend(of_readings);

        if let Some(out) = &self.csv {
            write_file(out, as_csv(&checked, &limits.start())?)?;
        }
        match self.json {
            true => print_json(&checked)?,
            false => print(for_people(&checked, self.show))?,
        }
        if self.strict && !checked.conforms() { Err(Stop::Different) } else { Ok(()) }
    }
}

fn read_solution(path: &Path) -> std::result::Result<Vec<f64>, Diagnostic> {
    let bytes = formats::load(path, MAX_FILE_BYTES)?;
    formats::read_solution(&bytes).map_err(|error| error.in_file(path.display()))
}

fn for_people(checked: &Checked, show: usize) -> String {
    let mut lines = vec![verdict(checked)];
    match &checked.finding {
        Finding::Model(replay) => lines.extend(of_replay(replay, show)),
        Finding::Log(logs) => {
            lines.extend(of_log("first", &logs.first, show));
            lines.extend(of_log("second", &logs.second, show));
        }
    }
    lines.join("\n")
}

fn of_replay(replay: &Replay, show: usize) -> Vec<String> {
    let mut lines =
        Vec::from_iter(figures(replay).iter().map(|(name, value)| format!("{name:26}{value}")));
    for (side, labels) in
        [("the model has", &replay.only_in_model), ("the traces have", &replay.only_in_traces)]
    {
        if !labels.is_empty() {
            lines.push(format!("Labels that only {side}: {}", first_labels(labels)));
        }
    }
    if replay.rejected.len() > 1 {
        lines.extend(list("The commonest faults", &replay.faults, show, |fault| {
            format!("{:>7}  {}", grouped(fault.traces), succession(&fault.after, &fault.found))
        }));
    }
    lines.extend(list("Rejected", &replay.rejected, show, |rejection| {
        let trace = spelled(&rejection.group.trace, Some(rejection.rejected_at));
        format!("  {}: {}\n    {trace}", rejection.group.first_origins(), cause(rejection))
    }));
    lines.extend(list("Negative, but accepted", &replay.wrongly_accepted, show, counted_trace));
    lines
}

fn of_log(which: &str, side: &LogSide, show: usize) -> Vec<String> {
    let title = |what: &str| format!("{what} that only the {which} log has");
    let labels = list(&title("Labels"), &side.own_labels, show, |own| {
        format!("{:>7}  {}", grouped(own.count), quoted(&own.label))
    });
    let successions = list(&title("Direct successions"), &side.own_successions, show, |own| {
        format!("{:>7}  {}", grouped(own.count), succession(&own.from, &own.to))
    });
    [labels, successions, list(&title("Variants"), &side.own_variants, show, counted_trace)]
        .concat()
}

/// The first entries under a title. An empty list gives no lines.
fn list<T>(title: &str, entries: &[T], show: usize, line: impl Fn(&T) -> String) -> Vec<String> {
    if entries.is_empty() || show == 0 {
        return Vec::new();
    }
    let mut lines = vec![format!("\n{title}:")];
    lines.extend(entries.iter().take(show).map(line));
    if entries.len() > show {
        lines.push(format!("  and {} more; --show sets how many", grouped(entries.len() - show)));
    }
    lines
}

pub(super) fn counted_trace(group: &TraceGroup) -> String {
    let count = grouped(group.count);
    let first = &group.origins[0];
    let such_as = if group.count > 1 { "such as " } else { "" };
    format!("{count:>7}  {}  ({such_as}{first})", spelled(&group.trace, None))
}

fn succession(from: &Option<String>, to: &Option<String>) -> String {
    let label = |label: &Option<String>, none: &str| label.as_deref().map_or(none.into(), quoted);
    format!("{}, then {}", label(from, "the start"), label(to, "the end"))
}

/// The labels on one line, with the one at `marked` in square brackets.
fn spelled(trace: &Excerpt, marked: Option<usize>) -> String {
    let mut parts = Vec::new();
    parts.extend((trace.skipped > 0).then(|| format!("({})", counted(trace.skipped, "event"))));
    for (index, label) in (trace.skipped..).zip(&trace.labels) {
        let label = label.replace(char::is_control, "\u{fffd}");
        parts.push(if marked == Some(index) { format!("[{label}]") } else { label });
    }
    parts.extend((trace.length == 0).then(|| "(the empty trace)".to_owned()));
    parts.extend((marked == Some(trace.length)).then(|| "[the end]".to_owned()));
    parts.extend(trace.is_cut_short().then(|| "…".to_owned()));
    let has_spaces = trace.labels.iter().any(|label| label.contains(' '));
    parts.join(if has_spaces { ", " } else { " " })
}
