//! The step from advice on a log to a model of the whole log.

use crate::benchmark::experiment::{Entrant, Subject, SystemInfo};
use crate::benchmark::report::comparison::{Conditions, Pool};
use crate::server::app::{App, AppError, Item};

/// An advised miner that can be run again, and the logs that it was advised for.
pub(super) struct AdvisedMining<Log> {
    /// It has all its parameters, and for a program its version.
    pub miner: String,
    pub logs: Vec<Log>,
}

impl AdvisedMining<SystemInfo> {
    /// It is `None` if `best` is no miner, such as a set of uploaded models.
    pub fn of(pool: &Pool, conditions: &Conditions, best: &str) -> Option<Self> {
        let mut entrants = pool.origins().flat_map(|origin| origin.plan.entrants());
        let entrant = entrants.find(|it| it.label == best || it.complete == best)?;
        let Entrant::Miner(_) = entrant.value else { return None };
        let chosen = conditions.class.as_deref().filter(|class| !class.is_empty());
        let classes = pool.plan().classes().iter().enumerate();
        let advised_on = classes.filter(|(index, class)| match chosen {
            Some(label) => class.label == label,
            None => *index == 0 || pool.pools_classes(),
        });
        let logs = advised_on.filter_map(|(_, class)| match &class.value {
            Subject::Supplied(system) => system.info.log_traces.map(|_| system.info.clone()),
            _ => None,
        });
        Some(Self { miner: entrant.complete.clone(), logs: logs.collect() })
    }

    /// With only the logs that the user can see in the library.
    pub async fn in_library(self, app: &App) -> Result<AdvisedMining<Item>, AppError> {
        let mut logs = Vec::new();
        for log in &self.logs {
            logs.extend(app.item_holding(&log.hash).await?);
        }
        Ok(AdvisedMining { miner: self.miner, logs })
    }
}
