//! Putting the events of each case in the order of their times.

use std::cmp::Ordering;
use std::mem::discriminant;

use super::timestamp::Timestamp;
use crate::automata::Symbol;
use crate::diagnostic::{Diagnostic, counted};
use crate::formats::DateOrder;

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
    let mut moved = 0;
    for (case, _) in cases.iter().zip(&traces).filter(is_moved) {
        let timed = Vec::from_iter(case.iter().filter_map(|it| Some((it.time?, it.line))));
        for step in timed.windows(2) {
            let [(from, before), (to, line)] = [step[0], step[1]];
            if let Some(lacking) = from.may_wrap_to(to) {
                let message = format!(
                    "with no {lacking}, this time could be before or after that on line {before}; \
                     add the {lacking}, or set the option `time` to `none` to keep the order of the rows"
                );
                return fault(message, line);
            }
        }
        moved += 1;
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

fn sorted(cases: &[Vec<Event>], order: DateOrder) -> Vec<Vec<Symbol>> {
    let keyed = |case: &Vec<Event>| -> Vec<_> {
        // An event with no time stays next to the one before it.
        let key = |event: &Event| event.time?.key(order);
        let mut last = case.iter().find_map(key);
        let keys = case.iter().map(|event| {
            last = key(event).or(last);
            (last, event.symbol)
        });
        keys.collect()
    };
    let cases: Vec<_> = cases.iter().map(keyed).collect();
    let having = |is_step: fn(Ordering) -> bool| {
        cases.iter().filter(|case| case.windows(2).any(|s| is_step(s[0].0.cmp(&s[1].0)))).count()
    };
    // Where the newest row comes first, so does the later of two with one time.
    let is_newest_first =
        having(Ordering::is_lt) == 0 && 2 * having(Ordering::is_gt) >= having(|_| true);
    let sort = |mut case: Vec<(Option<i128>, Symbol)>| {
        if is_newest_first {
            case.reverse();
        }
        case.sort_by_key(|&(key, _)| key);
        case.into_iter().map(|(_, symbol)| symbol).collect()
    };
    cases.into_iter().map(sort).collect()
}
