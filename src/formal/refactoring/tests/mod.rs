mod brute_force;
mod generics;
mod including;
mod operators;
mod reading;
mod sizes;
mod unchecked;
mod unicode;
mod verdicts;

use super::*;
use crate::base::budget::Budget;

/// Each line is a paragraph of a `zed` environment.
fn document(lines: &str) -> String {
    String::from_iter(
        lines.lines().map(|line| format!("\\begin{{zed}} {} \\end{{zed}}\n", line.trim())),
    )
}

fn request(before: &str, after: &str) -> Request {
    Request::new(
        LatexFile::new("a.tex", document(before)),
        LatexFile::new("b.tex", document(after)),
    )
}

fn checked(request: &Request) -> Report {
    check(request, &Budget::unlimited()).unwrap()
}
