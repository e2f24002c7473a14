//! The events of an XES or MXML log, gathered as its reader comes to them.

use std::mem::take;

use super::chronology::{Event, in_order};
use super::event_log::Labeller;
use super::timestamp::{TimeCell, Timeline};
use crate::base::diagnostic::{Diagnostic, counted};
use crate::models::automata::{TraceSet, Words};
use crate::models::formats::ReadOptions;

pub(super) const UNNAMED: &str = "(unnamed)";

pub(super) struct XmlLog<'a> {
    options: &'a ReadOptions,
    /// What the option `time` must be to sort by the usual times.
    usual_time: &'static str,
    labeller: Labeller,
    cases: Vec<Vec<Event>>,
    current: Vec<Event>,
    times: Vec<TimeCell>,
    pub events: usize,
    pub unnamed: usize,
}

impl<'a> XmlLog<'a> {
    pub fn new(options: &'a ReadOptions, usual_time: &'static str) -> Self {
        Self {
            options,
            usual_time,
            labeller: Labeller::new(options),
            cases: Vec::new(),
            current: Vec::new(),
            times: Vec::new(),
            events: 0,
            unnamed: 0,
        }
    }

    /// The name of the attribute or element that has an event's time.
    pub fn time_key(&self) -> &'a str {
        self.options.time.as_deref().unwrap_or(self.usual_time)
    }

    /// Each of the texts is empty if the event lacks it.
    pub fn add_event(&mut self, activity: &str, stage: &str, time: &str, line: usize) {
        let name = Some(activity.trim()).filter(|name| !name.is_empty());
        self.events += 1;
        self.unnamed += usize::from(name.is_none());
        let Some(symbol) = self.labeller.label(name.unwrap_or(UNNAMED), stage.trim()) else {
            return;
        };
        let place = (!time.is_empty()).then_some(self.times.len());
        self.times.extend(place.map(|_| TimeCell { text: time.into(), line }));
        self.current.push(Event { symbol, time: place });
    }

    pub fn end_trace(&mut self) {
        self.cases.push(take(&mut self.current));
    }

    pub fn has_traces(&self) -> bool {
        !self.cases.is_empty()
    }

    /// Events keep the order of the file, as the standard says, unless `time` asks for sorting.
    pub fn finish(self, warnings: &mut Vec<String>) -> Result<TraceSet, Diagnostic> {
        self.labeller.report(warnings);
        let traces = match self.options.time.as_deref() {
            None | Some(ReadOptions::NONE) => {
                warnings.extend(self.warning_on_order());
                let symbols = |case: &Vec<Event>| case.iter().map(|event| event.symbol).collect();
                self.cases.iter().map(symbols).collect()
            }
            Some(_) if self.times.is_empty() => {
                let cause = format!("no event has it; the usual one is `{}`", self.usual_time);
                return Err(Diagnostic::new(cause).in_field("time"));
            }
            Some(_) => in_order(&self.cases, &self.times, self.options, warnings)?,
        };
        let mut words = Words::default();
        traces.into_iter().for_each(|trace| words.push(trace));
        Ok(TraceSet::observed(words, &self.labeller.alphabet))
    }

    fn warning_on_order(&self) -> Option<String> {
        if self.options.time.is_some() {
            return None;
        }
        let timeline = match Timeline::all(&self.times, self.options) {
            Ok(mut timelines) => timelines.swap_remove(0),
            Err(error) => {
                let line = error.line.unwrap_or(1);
                return Some(format!(
                    "line {line}: this time cannot be read, so the order of events was not checked"
                ));
            }
        };
        let falls = |case: &&Vec<Event>| {
            !case.iter().filter_map(|event| Some(timeline.times[event.time?].key)).is_sorted()
        };
        let unsorted = self.cases.iter().filter(falls).count();
        (unsorted > 0).then(|| {
            format!(
                "times fall within {}, whose events kept the order of the file; set the option \
                 `time` to `{}` to sort them, or to `none` if that order is right",
                counted(unsorted, "trace"),
                self.usual_time
            )
        })
    }
}
