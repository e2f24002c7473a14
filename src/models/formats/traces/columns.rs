//! Which columns of a CSV file give the case, the activity, the output and the time.

use csv::StringRecord;

use super::csv_row::Row;
use super::telling_values::{has_open_stage, has_stages, timeline};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::models::formats::{Lifecycle, ReadOptions};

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
/// The ways in which logs spread a time over columns. Some call the month or the day `Date`.
const PARTS_OF_TIMES: &[&[&str]] = &[
    &["date", "time"],
    &["year", "month", "day", "time"],
    &["month", "day", "time"],
    &["month", "date", "time"],
    &["date", "day", "time"],
    &["day", "time"],
    &["date", "hour"],
    &["date", "clock"],
];
/// Times under such a heading say when something else happens than the event.
const OTHER_TIMES: &[&str] = &["due", "deadline", "birth", "expir", "plan"];

pub(super) struct Columns {
    /// A table of inputs and outputs may have none, and is then one trace.
    pub case: Vec<usize>,
    pub activity: usize,
    /// With this column, the activity is an input.
    pub output: Option<usize>,
    /// Their cells together give the time.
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
        let first_of_several = |name: &String| named(row, name.split(',').next()?);
        let found = name.and_then(|name| named(row, name).or_else(|| first_of_several(name)));
        found.or_else(|| usual(row, names)).is_some()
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
        self.case.iter().copied().chain([self.activity])
    }

    /// `sample` has the first rows below the header.
    pub fn find(
        header: &StringRecord,
        sample: &[Row],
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
        let several = |names: &str, field: &str| match chosen(names, field) {
            Err(_) if names.contains(',') => {
                names.split(',').map(|it| chosen(it.trim(), field)).collect()
            }
            one => one.map(|column| vec![column]),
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
        let case = match &options.case {
            Some(names) => several(names, "case")?,
            None if is_one_trace => Vec::new(),
            None => vec![needed(&None, "case", CASE)?],
        };
        let activity =
            needed(&options.activity, "activity", if has_steps { INPUT } else { ACTIVITY })?;
        let has_outputs = has_steps || options.outputs.is_some();
        let output =
            has_outputs.then(|| needed(&options.outputs, "outputs", OUTPUT)).transpose()?;
        if is_one_trace {
            guesses.push("all rows as one trace".to_owned());
        }
        let is_free = |it: &usize| !case.contains(it) && *it != activity && Some(*it) != output;
        let free = Vec::from_iter((0..header.len()).filter(is_free));
        let time = match options.time.as_deref() {
            Some(ReadOptions::NONE) => Vec::new(),
            Some(names) => several(names, "time")?,
            None => {
                let time = usual_time(header, sample, options)
                    .unwrap_or_else(|| dated_column(header, sample, &free, options, warnings));
                let names: Vec<_> = time.iter().map(|&column| quoted(&header[column])).collect();
                guesses.push(match &names[..] {
                    [] => "the order of the rows as the time".to_owned(),
                    names => format!("{} as the time", names.join(" with ")),
                });
                time
            }
        };
        let lifecycle = usual(header, LIFECYCLE).or_else(|| {
            let staged = free.iter().copied().filter(|&column| has_stages(sample, column));
            // The status of a whole case may say `completed` in every row.
            let column = staged.min_by_key(|&column| !has_open_stage(sample, column))?;
            guesses.push(format!("{} as the stage", quoted(&header[column])));
            Some(column)
        });
        if lifecycle.is_none() && options.lifecycle.is_some_and(|it| it != Lifecycle::All) {
            let cause = "no column is called `lifecycle`, or has only stages such as `start` and \
                         `complete`";
            return Err(Diagnostic::new(cause).in_field("lifecycle"));
        }
        let on_times =
            [("dates", options.dates.is_some()), ("time_format", options.time_format.is_some())];
        for (name, _) in on_times.iter().filter(|(_, is_set)| *is_set && time.is_empty()) {
            warnings
                .push(format!("the option `{name}` has no effect, since no column gives times"));
        }
        if !guesses.is_empty() {
            warnings.push(format!(
                "took {}; to choose other columns, set the option `case`, the option `activity` or \
                 the option `time`",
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
        Ok(Self { case, activity, output, time, lifecycle })
    }
}

/// The columns whose headings say that they give the time.
fn usual_time(header: &StringRecord, sample: &[Row], options: &ReadOptions) -> Option<Vec<usize>> {
    let best = usual(header, TIME)
        .or_else(|| header.iter().position(|heading| folded(heading).contains("timestamp")))?;
    let columns = |parts: &&[&str]| parts.iter().map(|part| usual(header, &[part])).collect();
    let spread = PARTS_OF_TIMES.iter().filter_map(columns);
    let spread: Vec<Vec<usize>> = spread.filter(|it: &Vec<usize>| it.contains(&best)).collect();
    // If that pair cannot be read, an error must say so, since either alone would sort wrongly.
    let date_with_time = columns(&PARTS_OF_TIMES[0]).filter(|it: &Vec<usize>| it.contains(&best));
    let readable = spread.iter().find(|columns| timeline(sample, columns, options).is_some());
    Some(readable.or(date_with_time.as_ref()).cloned().unwrap_or(vec![best]))
}

/// The column among the `free` ones that has dates with times of day, if no other has dates.
fn dated_column(
    header: &StringRecord,
    sample: &[Row],
    free: &[usize],
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Vec<usize> {
    let is_dated =
        |&column: &usize| timeline(sample, &[column], options).is_some_and(|it| it.is_dated());
    let dated = Vec::from_iter(free.iter().copied().filter(is_dated));
    let is_of_events = |column: usize| {
        let times = timeline(sample, &[column], options).map(|it| it.times).unwrap_or_default();
        times.iter().any(|time| time.zone.is_some())
            && !OTHER_TIMES.iter().any(|word| folded(&header[column]).contains(word))
    };
    match dated[..] {
        [] => {}
        [only] if is_of_events(only) => return dated,
        _ => {
            let names = Vec::from_iter(dated.iter().map(|&column| quoted(&header[column])));
            warnings.push(format!(
                "the dates in {} do not order the events; set the option `time` if some should",
                names.join(" and ")
            ));
        }
    }
    Vec::new()
}
