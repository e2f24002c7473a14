//! Where each trace stands in its file, so that a person can find it there.

use std::fmt;

use serde::Serialize;
use utoipa::ToSchema;

use crate::base::diagnostic::{grouped, quoted};

/// One trace of a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, ToSchema)]
#[schema(as = TraceOrigin)]
pub struct Origin {
    /// Its place among the positive traces, or among the negative ones, counted from 1.
    pub number: usize,
    /// The name of its case, if the file has one.
    pub case: Option<String>,
    /// The line on which it starts, if that is known.
    pub line: Option<usize>,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.case, self.line) {
            (Some(case), _) => write!(f, "case {}", quoted(case)),
            (None, Some(line)) => write!(f, "line {line}"),
            (None, None) => write!(f, "trace {}", grouped(self.number)),
        }
    }
}

/// The origins of one list of traces. A list stays empty if the format has no such thing.
#[derive(Clone, Debug, Default)]
pub struct Places {
    cases: Vec<Box<str>>,
    /// No file that is read has more lines than this type counts.
    lines: Vec<u32>,
}

impl Places {
    /// Notes the case of the next trace. An empty name is none.
    pub(super) fn add_case(&mut self, name: &str) {
        self.cases.push(name.into());
    }

    /// Notes the line of the next trace.
    pub(super) fn add_line(&mut self, line: usize) {
        self.lines.push(line as u32);
    }

    /// The trace with this index, counted from 0.
    pub fn of(&self, index: usize) -> Origin {
        let case = self.cases.get(index).filter(|name| !name.is_empty());
        Origin {
            number: index + 1,
            case: case.map(|name| name.to_string()),
            line: self.lines.get(index).map(|&line| line as usize),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Origins {
    pub positive: Places,
    pub negative: Places,
}

impl Origins {
    pub(super) fn of_class(&mut self, is_positive: bool) -> &mut Places {
        if is_positive { &mut self.positive } else { &mut self.negative }
    }
}
