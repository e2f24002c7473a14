//! Query parameters that pages and the API share.

use serde::Deserialize;
use utoipa::IntoParams;

use crate::base::diagnostic::{Diagnostic, quoted};
use crate::benchmark::experiment::{Plan, Setting};
use crate::benchmark::report::charts::Chart;
use crate::benchmark::report::comparison::labels;
use crate::benchmark::report::{Curves, CurvesOffer, Failures, View};

/// Chooses how a summary counts failed trials.
#[derive(Clone, Copy, Debug, Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub(super) struct FailuresQuery {
    /// How a failed trial counts; without it, as zero.
    #[param(inline)]
    pub failures: Failures,
}

/// Chooses among the curves of an experiment.
#[derive(Clone, Debug, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct CurvesQuery {
    /// Any metric, such as `recall`, `states` or `cpu_seconds`; without it, the one that ranks.
    pub plot: Option<String>,
    /// A swept value, such as `traces`, `strategy.noise`, `class.max_depth` or `miner.k`; without
    /// it, the first.
    pub against: Option<String>,
}

impl CurvesQuery {
    pub fn among(&self, offer: &CurvesOffer) -> Result<Vec<Curves>, Diagnostic> {
        offer.chosen(self.plot.as_deref(), self.against.as_deref())
    }
}

/// Chooses a [`View`] in a link between pages.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct ViewQuery {
    /// An index into the spec's strategies, from 0.
    strategy: usize,
    /// An index into the spec's numbers of traces, from 0.
    traces: usize,
    /// An index into the spec's measures, from 0.
    measure: usize,
    /// For a chart of learners: an index into the spec's classes and then its systems, from 0.
    class: usize,
}

impl ViewQuery {
    pub fn view(self, plan: &Plan) -> Result<View, Diagnostic> {
        Ok(View {
            strategy: index("strategy", self.strategy, plan.evidence().len())?,
            traces: index("traces", self.traces, plan.trace_counts().len())?,
            measure: index("measure", self.measure, plan.measures().len())?,
            class: index("class", self.class, plan.classes().len())?,
        })
    }
}

/// Chooses a [`View`] in the API. What is left out is the spec's first.
#[derive(Clone, Debug, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct NamedView {
    /// One of the spec's strategies, as the spec wrote it.
    strategy: Option<String>,
    /// One of the spec's numbers of traces.
    traces: Option<u32>,
    /// One of the spec's measures, as the spec wrote it.
    measure: Option<String>,
    /// For a chart of learners: a class or system, by its name.
    class: Option<String>,
}

/// The names that each part of a view can have in a plan.
fn names(plan: &Plan) -> [(&'static str, Vec<String>); 4] {
    [
        ("strategy", labels(View::strategies(plan))),
        ("traces", plan.trace_counts_of(None).iter().map(u32::to_string).collect()),
        ("measure", labels(plan.measures())),
        ("class", labels(plan.classes())),
    ]
}

impl NamedView {
    pub fn view(self, plan: &Plan) -> Result<View, Diagnostic> {
        let wanted =
            [self.strategy, self.traces.map(|it| it.to_string()), self.measure, self.class];
        let mut places = [0; 4];
        for (((field, known), wanted), place) in
            names(plan).into_iter().zip(wanted).zip(&mut places)
        {
            let Some(wanted) = wanted else { continue };
            *place = known.iter().position(|name| *name == wanted).ok_or_else(|| {
                let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
                let cause = format!("the experiment has no {}; it has {known}", quoted(&wanted));
                Diagnostic::new(cause).in_field(field)
            })?;
        }
        let [strategy, traces, measure, class] = places;
        Ok(View { strategy, traces, measure, class })
    }

    /// The query for `view`. It names a class only if charts show one at a time.
    pub fn query(plan: &Plan, view: View) -> String {
        let class = if Chart::classes(plan).is_empty() { usize::MAX } else { view.class };
        let chosen = names(plan).into_iter().zip([view.strategy, view.traces, view.measure, class]);
        let pairs =
            chosen.filter_map(|((field, known), place)| Some((field, known.get(place)?.clone())));
        form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
    }
}

/// The query of a [`ViewQuery`].
pub(super) fn view_query(View { strategy, traces, measure, class }: View) -> String {
    format!("strategy={strategy}&traces={traces}&measure={measure}&class={class}")
}

/// The query that chooses the trials of a setting.
pub(super) fn cell_query(
    Setting { class, evidence: strategy, traces, entrant: miner }: Setting,
    measure: usize,
) -> String {
    format!("miner={miner}&{}", view_query(View { strategy, traces, measure, class }))
}

/// Checks an index into a list that is not empty.
pub(super) fn index(field: &str, index: usize, length: usize) -> Result<usize, Diagnostic> {
    if index < length {
        return Ok(index);
    }
    Err(Diagnostic::new(format!("must be an index from 0 to {}, not {index}", length - 1))
        .in_field(field))
}

/// Chooses a page of a list.
#[derive(Clone, Copy, Debug, Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct PageQuery {
    /// The `next` of the page before. Leave it out for the first page.
    pub cursor: Option<u64>,
    /// The most entries on the page; for results, the most trials.
    #[param(minimum = 1, maximum = 1000, default = 100)]
    limit: Option<u32>,
}

impl PageQuery {
    pub fn limit(self) -> Result<u32, Diagnostic> {
        match self.limit.unwrap_or(100) {
            limit @ 1..=1000 => Ok(limit),
            limit => {
                Err(Diagnostic::new(format!("must be from 1 to 1,000, not {limit}"))
                    .in_field("limit"))
            }
        }
    }
}
