//! GraphML as StateChum writes it, with names in `VERTEX` and labels in `EDGE` attributes.

use crate::base::diagnostic::Diagnostic;
use crate::models::formats::ReadOptions;
use crate::models::formats::draft::{Draft, NamedModel};
use crate::models::formats::relabelling::note_doubtful;
use crate::models::formats::xml::{Step, walk};

pub(crate) fn read(
    text: &str,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    let mut draft = Draft::default();
    let (mut declared, mut is_acceptance_given) = (Vec::new(), false);
    let mut called_init = Vec::new();
    walk(text, |path, step| {
        let (Some(name), Step::Open(tag)) = (path.last(), step) else { return Ok(()) };
        if name == "node" {
            let state = draft.state(tag.require("id")?)?;
            declared.push(state);
            let name = tag.get("VERTEX")?.unwrap_or_default();
            // Other names, such as `InitDone`, may start in the same way.
            let first_word = name.split_whitespace().next();
            called_init.extend((first_word == Some("Init")).then_some(state));
            let is_initial = first_word == Some("Initial")
                || tag.get("initial")?.is_some_and(|value| value.eq_ignore_ascii_case("true"));
            draft.marked.extend(is_initial.then_some(state));
            let accepted = tag.get("accepted")?;
            is_acceptance_given |= accepted.is_some();
            let rejects = accepted.is_some_and(|value| value.trim().eq_ignore_ascii_case("false"));
            draft.accepting.extend((!rejects).then_some(state));
        } else if name == "edge" {
            let source = draft.state(tag.require("source")?)?;
            let target = draft.state(tag.require("target")?)?;
            let label = tag.require("EDGE")?;
            let symbol = (!label.trim().is_empty()).then(|| draft.labels.intern(label.trim()));
            draft.connect(source, symbol, target)?;
        }
        Ok(())
    })?;
    if draft.marked.is_empty() {
        draft.marked = called_init;
    }
    note_doubtful(&draft.labels, options, warnings);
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
