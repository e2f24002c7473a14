//! Query parameters that pages and the API share.

use serde::Deserialize;
use utoipa::IntoParams;

use crate::diagnostic::Diagnostic;
use crate::experiment::{Plan, Setting};
use crate::report::View;

/// Chooses a [`View`].
#[derive(Clone, Copy, Debug, Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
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
            strategy: index("strategy", self.strategy, plan.strategy_count())?,
            traces: index("traces", self.traces, plan.trace_counts().len())?,
            measure: index("measure", self.measure, plan.measures().len())?,
            class: index("class", self.class, plan.classes().len())?,
        })
    }
}

/// The query that chooses `view`.
pub(super) fn view_query(View { strategy, traces, measure, class }: View) -> String {
    format!("strategy={strategy}&traces={traces}&measure={measure}&class={class}")
}

/// The query that chooses the trials of a setting.
pub(super) fn cell_query(
    Setting { class, strategy, traces, miner }: Setting,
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
