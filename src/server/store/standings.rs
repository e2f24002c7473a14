//! The part of migrating the challenges of release 0.1 that SQL cannot do.

use super::grades::set_standing;
use super::sql::sql;
use super::{Challenge, Result, Store, Submission, Work, to_json, unreadable};

impl Store {
    /// Gives each challenge that lacks them its repeated systems, and then each standing its metrics.
    pub(super) async fn upgrade_standings(&self) -> Result<()> {
        let older = Work::Challenges.select().push(r#"rules NOT LIKE '%"repeated_systems":[%'"#);
        for Challenge { id, mut rules, .. } in self.list(older).await? {
            if rules.shares_references {
                let materials = self.materials(id).await?;
                let references = Vec::from_iter(materials.into_iter().map(|it| it.reference));
                rules.repeated_systems = rules.find_repeated_systems(&references);
            }
            let update = sql("UPDATE challenges SET rules = $2 WHERE id = $1");
            update.bind(id).bind(to_json(&rules)?).run(&self.writer).await?;
        }
        let is_older = r#"status = 'done' AND standing NOT LIKE '%"metrics":[%'"#;
        let older = Work::Submissions.select().push(is_older);
        for Submission { id, challenge, standing, .. } in self.list(older).await? {
            let Some(Challenge { rules, .. }) = self.find(challenge).await? else { continue };
            let instances = self.graded_instances(id, &rules).await?;
            let standing = standing.upgraded(&rules, instances).map_err(unreadable)?;
            set_standing(id, &standing)?.run(&self.writer).await?;
        }
        Ok(())
    }
}
