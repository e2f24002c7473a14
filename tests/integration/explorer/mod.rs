//! The explorer, and programs that users write.

mod browser;
mod pages;
mod programs;

const VIEWS: [&str; 6] = ["program", "strategies", "miner", "merges", "write", "learner"];
const LESSONS: [&str; 5] = ["traces", "recall", "precision", "reuse", "queries"];

fn encoded(text: &str) -> String {
    form_urlencoded::byte_serialize(text.as_bytes()).collect()
}
