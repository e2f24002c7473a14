//! The migrations of both databases, embedded in the binary.
//!
//! `sqlx::migrate!` would do this too, but it needs a second build of sqlx and both its drivers.

use std::sync::LazyLock;

use rust_embed::Embed;
use sqlx::migrate::{Migration, MigrationType, Migrator};
use sqlx::{AssertSqlSafe, SqlSafeStr};

pub(super) static SQLITE: LazyLock<Migrator> = LazyLock::new(|| migrator("sqlite/"));
pub(super) static POSTGRES: LazyLock<Migrator> = LazyLock::new(|| migrator("postgres/"));

#[derive(Embed)]
#[folder = "migrations"]
struct Files;

fn migrator(folder: &str) -> Migrator {
    let migrations = Files::iter().filter_map(|path| {
        let name = path.strip_prefix(folder)?.strip_suffix(".sql")?;
        Some(migration(name, &Files::get(&path)?.data))
    });
    Migrator::with_migrations(migrations.collect())
}

fn migration(name: &str, content: &[u8]) -> Migration {
    let (number, description) = name.split_once('_').expect("a name such as 0001_schema");
    let version = number.parse().expect("a migration's name starts with its number");
    let sql = str::from_utf8(content).expect("migrations are in UTF-8");
    let description = description.replace('_', " ").into();
    let sql = AssertSqlSafe(sql).into_sql_str();
    let is_outside_transaction = false;
    Migration::new(version, description, MigrationType::Simple, sql, is_outside_transaction)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    #[tokio::test]
    async fn they_are_what_sqlx_reads_from_the_folders() {
        let facts = |migrator: &Migrator| -> Vec<_> {
            let facts = |migration: &Migration| {
                let Migration { version, description, checksum, no_tx, .. } = migration.clone();
                (version, description, checksum, no_tx)
            };
            migrator.iter().map(facts).collect()
        };
        for (folder, embedded) in [("sqlite", &SQLITE), ("postgres", &POSTGRES)] {
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("migrations").join(folder);
            assert_eq!(facts(embedded), facts(&Migrator::new(folder).await.unwrap()));
        }
    }
}
