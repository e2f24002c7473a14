//! Keeps `docs/architecture.md` true: a module uses only modules in the rows above its own.

use std::fs;
use std::path::Path;

/// The rows of the table under "Layers", each with the modules in its second column.
fn layers() -> Vec<Vec<&'static str>> {
    let section = include_str!("../../docs/architecture.md")
        .split("\n## ")
        .find(|s| s.starts_with("Layers"))
        .unwrap();
    let modules = section
        .lines()
        .filter_map(|line| line.split('|').nth(2))
        .map(|cell| cell.split('`').skip(1).step_by(2).collect::<Vec<_>>());
    modules.filter(|row| !row.is_empty()).collect()
}

fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn modules_import_only_from_the_rows_above_them() {
    let layers = layers();
    let row = |module: &str| {
        layers
            .iter()
            .position(|row| row.contains(&module))
            .unwrap_or_else(|| panic!("`{module}` is in no layer"))
    };
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap() {
        let path = entry.unwrap().path();
        let (module, text) = (path.file_stem().unwrap().to_str().unwrap(), source(&path));
        if ["lib", "main"].contains(&module) {
            continue;
        }
        for import in text.split("crate::").skip(1) {
            let used = import.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap();
            assert!(used == module || row(used) < row(module), "`{module}` uses `{used}`");
        }
        for (library, first_user) in [
            ("tokio::", "store"),
            ("sqlx::", "store"),
            ("axum::", "web"),
            ("async_nats::", "remote"),
        ] {
            assert!(
                row(module) >= row(first_user) || !text.contains(library),
                "`{module}` uses {library}"
            );
        }
        assert!(module == "store" || !text.contains("sqlx::"), "`{module}` has SQL");
    }
}
