//! The download: a challenge's traces, with a README and an example miner.

use askama::Template;

use super::{Material, Rules};
use crate::base::archive::{NamedFile, pack};
use crate::base::diagnostic::Diagnostic;
use crate::base::spreadsheet::as_text;
use crate::models::automata::Words;
use crate::models::formats::dot;
use crate::models::formats::traces::{abbadingo, lines};

#[derive(Template)]
#[template(path = "challenge/README.md", escape = "none")]
struct Readme<'a> {
    rules: &'a Rules,
    address: &'a str,
}

/// The last column of `instances.csv`, which stands for the whole download.
#[derive(serde::Serialize)]
struct Format {
    format_version: u32,
}

/// A zip. `address` is the challenge's URL in the API.
pub fn kit(rules: &Rules, materials: &[Material], address: &str) -> Result<Vec<u8>, Diagnostic> {
    let fault = |error: &dyn std::fmt::Display| {
        Diagnostic::new(format!("the download cannot be made: {error}"))
    };
    let mut files = vec![
        NamedFile::new("README.md", Readme { rules, address }.to_string() + "\n"),
        NamedFile::new("example.py", include_str!("../../../examples/challenge/example.py")),
    ];
    let mut list = csv::Writer::from_writer(Vec::new());
    for (instance, material) in rules.instances.iter().zip(materials) {
        let safe = super::Instance { class: as_text(&instance.class), ..instance.clone() };
        list.serialize((safe, Format { format_version: 1 })).map_err(|error| fault(&error))?;
        let (name, traces) = (&instance.name, material.read_traces()?);
        let json = |words: &Words| {
            let spelled = Vec::from_iter(words.iter().map(|trace| traces.alphabet.spell(trace)));
            serde_json::to_vec(&spelled).map_err(|error| fault(&error))
        };
        files.push(NamedFile::new(format!("json/{name}.json"), json(&traces.positive)?));
        if !traces.negative.is_empty() {
            files.push(NamedFile::new(format!("negatives/{name}.json"), json(&traces.negative)?));
        }
        if traces.alphabet.labels().all(|label| {
            !["", "<START>", "<END>"].contains(&label) && !label.contains(char::is_whitespace)
        }) {
            files.push(NamedFile::new(format!("traces/{name}.txt"), lines::write(&traces)));
            files.push(NamedFile::new(format!("abbadingo/{name}.dat"), abbadingo::write(&traces)));
        }
        if !rules.hidden {
            // Under another name, so that zipping up the whole folder does not submit it.
            files.push(NamedFile::new(
                format!("references/reference-of-{name}.dot"),
                dot::write(&material.read_reference()?),
            ));
        }
    }
    files.push(NamedFile::new("instances.csv", list.into_inner().map_err(|error| fault(&error))?));
    pack(files).map_err(|error| fault(&error))
}
