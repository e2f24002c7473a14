//! These run on PostgreSQL if `MINERBENCH_TEST_DATABASE` has the URL of a database there.

use tempfile::TempDir;

use super::*;
use crate::benchmark::experiment::{Failure, KeptModel, Outcome, Plan, Row, Spec, all_rows};

pub(super) async fn empty() -> (TempDir, Location) {
    let folder = TempDir::new().unwrap();
    let location = match std::env::var("MINERBENCH_TEST_DATABASE")
        .map(|url| Location::from_url(&url).unwrap())
    {
        Ok(Location::Postgres(options)) => {
            let name = format!("test_{:x}", rand::random::<u64>());
            let pool = Pool::Postgres(sqlx::PgPool::connect_lazy_with((*options).clone()));
            sql(format!("CREATE DATABASE {name}")).run(&pool).await.unwrap();
            Location::Postgres(Box::new(options.database(&name)))
        }
        _ => Location::Folder(folder.path().join("data")),
    };
    (folder, location)
}

/// A store with an experiment of four trials, and their eight rows.
async fn prepared() -> ((TempDir, Location), Store, i64, Vec<Row>) {
    let folder = empty().await;
    let store = Store::open(&folder.1).await.unwrap();
    let spec =
        "classes=['G']\nprograms=4\nminers=['ktail']\nmeasures=['length','sampled:samples=9']";
    let plan = Plan::new(Spec::parse(spec).unwrap()).unwrap();
    let id = store
        .create_experiment(&NewExperiment {
            plan: &plan,
            contents: &[],
            made_for: None,
            owner: None,
            bytes: 0,
            idempotency_key: None,
            replay: None,
        })
        .await
        .unwrap();
    (folder, store, id, all_rows(&plan, 1))
}

#[tokio::test]
async fn chunks_may_overlap_and_come_twice_and_in_any_order() {
    let (_folder, store, id, mut rows) = prepared().await;
    rows[2].result =
        Err(Failure { outcome: Outcome::OutOfMemory, detail: "it's 'big'".to_owned() });
    for (first, end) in [(3, 4), (1, 2), (1, 2), (0, 2), (3, 4), (1, 4), (2, 3)] {
        store
            .write_chunk(id, first as u64..end as u64, &rows[2 * first..2 * end], &[])
            .await
            .unwrap();
    }
    assert_eq!(store.rows(id, 0, 100).await.unwrap(), rows);
    let experiment = store.find::<Experiment>(id).await.unwrap().unwrap();
    assert_eq!((experiment.status, experiment.completed, experiment.failed), (Status::Done, 4, 1));
}

#[tokio::test]
async fn a_chunk_that_fails_half_way_leaves_nothing() {
    let (_folder, store, id, rows) = prepared().await;
    assert!(store.write_chunk(id, 0..1, &[rows[0].clone(), rows[0].clone()], &[]).await.is_err());
    store.write_chunk(id, 1..2, &rows[2..4], &[]).await.unwrap();
    assert_eq!(store.stored_chunks(id).await.unwrap(), vec![1..2]);
}

#[tokio::test]
async fn an_ended_experiment_takes_no_more_rows_and_keeps_its_status() {
    let (_folder, store, id, rows) = prepared().await;
    store.write_chunk(id, 0..1, &rows[..2], &[]).await.unwrap();
    let job = JobId::new(JobKind::Experiments, id);
    store.cancel_job(job, None).await.unwrap();
    assert!(!store.begin_job(job).await.unwrap());
    store.fail_job(job, "too late").await.unwrap();
    assert_eq!(store.job(job).await.unwrap().unwrap().status, Status::Cancelled);
    store.write_chunk(id, 1..2, &rows[2..4], &[]).await.unwrap();
    assert_eq!(store.rows(id, 0, 100).await.unwrap().len(), 2);
    store.delete(Work::Experiments, id).await.unwrap();
    store.write_chunk(id, 2..3, &rows[4..6], &[]).await.unwrap();
    assert_eq!(store.rows(id, 0, 100).await.unwrap(), []);
}

#[tokio::test]
async fn only_crashes_without_progress_count_against_a_job() {
    let (_folder, store, id, rows) = prepared().await;
    let job = JobId::new(JobKind::Experiments, id);
    let crashes = async || store.unfinished_jobs().await.unwrap()[0].crashes;
    store.begin_job(job).await.unwrap();
    store.begin_job(job).await.unwrap();
    assert_eq!(crashes().await, 2);
    store.write_chunk(id, 0..1, &rows[..2], &[]).await.unwrap();
    assert_eq!(crashes().await, 0);
    store.begin_job(job).await.unwrap();
    store.begin_job(job).await.unwrap();
    store.requeue_job(job).await.unwrap();
    assert_eq!(crashes().await, 1);
    store.fail_job(job, "it crashed").await.unwrap();
    assert!(store.retry(id).await.unwrap());
    assert_eq!(crashes().await, 0);
}

#[tokio::test]
async fn a_database_that_is_in_use_or_too_new_is_refused() {
    let (folder, store, ..) = prepared().await;
    assert!(matches!(Store::open(&folder.1).await, Err(StoreError::InUse)));
    sql("UPDATE _sqlx_migrations SET version = version + 1000").run(&store.writer).await.unwrap();
    drop(store);
    assert!(matches!(Store::open(&folder.1).await, Err(StoreError::TooNew)));
}

#[tokio::test]
async fn only_a_server_upgrades_a_database() {
    let (folder, store, ..) = prepared().await;
    Store::open_shared(&folder.1).await.unwrap();
    sql("UPDATE _sqlx_migrations SET version = version - 1000").run(&store.writer).await.unwrap();
    assert!(matches!(Store::open_shared(&folder.1).await, Err(StoreError::TooOld)));
}

#[tokio::test]
async fn a_retry_takes_back_exactly_the_failed_trials() {
    let (_folder, store, id, rows) = prepared().await;
    let mut spoilt = rows.clone();
    spoilt[3].result = Err(Failure { outcome: Outcome::Crashed, detail: "a zero: \0".to_owned() });
    for (first, end) in [(0, 3), (1, 2), (1, 4)] {
        assert!(!store.retry(id).await.unwrap());
        store
            .write_chunk(id, first as u64..end as u64, &spoilt[2 * first..2 * end], &[])
            .await
            .unwrap();
    }
    assert!(store.retry(id).await.unwrap());
    assert_eq!(store.stored_chunks(id).await.unwrap(), [0..1, 2..3, 3..4]);
    store.write_chunk(id, 1..2, &rows[2..4], &[]).await.unwrap();
    assert_eq!(store.rows(id, 0, 100).await.unwrap(), rows);
    let experiment = store.find::<Experiment>(id).await.unwrap().unwrap();
    assert_eq!((experiment.status, experiment.completed, experiment.failed), (Status::Done, 4, 0));
    assert!(!store.retry(id).await.unwrap());
}

#[tokio::test]
async fn a_model_is_stored_once_and_goes_with_the_last_trial_that_has_it() {
    let (_folder, store, id, mut rows) = prepared().await;
    rows[3].result = Err(Failure { outcome: Outcome::Unscored, detail: String::new() });
    let model = |trial, json: &str| KeptModel {
        trial,
        json: Ok(json.to_owned()),
        details: Default::default(),
    };
    let models = [model(0, "same"), model(1, "other"), model(2, "same")];
    store.write_chunk(id, 0..3, &rows[..6], &models).await.unwrap();
    store.write_chunk(id, 2..4, &rows[4..], &[model(2, "late")]).await.unwrap();
    let number = async |query| sql(query).number(&store.readers).await.unwrap();
    assert_eq!(store.kept_models(Work::Experiments, id, 0).await.unwrap(), models);
    assert_eq!(number("SELECT COUNT(*) FROM models").await, 2);

    assert!(store.retry(id).await.unwrap());
    assert_eq!(store.kept_model(Work::Experiments, id, 1).await.unwrap(), None);
    assert_eq!(number("SELECT COUNT(*) FROM models").await, 1);
    assert_eq!(number("SELECT model_bytes FROM experiments").await, 2 * models[0].bytes() as i64);
    store.delete(Work::Experiments, id).await.unwrap();
    assert_eq!(number("SELECT COUNT(*) FROM models").await, 0);
}

/// So a backup lacks nothing, and the two schemas stay alike.
#[tokio::test]
async fn every_table_and_column_is_backed_up() {
    let ((folder, _), store, ..) = prepared().await;
    let sqlite = Store::open(&Location::Folder(folder.path().join("other"))).await.unwrap();
    let all = match store.readers {
        Pool::Sqlite(_) => {
            "SELECT t.name || '.' || c.name FROM sqlite_schema t, pragma_table_info(t.name) c"
        }
        Pool::Postgres(_) => {
            "SELECT table_name || '.' || column_name FROM information_schema.columns WHERE table_schema = 'public'"
        }
    };
    let mut found: Vec<String> =
        sql(all).all(&store.readers).await.unwrap().iter().map(|row| row.get(0).unwrap()).collect();
    found.retain(|name| !name.starts_with("_sqlx") && !name.starts_with("sqlite_"));
    let tables = backup::TABLES.iter().zip(backup::columns(&sqlite).await.unwrap());
    let mut copied: Vec<_> = tables
        .flat_map(|((table, _), all)| all.into_iter().map(move |it| format!("{table}.{}", it.name)))
        .collect();
    found.sort();
    copied.sort();
    assert_eq!(found, copied);
}
