//! The links that choose whether learners or oracles are ranked.
//!
//! They are no menu of the form, since its other values name what was ranked before.

use askama::Template;

use crate::benchmark::report::comparison::{Conditions, Pool, Ranked};
use crate::web::compared::Chosen;

/// It displays as HTML, which is empty if there is no choice.
#[derive(Template)]
#[template(path = "ranks.html")]
pub(super) struct Ranks {
    /// It is `None` for miners.
    pub chosen: Option<Ranked>,
    options: Vec<(Ranked, &'static str)>,
    /// The page, with the conditions that hold whatever is ranked.
    address: String,
}

impl Ranks {
    pub fn new(
        path: &str,
        pool: &Pool,
        chosen: &Chosen,
        conditions: &Conditions,
        metric: Option<&str>,
    ) -> Self {
        let roster = pool.roster();
        let mut options = Vec::new();
        if roster.has_rival_oracles {
            options.extend([(Ranked::Learners, "Learners"), (Ranked::Oracles, "Oracles")]);
            options.extend((roster.learners.len() > 1).then_some((Ranked::Pairings, "Pairings")));
        }
        let kept = [
            ("metric", metric.map(String::from)),
            ("class", conditions.class.clone()),
            ("measure", conditions.measure.clone()),
            ("failures", conditions.failures.map(|rule| rule.to_string())),
            ("min_correct", conditions.min_correct.map(|share| share.to_string())),
        ];
        let query = form_urlencoded::Serializer::new(String::new())
            .extend_pairs(chosen.parameters())
            .extend_pairs(kept.into_iter().filter_map(|(name, value)| Some((name, value?))))
            .finish();
        Self { chosen: roster.ranked, options, address: format!("{path}?{query}") }
    }

    fn is_chosen(&self, rank: Ranked) -> bool {
        self.chosen == Some(rank)
    }
}
