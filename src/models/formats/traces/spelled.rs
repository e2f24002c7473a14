//! Traces as JSON lists of labels, which is how challenges and miners are given them.
//!
//! An event may also be a pair of an input and its output, which is how AALpy lists runs.

use serde::Deserialize;
use serde_json::Value;

use crate::base::diagnostic::Diagnostic;
use crate::models::automata::{TraceSet, checked_step_label};
use crate::models::formats::json;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Signed {
    positive: Vec<Vec<String>>,
    #[serde(default)]
    negative: Vec<Vec<String>>,
}

/// The first characters, without white space.
fn opening(text: &str) -> String {
    text.chars().filter(|c| !c.is_whitespace()).take(12).collect()
}

fn has_pairs(text: &str) -> bool {
    opening(text).starts_with("[[[")
}

pub(crate) fn is_spelled(text: &str) -> bool {
    let start = opening(text);
    if start == "[]" {
        return true;
    }
    ["[[\"", "[[]", "[[[", "{\"positive\":", "{\"negative\":"]
        .iter()
        .any(|known| start.starts_with(known))
        && !text.contains("\"minerbench\":")
}

pub(crate) fn read(text: &str) -> Result<TraceSet, Diagnostic> {
    let Signed { positive, negative } = match text.trim_start().starts_with('[') {
        true if has_pairs(text) => Signed { positive: steps(text)?, negative: Vec::new() },
        true => Signed { positive: json::parse(text)?, negative: Vec::new() },
        false => json::parse(text)?,
    };
    let [positive, negative] = [&positive, &negative].map(|traces| {
        TraceSet::from_labels(traces.iter().map(|trace| trace.iter().map(String::as_str)))
    });
    Ok(positive.with_negative(&negative.positive, &negative.alphabet))
}

/// The labels of traces whose events are pairs. A number or a truth value stands for its text.
fn steps(text: &str) -> Result<Vec<Vec<String>>, Diagnostic> {
    let traces: Vec<Vec<[Value; 2]>> = json::parse(text)?;
    let label = |pair: &[Value; 2]| {
        let [input, output] =
            pair.each_ref().map(|it| it.as_str().map_or_else(|| it.to_string(), String::from));
        checked_step_label(&input, &output)
    };
    let labels = |(index, trace): (usize, &Vec<[Value; 2]>)| {
        let labels: Result<Vec<_>, _> = trace.iter().map(label).collect();
        labels.map_err(|error| error.in_field(format!("[{index}]")))
    };
    traces.iter().enumerate().map(labels).collect()
}

#[cfg(test)]
mod tests {
    use crate::models::formats::{ReadOptions, read};

    #[test]
    fn an_empty_list_has_no_trace() {
        let reading = read(b"[ ]\n", &ReadOptions::default()).unwrap();
        assert_eq!(reading.into_traces().unwrap().content.positive.len(), 0);
    }

    #[test]
    fn both_forms_are_found_and_read() {
        for (text, negative) in [
            (r#"[ ["a b", "c"], [] ]"#, 0),
            (r#"{"negative": [["c"]], "positive": [["a b", "c"], []]}"#, 1),
        ] {
            let traces = read(text.as_bytes(), &ReadOptions::default())
                .unwrap()
                .into_traces()
                .unwrap()
                .content;
            assert_eq!(
                (traces.positive.len(), traces.negative.len(), traces.alphabet.len()),
                (2, negative, 2)
            );
        }
    }
}
