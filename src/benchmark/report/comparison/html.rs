//! A comparison as a part of a page, and as a page that needs no other file.

use askama::Template;

use super::{Comparison, ComparisonTable};
use crate::benchmark::report::charts::ComparisonChart;
use crate::benchmark::report::charts::Size;
use crate::benchmark::report::{Curves, Grid};

/// The findings, tables and charts. It displays as HTML.
#[derive(Template)]
#[template(path = "report/comparison.html")]
pub struct Sections {
    description: String,
    findings: Vec<String>,
    warnings: Vec<String>,
    tables: Vec<(ComparisonTable, Grid)>,
    charts: Vec<(ComparisonChart, String)>,
    curves: Vec<(Curves, String)>,
    /// The query of its downloads, on a server.
    query: Option<String>,
}

#[derive(Template)]
#[template(path = "report/standalone_comparison.html")]
struct Standalone<'a> {
    comparison: &'a Comparison,
    sections: Sections,
}

impl Sections {
    fn has_head_to_head(&self) -> bool {
        self.charts.iter().any(|(chart, _)| *chart == ComparisonChart::HeadToHead)
    }
}

impl Comparison {
    pub fn sections(&self, query: Option<String>) -> Sections {
        let tables = ComparisonTable::ALL.into_iter().map(|table| (table, table.grid(self)));
        let charts = ComparisonChart::ALL.into_iter();
        let draw = |curves: &Curves| {
            Some((curves.clone(), curves.of_comparison(self, Size::Screen).ok()?))
        };
        Sections {
            description: self.description(),
            findings: self.findings(),
            warnings: self.warnings(),
            tables: tables.filter(|(_, grid)| !grid.is_empty()).collect(),
            charts: charts
                .filter_map(|chart| Some((chart, chart.svg(self, Size::Screen).ok()?)))
                .collect(),
            curves: self.further_curves().filter_map(draw).collect(),
            query,
        }
    }

    pub fn html(&self) -> String {
        Standalone { comparison: self, sections: self.sections(None) }.to_string()
    }
}
