//! MXML, the format of event logs before XES.

use std::mem::take;

use super::xml_log::{UNNAMED, XmlLog};
use crate::base::diagnostic::{Diagnostic, counted};
use crate::models::automata::TraceSet;
use crate::models::formats::ReadOptions;
use crate::models::formats::origins::Origins;
use crate::models::formats::xml::{Step, walk_by_line};

pub(crate) fn read(
    text: &str,
    options: &ReadOptions,
    origins: &mut Origins,
    warnings: &mut Vec<String>,
) -> Result<TraceSet, Diagnostic> {
    let mut log = XmlLog::new(options, "Timestamp");
    let [mut activity, mut stage, mut time] = <[String; 3]>::default();
    walk_by_line(text, |path, step, line| {
        let [.., parent, name] = path else { return Ok(()) };
        match (&**parent, &**name, step) {
            ("Process", "ProcessInstance", Step::Open(tag)) => {
                origins.positive.add_case(tag.get("id")?.unwrap_or_default().trim());
            }
            ("Process", "ProcessInstance", Step::Close(_)) => log.end_trace(),
            ("ProcessInstance", "AuditTrailEntry", Step::Close(_)) => {
                log.add_event(&take(&mut activity), &take(&mut stage), &take(&mut time), line);
            }
            ("AuditTrailEntry", "WorkflowModelElement", Step::Close(text)) => {
                activity = text.into()
            }
            ("AuditTrailEntry", "EventType", Step::Close(text)) => stage = text.into(),
            ("AuditTrailEntry", name, Step::Close(text)) if name == log.time_key() => {
                time = text.into();
            }
            _ => {}
        }
        Ok(())
    })?;
    if !log.has_traces() {
        return Err(Diagnostic::new("the log has no `ProcessInstance` in a `Process`"));
    } else if log.unnamed > 0 {
        let events = counted(log.unnamed, "event");
        warnings.push(format!("gave the label `{UNNAMED}` to {events} with no activity"));
    }
    log.finish(warnings)
}
