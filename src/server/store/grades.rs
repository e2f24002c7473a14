//! The scored instances of submissions, which are written a few at a time.

use std::time::Duration;

use super::jobs::IS_UNFINISHED;
use super::models::keep_models;
use super::sql::{Place, Query, Transaction, Value, sql};
use super::work::REMOVE_UNUSED_PACKAGES;
use super::{Result, Store, Work, from_json, to_json, unreadable};
use crate::benchmark::challenge::{Entry, Graded, Rules, Stage, Standing};
use crate::benchmark::experiment::Row;

const COLUMNS: [&str; 5] = ["submission_id", "position", "entry", "result", "seconds"];
/// Keeps a statement well under SQLite's limit on bound values.
const ROWS_PER_INSERT: usize = 100;

impl Store {
    /// Those that are stored, in order and without their models. Their rows have the scores of
    /// single instances, even if the references are hidden.
    pub async fn graded_instances(&self, id: i64, rules: &Rules) -> Result<Vec<Graded>> {
        graded_instances(id, rules, (&self.readers).into()).await
    }

    /// Stores some instances of an entered miner as its progress, and its standing after the last.
    /// Those that are stored already stay as they are, and a submission that has ended takes no more.
    pub async fn add_instances(&self, id: i64, rules: &Rules, instances: &[Graded]) -> Result<()> {
        let mut transaction = self.begin().await?;
        let unfinished = sql(format!("SELECT 1 FROM submissions WHERE id = ? AND {IS_UNFINISHED}"));
        if unfinished.bind(id).optional(&mut transaction).await?.is_none() {
            return Ok(());
        }
        add_progress(&mut transaction, id, rules, instances).await?;
        transaction.commit().await
    }
}

/// After the last instances, the submission counts with its real size in the place of an estimate.
pub(super) async fn add_progress(
    transaction: &mut Transaction,
    id: i64,
    rules: &Rules,
    instances: &[Graded],
) -> Result<()> {
    if let Some(bytes) = add_instances(transaction, id, rules, instances).await? {
        let update = sql("UPDATE submissions SET bytes = $2 WHERE id = $1");
        update.bind(id).bind(bytes).run(&mut *transaction).await?;
        sql(REMOVE_UNUSED_PACKAGES).run(transaction).await?;
    }
    Ok(())
}

async fn graded_instances(id: i64, rules: &Rules, place: Place<'_>) -> Result<Vec<Graded>> {
    let query =
        sql("SELECT * FROM submission_instances WHERE submission_id = $1 ORDER BY position");
    let trials = rules.trial_numbers();
    let mut instances = Vec::new();
    for record in query.bind(id).all(place).await? {
        let position: usize = record.count("position")?;
        let trial = *trials.get(position).ok_or_else(|| unreadable("an instance is unknown"))?;
        let entry: Entry = from_json(&record, "entry")?;
        let row: Option<Row> = from_json(&record, "result")?;
        instances.push(Graded {
            position,
            row: row.unwrap_or_else(|| entry.to_row(trial)),
            entry,
            model: None,
            time: Duration::try_from_secs_f64(record.get("seconds")?).unwrap_or_default(),
        });
    }
    Ok(instances)
}

/// If they were the last, it ends the submission and gives the size of all its instances.
pub(super) async fn add_instances(
    transaction: &mut Transaction,
    id: i64,
    rules: &Rules,
    instances: &[Graded],
) -> Result<Option<u64>> {
    for some in instances.chunks(ROWS_PER_INSERT) {
        let values = some.iter().map(|it| values(id, it)).collect::<Result<Vec<_>>>()?;
        let insert = Query::insert("submission_instances", &COLUMNS, values.into_iter().flatten());
        insert.push(" ON CONFLICT DO NOTHING").prepared(false).run(&mut *transaction).await?;
    }
    let models = Vec::from_iter(instances.iter().filter_map(|instance| instance.model.as_ref()));
    keep_models(transaction, Work::Submissions, id, &models).await?;
    let progress = sql("UPDATE submissions
         SET completed = (SELECT COUNT(*) FROM submission_instances WHERE submission_id = $1)
         WHERE id = $1 RETURNING completed");
    if progress.bind(id).number(&mut *transaction).await? < rules.instances.len() as i64 {
        return Ok(None);
    }
    let all = graded_instances(id, rules, (&mut *transaction).into()).await?;
    let standing_on = |stage| rules.standing_on(stage, &all).map_err(unreadable);
    let is_competition = rules.competition.is_some();
    let standing = standing_on(is_competition.then_some(Stage::Practice))?;
    set_standing(id, &standing)?.run(&mut *transaction).await?;
    if is_competition {
        let sealed = standing_on(Some(Stage::Final))?;
        let update =
            sql("UPDATE submissions SET sealed_merit = $2, sealed_standing = $3 WHERE id = $1");
        update.bind(id).bind(sealed.merit()).bind(to_json(&sealed)?).run(&mut *transaction).await?;
    }
    if rules.lacks_every_final_model(&all) {
        let cause = "it gave no model for any final instance, so the entry before it counts";
        let fail = sql("UPDATE submissions SET status = 'failed', error = $2
             WHERE id = $1 AND competitor IS NOT NULL");
        fail.bind(id).bind(cause).run(transaction).await?;
    }
    Ok(Some(rules.bytes_of_instances(&all)))
}

pub(super) fn set_standing(id: i64, standing: &Standing) -> Result<Query> {
    let update = sql(
        "UPDATE submissions SET status = 'done', package = NULL, merit = $2, standing = $3 WHERE id = $1",
    );
    Ok(update.bind(id).bind(standing.merit()).bind(to_json(standing)?))
}

fn values(id: i64, instance: &Graded) -> Result<[Value; COLUMNS.len()]> {
    Ok([
        id.into(),
        instance.position.into(),
        to_json(&instance.entry)?.into(),
        to_json(&instance.row)?.into(),
        instance.time.as_secs_f64().into(),
    ])
}
