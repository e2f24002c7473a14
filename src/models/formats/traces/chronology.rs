//! Putting the events of each case in the order of their times.

use std::cmp::Ordering;

use super::timestamp::{HOUR, TimeCell, Timeline};
use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::models::automata::Symbol;
use crate::models::formats::ReadOptions;

/// The most by which two time zones differ.
const ZONE_SPREAD: i128 = 26 * HOUR;

#[derive(Clone, Copy)]
pub(super) struct Event {
    pub symbol: Symbol,
    /// The place of its time among the cells of that column.
    pub time: Option<usize>,
}

/// The labels of each case. An unclear order of day and month matters only if it changes them.
pub(super) fn in_order(
    cases: &[Vec<Event>],
    cells: &[TimeCell],
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<Vec<Vec<Symbol>>, Diagnostic> {
    let timelines = Timeline::all(cells, options)?;
    let timeline = &timelines[0];
    if options.dates.is_some() && options.time_format.is_none() && timeline.has_one_order() {
        let note =
            "the option `dates` has no effect, since these times can be read in one way only";
        warnings.push(note.to_owned());
    }
    let traces = sorted(cases, timeline);
    if let Some(rival) = timelines[1..].iter().find(|rival| sorted(cases, rival) != traces) {
        let unclear = timeline.times.iter().zip(&rival.times).position(|(one, other)| one != other);
        let message = "this date can be read in several ways, which order the events differently; \
                       set the option `dates` to `day-first`, `month-first` or `year-first`";
        return Err(Diagnostic::new(message).on_line(cells[unclear.unwrap_or(0)].line));
    }
    cases.iter().try_for_each(|case| check_zones(case, cells, timeline))?;
    let is_moved = |(case, trace): &(&Vec<Event>, &Vec<Symbol>)| {
        !case.iter().map(|event| &event.symbol).eq(trace.iter())
    };
    let moved = cases.iter().zip(&traces).filter(is_moved).count();
    // In a log that runs backwards, it is the case that passes midnight that seems in order.
    if moved > 0 {
        cases.iter().try_for_each(|case| check_wraps(case, cells, timeline))?;
    }
    if Direction::of(&keyed(cases, timeline)) == Direction::Unclear {
        let warning = "times fall in a few cases and rise in none; events with one time kept the \
                       order of their rows, so reverse the file if it starts with the newest";
        warnings.push(warning.to_owned());
    }
    if moved > 0 {
        warnings.push(format!(
            "sorted the events of {} by time; set the option `time` to `none` to keep the order \
             of the rows",
            counted(moved, "case")
        ));
    }
    Ok(traces)
}

/// Refuses a step that may have passed midnight or New Year.
fn check_wraps(case: &[Event], cells: &[TimeCell], timeline: &Timeline) -> Result<(), Diagnostic> {
    let Some((lacking, period)) = timeline.cycle() else { return Ok(()) };
    let timed = Vec::from_iter(case.iter().filter_map(|event| event.time));
    for &[from, to] in timed.array_windows() {
        if (timeline.times[from].key - timeline.times[to].key).abs() > period / 2 {
            let message = format!(
                "with no {lacking}, this time could be before or after that on line {}; \
                 add the {lacking}, or set the option `time` to `none` to keep the order of the rows",
                cells[from].line
            );
            return Err(Diagnostic::new(message).on_line(cells[to].line));
        }
    }
    Ok(())
}

/// Refuses two times whose order depends on an offset that the file does not give.
fn check_zones(case: &[Event], cells: &[TimeCell], timeline: &Timeline) -> Result<(), Diagnostic> {
    let times = &timeline.times;
    let mut timed = Vec::from_iter(case.iter().filter_map(|event| event.time));
    timed.retain(|&cell| times[cell].zone.is_some());
    timed.sort_by_key(|&cell| times[cell].key);
    for &[from, to] in timed.array_windows() {
        if times[from].zone != times[to].zone && times[to].key - times[from].key <= ZONE_SPREAD {
            let message = format!(
                "{} could be before or after {} on line {}, as their time zones differ; give both \
                 an offset such as `+01:00`, or set the option `time` to `none` to keep the order \
                 of the rows",
                quoted(&cells[to].text),
                quoted(&cells[from].text),
                cells[from].line
            );
            return Err(Diagnostic::new(message).on_line(cells[to].line));
        }
    }
    Ok(())
}

/// A case's events, each with what to sort it by.
type Keyed = Vec<(Option<i128>, Symbol)>;

fn keyed(cases: &[Vec<Event>], timeline: &Timeline) -> Vec<Keyed> {
    let keyed = |case: &Vec<Event>| {
        // An event with no time stays next to the one before it.
        let key = |event: &Event| Some(timeline.times[event.time?].key);
        let mut last = case.iter().find_map(key);
        let keys = case.iter().map(|event| {
            last = key(event).or(last);
            (last, event.symbol)
        });
        keys.collect()
    };
    cases.iter().map(keyed).collect()
}

/// How the rows of a log run.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    OldestFirst,
    NewestFirst,
    Unclear,
}

impl Direction {
    fn of(cases: &[Keyed]) -> Self {
        let having = |is_step: fn(Ordering) -> bool| {
            let has_step = |case: &&Keyed| case.windows(2).any(|s| is_step(s[0].0.cmp(&s[1].0)));
            cases.iter().filter(has_step).count()
        };
        match (having(Ordering::is_lt), having(Ordering::is_gt)) {
            (1.., _) | (_, 0) => Self::OldestFirst,
            (_, falling) if 2 * falling >= having(|_| true) => Self::NewestFirst,
            _ => Self::Unclear,
        }
    }
}

fn sorted(cases: &[Vec<Event>], timeline: &Timeline) -> Vec<Vec<Symbol>> {
    let cases = keyed(cases, timeline);
    let direction = Direction::of(&cases);
    let sort = |mut case: Keyed| {
        // Where the newest row comes first, so does the later of two with one time.
        if direction == Direction::NewestFirst {
            case.reverse();
        }
        case.sort_by_key(|&(key, _)| key);
        case.into_iter().map(|(_, symbol)| symbol).collect()
    };
    cases.into_iter().map(sort).collect()
}
