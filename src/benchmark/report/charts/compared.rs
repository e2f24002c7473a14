//! The charts of a comparison.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::curves::learning_curves;
use super::size::Size;
use super::{critical_difference, head_to_head, heat_map, time_quality};
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::Plan;
use crate::benchmark::report::comparison::Comparison;

/// It displays as its name in addresses and files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ComparisonChart {
    CriticalDifference,
    HeatMap,
    LearningCurves,
    HeadToHead,
    TimeQuality,
}

impl fmt::Display for ComparisonChart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl ComparisonChart {
    pub const ALL: [Self; 5] = [
        Self::CriticalDifference,
        Self::HeatMap,
        Self::LearningCurves,
        Self::HeadToHead,
        Self::TimeQuality,
    ];

    /// Whether results of this kind can have it. Learners are given no traces.
    pub fn suits(self, comparison: &Comparison) -> bool {
        self != Self::LearningCurves || comparison.pool.roster().ranked.is_none()
    }

    fn would_tell_too_much(self, plan: &Plan) -> bool {
        let Some(group) = plan.hidden_group() else { return false };
        match self {
            Self::CriticalDifference | Self::TimeQuality => false,
            Self::HeatMap | Self::LearningCurves => group > plan.spec().programs() as usize,
            Self::HeadToHead => true,
        }
    }

    /// An error says what the results lack for this chart.
    pub fn svg(self, comparison: &Comparison, size: Size) -> Result<String, Diagnostic> {
        if self.would_tell_too_much(comparison.pool.plan()) {
            let cause = format!(
                "the references are hidden, and `{self}` would show too few instances apart"
            );
            return Err(Diagnostic::new(cause).in_field("chart"));
        }
        let drawn = match self {
            _ if comparison.analysis.programs == 0 => {
                Err(format!("a {} with scores", comparison.pool.vocabulary().repetition))
            }
            Self::CriticalDifference => critical_difference::draw(size, comparison),
            Self::HeatMap => Ok(heat_map::draw(size, comparison)),
            Self::LearningCurves => learning_curves(size, comparison),
            Self::HeadToHead => head_to_head::draw(size, comparison),
            Self::TimeQuality => time_quality::draw(size, comparison),
        };
        drawn.map_err(|need| Diagnostic::new(format!("`{self}` needs {need}")).in_field("chart"))
    }
}
