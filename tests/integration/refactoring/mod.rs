//! The checker of Z refactorings.

mod command;
mod server;

pub fn example(path: &str) -> String {
    std::fs::read_to_string(format!("{}/examples/z/{path}.tex", env!("CARGO_MANIFEST_DIR")))
        .unwrap()
}
