//! Queries that are written once, and run on SQLite and PostgreSQL alike.
//!
//! sqlx's own `Any` driver cannot bind a null of a known type, or read SQLite's booleans.

use sqlx::postgres::{PgPool, PgRow};
use sqlx::sqlite::{SqlitePool, SqliteRow};
use sqlx::{AssertSqlSafe, ColumnIndex, Decode, Postgres, Row, Sqlite, Type};

use super::lock::lock_key;
use super::{Result, unreadable};

#[derive(Clone, Debug)]
pub(super) enum Pool {
    Sqlite(SqlitePool),
    Postgres(PgPool),
}

pub(super) enum Transaction {
    Sqlite(sqlx::Transaction<'static, Sqlite>),
    Postgres(sqlx::Transaction<'static, Postgres>),
}

impl Pool {
    /// Takes the one write lock at once. A transaction that read first would fail, and not wait,
    /// if another process wrote in between.
    pub async fn begin_writing(&self) -> Result<Transaction> {
        let postgres = concat!("BEGIN; SELECT pg_advisory_xact_lock(", lock_key!(2), ")");
        self.begin(["BEGIN IMMEDIATE", postgres]).await
    }

    /// Sees the database as it is at its first query.
    pub async fn begin_snapshot(&self) -> Result<Transaction> {
        self.begin(["BEGIN", "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"]).await
    }

    async fn begin(&self, [sqlite, postgres]: [&'static str; 2]) -> Result<Transaction> {
        Ok(match self {
            Self::Sqlite(pool) => Transaction::Sqlite(pool.begin_with(sqlite).await?),
            Self::Postgres(pool) => Transaction::Postgres(pool.begin_with(postgres).await?),
        })
    }

    pub async fn close(&self) {
        match self {
            Self::Sqlite(pool) => pool.close().await,
            Self::Postgres(pool) => pool.close().await,
        }
    }
}

impl Transaction {
    pub async fn commit(self) -> Result<()> {
        Ok(match self {
            Self::Sqlite(transaction) => transaction.commit().await,
            Self::Postgres(transaction) => transaction.commit().await,
        }?)
    }
}

/// Where a query runs.
pub(super) enum Place<'a> {
    Pool(&'a Pool),
    Transaction(&'a mut Transaction),
}

impl<'a> From<&'a Pool> for Place<'a> {
    fn from(pool: &'a Pool) -> Self {
        Self::Pool(pool)
    }
}

impl<'a> From<&'a mut Transaction> for Place<'a> {
    fn from(transaction: &'a mut Transaction) -> Self {
        Self::Transaction(transaction)
    }
}

/// Even a null has a type, which PostgreSQL checks.
#[derive(Debug, PartialEq)]
pub(super) enum Value {
    Integer(Option<i64>),
    Real(Option<f64>),
    Boolean(Option<bool>),
    Text(Option<String>),
    Bytes(Option<Vec<u8>>),
}

macro_rules! values {
    ($($from:ty => $variant:ident by $convert:expr,)*) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                Some(value).into()
            }
        }

        impl From<Option<$from>> for Value {
            fn from(value: Option<$from>) -> Self {
                Self::$variant(value.map($convert))
            }
        }
    )*};
}

values! {
    i64 => Integer by i64::from,
    u32 => Integer by i64::from,
    u64 => Integer by signed,
    usize => Integer by signed,
    f64 => Real by f64::from,
    bool => Boolean by bool::from,
    &str => Text by storable,
    &String => Text by storable,
    String => Text by storable,
    &[u8] => Bytes by Vec::from,
}

/// SQL integers are signed. No count comes near their limit, but a number in a request may.
fn signed(number: impl TryInto<i64>) -> i64 {
    number.try_into().unwrap_or(i64::MAX)
}

/// PostgreSQL refuses a zero in text, and a program's log may have one.
fn storable(text: impl Into<String>) -> String {
    let text = text.into();
    if text.contains('\0') { text.replace('\0', "\u{fffd}") } else { text }
}

pub(super) struct Query {
    text: String,
    values: Vec<Value>,
    is_prepared: bool,
}

/// Its values are either `$1`, `$2` and so on, or each a `?`. Users' text is never part of `text`.
pub(super) fn sql(text: impl Into<String>) -> Query {
    Query { text: text.into(), values: Vec::new(), is_prepared: true }
}

/// Evaluates `$body` with the query bound for its database, and with its executor.
macro_rules! dispatch {
    ($query:expr, $place:expr, |$bound:ident, $executor:ident| $body:expr) => {
        match $place {
            Place::Pool(Pool::Sqlite(pool)) => dispatch!(@ $query, pool, $bound, $executor, $body),
            Place::Pool(Pool::Postgres(pool)) => {
                dispatch!(@ $query.numbered(), pool, $bound, $executor, $body)
            }
            Place::Transaction(Transaction::Sqlite(open)) => {
                dispatch!(@ $query, &mut **open, $bound, $executor, $body)
            }
            Place::Transaction(Transaction::Postgres(open)) => {
                dispatch!(@ $query.numbered(), &mut **open, $bound, $executor, $body)
            }
        }
    };
    (@ $query:expr, $on:expr, $bound:ident, $executor:ident, $body:expr) => {{
        let Query { text, values, is_prepared } = $query;
        let mut $bound = sqlx::query(AssertSqlSafe(text)).persistent(is_prepared);
        for value in values {
            $bound = match value {
                Value::Integer(value) => $bound.bind(value),
                Value::Real(value) => $bound.bind(value),
                Value::Boolean(value) => $bound.bind(value),
                Value::Text(value) => $bound.bind(value),
                Value::Bytes(value) => $bound.bind(value),
            };
        }
        let $executor = $on;
        $body
    }};
}

impl Query {
    /// One statement that adds rows, which all have a value for each of `columns`.
    pub fn insert(table: &str, columns: &[&str], rows: impl IntoIterator<Item = Value>) -> Self {
        let values = Vec::from_iter(rows);
        let row = format!("({})", vec!["?"; columns.len()].join(","));
        let rows = vec![row.as_str(); values.len() / columns.len()].join(",");
        Self {
            values,
            ..sql(format!("INSERT INTO {table} ({}) VALUES {rows}", columns.join(", ")))
        }
    }

    pub fn bind(mut self, value: impl Into<Value>) -> Self {
        self.values.push(value.into());
        self
    }

    pub fn push(mut self, text: &str) -> Self {
        self.text += text;
        self
    }

    /// A statement that will hardly come again would only fill the cache of prepared ones.
    pub fn prepared(self, is_prepared: bool) -> Self {
        Self { is_prepared, ..self }
    }

    fn numbered(self) -> Self {
        let mut pieces = self.text.split('?');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        for (number, piece) in (1..).zip(pieces) {
            text += &format!("${number}{piece}");
        }
        Self { text, ..self }
    }

    /// Gives the number of rows that it changed.
    pub async fn run(self, place: impl Into<Place<'_>>) -> Result<u64> {
        self.run_at(place.into()).await
    }

    pub async fn all(self, place: impl Into<Place<'_>>) -> Result<Vec<Record>> {
        self.all_at(place.into()).await
    }

    pub async fn optional(self, place: impl Into<Place<'_>>) -> Result<Option<Record>> {
        Ok(self.all(place).await?.pop())
    }

    /// The first column of its one row, if it gives one.
    pub async fn value<T: Native>(self, place: impl Into<Place<'_>>) -> Result<Option<T>> {
        self.optional(place).await?.map(|record| record.get(0)).transpose()
    }

    /// For a query that always gives one.
    pub async fn number(self, place: impl Into<Place<'_>>) -> Result<i64> {
        Ok(self.value(place).await?.ok_or(sqlx::Error::RowNotFound)?)
    }

    // These two are not generic, so that the drivers' large futures are compiled once.
    fn run_at(self, place: Place<'_>) -> Pending<'_, u64> {
        Box::pin(async move {
            Ok(dispatch!(self, place, |query, on| query.execute(on).await?.rows_affected()))
        })
    }

    fn all_at(self, place: Place<'_>) -> Pending<'_, Vec<Record>> {
        Box::pin(async move {
            Ok(dispatch!(self, place, |query, on| {
                query.fetch_all(on).await?.into_iter().map(Record::from).collect()
            }))
        })
    }
}

type Pending<'a, T> = futures_util::future::BoxFuture<'a, Result<T>>;

/// A type that both databases have.
pub(super) trait Native:
    for<'r> Decode<'r, Sqlite> + Type<Sqlite> + for<'r> Decode<'r, Postgres> + Type<Postgres>
{
}

impl<T> Native for T where
    T: for<'r> Decode<'r, Sqlite> + Type<Sqlite> + for<'r> Decode<'r, Postgres> + Type<Postgres>
{
}

/// A column's name or number.
pub(super) trait Column: ColumnIndex<SqliteRow> + ColumnIndex<PgRow> {}

impl Column for &str {}
impl Column for usize {}

/// A row that a query gave.
pub enum Record {
    Sqlite(SqliteRow),
    Postgres(PgRow),
}

impl From<SqliteRow> for Record {
    fn from(row: SqliteRow) -> Self {
        Self::Sqlite(row)
    }
}

impl From<PgRow> for Record {
    fn from(row: PgRow) -> Self {
        Self::Postgres(row)
    }
}

impl Record {
    pub(super) fn get<T: Native>(&self, column: impl Column) -> Result<T> {
        Ok(match self {
            Self::Sqlite(row) => row.try_get(column),
            Self::Postgres(row) => row.try_get(column),
        }?)
    }

    /// An integer without a sign.
    pub(super) fn count<T: TryFrom<i64>>(&self, column: impl Column) -> Result<T> {
        self.optional_count(column)?.ok_or_else(|| unreadable("a count is missing"))
    }

    pub(super) fn optional_count<T: TryFrom<i64>>(&self, column: impl Column) -> Result<Option<T>> {
        let counts = self.get::<Option<i64>>(column)?.map(T::try_from);
        counts.transpose().map_err(|_| unreadable("a count is out of range"))
    }
}
