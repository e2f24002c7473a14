//! Keeping a second server out of a database.
//!
//! In PostgreSQL the lock belongs to the one connection that writes. So a server that has lost the
//! lock cannot write, however late it learns of that.

use std::fs::{File, TryLockError};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicI32, Ordering};
use std::time::Duration;

use sqlx::postgres::{PgConnectOptions, PgPoolOptions};
use sqlx::{PgConnection, PgPool};
use tokio::sync::watch;

use super::{Result, StoreError};

const BETWEEN_CHECKS: Duration = Duration::from_secs(1);
const LOCK_NOT_AVAILABLE: &str = "55P03";

/// SQL for the key of one of our advisory locks. Its upper half is the schema, so that servers in
/// different schemas do not meet. That of `public` is 0, which gives the keys of release 0.1.
macro_rules! lock_key {
    ($number:literal) => {
        concat!(
            "((COALESCE((SELECT CAST(oid AS BIGINT) FROM pg_namespace
                WHERE nspname = current_schema() AND nspname <> 'public'), 0) << 32) + ",
            $number,
            ")"
        )
    };
}
pub(super) use lock_key;

/// The lock of a server that was just killed may linger for a moment. That of one whose machine
/// died goes when the keep-alive probes fail.
const TAKE_LOCK: &str = concat!(
    "SET tcp_keepalives_idle = 20; SET tcp_keepalives_interval = 5;
    SET LOCAL lock_timeout = '2s'; SELECT pg_advisory_lock(",
    lock_key!(1),
    ")"
);
const FIND_HOLDER: &str = concat!(
    "SELECT pid FROM pg_locks
    WHERE locktype = 'advisory' AND objsubid = 1 AND granted
      AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
      AND (CAST(classid AS BIGINT) << 32) + CAST(objid AS BIGINT) = ",
    lock_key!(1)
);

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

impl Lock {
    pub fn on_folder(folder: &Path) -> Result<Self> {
        let file = File::options().append(true).create(true).open(folder.join("lock"))?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => StoreError::InUse,
            TryLockError::Error(error) => error.into(),
        })?;
        Ok(Self::File { _held: file })
    }

    /// Gives the lock with the pool for writing, whose connection takes it before any other use.
    pub async fn on_database(
        pool: PgPoolOptions,
        database: &PgConnectOptions,
    ) -> Result<(Self, PgPool)> {
        let tenure = Arc::new(Tenure::default());
        let pool = pool.max_connections(1).idle_timeout(None).max_lifetime(None).after_connect({
            let tenure = tenure.clone();
            move |connection, _| Box::pin(tenure.clone().take_lock(connection))
        });
        let writer = pool.connect_lazy_with(database.clone());
        tokio::select! {
            connection = writer.acquire() => drop(connection?),
            () = tenure.lost() => return Err(StoreError::InUse),
        }
        let keeper = tokio::spawn(keep_locked(writer.clone(), tenure));
        Ok((Self::Session(keeper.abort_handle()), writer))
    }
}

/// What this server knows of its hold on a PostgreSQL database.
#[derive(Default)]
struct Tenure {
    /// PostgreSQL's process for the connection with which this server last took the lock.
    backend: AtomicI32,
    /// It stays set once another server has been seen to hold the lock.
    is_lost: watch::Sender<bool>,
}

impl Tenure {
    /// After an error, the pool closes the connection and tries another.
    async fn take_lock(self: Arc<Self>, connection: &mut PgConnection) -> sqlx::Result<()> {
        if *self.is_lost.borrow() {
            return std::future::pending().await;
        }
        let backend = sqlx::query_scalar("SELECT pg_backend_pid()");
        let backend: i32 = backend.fetch_one(&mut *connection).await?;
        let Err(error) = sqlx::raw_sql(TAKE_LOCK).execute(&mut *connection).await else {
            self.backend.store(backend, Ordering::Relaxed);
            return Ok(());
        };
        let code = error.as_database_error().and_then(|error| error.code());
        if code.as_deref() == Some(LOCK_NOT_AVAILABLE) {
            let holder = sqlx::query_scalar(FIND_HOLDER);
            let holder: Option<i32> = holder.fetch_optional(connection).await?;
            // After a fault of the network, a broken connection of our own may still hold it.
            if holder.is_some_and(|holder| holder != self.backend.load(Ordering::Relaxed)) {
                self.is_lost.send_replace(true);
                return std::future::pending().await;
            }
        }
        Err(error)
    }

    async fn lost(&self) {
        _ = self.is_lost.subscribe().wait_for(|&is_lost| is_lost).await;
    }
}

/// Takes the lock back after a restart of the database, even while nothing is being written.
async fn keep_locked(writer: PgPool, tenure: Arc<Tenure>) {
    let keep_connected = async {
        loop {
            tokio::time::sleep(BETWEEN_CHECKS).await;
            match writer.acquire().await {
                Ok(_) | Err(sqlx::Error::PoolClosed) => {}
                Err(error) => {
                    tracing::warn!(%error, "cannot lock the database, and will try again")
                }
            }
        }
    };
    tokio::select! {
        () = keep_connected => {}
        () = tenure.lost() => {}
    }
    tracing::error!("another server has taken over the database, so this one ends");
    std::process::exit(2);
}
