//! XES event logs. Events keep the order of the file, as the standard says.

use std::mem::take;

use super::event_log::Labeller;
use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::models::automata::{TraceSet, Words};
use crate::models::formats::ReadOptions;
use crate::models::formats::origins::Origins;
use crate::models::formats::xml::{Step, walk};

const UNNAMED: &str = "(unnamed)";

pub(crate) fn read(
    text: &str,
    options: &ReadOptions,
    origins: &mut Origins,
    warnings: &mut Vec<String>,
) -> Result<TraceSet, Diagnostic> {
    let wanted = options.activity.as_deref().unwrap_or("concept:name");
    let (mut labeller, mut words, mut trace) =
        (Labeller::new(options), Words::default(), Vec::new());
    let [mut case, mut activity, mut stage] = <[String; 3]>::default();
    let (mut events, mut unnamed, mut loose) = (0, 0, 0);
    walk(text, |path, step| {
        match (path, step) {
            // Deeper elements are attributes of attributes.
            ([_, trace, event, _], Step::Open(tag)) if trace == "trace" && event == "event" => {
                let key = tag.get("key")?.unwrap_or_default();
                if key == wanted {
                    activity = tag.get("value")?.unwrap_or_default();
                } else if key == "lifecycle:transition" {
                    stage = tag.get("value")?.unwrap_or_default();
                }
            }
            ([_, parent, name], Step::Close(_)) if parent == "trace" && name == "event" => {
                let (activity, stage) = (take(&mut activity), take(&mut stage));
                let name = Some(activity.trim()).filter(|name| !name.is_empty());
                events += 1;
                unnamed += usize::from(name.is_none());
                trace.extend(labeller.label(name.unwrap_or(UNNAMED), stage.trim()));
            }
            ([_, parent, name], Step::Open(tag)) if parent == "trace" && name != "event" => {
                let is_name = tag.get("key")?.is_some_and(|key| key == "concept:name");
                if is_name {
                    case = tag.get("value")?.unwrap_or_default();
                }
            }
            ([_, name], Step::Close(_)) if name == "trace" => {
                origins.positive.add_case(take(&mut case).trim());
                words.push(trace.drain(..));
            }
            ([_, name], Step::Close(_)) if name == "event" => loose += 1,
            _ => {}
        }
        Ok(())
    })?;
    let wanted = quoted(wanted);
    if words.is_empty() {
        return Err(Diagnostic::new("the log has no `trace` element"));
    } else if unnamed > 0 && unnamed == events && options.activity.is_some() {
        let message = format!("no event has the attribute {wanted}");
        return Err(Diagnostic::new(message).in_field("activity"));
    } else if unnamed > 0 {
        warnings.push(format!(
            "gave the label `{UNNAMED}` to {} with no {wanted}; \
             the option `activity` names another attribute",
            counted(unnamed, "event")
        ));
    }
    if loose > 0 {
        warnings.push(format!("skipped {} outside any trace", counted(loose, "event")));
    }
    labeller.report(warnings);
    Ok(TraceSet::observed(words, &labeller.alphabet))
}
