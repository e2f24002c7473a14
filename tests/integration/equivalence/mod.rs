//! Comparing two models, from the shell, the API and the page; and their export to mCRL2.

mod command;
mod corpus;
mod exports;
mod names;
mod server;

/// A lamp that can be dimmed while it is on.
const OLD: &str = r#"digraph { __start0 -> off
    off -> on [label="press / light"]; on -> off [label="press / dark"]
    on -> dim [label="hold / dimmed"]; dim -> off [label="press / dark"]
    dim -> dim [label="hold / dimmed"]; off -> off [label="hold / dark"] }"#;

/// Its rewrite goes back to full light when it is pressed while dimmed.
fn rewrite() -> String {
    OLD.replace(r#"dim -> off [label="press / dark"]"#, r#"dim -> on [label="press / light"]"#)
}
