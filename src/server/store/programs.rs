//! Which uploaded programs may still run, and the unfinished work that uses them.

use super::sql::sql;
use super::{Experiment, Result, Scope, Store, Submission, UploadedMiner, Work};

impl Store {
    /// The miners with these files that `scope` may see.
    pub async fn miners_with_package(
        &self,
        hash: &str,
        scope: Scope,
    ) -> Result<Vec<UploadedMiner>> {
        self.list(Work::Miners.visible(scope).push(" AND hash = ? ORDER BY id").bind(hash)).await
    }

    /// Whether a replay has its own copy of a program, which came in its bundle.
    pub async fn is_bundled(&self, experiment: i64, hash: &str) -> Result<bool> {
        let query = sql(
            "SELECT 1 FROM experiment_packages WHERE experiment_id = $1 AND hash = $2 AND is_bundled",
        );
        Ok(query.bind(experiment).bind(hash).optional(&self.readers).await?.is_some())
    }

    pub async fn unfinished_experiments_with_programs(&self) -> Result<Vec<Experiment>> {
        let condition = "status IN ('queued', 'running') AND miners <> '[]'";
        self.list(Work::Experiments.select().push(condition)).await
    }

    pub async fn unfinished_submissions_with_programs(&self) -> Result<Vec<Submission>> {
        let condition = "status IN ('queued', 'running') AND package IS NOT NULL";
        self.list(Work::Submissions.select().push(condition)).await
    }
}
