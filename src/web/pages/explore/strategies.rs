//! The strategies side by side.

use askama::Template;

use super::parts::{CodeLine, listing};
use crate::base::budget::Budget;
use crate::base::parameters::Description;
use crate::benchmark::explorer::{Coverage, Refusal, Result, Settings, Specimen};
use crate::mining::programs::STRATEGIES;
use crate::web::pages::wording;

#[derive(Template)]
#[template(path = "explore/strategies.html")]
struct Scene {
    listing: Vec<CodeLine>,
    /// A strategy may find no trace within the bound.
    columns: Vec<(Description, Result<Coverage>)>,
    traces: usize,
    transitions: usize,
    /// The length of the longest trace of any strategy, so that the histograms share an axis.
    longest: usize,
}

impl Scene {
    /// Only none is 0%, and only all is 100%.
    fn percent(&self, count: &usize) -> usize {
        let rounded = (100 * count + self.traces / 2) / self.traces;
        if *count == self.traces { 100 } else { rounded.clamp((*count).min(1), 99) }
    }

    /// Each length that occurs, with its count and its height from 0 to 1.
    fn bars(&self, coverage: &Coverage) -> Vec<(usize, usize, f64)> {
        let most = coverage.lengths.iter().copied().max().unwrap_or(1) as f64;
        let occurring = coverage.lengths.iter().enumerate().filter(|&(_, &count)| count > 0);
        occurring.map(|(length, &count)| (length, count, (count as f64 / most).max(0.02))).collect()
    }
}

pub(super) fn render(specimen: &Specimen, settings: &Settings, budget: &Budget) -> Result<String> {
    let traces = settings.number("traces");
    let mut columns = Vec::new();
    for kind in STRATEGIES {
        match Coverage::new(specimen, kind.description.name, traces, budget) {
            Err(refusal) if columns.is_empty() || matches!(refusal, Refusal::TooMuch(_)) => {
                return Err(refusal);
            }
            coverage => columns.push((kind.description, coverage)),
        }
    }
    let found = columns.iter().flat_map(|(_, coverage)| coverage);
    let longest = found.map(|coverage| coverage.length_range()[2]).max().unwrap_or(0);
    let listing = listing(&specimen.lines);
    let transitions = specimen.system.reference.transition_count();
    Ok(Scene { listing, columns, traces, transitions, longest }.to_string())
}
