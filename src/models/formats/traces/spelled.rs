//! Traces as JSON lists of labels, which is how challenges and miners are given them.

use serde::Deserialize;

use crate::base::diagnostic::Diagnostic;
use crate::models::automata::TraceSet;
use crate::models::formats::json;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Signed {
    positive: Vec<Vec<String>>,
    #[serde(default)]
    negative: Vec<Vec<String>>,
}

pub(crate) fn is_spelled(text: &str) -> bool {
    let start: String = text.chars().filter(|c| !c.is_whitespace()).take(12).collect();
    ["[[\"", "[[]", "{\"positive\":", "{\"negative\":"].iter().any(|known| start.starts_with(known))
        && !text.contains("\"minerbench\":")
}

pub(crate) fn read(text: &str) -> Result<TraceSet, Diagnostic> {
    let Signed { positive, negative } = match text.trim_start().starts_with('[') {
        true => Signed { positive: json::parse(text)?, negative: Vec::new() },
        false => json::parse(text)?,
    };
    let [positive, negative] = [&positive, &negative].map(|traces| {
        TraceSet::from_labels(traces.iter().map(|trace| trace.iter().map(String::as_str)))
    });
    Ok(positive.with_negative(&negative.positive, &negative.alphabet))
}

#[cfg(test)]
mod tests {
    use crate::models::formats::{ReadOptions, read};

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
