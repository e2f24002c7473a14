//! Connecting to a database, and migrating it once it is known to be ours.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use sqlx::pool::PoolOptions;
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, Database};

use super::lock::Lock;
use super::schema::Schema;
use super::sql::Pool;
use super::{Result, Store, StoreError};

/// The name of the SQLite file in the data folder.
pub const FILE: &str = "minerbench.sqlite";
const READERS: u32 = 4;

/// Where the data is.
#[derive(Clone, Debug)]
pub enum Location {
    /// A data folder, which holds a SQLite file.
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

impl Location {
    /// Fails unless it holds data of ours. It changes nothing.
    pub async fn check_has_data(&self) -> Result<()> {
        match self.schema().await? {
            Schema::Empty => Err(StoreError::Empty),
            Schema::Older(_) | Schema::Current => Ok(()),
        }
    }

    /// A first server and `user add` may start together, and in SQLite both would make the tables.
    /// PostgreSQL has a lock for that. Where a folder cannot be locked, it goes without.
    async fn wait_for_other_openers(&self) -> Result<Option<fs::File>> {
        let Self::Folder(folder) = self else { return Ok(None) };
        create_private_folder(folder)?;
        let Ok(folder) = fs::File::open(folder) else { return Ok(None) };
        let locking = tokio::task::spawn_blocking(|| folder.lock().map(|()| folder).ok());
        Ok(locking.await.map_err(io::Error::from)?)
    }

    pub(super) async fn schema(&self) -> Result<Schema> {
        if matches!(self, Self::Folder(folder) if !folder.join(FILE).exists()) {
            return Ok(Schema::Empty);
        }
        schema_of(self.reader().await?).await
    }

    /// One connection, which creates nothing and needs no right to write.
    pub(super) async fn reader(&self) -> Result<Pool> {
        match self {
            Self::Folder(folder) => file_reader(&folder.join(FILE)).await,
            Self::Postgres(options) => {
                // A pool would try again and again, and then report only that time ran out.
                options.connect().await?.close().await?;
                Ok(postgres_pool(options, 1, 10))
            }
        }
    }
}

impl Store {
    /// Creates the tables as needed, migrates them, and keeps other servers out.
    pub async fn open(location: &Location) -> Result<Self> {
        let _alone = location.wait_for_other_openers().await?;
        // This refuses a database that is not ours, before anything is locked or written.
        location.schema().await?;
        let (lock, store) = match location {
            Location::Folder(folder) => (Lock::on_folder(folder)?, Self::connect(location).await?),
            Location::Postgres(options) => {
                let (lock, writer) = Lock::on_database(pool(1, 60), options).await?;
                (lock, Self { writer: Pool::Postgres(writer), ..Self::connect(location).await? })
            }
        };
        Schema::Current.apply_to(&store.writer).await?;
        store.upgrade_standings().await?;
        Ok(Self { _lock: Some(Arc::new(lock)), ..store })
    }

    /// Opens the store for a command, whether or not a server is running. It migrates nothing,
    /// since an older release may still need the database.
    pub async fn open_shared(location: &Location) -> Result<Self> {
        let _alone = location.wait_for_other_openers().await?;
        let schema = location.schema().await?;
        if let Schema::Older(_) = schema {
            return Err(StoreError::TooOld);
        }
        let store = Self::connect(location).await?;
        if schema == Schema::Empty {
            Schema::Current.apply_to(&store.writer).await?;
        }
        Ok(store)
    }

    async fn connect(location: &Location) -> Result<Self> {
        match location {
            Location::Folder(folder) => {
                Self::connect_file(&folder.join(FILE), SqliteJournalMode::Wal).await
            }
            Location::Postgres(options) => Ok(Self {
                writer: postgres_pool(options, 1, 60),
                readers: postgres_pool(options, READERS, 10),
                _lock: None,
            }),
        }
    }

    /// A backup, which is one file, with the tables of `schema`.
    pub(super) async fn open_file(path: &Path, schema: Schema) -> Result<Self> {
        let store = Self::connect_file(path, SqliteJournalMode::Delete).await?;
        schema.apply_to(&store.writer).await?;
        Ok(store)
    }

    async fn connect_file(path: &Path, journal: SqliteJournalMode) -> Result<Self> {
        let options = SqliteConnectOptions::new()
            .filename(path)
            .create_if_missing(true)
            .journal_mode(journal)
            // An upload that was accepted must survive a power cut.
            .synchronous(SqliteSynchronous::Full)
            .disable_statement_logging();
        let writer = pool(1, 120).connect_with(options.clone()).await?;
        let readers = pool(READERS, 120).connect_lazy_with(options);
        Ok(Self { writer: Pool::Sqlite(writer), readers: Pool::Sqlite(readers), _lock: None })
    }

    /// Waits for the queries that are running.
    pub async fn close(&self) {
        self.readers.close().await;
        self.writer.close().await;
    }
}

/// Reads the state of the schema, and closes the pool.
pub(super) async fn schema_of(reader: Pool) -> Result<Schema> {
    let schema = Schema::of(&reader).await;
    reader.close().await;
    schema
}

pub(super) async fn file_reader(path: &Path) -> Result<Pool> {
    // A connection that is opened read-only would leave SQLite's own files behind.
    let options = SqliteConnectOptions::new().filename(path).pragma("query_only", "ON");
    Ok(Pool::Sqlite(pool(1, 120).connect_with(options.disable_statement_logging()).await?))
}

fn postgres_pool(options: &PgConnectOptions, size: u32, patience_seconds: u64) -> Pool {
    Pool::Postgres(pool(size, patience_seconds).connect_lazy_with(options.clone()))
}

fn pool<D: Database>(size: u32, patience_seconds: u64) -> PoolOptions<D> {
    PoolOptions::new().max_connections(size).acquire_timeout(Duration::from_secs(patience_seconds))
}

/// It will hold private work and password hashes.
fn create_private_folder(folder: &Path) -> io::Result<()> {
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
