//! FSMlib's tables of numbers.
//!
//! Three lines give the type, the sizes and the highest state. Then come a row of outputs for
//! each state, a row of targets for each state, and perhaps names for the numbers.

use std::collections::HashMap;

use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::models::automata::{StateId, Symbol};
use crate::models::formats::draft::{Draft, NamedModel};
use crate::models::formats::text::numbered_lines;
use crate::models::formats::{ModelKind, ReadOptions};

/// How a missing transition is spelled.
const NONE: [&str; 2] = ["-1", "4294967295"];

type Line<'a> = (usize, &'a str);

struct Header {
    /// `None` for the type with outputs on both states and transitions.
    kind: Option<ModelKind>,
    states: usize,
    inputs: usize,
}

fn header<'a>(lines: &mut impl Iterator<Item = Line<'a>>) -> Option<Header> {
    let mut numbers = || -> Option<Vec<usize>> {
        lines.next()?.1.split_whitespace().take(4).map(|word| word.parse().ok()).collect()
    };
    match (&numbers()?[..], &numbers()?[..], &numbers()?[..]) {
        (&[kind @ 1..=4, 0 | 1], &[states, inputs, _], &[bound])
            if (1..=bound).contains(&states) =>
        {
            let kinds =
                [None, Some(ModelKind::Mealy), Some(ModelKind::Moore), Some(ModelKind::Fsa)];
            Some(Header { kind: kinds[kind - 1], states, inputs })
        }
        _ => None,
    }
}

pub(crate) fn is_fsmlib(text: &str) -> bool {
    let mut lines = numbered_lines(text);
    header(&mut lines).zip(lines.next()).is_some_and(|(header, (_, row))| {
        [1, header.inputs].contains(&row.split_whitespace().skip(1).count())
    })
}

pub(crate) fn read(
    text: &str,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    let mut lines = numbered_lines(text);
    let fault = |message| Diagnostic::new(message).on_line(1);
    let Header { kind, states, inputs } = header(&mut lines)
        .ok_or_else(|| fault("expected FSMlib's three lines: type, sizes and highest state"))?;
    let kind = kind.ok_or_else(|| {
        fault("type 1, with outputs on both states and transitions, is neither Mealy nor Moore")
    })?;
    let outputs = table(&mut lines, states, if kind == ModelKind::Mealy { inputs } else { 1 })?;
    let targets = table(&mut lines, states, inputs)?;
    let names = names(lines)?;
    let mut draft = Draft::default();
    for (_, row) in &outputs {
        draft.state(first_word(row))?;
    }
    draft.marked.extend(draft.known_state("0"));
    let name = |list, number| names.get(&(list, number)).copied().unwrap_or(number);
    let inputs: Vec<Symbol> = (0..inputs)
        .map(|input| {
            let number = input.to_string();
            draft.labels.intern(names.get(&("input", &*number)).copied().unwrap_or(&number))
        })
        .collect();
    let mut symbols = HashMap::new();
    let mut output = |draft: &mut Draft, number| {
        *symbols.entry(number).or_insert_with(|| draft.outputs.intern(name("output", number)))
    };
    let mut given = Vec::new();
    for (index, ((_, answers), &(number, row))) in outputs.iter().zip(&targets).enumerate() {
        let fault = |message| Diagnostic::new(message).on_line(number);
        let source = StateId::new(index);
        if draft.known_state(first_word(row)) != Some(source) {
            return Err(fault("both tables must list each state once, in one order".to_owned()));
        }
        let mut answers = answers.split_whitespace().skip(1);
        match kind {
            ModelKind::Fsa => {
                draft.accepting.extend((answers.next() == Some("1")).then_some(source))
            }
            ModelKind::Moore => {
                given.extend(answers.next().map(|number| output(&mut draft, number)))
            }
            ModelKind::Mealy => {}
        }
        for (&input, target) in inputs.iter().zip(row.split_whitespace().skip(1)) {
            let answer = answers.next();
            if NONE.contains(&target) {
                continue;
            }
            let target = (draft.known_state(target))
                .ok_or_else(|| fault(format!("there is no state {}", quoted(target))))?;
            match answer.map(|number| output(&mut draft, number)) {
                Some(answer) => draft.answer(source, (input, answer), target)?,
                None => draft.connect(source, Some(input), target)?,
            }
        }
    }
    match kind {
        ModelKind::Fsa => draft.into_fsa(options, warnings),
        ModelKind::Mealy => draft.into_mealy(options, warnings),
        ModelKind::Moore => draft.into_moore(given, options, warnings),
    }
}

fn first_word(row: &str) -> &str {
    row.split_whitespace().next().unwrap_or_default()
}

/// A row for each state, with its number and then `width` more.
fn table<'a>(
    lines: &mut impl Iterator<Item = Line<'a>>,
    states: usize,
    width: usize,
) -> Result<Vec<Line<'a>>, Diagnostic> {
    let mut rows = Vec::new();
    while rows.len() < states {
        let (number, row) = lines.next().ok_or_else(|| {
            Diagnostic::new(format!("the file ends inside a table of {}", counted(states, "state")))
        })?;
        let is_numeric = row.split_whitespace().all(|word| word.parse::<i64>().is_ok());
        if !is_numeric || row.split_whitespace().skip(1).count() != width {
            let message = format!("expected a state and {}", counted(width, "number"));
            return Err(Diagnostic::new(message).on_line(number));
        }
        rows.push((number, row));
    }
    Ok(rows)
}

/// The lists under headings such as `78 input labels`, by list and number.
fn names<'a>(
    lines: impl Iterator<Item = Line<'a>>,
) -> Result<HashMap<(&'a str, &'a str), &'a str>, Diagnostic> {
    let (mut names, mut list) = (HashMap::new(), None);
    for (number, line) in lines {
        match (line.split_once(char::is_whitespace), list) {
            (Some((_, heading @ ("state labels" | "input labels" | "output labels"))), _) => {
                list = Some(first_word(heading));
            }
            (Some((key, name)), Some(list)) => {
                names.insert((list, key), name.trim());
            }
            _ => {
                let message = "expected the end of the file, or a list of labels";
                return Err(Diagnostic::new(message).on_line(number));
            }
        }
    }
    Ok(names)
}
