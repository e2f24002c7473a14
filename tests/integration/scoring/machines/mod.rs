//! Logs of inputs and outputs give Mealy machines, which are scored against machines.

mod corpus;
mod experiments;
mod mining;

/// It answers `press` with `on` and `off` in turn, and `look` with its light.
const LAMP: &str = r#"digraph { __start0 -> dark
    dark -> lit [label="press/on"]; lit -> dark [label="press/off"]
    dark -> dark [label="look/no"]; lit -> lit [label="look/yes"] }"#;

/// These runs leave no doubt about the lamp.
const RUNS: &str = "press/on look/yes look/yes press/off look/no press/on\n\
                    look/no look/no press/on press/off press/on look/yes\n";
