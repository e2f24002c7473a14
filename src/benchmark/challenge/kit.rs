//! The download: a challenge's traces with an example miner, or for learners an example client.

use askama::Template;

use super::{Material, Rules};
use crate::base::archive::{NamedFile, pack};
use crate::base::diagnostic::Diagnostic;
use crate::base::spreadsheet::as_text;
use crate::benchmark::experiment::{Handout, unwritable};
use crate::mining::scoring::Metric;
use crate::models::formats::{self, Content, Target, dot};

const EXAMPLE_CLIENT: &str = include_str!("../../../examples/client/lstar_client.py");
const CONNECTION: &str = include_str!("../../../examples/client/minerbench_client/connection.py");

#[derive(Template)]
#[template(path = "challenge/README.md", escape = "none")]
struct Readme<'a> {
    rules: &'a Rules,
    /// The leaderboard ranks by it.
    metric: &'static Metric,
    first_name: &'a str,
    address: &'a str,
}

/// A zip. `address` is the challenge's URL in the API.
pub fn kit(rules: &Rules, materials: &[Material], address: &str) -> Result<Vec<u8>, Diagnostic> {
    if rules.learning.is_some() {
        return kit_for_learners(rules, materials);
    }
    let mut handout = Handout::default();
    let mut files = Vec::new();
    for (instance, material) in rules.instances.iter().zip(materials) {
        let safe = super::Instance { class: as_text(&instance.class), ..instance.clone() };
        let name = &instance.name;
        files.extend(handout.add(name, safe, &material.read_traces()?)?);
        if !rules.hidden {
            // Under another name, so that zipping up the whole folder does not submit it.
            let stem = format!("references/reference-of-{name}");
            files.push(match material.reference.as_ref().filter(|_| !rules.data_sets.is_empty()) {
                Some(data_set) => NamedFile::new(format!("{stem}.json"), data_set.as_bytes()),
                None => {
                    NamedFile::new(format!("{stem}.dot"), dot::write(&material.read_reference()?))
                }
            });
        }
    }
    files.extend(handout.finish(Readme {
        rules,
        metric: rules.metrics()?[0],
        first_name: &rules.instances[0].name,
        address,
    })?);
    pack(files).map_err(unwritable)
}

fn kit_for_learners(rules: &Rules, materials: &[Material]) -> Result<Vec<u8>, Diagnostic> {
    // Under the package's name, its one module here would hide the whole of an installed copy.
    let example = EXAMPLE_CLIENT.replace("minerbench_client.connection", "minerbench_connection");
    let mut files = vec![
        NamedFile::new("lstar_client.py", example),
        NamedFile::new("minerbench_connection.py", CONNECTION),
    ];
    for (instance, material) in rules.instances.iter().zip(materials).filter(|_| !rules.hidden) {
        let text = formats::write(&Content::Mealy(material.read_machine()?), Target::Dot)?;
        files.push(NamedFile::new(format!("machines/{}.dot", instance.name), text));
    }
    pack(files).map_err(unwritable)
}
