//! Which settings stand in each panel of a chart of curves.

use crate::benchmark::experiment::{Plan, describes_trial};
use crate::benchmark::report::Curves;
use crate::benchmark::report::charts::caption::class_title;
use crate::benchmark::report::sweeps::{Family, List};

/// A setting for every entrant. `None` stands for all strategies or numbers of traces of a challenge.
#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    pub class: usize,
    pub strategy: Option<usize>,
    pub traces: Option<usize>,
}

/// The settings that a chart keeps to, apart from the swept one.
pub(super) struct Frame {
    /// Each gets its own panels.
    pub classes: Vec<usize>,
    /// Each gets its own panels, too.
    pub strategies: Vec<Option<usize>>,
    pub traces: Option<usize>,
}

/// What one panel shows.
pub(super) struct Strip {
    pub heading: String,
    /// Each swept value with its place. If entrants are swept, all their values share one place.
    pub places: Vec<(f64, Place)>,
}

impl Frame {
    pub fn strips(&self, plan: &Plan, curves: &Curves) -> Vec<Strip> {
        let families = &curves.sweep.families;
        let along = |family: &Family, at: &dyn Fn(usize) -> Place| {
            Vec::from_iter(family.members.iter().map(|&(value, entry)| (value, at(entry))))
        };
        let mut strips = Vec::new();
        let mut add = |title: String, detail: Option<&str>, places| {
            let heading = Vec::from_iter([title.as_str()].into_iter().chain(detail)).join(", ");
            strips.push(Strip { heading, places });
        };
        let Self { classes, strategies, traces } = self;
        let place =
            |class: usize, strategy: Option<usize>| Place { class, strategy, traces: *traces };
        let name_of = |strategy: Option<usize>| {
            strategy.filter(|_| strategies.len() > 1).map(|at| plan.evidence()[at].label.as_str())
        };
        match curves.sweep.list {
            List::Traces | List::Entrants => {
                for (&class, &strategy) in pairs(classes, strategies) {
                    let fixed = place(class, strategy);
                    let places = match curves.sweep.list {
                        List::Traces => {
                            along(&families[0], &|at| Place { traces: Some(at), ..fixed })
                        }
                        _ => vec![(0.0, fixed)],
                    };
                    add(class_title(plan, class), name_of(strategy), places);
                }
            }
            // Given traces are the same under every strategy.
            List::Evidence => {
                for (&class, family) in pairs(classes, families) {
                    if !plan.is_log(class) {
                        let name = (families.len() > 1).then_some(family.label.as_str());
                        let places = along(family, &|at| place(class, Some(at)));
                        add(class_title(plan, class), name, places);
                    }
                }
            }
            List::Classes => {
                for (family, &strategy) in pairs(families, strategies) {
                    let places = along(family, &|class| place(class, strategy));
                    let start = if family.label.len() == 1 { "Class " } else { "" };
                    add(format!("{start}{}", family.label), name_of(strategy), places);
                }
            }
        }
        strips
    }

    /// What all points share, such as `100 traces, uniform strategy, length measure`.
    pub fn describe(&self, plan: &Plan, curves: &Curves, measure: &str) -> Vec<String> {
        let sweep = &curves.sweep;
        let traces = match self.traces {
            _ if sweep.list == List::Traces || plan.trace_counts_of(None).is_empty() => None,
            Some(at) => Some(plan.describe_traces(at)),
            None => Some("every number of traces".to_owned()),
        };
        let strategy = match (sweep.list, &sweep.families[..], &self.strategies[..]) {
            _ if self.classes.iter().all(|&class| plan.is_log(class)) => None,
            (List::Evidence, [family], _) => Some(family.label.as_str()),
            (List::Evidence, ..) => None,
            (_, _, [Some(at)]) => Some(plan.evidence()[*at].label.as_str()),
            (_, _, [None]) => Some("every"),
            _ => None,
        };
        let strategy = strategy.map(|name| format!("{name} {}", plan.vocabulary().evidence));
        let measure = is_score(plan, curves).then(|| format!("{measure} measure"));
        [traces, strategy, measure].into_iter().flatten().collect()
    }

    /// What a reader must know if the chart has a log.
    pub fn note_on_logs(&self, plan: &Plan, curves: &Curves) -> Option<String> {
        let note = match curves.sweep.list {
            List::Traces => "A log has no intervals, and may have fewer traces than asked for.",
            List::Entrants => "A log has no intervals.",
            List::Evidence | List::Classes => return None,
        };
        self.classes.iter().any(|&class| plan.is_log(class)).then(|| note.to_owned())
    }
}

/// Whether the plotted metric depends on the measure.
pub(super) fn is_score(plan: &Plan, Curves { metric, .. }: &Curves) -> bool {
    !describes_trial(metric) && !plan.cost_metrics().contains(metric)
}

fn pairs<'a, A, B>(first: &'a [A], second: &'a [B]) -> impl Iterator<Item = (&'a A, &'a B)> {
    first.iter().flat_map(move |a| second.iter().map(move |b| (a, b)))
}

/// The places of all panels, one panel after the other.
pub(super) fn places(strips: &[Strip]) -> Vec<Place> {
    strips.iter().flat_map(|strip| &strip.places).map(|&(_, place)| place).collect()
}
