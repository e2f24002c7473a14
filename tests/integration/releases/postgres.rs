//! A PostgreSQL database as a release left it, made from that release's SQLite file.
//!
//! `restore` would migrate the file first, and so never try PostgreSQL's migrations on any data.

use std::path::Path;

use sqlx::migrate::Migrator;
use sqlx::{
    AssertSqlSafe, Connection, PgConnection, SqliteConnection, query, query_as, query_scalar,
};

/// Fills the empty database at `url`.
pub fn copy_unmigrated(file: &Path, url: &str) {
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let mut source = SqliteConnection::connect(file.to_str().unwrap()).await.unwrap();
        let mut target = PgConnection::connect(url).await.unwrap();
        let last = query_scalar("SELECT MAX(version) FROM _sqlx_migrations");
        let last: i64 = last.fetch_one(&mut source).await.unwrap();
        let migrations = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/migrations/postgres"));
        Migrator::new(migrations).await.unwrap().run_to(last, &mut target).await.unwrap();
        // Without checks of foreign keys, the tables may come in any order.
        query("SET session_replication_role = replica").execute(&mut target).await.unwrap();
        let tables = query_scalar(
            "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE '%sql%'",
        );
        let tables: Vec<String> = tables.fetch_all(&mut source).await.unwrap();
        for table in tables {
            copy_table(&table, &mut source, &mut target).await;
        }
        source.close().await.unwrap();
        target.close().await.unwrap();
    });
}

async fn copy_table(table: &str, source: &mut SqliteConnection, target: &mut PgConnection) {
    let columns = query_as("SELECT name, type FROM pragma_table_info($1)").bind(table);
    let columns: Vec<(String, String)> = columns.fetch_all(&mut *source).await.unwrap();
    let field = |(name, kind): &(String, String)| match kind.as_str() {
        "BLOB" => format!(r"'{name}', '\x' || hex({name})"),
        // SQLite's JSON would round it.
        "REAL" => format!("'{name}', NULLIF(quote({name}), 'NULL')"),
        _ => format!("'{name}', {name}"),
    };
    let fields = Vec::from_iter(columns.iter().map(field)).join(", ");
    let select = format!("SELECT json_group_array(json_object({fields})) FROM {table}");
    let rows: String = query_scalar(AssertSqlSafe(select)).fetch_one(source).await.unwrap();
    let insert = format!(
        "INSERT INTO {table} SELECT * FROM json_populate_recordset(NULL::{table}, CAST($1 AS JSON))"
    );
    query(AssertSqlSafe(insert)).bind(rows).execute(&mut *target).await.unwrap();
    if columns.iter().any(|(name, _)| name == "id") {
        let counter =
            format!("SELECT setval(pg_get_serial_sequence('{table}', 'id'), MAX(id)) FROM {table}");
        query(AssertSqlSafe(counter)).execute(target).await.unwrap();
    }
}
