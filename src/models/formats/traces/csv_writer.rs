//! Traces as a table of events, with the columns that pm4py looks for.

use super::xes::time_of;
use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::base::spreadsheet::as_text;
use crate::models::automata::TraceSet;

const MISSING_TO_PANDAS: &[&str] =
    &["NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "<NA>", "#N/A"];

/// The positive traces.
pub(crate) fn write(traces: &TraceSet) -> Result<String, Diagnostic> {
    let failed = |error: csv::Error| Diagnostic::new(format!("cannot write CSV: {error}"));
    let labels = Vec::from_iter(traces.alphabet.labels().map(as_text));
    let mut bytes = Vec::new();
    let mut table = csv::Writer::from_writer(&mut bytes);
    table.write_record(["case:concept:name", "concept:name", "time:timestamp"]).map_err(failed)?;
    let mut times = (0..).map(time_of);
    for (case, trace) in (1..).zip(traces.positive.iter()) {
        for (symbol, time) in trace.iter().zip(&mut times) {
            // pm4py wants the case as text, which a bare number is not to pandas.
            let row = [&format!("t{case}"), &labels[symbol.index()], &time.to_string()];
            table.write_record(row).map_err(failed)?;
        }
    }
    drop(table);
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// What the table cannot hold as it is.
pub(crate) fn losses(traces: &TraceSet) -> Vec<String> {
    let empty = traces.positive.iter().filter(|trace| trace.is_empty()).count();
    let formula = traces.alphabet.labels().find(|label| as_text(label) != *label);
    let unfit = traces
        .alphabet
        .labels()
        .find(|label| label.is_empty() || label.trim().trim_matches('"') != *label);
    let is_missing = |label: &&str| MISSING_TO_PANDAS.contains(label);
    let missing = traces.alphabet.labels().find(is_missing);
    let are_numbers = traces.alphabet.labels().all(|label| label.parse::<f64>().is_ok());
    let notes = [
        (missing.or(traces.alphabet.labels().next().filter(|_| are_numbers))).map(|label| {
            let label = quoted(label);
            format!("pandas reads {label} as text only with `dtype=str, keep_default_na=False`")
        }),
        (empty > 0).then(|| format!("left out {}, which has no row", counted(empty, "empty trace"))),
        formula.map(|label| {
            let label = quoted(label);
            format!("put `'` before labels such as {label}, which a spreadsheet would compute; XES keeps them")
        }),
        unfit.map(|label| format!("the label {} will not be read back as it is", quoted(label))),
    ];
    notes.into_iter().flatten().collect()
}
