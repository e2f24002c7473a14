//! Putting the events of each case in the order of their times.

use std::cmp::Ordering;
use std::mem::discriminant;

use super::timestamp::Timestamp;
use crate::base::diagnostic::{Diagnostic, counted};
use crate::models::automata::Symbol;
use crate::models::formats::DateOrder;

#[derive(Clone, Copy)]
pub(super) struct Event {
    pub symbol: Symbol,
    pub time: Option<Timestamp>,
    pub line: usize,
}

/// The labels of each case. An unclear order of day and month matters only if it changes them.
pub(super) fn in_order(
    cases: &[Vec<Event>],
    chosen: Option<DateOrder>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Vec<Symbol>>, Diagnostic> {
    let times = || cases.iter().flatten().filter_map(|event| Some((event.time?, event.line)));
    let fault = |message: String, line| Err(Diagnostic::new(message).on_line(line));
    if let Some((first, first_line)) = times().next()
        && let Some((_, line)) =
            times().find(|(time, _)| discriminant(time) != discriminant(&first))
    {
        let advice = "set the option `time` to `none` to keep the order of the rows";
        return fault(format!("this time is not of the kind on line {first_line}; {advice}"), line);
    }
    let all = [DateOrder::DayFirst, DateOrder::MonthFirst, DateOrder::YearFirst];
    let mut orders = chosen.map_or(all.to_vec(), |order| vec![order]);
    let mut unclear_line = None;
    for (time, line) in times() {
        orders.retain(|&order| time.key(order).is_some());
        let Some(&first) = orders.first() else {
            let source = if chosen.is_some() { "the option `dates`" } else { "the other dates" };
            return fault(format!("this date does not exist in the order given by {source}"), line);
        };
        if orders.iter().any(|&order| time.key(order) != time.key(first)) {
            unclear_line.get_or_insert(line);
        }
    }
    let traces = sorted(cases, orders[0]);
    if let Some(line) = unclear_line
        && orders[1..].iter().any(|&order| sorted(cases, order) != traces)
    {
        let message = "this date can be read in several ways, which order the events differently; \
                       set the option `dates` to `day-first`, `month-first` or `year-first`";
        return fault(message.to_owned(), line);
    }
    let is_moved = |(case, trace): &(&Vec<Event>, &Vec<Symbol>)| {
        !case.iter().map(|event| &event.symbol).eq(trace.iter())
    };
    let moved = cases.iter().zip(&traces).filter(is_moved).count();
    // In a log that runs backwards, it is the case that passes midnight that seems in order.
    if moved > 0 {
        cases.iter().try_for_each(|case| check_wraps(case))?;
    }
    if Direction::of(&keyed(cases, orders[0])) == Direction::Unclear {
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

fn check_wraps(case: &[Event]) -> Result<(), Diagnostic> {
    let timed = Vec::from_iter(case.iter().filter_map(|it| Some((it.time?, it.line))));
    for step in timed.windows(2) {
        let [(from, before), (to, line)] = [step[0], step[1]];
        if let Some(lacking) = from.may_wrap_to(to) {
            let message = format!(
                "with no {lacking}, this time could be before or after that on line {before}; \
                 add the {lacking}, or set the option `time` to `none` to keep the order of the rows"
            );
            return Err(Diagnostic::new(message).on_line(line));
        }
    }
    Ok(())
}

/// A case's events, each with what to sort it by.
type Keyed = Vec<(Option<i128>, Symbol)>;

fn keyed(cases: &[Vec<Event>], order: DateOrder) -> Vec<Keyed> {
    let keyed = |case: &Vec<Event>| {
        // An event with no time stays next to the one before it.
        let key = |event: &Event| event.time?.key(order);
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

fn sorted(cases: &[Vec<Event>], order: DateOrder) -> Vec<Vec<Symbol>> {
    let cases = keyed(cases, order);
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
