//! XES event logs.

use std::mem::take;

use jiff::{SignedDuration, Timestamp};
use quick_xml::escape::escape;

use super::xml_log::{UNNAMED, XmlLog};
use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::models::automata::TraceSet;
use crate::models::formats::ReadOptions;
use crate::models::formats::origins::Origins;
use crate::models::formats::xml::{Step, walk_by_line};

const NAME: &str = "concept:name";
const STAGE: &str = "lifecycle:transition";
const TIME: &str = "time:timestamp";
/// Each attribute of each event is held against all keys.
const MAX_KEYS: usize = 32;

/// The attributes that together give an event's label.
struct Classifier {
    name: String,
    keys: Vec<String>,
}

impl Classifier {
    /// White space separates the keys, unless it stands between single quotes.
    fn new(name: String, keys: &str) -> Self {
        let of_part = |(index, part): (usize, &str)| match index % 2 {
            0 => Vec::from_iter(part.split_whitespace().map(String::from)),
            _ => vec![part.to_owned()],
        };
        Self { name, keys: keys.split('\'').enumerate().flat_map(of_part).take(MAX_KEYS).collect() }
    }

    /// Stages have an option of their own.
    fn is_usual(&self) -> bool {
        self.keys.iter().all(|key| key == NAME || key == STAGE)
    }
}

pub(crate) fn read(
    text: &str,
    options: &ReadOptions,
    origins: &mut Origins,
    warnings: &mut Vec<String>,
) -> Result<TraceSet, Diagnostic> {
    let wanted = options.activity.as_deref().unwrap_or(NAME);
    let mut keys = vec![wanted.to_owned()];
    let mut values = vec![String::new()];
    let mut first_classifier = None;
    let mut log = XmlLog::new(options, TIME);
    let mut is_seen = [false; MAX_KEYS];
    let mut is_classified = false;
    let [mut case, mut own, mut stage, mut time] = <[String; 4]>::default();
    let mut loose = 0;
    walk_by_line(text, |path, step, line| {
        match (path, step) {
            ([_, name], Step::Open(tag)) if name == "classifier" && log.events == 0 => {
                let [name, listed] =
                    [tag.get("name")?, tag.get("keys")?].map(Option::unwrap_or_default);
                let classifier = Classifier::new(name, &listed);
                if options.activity.as_ref() == Some(&classifier.name) {
                    keys.clone_from(&classifier.keys);
                    values.resize(keys.len(), String::new());
                }
                if tag.get("scope")?.is_none_or(|scope| scope == "event") {
                    first_classifier.get_or_insert(classifier);
                }
            }
            // Deeper elements are attributes of attributes.
            ([_, trace, event, _], Step::Open(tag)) if trace == "trace" && event == "event" => {
                let key = tag.get("key")?.unwrap_or_default();
                let value = || Ok::<_, Diagnostic>(tag.get("value")?.unwrap_or_default());
                if let Some(place) = keys.iter().position(|known| *known == key) {
                    values[place] = value()?;
                    is_seen[place] = true;
                }
                if key == wanted {
                    own = value()?;
                } else if key == STAGE {
                    stage = value()?;
                } else if key == log.time_key() {
                    time = value()?;
                }
            }
            ([_, parent, name], Step::Close(_)) if parent == "trace" && name == "event" => {
                let is_named = values.iter().any(|value| !value.is_empty());
                // An attribute comes before a classifier of the same name.
                let mut activity = take(&mut own);
                if activity.is_empty() && is_named {
                    activity = values.join("+");
                    is_classified = true;
                }
                values.iter_mut().for_each(String::clear);
                log.add_event(&activity, &take(&mut stage), &take(&mut time), line);
            }
            ([_, parent, name], Step::Open(tag)) if parent == "trace" && name != "event" => {
                let is_name = tag.get("key")?.is_some_and(|key| key == NAME);
                if is_name {
                    case = tag.get("value")?.unwrap_or_default();
                }
            }
            ([_, name], Step::Close(_)) if name == "trace" => {
                origins.positive.add_case(take(&mut case).trim());
                log.end_trace();
            }
            ([_, name], Step::Close(_)) if name == "event" => loose += 1,
            _ => {}
        }
        Ok(())
    })?;
    let wanted = quoted(wanted);
    if !log.has_traces() {
        return Err(Diagnostic::new("the log has no `trace` element"));
    } else if log.unnamed > 0 && log.unnamed == log.events && options.activity.is_some() {
        let message = format!("no event has the attribute {wanted}");
        return Err(Diagnostic::new(message).in_field("activity"));
    } else if log.unnamed > 0 {
        warnings.push(format!(
            "gave the label `{UNNAMED}` to {} with no {wanted}; \
             the option `activity` names another attribute",
            counted(log.unnamed, "event")
        ));
    }
    if let Some(unused) = first_classifier.filter(|it| options.activity.is_none() && !it.is_usual())
    {
        warnings.push(format!(
            "the log's first classifier labels events by {}, but they got their `{NAME}`; set the \
             option `activity` to {} to use it",
            quoted(&unused.keys.join("+")),
            quoted(&unused.name)
        ));
    }
    if let Some((key, _)) = keys.iter().zip(is_seen).find(|&(_, is_seen)| is_classified && !is_seen)
    {
        let message = format!(
            "no event has the classifier's key {}; put a key with a space between single quotes",
            quoted(key)
        );
        return Err(Diagnostic::new(message).in_field("activity"));
    }
    if loose > 0 {
        warnings.push(format!("skipped {} outside any trace", counted(loose, "event")));
    }
    log.finish(warnings)
}

/// The time of the event with this number. Tools for process mining demand times, and sort by them.
pub(super) fn time_of(event: usize) -> Timestamp {
    const START_OF_2000: Timestamp = Timestamp::constant(946_684_800, 0);
    START_OF_2000 + SignedDuration::from_secs(event as i64)
}

/// The positive traces. Fails if XML cannot hold a label.
pub fn write(traces: &TraceSet) -> Result<String, Diagnostic> {
    let is_unfit =
        |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    if let Some(label) = traces.alphabet.labels().find(|label| label.contains(is_unfit)) {
        return Err(Diagnostic::new(format!("XES cannot hold the label {}", quoted(label))));
    }
    let name = |text: &str| format!(r#"<string key="{NAME}" value="{}"/>"#, escape(text));
    let names = Vec::from_iter(traces.alphabet.labels().map(name));
    let mut text =
        String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<log xes.version=\"1.0\">\n");
    let mut times = (0..).map(time_of);
    for (case, trace) in (1..).zip(traces.positive.iter()) {
        text += &format!("<trace>{}\n", name(&format!("{case}")));
        for (symbol, time) in trace.iter().zip(&mut times) {
            let name = &names[symbol.index()];
            text += &format!("<event>{name}<date key=\"{TIME}\" value=\"{time:.3}\"/></event>\n");
        }
        text += "</trace>\n";
    }
    Ok(text + "</log>\n")
}
