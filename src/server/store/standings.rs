//! The part of migrating stored challenges that SQL cannot do.

use super::sql::{Transaction, sql};
use super::{Result, Store, from_json, to_json};
use crate::benchmark::challenge::{Entry, Rules, Standing};

impl Store {
    /// Gives each challenge that lacks them its repeated systems, and its leaderboard their means.
    pub(super) async fn average_stored_rounds(&self) -> Result<()> {
        let older =
            r#"SELECT id, rules FROM challenges WHERE rules NOT LIKE '%"repeated_systems":[%'"#;
        for row in sql(older).all(&self.readers).await? {
            let id: i64 = row.get("id")?;
            let mut rules: Rules = from_json(&row, "rules")?;
            if rules.shares_references {
                let materials = self.materials(id).await?;
                let references: Vec<_> = materials.into_iter().map(|it| it.reference).collect();
                rules.find_repeated_systems(&references);
            }
            let mut transaction = self.begin().await?;
            if rules.shares_references {
                average_submissions(&mut transaction, id, &rules).await?;
            }
            let update = sql("UPDATE challenges SET rules = $2 WHERE id = $1");
            update.bind(id).bind(to_json(&rules)?).run(&mut transaction).await?;
            transaction.commit().await?;
        }
        Ok(())
    }
}

async fn average_submissions(
    transaction: &mut Transaction,
    challenge: i64,
    rules: &Rules,
) -> Result<()> {
    let scored =
        sql("SELECT id, standing FROM submissions WHERE challenge_id = $1 AND status = 'done'");
    for row in scored.bind(challenge).all(&mut *transaction).await? {
        let id: i64 = row.get("id")?;
        let report = sql("SELECT entries FROM submission_reports WHERE submission_id = $1");
        let Some(report) = report.bind(id).optional(&mut *transaction).await? else { continue };
        let entries: Vec<Entry> = from_json(&report, "entries")?;
        let stored: Standing = from_json(&row, "standing")?;
        let standing = stored.with_systems_averaged(rules, &entries);
        let update = sql("UPDATE submissions SET f1 = $2, standing = $3 WHERE id = $1");
        let update = update.bind(id).bind(standing.overall.f1).bind(to_json(&standing)?);
        update.run(&mut *transaction).await?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::archive::NamedFile;
    use crate::base::random::Seed;
    use crate::benchmark::challenge::{ChallengeSpec, Figures, Frozen, freeze, grade};
    use crate::benchmark::experiment::{Plan, Supplied};
    use crate::models::formats::json;
    use crate::server::store::tests::empty;
    use crate::server::store::{Challenge, Origin, Submission};

    fn frozen(classes: &str, hidden: bool) -> Frozen {
        let spec = format!(
            r#"{{"hidden": {hidden}, "spec": {{"classes": [{classes}], "systems": ["a", "b", "c"],
                "programs": 5, "traces": [1], "miners": ["pta"]}}}}"#
        );
        let spec: ChallengeSpec = json::parse(&spec).unwrap();
        let system = |name: &String| {
            let edge = format!("s -> t [label={name}]; t [shape=doublecircle]");
            Supplied::from_json(name, &format!("digraph {{ __start0 -> s; {edge} }}")).unwrap()
        };
        let systems = spec.spec.systems.iter().map(system).collect();
        freeze(&spec, &Plan::with_systems(spec.spec.clone(), systems).unwrap(), Seed::new(1))
            .unwrap()
    }

    /// The overall figures of one submission: as they are when it is new, and after it was stored
    /// under rules without repeated systems.
    async fn new_and_migrated(mut challenge: Frozen) -> [Figures; 2] {
        let instances = challenge.rules.instances.iter().zip(&challenge.materials).take(11);
        let files = Vec::from_iter(instances.map(|(instance, material)| {
            NamedFile::new(format!("{}.json", instance.name), material.reference.as_str())
        }));
        let grades = |it: &Frozen| grade(&it.rules, &it.materials, &files, &Default::default());
        let new = grades(&challenge).unwrap().standing.overall;
        let systems = std::mem::take(&mut challenge.rules.repeated_systems);
        challenge.baselines = vec![("old".to_owned(), grades(&challenge).unwrap())];
        assert_ne!(challenge.baselines[0].1.standing.overall, new);

        let (_folder, location) = empty().await;
        let store = Store::open(&location).await.unwrap();
        let id = store.add_challenge(&challenge, &[], Origin::Owner(None), 0).await.unwrap();
        let forget =
            r#"UPDATE challenges SET rules = REPLACE(rules, '"repeated_systems":[],', '')"#;
        sql(forget).run(&store.writer).await.unwrap();
        store.close().await;
        drop(store);

        let store = Store::open(&location).await.unwrap();
        let stored: Challenge = store.find(id).await.unwrap().unwrap();
        assert_eq!(stored.rules.repeated_systems, systems);
        let submission: Submission = store.find(1).await.unwrap().unwrap();
        [new, submission.standing.overall]
    }

    #[tokio::test]
    async fn a_stored_leaderboard_gets_the_figures_of_a_new_one() {
        for (classes, hidden) in [("", false), ("", true), (r#""A""#, false)] {
            let [new, migrated] = new_and_migrated(frozen(classes, hidden)).await;
            assert_eq!(migrated, new);
        }
        // The scores of a hidden challenge's generated programs were not kept one by one.
        let [new, migrated] = new_and_migrated(frozen(r#""A""#, true)).await;
        assert_eq!(migrated, Figures { f1_low: None, f1_high: None, ..new });
    }
}
