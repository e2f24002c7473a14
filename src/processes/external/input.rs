//! The traces, as the file that a program is given.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::models::automata::{Symbol, TraceSet, Words};
use crate::models::formats::as_word;
use crate::models::formats::traces::{abbadingo, xes};

/// How a miner wants its traces. Only `json` and `abbadingo` hold the negative ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TraceFormat {
    #[default]
    Lines,
    Json,
    Abbadingo,
    Csv,
    Xes,
}

impl TraceFormat {
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Lines => "traces.txt",
            Self::Json => "traces.json",
            Self::Abbadingo => "traces.dat",
            Self::Csv => "traces.csv",
            Self::Xes => "traces.xes",
        }
    }

    /// Fails if the format cannot hold these traces.
    pub(super) fn write(self, traces: &TraceSet) -> Result<Vec<u8>, String> {
        let unfit = |what: String| {
            Err(format!(
                "{} cannot hold {what}; let the miner take its traces as `json`",
                self.file_name()
            ))
        };
        let spell = |words: &Words| -> Vec<Vec<&str>> {
            words
                .iter()
                .map(|word| word.iter().map(|&symbol| traces.alphabet.label(symbol)).collect())
                .collect()
        };
        let positive = spell(&traces.positive);
        Ok(match self {
            Self::Lines => {
                let words = Vec::from_iter(traces.alphabet.labels().map(as_word));
                let line = |trace: &[Symbol]| {
                    Vec::from_iter(trace.iter().map(|it| &*words[it.index()])).join(" ") + "\n"
                };
                String::from_iter(traces.positive.iter().map(line)).into()
            }
            Self::Json => {
                serde_json::json!({"positive": positive, "negative": spell(&traces.negative)})
                    .to_string()
                    .into()
            }
            Self::Abbadingo => abbadingo::write(traces).into(),
            Self::Csv if positive.iter().any(Vec::is_empty) => {
                return unfit("an empty trace".to_owned());
            }
            Self::Csv => event_table(&positive).map_err(|error| error.to_string())?,
            Self::Xes => xes::write(traces).map_err(|error| error.message)?.into(),
        })
    }
}

fn event_table(traces: &[Vec<&str>]) -> csv::Result<Vec<u8>> {
    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(["case", "activity"])?;
    for (case, trace) in (1..).zip(traces) {
        trace.iter().try_for_each(|label| table.serialize((case, label)))?;
    }
    Ok(table.into_inner().map_err(csv::IntoInnerError::into_error)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::formats::{self, ReadOptions};

    #[test]
    fn our_readers_get_the_same_traces_back() {
        let traces = TraceSet::from_labels([vec!["o0>o1.m", "a,\"b\"&<"], vec!["é", "o0>o1.m"]]);
        for format in [
            TraceFormat::Lines,
            TraceFormat::Json,
            TraceFormat::Abbadingo,
            TraceFormat::Csv,
            TraceFormat::Xes,
        ] {
            let read = formats::read(&format.write(&traces).unwrap(), &ReadOptions::default());
            assert_eq!(read.unwrap().into_traces().unwrap().content, traces, "{format:?}");
        }
    }

    #[test]
    fn what_a_format_cannot_hold_is_refused_and_json_holds_it() {
        let traces = TraceSet::from_labels([vec!["a b"], vec![]]);
        assert_eq!(TraceFormat::Lines.write(&traces).unwrap(), b"a_uni0020_b\n\n");
        assert!(TraceFormat::Csv.write(&traces).unwrap_err().contains("an empty trace"));
        assert_eq!(
            TraceFormat::Json.write(&traces).unwrap(),
            br#"{"positive":[["a b"],[]],"negative":[]}"#
        );
    }
}
