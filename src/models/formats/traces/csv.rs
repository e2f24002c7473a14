//! Event logs in CSV: a row for each event, with its case, its activity and perhaps its time.

use std::collections::HashMap;

use super::chronology::{Event, in_order};
use super::columns::Columns;
use super::event_log::Labeller;
use super::table::{Row, Table, rows};
use super::timestamp::TimeCell;
use crate::base::diagnostic::{Diagnostic, counted};
use crate::models::automata::{TraceSet, Words, checked_step_label};
use crate::models::formats::ReadOptions;
use crate::models::formats::origins::Origins;

/// How a missing time is spelled.
const NO_TIME: &[&str] = &["", "-", "NA", "N/A", "NaN", "NaT", "null", "None", "#N/A"];

/// A table with unknown headings counts too, so that the user is asked for its columns. But
/// traces, one a line, may have tabs between their labels and commas inside brackets.
pub(crate) fn is_csv(text: &str, options: &ReadOptions) -> bool {
    Table::find(text, options).is_some_and(|table| {
        let could_be_traces = !b",;".contains(&table.delimiter)
            || table
                .header()
                .iter()
                .any(|cell| cell.matches('(').count() != cell.matches(')').count())
            || table.header()[0].starts_with("<START>");
        table.recognised == 2
            || (table.is_regular()
                && (table.recognised == 1
                    || (!could_be_traces && table.titles < table.sample.len())))
    })
}

/// Rows of one kind that were not read as they stand.
#[derive(Default)]
struct Tally(Option<(usize, usize)>);

impl Tally {
    fn add(&mut self, line: usize) {
        self.0.get_or_insert((line, 0)).1 += 1;
    }

    fn report(&self, verb: &str, what: &str, warnings: &mut Vec<String>) {
        if let Some((first, count)) = self.0 {
            warnings.push(format!("{verb} {} {what}, from line {first} on", counted(count, "row")));
        }
    }
}

pub(crate) fn read(
    text: &str,
    options: &ReadOptions,
    origins: &mut Origins,
    warnings: &mut Vec<String>,
) -> Result<TraceSet, Diagnostic> {
    let table = Table::find(text, options).ok_or_else(|| {
        Diagnostic::new("no row has two columns; the option `delimiter` says what separates them")
    })?;
    let (header, header_line) = (table.header(), table.sample[0].line);
    if table.titles > 0 {
        let titles = counted(table.titles, "row");
        warnings
            .push(format!("skipped {titles} above the table, which starts on line {header_line}"));
    }
    let columns = Columns::find(header, options, warnings).map_err(|e| e.on_line(header_line))?;
    let has_header = has_header(&table, &columns, warnings);
    let mut labeller = Labeller::new(options);
    let (mut numbers, mut cases) = (HashMap::new(), Vec::<Vec<Event>>::new());
    let mut times = Vec::new();
    let [mut headers, mut nameless, mut short, mut timeless, mut joined] = <[Tally; 5]>::default();
    for row in rows(text, table.delimiter).skip(table.titles + usize::from(has_header)) {
        let row = row?;
        let (case, activity) =
            (columns.case.map_or("", |it| row.cell(it)), row.cell(columns.activity));
        if has_header && columns.of_event().all(|column| row.cell(column) == &header[column]) {
            headers.add(row.line);
            continue;
        } else if activity.is_empty() {
            nameless.add(row.line);
            continue;
        }
        row.check(header.len(), &columns)?;
        if row.cells.len() < header.len() {
            short.add(row.line);
        }
        // Two stray quotes make one cell of all the rows between them.
        let is_row = |line: &str| line.split(char::from(table.delimiter)).count() >= header.len();
        if row.cells.iter().any(|cell| cell.lines().skip(1).any(is_row))
            || [case, activity].iter().any(|cell| cell.contains('\n'))
        {
            joined.add(row.line);
        }
        let time = row.time(&columns).map(|cell| {
            times.push(cell);
            times.len() - 1
        });
        if time.is_none() && !columns.time.is_empty() {
            timeless.add(row.line);
        }
        let case = *numbers.entry(case.to_owned()).or_insert_with(|| {
            origins.positive.add_case(case);
            origins.positive.add_line(row.line);
            cases.push(Vec::new());
            cases.len() - 1
        });
        let step = columns.output.map(|column| checked_step_label(activity, row.cell(column)));
        let step = step.transpose().map_err(|error| error.on_line(row.line))?;
        let label = step.as_deref().unwrap_or(activity);
        let symbol = labeller.label(label, columns.lifecycle.map_or("", |c| row.cell(c)));
        cases[case].extend(symbol.map(|symbol| Event { symbol, time }));
    }
    if cases.is_empty() {
        return Err(Diagnostic::new("no row below the header has an activity").on_line(header_line));
    }
    headers.report("skipped", "that repeat the header", warnings);
    nameless.report("skipped", "with no activity", warnings);
    short.report("read", "with fewer cells than the header", warnings);
    joined.report("read", "whose quotes join several lines into one cell", warnings);
    timeless.report("left in place", "with no time", warnings);
    labeller.report(warnings);
    let mut words = Words::default();
    let traces = in_order(&cases, &times, options.dates, warnings)?;
    traces.into_iter().for_each(|trace| words.push(trace));
    Ok(TraceSet::observed(words, &labeller.alphabet))
}

/// With columns given by number, the first row is an event if its case or activity recurs.
fn has_header(table: &Table, columns: &Columns, warnings: &mut Vec<String>) -> bool {
    if table.recognised > 0 {
        return true;
    }
    let recurs = |column: usize| {
        table.sample[1..].iter().any(|row| row.cell(column) == table.sample[0].cell(column))
    };
    let is_header = !columns.of_event().any(recurs);
    let role = if is_header { "a header" } else { "an event, since its values recur" };
    warnings.push(format!("line {} was taken for {role}", table.sample[0].line));
    is_header
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        let cell = self.cells.get(column).unwrap_or_default();
        // Quotes after a space are left in by the parser.
        let unquoted = cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"'));
        unquoted.filter(|inside| !inside.contains('"')).unwrap_or(cell)
    }

    fn fault(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).on_line(self.line)
    }

    fn check(&self, width: usize, columns: &Columns) -> Result<(), Diagnostic> {
        if self.cells.iter().skip(width).any(|cell| !cell.is_empty()) {
            let cells = self.cells.len();
            Err(self.fault(format!(
                "the row has {cells} cells, but the header has {width}; \
                 put a cell in double quotes if it holds the delimiter"
            )))
        } else if columns.case.is_some_and(|column| self.cell(column).is_empty()) {
            Err(self.fault(
                "the row has no case; fill it in, or set the option `case` to another column",
            ))
        } else {
            Ok(())
        }
    }

    fn time(&self, columns: &Columns) -> Option<TimeCell> {
        let is_given = |cell: &&str| !NO_TIME.iter().any(|none| none.eq_ignore_ascii_case(cell));
        let parts: Vec<_> = columns.time.iter().map(|&c| self.cell(c)).filter(is_given).collect();
        (!parts.is_empty()).then(|| TimeCell { text: parts.join(" ").into(), line: self.line })
    }
}
