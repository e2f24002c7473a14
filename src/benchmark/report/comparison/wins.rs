//! Which entrants of a leaderboard are significantly better than which.

use super::{Analysis, Conditions, Pair, Pool, Sample, Scope};
use crate::base::diagnostic::Diagnostic;

impl Pool {
    /// Each pair of entrants in which the first is significantly better than the second, over all
    /// classes and by the metric that ranks. It is `None` if the results allow no such tests.
    pub fn significant_wins(&self) -> Result<Option<Vec<[usize; 2]>>, Diagnostic> {
        if self.plan().classes().len() > 1 && !self.pools_classes() {
            return Ok(None);
        }
        let scope = Scope::new(self, &Conditions::default())?;
        scope.require_discreet(self.plan())?;
        let pairs = Analysis::new(self, &Sample::new(self, scope), None).pairs;
        let win = |pair: &Pair| {
            let [first, second] = pair.indices;
            Some(if *pair.better.as_ref()? == pair.miner {
                [first, second]
            } else {
                [second, first]
            })
        };
        let is_tested = pairs.iter().any(|pair| pair.p.is_some());
        Ok(is_tested.then(|| pairs.iter().filter_map(win).collect()))
    }
}
