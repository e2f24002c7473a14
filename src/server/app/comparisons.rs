//! Putting experiments' results together.

use super::{App, Lane, Result, Turn};
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::report::comparison::{Conditions, Origin, Pool};

/// Results that are ready to be compared, with the turn in which they were loaded.
pub struct Gathered {
    pub(super) pool: Pool,
    pub(super) turn: Turn,
}

impl Gathered {
    pub async fn compute<T: Send + 'static>(
        self,
        work: impl FnOnce(Pool) -> std::result::Result<T, Diagnostic> + Send + 'static,
    ) -> Result<T> {
        let Self { pool, turn } = self;
        Ok(turn.run(move || work(pool)).await??)
    }
}

impl App {
    /// The results so far. `site` goes before the addresses of their trials.
    pub async fn gather_experiments(
        &self,
        ids: &[i64],
        conditions: &Conditions,
        site: &str,
    ) -> Result<Gathered> {
        Pool::check_count("experiments", ids.len())?;
        let (mut experiments, mut origins) = (Vec::new(), Vec::new());
        for &id in ids {
            let experiment = self.experiment(id).await?;
            origins.push(Origin {
                name: format!("experiment {id}"),
                plan: experiment.plan()?,
                address: Some(format!("{site}/experiments/{id}")),
            });
            experiments.push(experiment);
        }
        let turn = self.turn(Lane::Gathering).await?;
        let mut pool = Pool::under(origins, conditions)?;
        for (place, experiment) in experiments.iter().enumerate() {
            let add = |rows: Vec<_>| {
                rows.iter().for_each(|row| pool.add(place, row));
                Ok(())
            };
            self.read_all(experiment, add).await?;
        }
        Ok(Gathered { pool, turn })
    }
}
