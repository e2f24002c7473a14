//! GraphML as StateChum writes it, with names in `VERTEX` and labels in `EDGE` attributes.

use crate::base::diagnostic::Diagnostic;
use crate::models::formats::ReadOptions;
use crate::models::formats::draft::{Draft, NamedModel};
use crate::models::formats::xml::{Step, walk};

/// Other names, such as `InitDone`, may start in the same way.
fn is_initial_name(name: &str) -> bool {
    matches!(name.split_whitespace().next(), Some("Init" | "Initial"))
}

pub(crate) fn read(
    text: &str,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    let mut draft = Draft::default();
    let (mut declared, mut is_acceptance_given) = (Vec::new(), false);
    walk(text, |path, step| {
        let (Some(name), Step::Open(tag)) = (path.last(), step) else { return Ok(()) };
        if name == "node" {
            let state = draft.state(tag.require("id")?)?;
            declared.push(state);
            let is_initial = tag.get("VERTEX")?.is_some_and(|name| is_initial_name(&name))
                || tag.get("initial")?.is_some_and(|value| value == "true");
            draft.marked.extend(is_initial.then_some(state));
            let accepted = tag.get("accepted")?;
            is_acceptance_given |= accepted.is_some();
            draft.accepting.extend(accepted.is_none_or(|value| value != "false").then_some(state));
        } else if name == "edge" {
            let source = draft.state(tag.require("source")?)?;
            let target = draft.state(tag.require("target")?)?;
            let label = tag.require("EDGE")?;
            let symbol = (!label.trim().is_empty()).then(|| draft.labels.intern(label.trim()));
            draft.connect(source, symbol, target)?;
        }
        Ok(())
    })?;
    declared.sort_unstable();
    if let Some(state) = draft.states().find(|state| declared.binary_search(state).is_err()) {
        let state = draft.name(state);
        return Err(Diagnostic::new(format!("an edge names {state}, but no node has that id")));
    }
    if !is_acceptance_given {
        draft.accept_all("no node has the attribute `accepted`", options, warnings);
    }
    draft.into_fsa(options, warnings)
}
