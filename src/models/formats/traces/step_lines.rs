//! One trace of `input/output` steps a line, where white space alone does not separate the steps.
//!
//! They stand between tabs, semicolons or commas, as AALpy's tokenisers read them, or each is the
//! three words `input / output`.

use super::numbered_lines;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::models::automata::{
    Alphabet, TraceSet, Words, checked_step_label, is_unclear_split, split_answer,
};
use crate::models::formats::origins::Origins;

/// An output is less likely to have an earlier one in it.
const DELIMITERS: [char; 3] = ['\t', ';', ','];

type Step<'a> = (&'a str, &'a str);

/// How the steps of all lines are set apart.
#[derive(Clone, Copy)]
enum Layout<'a> {
    Words,
    Delimited {
        delimiter: char,
        /// Every line starts with this output, which no input comes before.
        first_output: Option<&'a str>,
    },
}

impl<'a> Layout<'a> {
    /// The first layout that fits every line.
    fn of(text: &'a str) -> Option<Self> {
        let (_, first_line) = numbered_lines(text).next().filter(|(_, it)| it.contains('/'))?;
        let delimiters = DELIMITERS.into_iter().filter(|&it| text.contains(it));
        let delimited = delimiters.map(|delimiter| {
            let first_cell = first_line.split_once(delimiter).map(|(cell, _)| cell.trim());
            Self::Delimited { delimiter, first_output: first_cell.filter(|it| !it.contains('/')) }
        });
        let fits = |layout: &Self| numbered_lines(text).all(|(_, it)| layout.steps(it).is_some());
        [Self::Words].into_iter().chain(delimited).find(fits)
    }

    /// Gives `None` if the line is not in this layout.
    fn steps(self, line: &str) -> Option<Vec<Step<'_>>> {
        let Self::Delimited { delimiter, first_output } = self else { return worded_steps(line) };
        let mut cells = line.trim_end_matches(delimiter).split(delimiter).map(str::trim);
        if first_output.is_some() && cells.next() != first_output {
            return None;
        }
        cells.map(delimited_step).collect()
    }
}

fn worded_steps(line: &str) -> Option<Vec<Step<'_>>> {
    let words = Vec::from_iter(line.split_whitespace());
    let steps = words.chunks(3).map(|step| match *step {
        [input, "/", output] if !output.ends_with(DELIMITERS) => Some((input, output)),
        _ => None,
    });
    steps.collect()
}

/// A delimiter inside brackets, or in a label among others on its line, leaves no step.
fn delimited_step(cell: &str) -> Option<Step<'_>> {
    let (input, output) = split_answer(cell)?;
    let is_balanced = cell.matches('(').count() == cell.matches(')').count();
    let has_later_slash = cell.split_whitespace().skip(1).any(|word| word.contains('/'));
    let holds_several = has_later_slash && !cell.contains(" / ");
    (is_balanced && !holds_several).then_some((input, output))
}

/// Labels that only tabs separate are read as well by the reader of plain lines.
pub(crate) fn is_step_lines(text: &str) -> bool {
    match Layout::of(text) {
        Some(Layout::Delimited { delimiter: '\t', first_output: None }) => text.contains(' '),
        other => other.is_some(),
    }
}

pub(crate) fn read(
    text: &str,
    origins: &mut Origins,
    warnings: &mut Vec<String>,
) -> Result<TraceSet, Diagnostic> {
    let layout = Layout::of(text).ok_or_else(|| {
        Diagnostic::new(
            "expected on each line `input/output` steps between commas, semicolons or tabs, or \
             steps of the three words `input / output`",
        )
    })?;
    let mut alphabet = Alphabet::default();
    let mut words = Words::default();
    for (number, line) in numbered_lines(text) {
        let mut trace = Vec::new();
        for (input, output) in layout.steps(line).unwrap_or_default() {
            let label = checked_step_label(input, output).map_err(|it| it.on_line(number))?;
            // A split that the line leaves in doubt stays so, and a miner then notes it.
            let tight = format!("{input}/{output}");
            let is_in_doubt = line.contains(&tight) && is_unclear_split(&tight);
            trace.push(alphabet.intern(if is_in_doubt { &tight } else { &label }));
        }
        words.push(trace);
        origins.positive.add_line(number);
    }
    if let Layout::Delimited { first_output: Some(output), .. } = layout {
        let output = quoted(output);
        warnings.push(format!("left out the output {output} that each line has before any input"));
    }
    if words.len() > 2 && words.iter().all(|trace| trace.len() == 1) {
        warnings.push(
            "each line was read as a trace of one step; if lines are events, set the option \
             `separator`"
                .to_owned(),
        );
    }
    Ok(TraceSet::observed(words, &alphabet))
}
