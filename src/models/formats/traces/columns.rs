//! Which columns of a CSV file give the case, the activity, the output and the time.

use csv::StringRecord;

use crate::base::diagnostic::{Diagnostic, quoted};
use crate::models::formats::ReadOptions;

// Usual headings, in lower case without punctuation. An earlier one wins.
const CASE: &[&str] = &[
    "caseconceptname",
    "caseid",
    "case",
    "casenumber",
    "caseno",
    "casekey",
    "casename",
    "traceid",
    "trace",
    "processinstanceid",
    "processinstance",
    "instanceid",
    "sessionid",
    "session",
    "logid",
    "blockid",
    "runid",
    "orderid",
    "ticketid",
    "incidentid",
    "id",
];
const ACTIVITY: &[&str] = &[
    "conceptname",
    "activity",
    "activityname",
    "eventname",
    "event",
    "eventtype",
    "action",
    "task",
    "taskname",
    "symb",
    "symbol",
    "operation",
    "activityid",
    "tid",
    "templateid",
    "eventtemplate",
    "template",
    "method",
    "label",
    "eventid",
];
// The columns of a log of inputs and outputs, which has no activity.
const INPUT: &[&str] = &["input", "inputs", "request", "stimulus", "command", "in"];
const OUTPUT: &[&str] = &["output", "outputs", "response", "reply", "out"];
const TIME: &[&str] = &[
    "timetimestamp",
    "timestamp",
    "completetimestamp",
    "datetime",
    "eventtime",
    "completetime",
    "endtimestamp",
    "endtime",
    "starttimestamp",
    "starttime",
    "startdate",
    "date",
    "time",
];
const LIFECYCLE: &[&str] = &["lifecycletransition", "lifecycle"];

pub(super) struct Columns {
    /// A table of inputs and outputs may have none, and is then one trace.
    pub case: Option<usize>,
    pub activity: usize,
    /// With this column, the activity is an input.
    pub output: Option<usize>,
    /// None, one, or a date and a time of day.
    pub time: Vec<usize>,
    pub lifecycle: Option<usize>,
}

fn folded(heading: &str) -> String {
    heading.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
}

fn usual(header: &StringRecord, names: &[&str]) -> Option<usize> {
    let rank = |heading| {
        let heading = folded(heading);
        names.iter().position(|&name| name == heading)
    };
    let ranked = header.iter().enumerate().filter_map(|(index, h)| Some((rank(h)?, index)));
    ranked.min().map(|(_, index)| index)
}

fn named(header: &StringRecord, name: &str) -> Option<usize> {
    let exact = header.iter().position(|heading| heading == name);
    exact.or_else(|| usual(header, &[&folded(name)]).filter(|_| !folded(name).is_empty()))
}

/// How many of the two columns that every log needs are named in this row.
pub(super) fn recognised(row: &StringRecord, options: &ReadOptions) -> usize {
    let has = |chosen: &Option<String>, names| {
        let name = chosen.as_ref().filter(|name| name.parse::<usize>().is_err());
        name.and_then(|name| named(row, name)).or_else(|| usual(row, names)).is_some()
    };
    let has_events = has(&options.activity, ACTIVITY) || has_steps(row, options);
    usize::from(has(&options.case, CASE)) + usize::from(has_events)
}

/// Whether its events are inputs with their outputs. Where the user or the header names an
/// activity, only the option `outputs` says so.
fn has_steps(header: &StringRecord, options: &ReadOptions) -> bool {
    let has = |names| usual(header, names).is_some();
    let is_implied = options.activity.is_none() && !has(ACTIVITY) && has(OUTPUT);
    has(INPUT) && (options.outputs.is_some() || is_implied)
}

impl Columns {
    /// Those of the case and the activity.
    pub fn of_event(&self) -> impl Iterator<Item = usize> {
        self.case.into_iter().chain([self.activity])
    }

    pub fn find(
        header: &StringRecord,
        options: &ReadOptions,
        warnings: &mut Vec<String>,
    ) -> Result<Self, Diagnostic> {
        let listed = header.iter().take(20).map(quoted).collect::<Vec<_>>().join(", ");
        let chosen = |name: &str, field: &str| {
            let numbered =
                || name.parse::<usize>().ok()?.checked_sub(1).filter(|&n| n < header.len());
            numbered().or_else(|| named(header, name)).ok_or_else(|| {
                Diagnostic::new(format!("there is no column {} among {listed}", quoted(name)))
                    .in_field(field)
            })
        };
        let mut guesses = Vec::new();
        let mut needed = |choice: &Option<String>, field: &str, names| {
            if let Some(name) = choice {
                return chosen(name, field);
            }
            let column = usual(header, names).ok_or_else(|| {
                Diagnostic::new(format!(
                    "no column is known to give the {field}; set the option `{field}` to one of \
                     {listed} or to its number, or the option `format` to `lines` if this is no CSV"
                ))
            })?;
            guesses.push(format!("{} as the {field}", quoted(&header[column])));
            Ok(column)
        };
        let has_steps = has_steps(header, options);
        let is_one_trace = has_steps && options.case.is_none() && usual(header, CASE).is_none();
        let case = (!is_one_trace).then(|| needed(&options.case, "case", CASE)).transpose()?;
        let activity =
            needed(&options.activity, "activity", if has_steps { INPUT } else { ACTIVITY })?;
        let has_outputs = has_steps || options.outputs.is_some();
        let output =
            has_outputs.then(|| needed(&options.outputs, "outputs", OUTPUT)).transpose()?;
        if is_one_trace {
            guesses.push("all rows as one trace".to_owned());
        }
        let time = match options.time.as_deref() {
            Some("none") => Vec::new(),
            Some(name) => vec![chosen(name, "time")?],
            None => {
                let time = usual_time(header);
                let names: Vec<_> = time.iter().map(|&column| quoted(&header[column])).collect();
                guesses.push(match &names[..] {
                    [] => "the order of the rows as the time".to_owned(),
                    names => format!("{} as the time", names.join(" with ")),
                });
                time
            }
        };
        if !guesses.is_empty() {
            warnings.push(format!(
                "took {}; to choose other columns, set the option `case`, `activity` or `time`",
                guesses.join(", ")
            ));
        }
        if let Some(column) = usual(header, &["output"]).filter(|_| output.is_none()) {
            let heading = quoted(&header[column]);
            warnings.push(format!(
                "left out the column {heading}; for a log of inputs and outputs, set the option \
                 `outputs` to it"
            ));
        }
        Ok(Self { case, activity, output, time, lifecycle: usual(header, LIFECYCLE) })
    }
}

fn usual_time(header: &StringRecord) -> Vec<usize> {
    let best = usual(header, TIME)
        .or_else(|| header.iter().position(|heading| folded(heading).contains("timestamp")));
    match (usual(header, &["date"]), usual(header, &["time"])) {
        (Some(date), Some(time)) if best == Some(date) => vec![date, time],
        _ => best.into_iter().collect(),
    }
}
