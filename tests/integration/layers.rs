//! Keeps `docs/architecture.md` true: a module uses only the modules that are listed before it.

use std::fs;
use std::path::{Path, PathBuf};

/// The paths of the modules in the table under "Folders", such as `base::budget` and `web`.
fn modules_in_order() -> Vec<String> {
    let page = include_str!("../../docs/architecture.md");
    let section = page.split("\n## ").find(|section| section.starts_with("Folders")).unwrap();
    let mut modules = Vec::new();
    for row in section.lines().filter(|line| line.starts_with("| `")) {
        let cells: Vec<_> = row.split('|').collect();
        let folder = cells[1].trim().trim_matches('`');
        let held: Vec<_> = cells[2].split('`').skip(1).step_by(2).collect();
        if held.is_empty() {
            modules.push(folder.to_owned());
        }
        modules.extend(held.iter().map(|module| format!("{folder}::{module}")));
    }
    modules
}

fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.flat_map(|path| if path.is_dir() { rust_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "rs")).collect()
}

/// Each source file's module path, such as `base::stats::means`, with its text.
fn sources() -> Vec<(String, String)> {
    let root = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src"));
    let source = |file: PathBuf| {
        let relative = file.strip_prefix(root).unwrap().with_extension("");
        let path = relative.to_str().unwrap().trim_end_matches("/mod").replace('/', "::");
        (path, fs::read_to_string(file).unwrap())
    };
    rust_files(root).into_iter().map(source).collect()
}

#[test]
fn modules_import_only_from_those_listed_before_them() {
    let modules = modules_in_order();
    let place = |path: &str| {
        modules.iter().position(|module| {
            let rest = path.strip_prefix(module.as_str());
            rest.is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
        })
    };
    for (path, text) in sources() {
        let Some(own_place) = place(&path) else {
            assert!(!path.contains("::"), "`{path}` is not in the table");
            continue;
        };
        for import in text.split("crate::").skip(1) {
            let used = import.lines().next().unwrap();
            let is_allowed = place(used).is_some_and(|place| place <= own_place);
            assert!(is_allowed, "`{path}` uses `{used}`");
        }
        for (library, first_user) in
            [("tokio::", "server::store"), ("async_nats::", "server::remote"), ("axum::", "web")]
        {
            let is_allowed = Some(own_place) >= place(first_user);
            assert!(is_allowed || !text.contains(library), "`{path}` uses {library}");
        }
        assert!(path.starts_with("server::store") || !text.contains("sqlx::"), "`{path}` has SQL");
    }
}
