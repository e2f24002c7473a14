//! Which columns of a CSV file give the case, the activity and the time.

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
    pub case: usize,
    pub activity: usize,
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
    usize::from(has(&options.case, CASE)) + usize::from(has(&options.activity, ACTIVITY))
}

impl Columns {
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
        let case = needed(&options.case, "case", CASE)?;
        let activity = needed(&options.activity, "activity", ACTIVITY)?;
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
        Ok(Self { case, activity, time, lifecycle: usual(header, LIFECYCLE) })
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
