//! The curves of an experiment's summary.

use super::drawing::Plotted;
use super::layout::{Frame, Place, is_score, places};
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::{Plan, Setting};
use crate::benchmark::report::charts::caption::Caption;
use crate::benchmark::report::charts::estimate::Estimate;
use crate::benchmark::report::charts::size::Size;
use crate::benchmark::report::comparison::labels;
use crate::benchmark::report::extent::Extent;
use crate::benchmark::report::sweeps::List;
use crate::benchmark::report::view::measure_caveat;
use crate::benchmark::report::{Cell, Curves, CurvesOffer, Summary, View};

impl Curves {
    /// The curves that follow a view's table in a report. Those that several views share come
    /// with the first.
    pub fn reported_with(plan: &Plan, view: View) -> Vec<Self> {
        let is_due = |curves: &Self| {
            let is_repeated = match curves.sweep.list {
                List::Traces => view.traces > 0,
                List::Evidence => view.strategy > 0,
                List::Classes | List::Entrants => false,
            };
            !is_repeated && (view.measure == 0 || is_score(plan, curves))
        };
        CurvesOffer::of_plan(plan, view.measure).usual().into_iter().filter(is_due).collect()
    }

    /// The start of a file name that tells it from the same curves in the plan's other views.
    pub fn file_stem(&self, plan: &Plan, view: View) -> String {
        let list = self.sweep.list;
        let parts = [
            (list != List::Evidence, view.strategy_suffix(plan)),
            (list != List::Traces, view.traces_suffix(plan)),
            (is_score(plan, self), view.measure_suffix(plan)),
        ];
        let suffix = parts.into_iter().filter_map(|(matters, part)| matters.then_some(part));
        format!("curves_{}{}", self.slug(), String::from_iter(suffix))
    }

    /// It fails if no trial so far has the metric.
    pub fn of_summary(
        &self,
        summary: &Summary,
        view: View,
        size: Size,
    ) -> Result<String, Diagnostic> {
        let plan = summary.plan();
        let gives_metric =
            |&class: &usize| plan.metrics_in(class, view.measure).contains(&self.metric);
        let frame = Frame {
            classes: (0..plan.classes().len()).filter(gives_metric).collect(),
            // A view that chooses no kind of evidence has them all.
            strategies: match View::strategies(plan) {
                [] => (0..plan.evidence().len()).map(Some).collect(),
                _ => vec![Some(view.strategy)],
            },
            traces: Some(view.traces),
        };
        let strips = frame.strips(plan, self);
        let cell = |Place { class, strategy, traces }: Place, entrant: usize| {
            let evidence = strategy.unwrap_or(view.strategy);
            let traces = traces.unwrap_or(view.traces);
            summary.cell(Setting { class, evidence, traces, entrant }, view.measure)
        };
        let entrants = labels(plan.entrants());
        let estimate = |cell: &Cell| {
            Some(Estimate::of_cell(cell, self.metric)?.unless(cell.is_unreliable(self.metric)))
        };
        let mut cells = Vec::new();
        let mut estimates = Vec::new();
        for place in places(&strips) {
            let all = (0..entrants.len()).map(|entrant| cell(place, entrant));
            estimates.push(all.map(estimate).collect());
            let shown = (0..entrants.len()).filter(|&entrant| self.sweep.shows(entrant));
            cells.extend(shown.map(|entrant| (place.class, cell(place, entrant))));
        }
        let caption = self.caption_of_cells(summary, view, &frame, cells);
        Plotted { plan, entrants: &entrants, strips, estimates, caption }.draw(self, size)
    }

    fn caption_of_cells(
        &self,
        summary: &Summary,
        view: View,
        frame: &Frame,
        cells: Vec<(usize, &Cell)>,
    ) -> Caption {
        let plan = summary.plan();
        let measure = plan.measure_shown(view.measure);
        let note_on_logs = frame.note_on_logs(plan, self);
        let extent = Extent::of_cells(summary, cells, self.metric);
        let mut caveats = match self.metric.ranks() {
            true => [extent.score_caveats(), extent.forfeit_caveats()].concat(),
            false => extent.description_caveats(self.metric),
        };
        caveats.extend(measure_caveat(plan, view.measure).filter(|_| is_score(plan, self)));
        caveats.extend(note_on_logs);
        let size = match self.metric.ranks() {
            true => extent.sample_size(),
            false => extent.size_of_description(self.metric),
        };
        let setting = [vec![size], frame.describe(plan, self, &measure.label)].concat();
        Caption { setting: format!("{}.", setting.join(", ")), caveats }
    }
}
