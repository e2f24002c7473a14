//! Backups. One is a SQLite file whatever it was made from, so migrations keep old ones readable.

use std::io::{self, Read, Seek};
use std::path::Path;
use std::{fs, mem};

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection};

use super::sql::{Query, Record, Transaction, Value, sql};
use super::{Location, Result, Store, StoreError};

/// Each after those that it refers to, with how many of its rows are held in memory at once.
pub(super) const TABLES: [(&str, usize); 22] = [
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
    ("experiments", 100),
    ("experiment_contents", 500),
    ("experiment_packages", 500),
    ("replays", 1),
    ("chunks", 500),
    ("results", 500),
    ("covers", 100),
    ("cover_contents", 1),
    ("refactorings", 100),
    ("refactoring_requests", 1),
];

/// Writes the data as it is at one moment to a new file, while a server may be using it.
/// Gives the number of rows.
pub async fn back_up(location: &Location, path: &Path) -> Result<u64> {
    let (source, draft) = (Store::open_shared(location).await?, scratch_beside(path)?);
    let backup = Store::open_file(draft.path()).await?;
    let rows = copy(&source, &backup, columns(&backup).await?).await?;
    backup.close().await;
    draft.as_file().sync_all()?;
    draft.persist_noclobber(path).map_err(|error| error.error)?;
    Ok(rows)
}

/// Fills an empty store that no server is using, all or nothing. Gives the number of rows.
pub async fn restore(path: &Path, location: &Location) -> Result<u64> {
    // An older backup is migrated, and must itself stay as it is.
    let (mut file, mut start) = (fs::File::open(path)?, Vec::new());
    file.by_ref().take(16).read_to_end(&mut start)?;
    let foreign = || io::Error::other("the file is no backup of minerbench").into();
    if start != b"SQLite format 3\0" {
        return Err(foreign());
    }
    let mut duplicate = scratch_beside(path).or_else(|_| tempfile::NamedTempFile::new())?;
    file.rewind().and_then(|()| io::copy(&mut file, &mut duplicate))?;
    let mut look = SqliteConnectOptions::new().filename(duplicate.path()).connect().await?;
    let ours = sqlx::raw_sql("SELECT 1 FROM _sqlx_migrations, experiments LIMIT 0")
        .execute(&mut look)
        .await;
    look.close().await?;
    ours.map_err(|_| foreign())?;
    let backup = Store::open_file(duplicate.path()).await?;
    let target = Store::open(location).await?;
    let rows = copy(&backup, &target, columns(&backup).await?).await?;
    target.close().await;
    Ok(rows)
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

/// Of each table, from a SQLite store. That has no booleans, which are known by their names.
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

async fn copy(source: &Store, target: &Store, columns: Vec<Vec<Column>>) -> Result<u64> {
    let (mut from, mut to) = (source.readers.begin_snapshot().await?, target.begin().await?);
    let mut rows = 0;
    for ((table, at_once), columns) in TABLES.into_iter().zip(columns) {
        if sql(format!("SELECT 1 FROM {table} LIMIT 1")).optional(&mut to).await?.is_some() {
            return Err(StoreError::NotEmpty);
        }
        rows += copy_table(table, &columns, at_once, [&mut from, &mut to]).await?;
        // An id that was given out once, and deleted, must never be given out again.
        if columns.iter().any(|column| column.name == "id")
            && let Some(last) = last_id(table, &mut from).await?
        {
            set_last_id(table, last, &mut to).await?;
        }
    }
    to.commit().await.map(|()| rows)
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
