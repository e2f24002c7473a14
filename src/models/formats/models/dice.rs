//! The reference automata of the DICE repository. A file has the number and the names of the
//! initial states, the same for the accepting ones, the number of edges, and an edge a line.

use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::models::formats::ReadOptions;
use crate::models::formats::draft::{Draft, NamedModel};
use crate::models::formats::text::numbered_lines;

/// Daikon's name for a method's exit, which the line of its `return` follows.
const EXIT: &str = "_EXIT";

type Line<'a> = (usize, &'a str);

struct Sections<'a> {
    initial: Vec<Line<'a>>,
    accepting: Vec<Line<'a>>,
    announced_edges: usize,
    edges: Vec<Line<'a>>,
}

/// Lines of numbers can be traces too, so the names and the first edge must bear it out.
pub(crate) fn is_dice(text: &str) -> bool {
    sections(text).is_ok_and(|found| {
        let mut names = found.initial.iter().chain(&found.accepting);
        !found.initial.is_empty()
            && names.all(|(_, name)| !name.contains(char::is_whitespace))
            && found.edges.first().is_some_and(|(_, line)| edge(line).is_some())
            && (found.edges.len() == found.announced_edges || found.edges[0].1.contains('\t'))
    })
}

fn sections(text: &str) -> Result<Sections<'_>, Diagnostic> {
    let mut lines = numbered_lines(text);
    let initial_count = count(lines.next(), "initial states")?;
    let initial = lines.by_ref().take(initial_count).collect();
    let accepting_count = count(lines.next(), "accepting states")?;
    let accepting = lines.by_ref().take(accepting_count).collect();
    let announced_edges = count(lines.next(), "edges")?;
    Ok(Sections { initial, accepting, announced_edges, edges: lines.collect() })
}

fn count(line: Option<Line>, what: &str) -> Result<usize, Diagnostic> {
    let ended = || Diagnostic::new(format!("the file ends before the number of {what}"));
    let (number, text) = line.ok_or_else(ended)?;
    text.parse().map_err(|_| {
        Diagnostic::new(format!("expected the number of {what}, but found {}", quoted(text)))
            .on_line(number)
    })
}

/// The source, target and label. A weight may follow, which is no chance and so is passed over.
fn edge(line: &str) -> Option<[&str; 3]> {
    let fields: Vec<&str> = if line.contains('\t') {
        line.split('\t').map(str::trim).collect()
    } else {
        line.split_whitespace().collect()
    };
    match fields[..] {
        [source, target, label] => Some([source, target, label]),
        [source, target, label, weight] => {
            weight.parse::<f64>().is_ok().then_some([source, target, label])
        }
        _ => None,
    }
}

/// Traces name a method whichever way it returned, so `isBound_EXIT12:FALSE` is `isBound:FALSE`.
fn without_exit(label: &str) -> String {
    match label.split_once(EXIT) {
        Some((method, rest)) => {
            let result = rest.trim_start_matches(|c: char| c.is_ascii_digit());
            let is_exit = result.is_empty() || result.starts_with(':');
            if is_exit { format!("{method}{result}") } else { label.to_owned() }
        }
        None => label.to_owned(),
    }
}

pub(crate) fn read(
    text: &str,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    let Sections { initial, accepting, announced_edges, edges } = sections(text)?;
    if edges.len() != announced_edges {
        let (announced, found) = (counted(announced_edges, "edge"), counted(edges.len(), "line"));
        let message = format!("the file announces {announced}, and has {found} after that");
        return Err(Diagnostic::new(message));
    }
    let mut draft = Draft::default();
    for (_, name) in initial {
        let state = draft.state(name)?;
        draft.marked.push(state);
    }
    for (_, name) in accepting {
        let state = draft.state(name)?;
        draft.accepting.push(state);
    }
    let mut shortened = None;
    for (number, line) in edges {
        let [source, target, written] = edge(line).ok_or_else(|| {
            let message = format!("expected `source target label`, but found {}", quoted(line));
            Diagnostic::new(message).on_line(number)
        })?;
        let label = without_exit(written);
        let symbol = draft.labels.intern(&label);
        let (source, target) = (draft.state(source)?, draft.state(target)?);
        draft.connect(source, Some(symbol), target)?;
        if label != written {
            shortened.get_or_insert((written, label));
        }
    }
    if let Some((written, label)) = shortened {
        let (written, label) = (quoted(written), quoted(&label));
        warnings.push(format!("dropped `{EXIT}` from labels, so {written} is {label}"));
    }
    draft.into_fsa(options, warnings)
}
