//! Finding a file's format from its content.

use super::models::{aldebaran, arrows, dice, flexfringe, fsmlib, pautomac};
use super::traces::{abbadingo, csv, mint, raw_log, spelled, statechum, step_lines};
use super::{Format, LabelMap, ReadOptions, dot, foreign, native, solution, xml};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::models::grammar::Written;

type Test = fn(&str) -> bool;

/// Tried in order. Any text is one trace a line, so that is what remains.
const SIGNATURES: [(Test, Format); 10] = [
    (dot::is_dot, Format::Dot),
    (Written::is_likely, Format::Program),
    (aldebaran::is_aldebaran, Format::Aut),
    (pautomac::is_pautomac, Format::Pautomac),
    (dice::is_dice, Format::Dice),
    (fsmlib::is_fsmlib, Format::Fsmlib),
    (abbadingo::is_abbadingo, Format::Abbadingo),
    (mint::is_mint, Format::Mint),
    (statechum::is_statechum, Format::Statechum),
    (arrows::is_arrows, Format::Arrows),
];

pub(super) fn detect(text: &str, options: &ReadOptions) -> Result<Format, Diagnostic> {
    let start = text.trim_start();
    if options.pattern.is_some() || options.separator.is_some() {
        return Ok(Format::Log);
    } else if start.starts_with(native::OPENING) || spelled::is_spelled(start) {
        return Ok(Format::Json);
    } else if start.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with(['"', '}']))
    {
        let is_flexfringe = flexfringe::is_flexfringe(text)?;
        return Ok(if is_flexfringe { Format::Flexfringe } else { Format::Json });
    }
    match xml::root(start).as_deref() {
        Some("log") => return Ok(Format::Xes),
        Some("WorkflowLog") => return Ok(Format::Mxml),
        Some("structure") => return Ok(Format::Jflap),
        Some("graphml") => return Ok(Format::Graphml),
        Some(root) if root.starts_with("org.eventb.") => {
            return Err(Diagnostic::new(
                "this is Event-B; give it to `minerbench cover`, or to the page Event-B",
            ));
        }
        Some(root) if start.starts_with("<?") || text.contains(&format!("</{root}>")) => {
            return Err(unreadable(&format!("XML with the root {}", quoted(root))));
        }
        _ => {}
    }
    if let Some(what) = foreign::model_format(start) {
        Err(unreadable(what))
    } else if let Some((_, format)) = SIGNATURES.iter().find(|(fits, _)| fits(text)) {
        Ok(*format)
    } else if let Some(what) = companion(text) {
        Err(Diagnostic::new(format!(
            "this looks like {what}, which goes with the traces of a data set and holds none \
             itself; if it is one trace a line, set the option `format` to `lines`"
        )))
    } else if options.delimiter.is_some()
        || options.case.is_some()
        || options.case_pattern.is_some()
    {
        Ok(Format::Csv)
    } else if step_lines::is_step_lines(text) {
        Ok(Format::Steps)
    } else if csv::is_csv(text, options) {
        Ok(Format::Csv)
    } else if let Some(what) = foreign::other_format(start) {
        Err(unreadable(what))
    } else if raw_log::has_rules(text) {
        Ok(Format::Log)
    } else {
        Ok(Format::Lines)
    }
}

/// The files of a data set that hold neither traces nor a model.
fn companion(text: &str) -> Option<&'static str> {
    if solution::is_solution(text) {
        return Some("a solution with the chance of each test trace");
    }
    // Without an entry, a text of comments would be a label map too.
    LabelMap::parse(text).is_ok_and(|map| !map.sources().is_empty()).then_some("a label map")
}

fn unreadable(what: &str) -> Diagnostic {
    Diagnostic::new(format!(
        "this looks like {what}, which cannot be read; if it is one trace a line, \
         set the option `format` to `lines`"
    ))
}
