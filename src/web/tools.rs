//! The pages that do one job on users' files, for the menu and the home page.

pub(crate) struct Tool {
    pub path: &'static str,
    pub title: &'static str,
    pub summary: &'static str,
}

pub(crate) const TOOLS: [Tool; 6] = [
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
