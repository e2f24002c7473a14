//! The main menu, and which of its entries a page belongs to.

use axum::extract::Request;
use axum::middleware::Next;
use axum::response::Response;

tokio::task_local! {
    static PATH: String;
}

pub(super) async fn remember_path(request: Request, next: Next) -> Response {
    PATH.scope(request.uri().path().to_owned(), next.run(request)).await
}

pub(crate) struct Section {
    pub title: &'static str,
    /// Its own first, and then those of other pages that belong to it.
    pub paths: &'static [&'static str],
}

pub(crate) const SECTIONS: [Section; 5] = [
    Section { title: "Explore", paths: &["/explore"] },
    Section {
        title: "Experiments",
        paths: &["/experiments", "/compare", "/advice", "/queue", "/replays"],
    },
    Section { title: "Challenges", paths: &["/challenges", "/submissions"] },
    Section { title: "Miners", paths: &["/miners"] },
    Section { title: "Library", paths: &["/library", "/suites"] },
];

/// Whether the page being rendered is at or below one of `paths`.
pub(crate) fn is_within(paths: &[&str]) -> bool {
    let is_below = |own: &str, path| {
        own.strip_prefix(path).is_some_and(|rest: &str| rest.is_empty() || rest.starts_with('/'))
    };
    PATH.try_with(|own| paths.iter().any(|&path| is_below(own, path))).unwrap_or(false)
}

pub(crate) fn is_in_tool() -> bool {
    is_within(&TOOLS.map(|tool| tool.path))
}

/// A page that does one job on users' files.
pub(crate) struct Tool {
    pub path: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
}

pub(crate) const TOOLS: [Tool; 7] = [
    Tool {
        path: "/score",
        title: "Score a model",
        summary: "Precision and recall of any tool's model, against a reference automaton.",
    },
    Tool {
        path: "/mine",
        title: "Mine a log",
        summary: "An automaton from your own traces, by any of the miners.",
    },
    Tool {
        path: "/check",
        title: "Check traces",
        summary: "Which traces a model rejects and why, or how two logs differ.",
    },
    Tool {
        path: "/equivalence",
        title: "Compare two models",
        summary: "The shortest sequence on which two Mealy machines or automata differ.",
    },
    Tool {
        path: "/crosscheck",
        title: "Cross-check two systems",
        summary: "Learn a running program and its rewrite, and find where they differ.",
    },
    Tool {
        path: "/covers",
        title: "Make tests from Event-B",
        summary: "A cover automaton of a machine, and test suites with their data.",
    },
    Tool {
        path: "/refactorings",
        title: "Check a Z refactoring",
        summary: "Whether a specification still allows the same, or a counterexample.",
    },
];
