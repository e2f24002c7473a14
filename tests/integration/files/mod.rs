//! The habits of other tools' files, and the faults that other readers have had.

mod commands;
mod encodings;
mod event_logs;
mod for_peers;
mod limits;
mod log_habits;
mod model_habits;
mod models;
mod options;
mod times;
mod traces;
mod weights;
mod writing;

use minerbench::Words;
use minerbench::internals::formats::{self, Content, ReadOptions, Reading};

type Options<'a> = &'a [(&'a str, &'a str)];

fn try_read(file: impl AsRef<[u8]>, options: Options) -> Result<Reading, String> {
    ReadOptions::new(options)
        .and_then(|options| formats::read(file.as_ref(), &options))
        .map_err(|error| error.to_string())
}

/// Content on one line. A model has its kind, its initial states after `>`, its accepting
/// states after `!` or its outputs after `=`, and its edges. A trace has a sign.
fn summary(content: &Content) -> String {
    let mut parts = Vec::new();
    match content {
        Content::Traces(set) => {
            let signed = |sign, words: &Words| -> Vec<_> {
                words.iter().map(|w| format!("{sign}{}", set.alphabet.spell(w).join(","))).collect()
            };
            return [signed('+', &set.positive), signed('-', &set.negative)].concat().join(" ");
        }
        Content::Fsa(nfa) => parts.extend(nfa.accepting_states().map(|s| format!("!{}", s.0))),
        Content::Moore(moore) => parts.extend(
            (0..moore.state_count())
                .map(minerbench::StateId::new)
                .map(|s| format!("{}={}", s.0, moore.outputs().label(moore.output(s)))),
        ),
        _ => {}
    }
    let graph = content.drawable().unwrap();
    let initial = graph.initial().iter().map(|state| format!(">{}", state.0));
    let mut edges: Vec<_> = (graph.transitions())
        .map(|(from, label, to)| format!("{}[{}]{}", from.0, graph.alphabet().label(label), to.0))
        .collect();
    edges.sort();
    let all = [content.kind().to_owned()].into_iter().chain(initial).chain(parts).chain(edges);
    all.collect::<Vec<_>>().join(" ")
}

/// The file gives this summary, and exactly one warning for each of `warnings`, in order.
#[track_caller]
fn reads(file: impl AsRef<[u8]>, options: Options, expected: &str, warnings: &[&str]) {
    let reading = try_read(file, options).unwrap();
    assert_eq!(summary(&reading.content), expected);
    assert!(
        reading.warnings.len() == warnings.len()
            && reading.warnings.iter().zip(warnings).all(|(found, part)| found.contains(part)),
        "{:#?}",
        reading.warnings
    );
}

/// As [`reads`], whatever the warnings are.
#[track_caller]
fn gives(file: &str, options: Options, expected: &str) {
    assert_eq!(summary(&try_read(file, options).unwrap().content), expected, "{file}");
}

#[track_caller]
fn warns(file: &str, options: Options, part: &str) {
    let warnings = try_read(file, options).unwrap().warnings;
    assert!(warnings.iter().any(|warning| warning.contains(part)), "{file}: {warnings:#?}");
}

#[track_caller]
fn refused(file: impl AsRef<[u8]>, options: Options, parts: &[&str]) {
    let error = try_read(file, options).map(|reading| summary(&reading.content)).unwrap_err();
    assert!(parts.iter().all(|part| error.contains(part)), "{error}");
}
