//! Connecting to a database, migrating it, and keeping a second server out.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use sqlx::migrate::{MigrateError, Migrator};
use sqlx::pool::PoolOptions;
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, Database, PgConnection};

use super::sql::Pool;
use super::{Result, Store, StoreError};

/// In the data folder.
pub const FILE: &str = "minerbench.sqlite";
const READERS: u32 = 4;
const LOCK_CHECKS: Duration = Duration::from_secs(2);

/// By then, a lock that a broken connection of our own held has gone.
const MAX_REFUSALS: u32 = 20;

static SQLITE: Migrator = sqlx::migrate!("migrations/sqlite");
static POSTGRES: Migrator = sqlx::migrate!("migrations/postgres");
const VERSION: &str = "SELECT MAX(version) FROM _sqlx_migrations";

/// What to do with the database of an older release.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Older {
    Migrate,
    Refuse,
}

impl Older {
    /// A new database has no version to find.
    fn check(self, migrator: &Migrator, found: sqlx::Result<Option<i64>>) -> Result<()> {
        let is_behind = |version| migrator.iter().any(|migration| migration.version > version);
        match self == Self::Refuse && found.ok().flatten().is_some_and(is_behind) {
            true => Err(StoreError::TooOld),
            false => Ok(()),
        }
    }
}

/// Where the data is.
#[derive(Clone, Debug)]
pub enum Location {
    /// With SQLite in it.
    Folder(PathBuf),
    Postgres(Box<PgConnectOptions>),
}

impl Location {
    /// The error never repeats the URL, which may hold a password.
    pub fn from_url(url: &str) -> std::result::Result<Self, &'static str> {
        let is_postgres =
            ["postgres://", "postgresql://"].iter().any(|start| url.starts_with(start));
        let options = url.parse::<PgConnectOptions>().ok().filter(|_| is_postgres);
        let options =
            options.ok_or("expected a URL such as postgres://user:password@host/database")?;
        Ok(Self::Postgres(Box::new(options.disable_statement_logging())))
    }
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Folder(folder) => folder.display().fmt(f),
            Self::Postgres(options) => {
                let name = options.get_database().unwrap_or(options.get_username());
                write!(f, "the PostgreSQL database {name} on {}", options.get_host())
            }
        }
    }
}

/// The system releases it when the process ends, however it ends.
#[derive(Debug)]
pub(super) enum Lock {
    File { _held: File },
    Session(tokio::task::AbortHandle),
}

impl Drop for Lock {
    fn drop(&mut self) {
        if let Self::Session(keeper) = self {
            keeper.abort();
        }
    }
}

impl Store {
    /// Creates the tables as needed, migrates them, and keeps other servers out.
    pub async fn open(location: &Location) -> Result<Self> {
        let lock = match location {
            Location::Folder(folder) => lock_folder(folder)?,
            Location::Postgres(options) => {
                let keeper = keep_locked(lock_database(options).await?, options.clone());
                Lock::Session(tokio::spawn(keeper).abort_handle())
            }
        };
        Ok(Self { _lock: Some(Arc::new(lock)), ..Self::connect(location, Older::Migrate).await? })
    }

    /// Beside a server, or before one. It migrates nothing, as an older release may still need it.
    pub async fn open_shared(location: &Location) -> Result<Self> {
        Self::connect(location, Older::Refuse).await
    }

    async fn connect(location: &Location, older: Older) -> Result<Self> {
        match location {
            Location::Folder(folder) => {
                create_private_folder(folder)?;
                Self::connect_file(&folder.join(FILE), SqliteJournalMode::Wal, older).await
            }
            Location::Postgres(options) => {
                // A pool would try again and again, and then report only that time ran out.
                let mut first = options.connect().await?;
                older.check(&POSTGRES, sqlx::query_scalar(VERSION).fetch_one(&mut first).await)?;
                POSTGRES.run(&mut first).await.map_err(unmigrated)?;
                first.close().await?;
                let pool = |size, patience| {
                    Pool::Postgres(pool(size, patience).connect_lazy_with((**options).clone()))
                };
                Ok(Self { writer: pool(1, 60), readers: pool(READERS, 10), _lock: None })
            }
        }
    }

    /// A backup, which is one file.
    pub(super) async fn open_file(path: &Path) -> Result<Self> {
        Self::connect_file(path, SqliteJournalMode::Delete, Older::Migrate).await
    }

    async fn connect_file(path: &Path, journal: SqliteJournalMode, older: Older) -> Result<Self> {
        let options = SqliteConnectOptions::new()
            .filename(path)
            .create_if_missing(true)
            .journal_mode(journal)
            // A power cut may then lose the last chunks, whole, and they are run again.
            .synchronous(SqliteSynchronous::Normal)
            .disable_statement_logging();
        let writer = pool(1, 120).connect_with(options.clone()).await?;
        older.check(&SQLITE, sqlx::query_scalar(VERSION).fetch_one(&writer).await)?;
        SQLITE.run(&writer).await.map_err(unmigrated)?;
        let readers = pool(READERS, 120).connect_with(options).await?;
        Ok(Self { writer: Pool::Sqlite(writer), readers: Pool::Sqlite(readers), _lock: None })
    }

    /// Waits for the queries that are running.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}

fn pool<D: Database>(size: u32, patience_seconds: u64) -> PoolOptions<D> {
    PoolOptions::new().max_connections(size).acquire_timeout(Duration::from_secs(patience_seconds))
}

fn unmigrated(error: MigrateError) -> StoreError {
    match error {
        MigrateError::VersionMissing(_) => StoreError::TooNew,
        other => other.into(),
    }
}

fn lock_folder(folder: &Path) -> Result<Lock> {
    create_private_folder(folder)?;
    let file = File::create(folder.join("lock"))?;
    file.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => StoreError::InUse,
        TryLockError::Error(error) => error.into(),
    })?;
    Ok(Lock::File { _held: file })
}

/// The lock of a server that was just killed may linger for a moment. That of one whose machine
/// died goes when the keep-alive probes fail.
async fn lock_database(options: &PgConnectOptions) -> Result<PgConnection> {
    let mut connection = options.connect().await?;
    let lock =
        "SET lock_timeout = '2s'; SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 5;
                SELECT pg_advisory_lock(1)";
    match sqlx::raw_sql(lock).execute(&mut connection).await {
        Err(sqlx::Error::Database(error)) if error.code().as_deref() == Some("55P03") => {
            Err(StoreError::InUse)
        }
        result => Ok(result.map(|_| connection)?),
    }
}

/// A restart of the database drops the lock.
async fn keep_locked(mut connection: PgConnection, options: Box<PgConnectOptions>) {
    let mut refusals = 0;
    loop {
        tokio::time::sleep(LOCK_CHECKS).await;
        if connection.ping().await.is_err() {
            match lock_database(&options).await {
                Ok(fresh) => (connection, refusals) = (fresh, 0),
                Err(StoreError::InUse) if refusals == MAX_REFUSALS => {
                    tracing::error!("another server has taken over the database, so this one ends");
                    std::process::exit(2);
                }
                Err(error) => {
                    refusals += u32::from(matches!(error, StoreError::InUse));
                    tracing::warn!(%error, "cannot lock the database, and will try again")
                }
            }
        }
    }
}

/// It will hold private work and password hashes.
fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
