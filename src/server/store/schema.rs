//! Telling our databases from others, without changing them.

use super::migrations::{POSTGRES, SQLITE};
use super::sql::{Pool, sql};
use super::{Result, StoreError};

const MIGRATIONS_TABLE: &str = "_sqlx_migrations";
const SQLITE_TABLES: &str = "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')";
/// The tables and views on the search path, without those of PostgreSQL and its extensions.
const POSTGRES_TABLES: &str = "SELECT CAST(relname AS TEXT) FROM pg_class
    WHERE relkind IN ('r', 'p', 'v', 'm', 'f')
      AND relnamespace IN (SELECT oid FROM pg_namespace WHERE nspname = ANY (current_schemas(FALSE)))
      AND NOT EXISTS (SELECT 1 FROM pg_depend WHERE objid = pg_class.oid AND deptype = 'e')";

/// What a database holds, unless it is another program's or a newer release's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Schema {
    Empty,
    /// It holds the number of its last migration.
    Older(i64),
    Current,
}

impl Schema {
    pub async fn of(pool: &Pool) -> Result<Self> {
        let (migrator, list_tables) = match pool {
            Pool::Sqlite(_) => (&SQLITE, SQLITE_TABLES),
            Pool::Postgres(_) => (&POSTGRES, POSTGRES_TABLES),
        };
        let tables = sql(list_tables).all(pool).await?;
        let tables = tables.iter().map(|row| row.get(0)).collect::<Result<Vec<String>>>()?;
        let mut applied = Vec::new();
        if tables.iter().any(|table| table == MIGRATIONS_TABLE) {
            let query =
                format!("SELECT version, checksum FROM {MIGRATIONS_TABLE} ORDER BY version");
            applied = sql(query).all(pool).await?;
        }
        let Some((first, last)) = applied.first().zip(applied.last()) else {
            let is_empty = tables.iter().all(|table| table == MIGRATIONS_TABLE);
            return if is_empty { Ok(Self::Empty) } else { Err(StoreError::Foreign) };
        };
        // Other programs that use sqlx have this table too, but not our first migration.
        let checksum: Vec<u8> = first.get("checksum")?;
        if !migrator.iter().any(|migration| migration.checksum == checksum) {
            return Err(StoreError::Foreign);
        }
        let version: i64 = last.get("version")?;
        if migrator.iter().any(|migration| migration.version > version) {
            Ok(Self::Older(version))
        } else if migrator.version_exists(version) {
            Ok(Self::Current)
        } else {
            Err(StoreError::TooNew)
        }
    }

    /// Makes the tables of this schema in an empty database, or migrates an older one to it.
    pub async fn apply_to(self, pool: &Pool) -> Result<()> {
        let last = match self {
            Self::Empty => return Ok(()),
            Self::Older(version) => version,
            Self::Current => i64::MAX,
        };
        Ok(match pool {
            Pool::Sqlite(pool) => SQLITE.run_to(last, pool).await,
            Pool::Postgres(pool) => POSTGRES.run_to(last, pool).await,
        }?)
    }
}
