//! Event logs in CSV: a row for each event, with its case, its activity and perhaps its time.

use std::collections::{BTreeSet, HashMap};

use regex::Regex;

use super::chronology::{Event, in_order};
use super::columns::Columns;
use super::csv_row::{Row, rows};
use super::event_log::Labeller;
use super::log_pattern::compile;
use super::table::Table;
use super::telling_values::time_in;
use crate::base::diagnostic::{Diagnostic, counted};
use crate::models::automata::{TraceSet, Words, checked_step_label};
use crate::models::formats::footprint::{Footprint, LogCounts};
use crate::models::formats::origins::Origins;
use crate::models::formats::{Caseless, ReadOptions, lookalikes};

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
    footprint: &Footprint,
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
    let columns = Columns::find(header, &table.sample[1..], options, warnings)
        .map_err(|e| e.on_line(header_line))?;
    let has_header = has_header(&table, &columns, warnings);
    let pattern =
        options.case_pattern.as_ref().map(|it| compile(it, "case_pattern")).transpose()?;
    let skips_caseless = options.caseless.map_or(pattern.is_some(), |it| it == Caseless::Skip);
    let mut labeller = Labeller::new(options);
    let (mut numbers, mut cases) = (HashMap::new(), Vec::<Vec<Event>>::new());
    let (mut times, mut events) = (Vec::new(), 0);
    let [mut headers, mut nameless, mut short, mut timeless, mut joined, mut caseless] =
        <[Tally; 6]>::default();
    for row in rows(text, table.delimiter).skip(table.titles + usize::from(has_header)) {
        let row = row?;
        let activity = row.cell(columns.activity);
        if has_header && columns.of_event().all(|column| row.cell(column) == &header[column]) {
            headers.add(row.line);
            continue;
        } else if activity.is_empty() {
            nameless.add(row.line);
            continue;
        }
        row.check_width(header.len())?;
        let own_cases = cases_of(&row, &columns.case, pattern.as_ref());
        if own_cases.is_empty() && skips_caseless {
            caseless.add(row.line);
            continue;
        } else if own_cases.is_empty() {
            return Err(row.fault(
                "the row has no case; fill it in, set the option `caseless` to `skip`, or set the \
                 option `case` to another column",
            ));
        }
        if row.cells.len() < header.len() {
            short.add(row.line);
        }
        // Two stray quotes make one cell of all the rows between them.
        let is_row = |line: &str| line.split(char::from(table.delimiter)).count() >= header.len();
        if row.cells.iter().any(|cell| cell.lines().skip(1).any(is_row))
            || columns.of_event().any(|column| row.cell(column).contains('\n'))
        {
            joined.add(row.line);
        }
        let time = time_in(&row, &columns.time).map(|cell| {
            times.push(cell);
            times.len() - 1
        });
        if time.is_none() && !columns.time.is_empty() {
            timeless.add(row.line);
        }
        let step = columns.output.map(|column| checked_step_label(activity, row.cell(column)));
        let step = step.transpose().map_err(|error| error.on_line(row.line))?;
        let label = step.as_deref().unwrap_or(activity);
        let symbol = labeller.label(label, columns.lifecycle.map_or("", |c| row.cell(c)));
        events += own_cases.len();
        footprint.check_log(LogCounts {
            cases: cases.len(),
            events,
            times: times.len(),
            labels: labeller.alphabet.len(),
        })?;
        for case in own_cases {
            let number = *numbers.entry(case).or_insert_with_key(|case: &Vec<String>| {
                origins.positive.add_case(&case.join(", "));
                origins.positive.add_line(row.line);
                cases.push(Vec::new());
                cases.len() - 1
            });
            cases[number].extend(symbol.map(|symbol| Event { symbol, time }));
        }
    }
    if cases.is_empty() && caseless.0.is_some() {
        return Err(Diagnostic::new("no row has a case").on_line(header_line));
    } else if cases.is_empty() {
        return Err(Diagnostic::new("no row below the header has an activity").on_line(header_line));
    }
    headers.report("skipped", "that repeat the header", warnings);
    nameless.report("skipped", "with no activity", warnings);
    if options.caseless.is_some() && caseless.0.is_none() {
        warnings.push("the option `caseless` has no effect, since every row has a case".to_owned());
    }
    caseless.report("skipped", "with no case", warnings);
    short.report("read", "with fewer cells than the header", warnings);
    joined.report("read", "whose quotes join several lines into one cell", warnings);
    timeless.report("left in place", "with no time", warnings);
    labeller.report(warnings);
    if numbers.keys().flatten().any(|part| !part.is_ascii()) {
        let names = BTreeSet::from_iter(numbers.keys().map(|case| case.join(", ")));
        warnings.extend(lookalikes::warning(names.iter().map(String::as_str), "cases"));
    }
    let mut words = Words::default();
    let traces = in_order(&cases, &times, options, warnings)?;
    traces.into_iter().for_each(|trace| words.push(trace));
    Ok(TraceSet::observed(words, &labeller.alphabet))
}

/// Each case that a row belongs to, as its parts. A pattern may find several in one text.
fn cases_of(row: &Row, columns: &[usize], pattern: Option<&Regex>) -> BTreeSet<Vec<String>> {
    let cells = Vec::from_iter(columns.iter().map(|&column| row.cell(column).to_owned()));
    let Some(pattern) = pattern else {
        let is_blank = !cells.is_empty() && cells.iter().all(String::is_empty);
        return BTreeSet::from_iter((!is_blank).then_some(cells));
    };
    let text = cells.join(" ");
    // The first group that has matched is the case, or else the whole match.
    let skipped = usize::from(pattern.captures_len() > 1);
    let found =
        pattern.captures_iter(&text).filter_map(|it| it.iter().skip(skipped).flatten().next());
    found.filter(|it| !it.is_empty()).map(|it| vec![it.as_str().to_owned()]).collect()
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
