//! Backups. One is a SQLite file whatever it was made from, so migrations keep old ones readable.

use std::io::{self, Read, Seek};
use std::path::Path;
use std::{fs, mem};

use super::opening::{file_reader, schema_of};
use super::schema::Schema;
use super::sql::{Pool, Query, Record, Transaction, Value, sql};
use super::{Location, Result, Store, StoreError};

/// Each after those that it refers to, with how many of its rows are held in memory at once.
pub(super) const TABLES: [(&str, usize); 33] = [
    ("settings", 500),
    ("users", 500),
    ("credentials", 500),
    ("batches", 500),
    ("contents", 1),
    ("packages", 1),
    ("library", 100),
    ("miners", 100),
    ("challenges", 1),
    ("instances", 10),
    ("submissions", 100),
    ("submission_reports", 10),
    ("submission_instances", 500),
    ("clients", 10),
    ("client_runs", 1),
    ("client_moves", 10),
    ("exposures", 500),
    ("competitors", 500),
    ("experiments", 100),
    ("experiment_contents", 500),
    ("experiment_packages", 500),
    ("replays", 1),
    ("chunks", 500),
    ("results", 500),
    ("models", 10),
    ("models_of_experiments", 10),
    ("models_of_submissions", 10),
    ("covers", 100),
    ("cover_contents", 1),
    ("refactorings", 100),
    ("refactoring_requests", 1),
    ("withdrawals", 500),
    ("languages", 500),
];

/// What a backup or a restore has copied.
#[derive(Debug, Default)]
pub struct Copied {
    pub rows: u64,
    /// Whether the role was not allowed to read the counters from which ids are given out.
    pub lacks_counters: bool,
}

/// Writes the data as it is at one moment to a new file, while a server may be using it.
/// It only reads the database, which may be an older release's.
pub async fn back_up(location: &Location, path: &Path) -> Result<Copied> {
    let schema = location.schema().await?;
    if schema == Schema::Empty {
        return Err(StoreError::Empty);
    }
    let source = location.reader().await?;
    let draft = scratch_beside(path)?;
    let backup = Store::open_file(draft.path(), schema).await?;
    let copied = copy(&source, &backup, columns(&backup).await?).await;
    source.close().await;
    backup.close().await;
    let copied = copied?;
    draft.as_file().sync_all()?;
    draft.persist_noclobber(path).map_err(|error| error.error)?;
    Ok(copied)
}

/// Fills an empty store that no server is using, all or nothing.
pub async fn restore(path: &Path, location: &Location) -> Result<Copied> {
    // An older backup is migrated, and must itself stay as it is.
    let duplicate = duplicate_of_backup(path).await?;
    let backup = Store::open_file(duplicate.path(), Schema::Current).await?;
    // Opening it would migrate it, even if it then turned out to hold work.
    if let Schema::Older(_) = location.schema().await? {
        return Err(StoreError::TooOld);
    }
    let target = Store::open(location).await?;
    let copied = copy(&backup.readers, &target, columns(&backup).await?).await;
    target.close().await;
    copied
}

async fn duplicate_of_backup(path: &Path) -> Result<tempfile::NamedTempFile> {
    let no_backup = || io::Error::other("the file is no backup of minerbench").into();
    let mut file = fs::File::open(path)?;
    let mut start = Vec::new();
    file.by_ref().take(16).read_to_end(&mut start)?;
    if start != b"SQLite format 3\0" {
        return Err(no_backup());
    }
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    if fs::metadata(log).is_ok_and(|log| log.len() > 0) {
        let cause = "the file is a server's own database, whose latest data is in another file; \
                     make a backup of it with `minerbench backup`";
        return Err(io::Error::other(cause).into());
    }
    let mut duplicate = scratch_beside(path).or_else(|_| tempfile::NamedTempFile::new())?;
    file.rewind()?;
    io::copy(&mut file, &mut duplicate)?;
    match schema_of(file_reader(duplicate.path()).await?).await {
        Ok(Schema::Empty) | Err(StoreError::Foreign) => Err(no_backup()),
        schema => schema.map(|_| duplicate),
    }
}

/// Only its owner can read it.
fn scratch_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    tempfile::NamedTempFile::new_in(std::path::absolute(path)?.parent().unwrap_or(path))
}

pub(super) struct Column {
    pub name: String,
    read: fn(&Record, &str) -> Result<Value>,
    /// Its place in the primary key, from 1.
    key: i64,
}

/// The columns of each table, from a SQLite store. SQLite has no booleans, so those columns are
/// known by their names.
pub(super) async fn columns(sqlite: &Store) -> Result<Vec<Vec<Column>>> {
    let column = |row: &Record| {
        let name: String = row.get("name")?;
        let is_boolean = name.starts_with("is_") || ["exact", "correct"].contains(&name.as_str());
        let read: fn(&Record, &str) -> _ = match row.get::<String>("type")?.as_str() {
            _ if is_boolean => |row, name| row.get(name).map(Value::Boolean),
            "INTEGER" => |row, name| row.get(name).map(Value::Integer),
            "REAL" => |row, name| row.get(name).map(Value::Real),
            "BLOB" => |row, name| row.get(name).map(Value::Bytes),
            _ => |row, name| row.get::<Option<String>>(name).map(Value::from),
        };
        Ok(Column { name, read, key: row.get("pk")? })
    };
    let mut tables = Vec::new();
    for (table, _) in TABLES {
        let rows = sql("SELECT name, type, pk FROM pragma_table_info(?)")
            .bind(table)
            .all(&sqlite.readers)
            .await?;
        tables.push(rows.iter().map(column).collect::<Result<_>>()?);
    }
    Ok(tables)
}

async fn copy(source: &Pool, target: &Store, columns: Vec<Vec<Column>>) -> Result<Copied> {
    let mut from = source.begin_snapshot().await?;
    let mut to = target.begin().await?;
    let mut copied = Copied::default();
    // An older schema lacks the tables that later migrations add.
    let tables = TABLES.into_iter().zip(columns).filter(|(_, columns)| !columns.is_empty());
    for ((table, at_once), columns) in tables {
        if sql(format!("SELECT 1 FROM {table} LIMIT 1")).optional(&mut to).await?.is_some() {
            return Err(StoreError::NotEmpty);
        }
        copied.rows += copy_table(table, &columns, at_once, [&mut from, &mut to]).await?;
        if !columns.iter().any(|column| column.name == "id") {
            continue;
        }
        // An id that was given out once, and deleted, must never be given out again.
        if !may_read_last_id(table, &mut from).await? {
            copied.lacks_counters = true;
        } else if let Some(last) = last_id(table, &mut from).await? {
            set_last_id(table, last, &mut to).await?;
        }
    }
    to.commit().await.map(|()| copied)
}

async fn copy_table(
    table: &str,
    columns: &[Column],
    at_once: usize,
    [from, to]: [&mut Transaction; 2],
) -> Result<u64> {
    let names: Vec<_> = columns.iter().map(|column| column.name.as_str()).collect();
    let mut key: Vec<_> = columns.iter().filter(|column| column.key > 0).collect();
    key.sort_by_key(|column| column.key);
    let order = Vec::from_iter(key.iter().map(|column| column.name.as_str())).join(", ");
    let (mut last, mut count) = (Vec::new(), 0);
    loop {
        let after = match last.len() {
            0 => String::new(),
            length => format!("WHERE ({order}) > ({})", vec!["?"; length].join(", ")),
        };
        let query = sql(format!("SELECT * FROM {table} {after} ORDER BY {order} LIMIT {at_once}"));
        let rows =
            mem::take(&mut last).into_iter().fold(query, Query::bind).all(&mut *from).await?;
        let Some(last_row) = rows.last() else { return Ok(count) };
        last = key.iter().map(|it| (it.read)(last_row, &it.name)).collect::<Result<_>>()?;
        let values =
            rows.iter().flat_map(|row| columns.iter().map(move |it| (it.read)(row, &it.name)));
        let insert = Query::insert(table, &names, values.collect::<Result<Vec<_>>>()?);
        count += insert.run(&mut *to).await?;
    }
}

/// In PostgreSQL, a role that may read a table may still be denied its sequence.
async fn may_read_last_id(table: &str, transaction: &mut Transaction) -> Result<bool> {
    if let Transaction::Sqlite(_) = transaction {
        return Ok(true);
    }
    let query =
        sql("SELECT has_sequence_privilege(pg_get_serial_sequence(?, 'id'), 'SELECT, USAGE')");
    Ok(query.bind(table).value(transaction).await? == Some(true))
}

async fn last_id(table: &str, transaction: &mut Transaction) -> Result<Option<i64>> {
    let query = match transaction {
        Transaction::Sqlite(_) => "SELECT seq FROM sqlite_sequence WHERE name = ?",
        Transaction::Postgres(_) => {
            "SELECT pg_sequence_last_value(pg_get_serial_sequence(?, 'id'))"
        }
    };
    Ok(sql(query)
        .bind(table)
        .value::<Option<i64>>(transaction)
        .await?
        .flatten()
        .filter(|&id| id > 0))
}

async fn set_last_id(table: &str, id: i64, transaction: &mut Transaction) -> Result<()> {
    let query = match transaction {
        Transaction::Sqlite(_) => {
            sql("DELETE FROM sqlite_sequence WHERE name = ?")
                .bind(table)
                .run(&mut *transaction)
                .await?;
            "INSERT INTO sqlite_sequence (name, seq) VALUES (?, ?)"
        }
        Transaction::Postgres(_) => "SELECT setval(pg_get_serial_sequence(?, 'id'), ?)",
    };
    sql(query).bind(table).bind(id).run(transaction).await.map(drop)
}
