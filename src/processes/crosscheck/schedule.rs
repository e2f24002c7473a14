//! Which inputs are learned, and how many of them in each stage.

use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::processes::live::Subject;

/// What the user asks for. The default is all inputs, doubling from stage to stage.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    /// The inputs in the order in which they are added. If none is chosen, all that both systems
    /// have are taken, in the first's order.
    pub chosen: Vec<String>,
    /// Whether inputs that only one has may be left out.
    pub shared: bool,
    /// Rising numbers of inputs, such as `3,9`, or `all`. A last stage has all.
    pub stages: String,
}

#[derive(Clone, Debug)]
pub struct Schedule {
    pub(super) inputs: Vec<String>,
    pub(super) left_out: [Vec<String>; 2],
    /// Rising, up to all of `inputs`.
    pub(super) widths: Vec<usize>,
}

impl Schedule {
    /// An error names the field `inputs`, `shared_inputs` or `stages`.
    pub fn new(subjects: &[Subject; 2], wanted: &Inputs) -> Result<Self, Diagnostic> {
        for (name, subject) in ["A", "B"].iter().zip(subjects) {
            subject.check_inputs(&wanted.chosen).map_err(|error| {
                Diagnostic::new(format!("in {name}, {}", error.message)).in_field("input")
            })?;
        }
        let mut inputs = wanted.chosen.clone();
        if inputs.is_empty() {
            let [a, b] = subjects.each_ref().map(Subject::inputs);
            inputs.extend(a.labels().filter(|input| b.symbol(input).is_some()).map(String::from));
        }
        if inputs.is_empty() {
            return Err(Diagnostic::new("the two systems have no input in common"));
        }
        let used: crate::models::automata::Alphabet = inputs.iter().collect();
        let left_out: [Vec<String>; 2] = subjects.each_ref().map(|subject| {
            let unused = subject.inputs().labels().filter(|input| used.symbol(input).is_none());
            unused.map(String::from).collect()
        });
        let own = Vec::from_iter(["A", "B"].iter().zip(&left_out).filter_map(|(name, own)| {
            let count = counted(own.len(), "input");
            let first = quoted(own.first()?);
            Some(format!("{name} has {count} that the other lacks, such as {first}; "))
        }));
        if !own.is_empty() && wanted.chosen.is_empty() && !wanted.shared {
            let message = own.concat() + "set this to check the inputs that both have";
            return Err(Diagnostic::new(message).in_field("shared_inputs"));
        }
        let widths = widths(wanted.stages.trim(), inputs.len());
        Ok(Self { widths: widths.map_err(|error| error.in_field("stages"))?, inputs, left_out })
    }
}

fn widths(text: &str, all: usize) -> Result<Vec<usize>, Diagnostic> {
    if text.is_empty() {
        // Halving keeps the earlier stages together smaller than the last.
        let halves = std::iter::successors(Some(all), |&width| (width >= 4).then_some(width / 2));
        return Ok(Vec::from_iter(halves).into_iter().rev().collect());
    }
    let mut widths = Vec::new();
    for part in text.split(',').map(str::trim) {
        let width = if part == "all" { Some(all) } else { part.parse().ok() };
        let allowed = widths.last().map_or(1, |last| last + 1)..=all;
        widths.push(width.filter(|width| allowed.contains(width)).ok_or_else(|| {
            let expected = format!("expected rising numbers from 1 to {all}, or `all`");
            Diagnostic::new(format!("{expected}, and found {}", quoted(part)))
        })?);
    }
    widths.extend((widths.last() != Some(&all)).then_some(all));
    Ok(widths)
}

#[cfg(test)]
mod tests {
    use super::widths;

    #[test]
    fn stages_rise_and_end_with_all_inputs() {
        assert_eq!(widths("", 12).unwrap(), [3, 6, 12]);
        assert_eq!(widths("", 1).unwrap(), [1]);
        assert_eq!(widths("1, 9", 12).unwrap(), [1, 9, 12]);
        assert_eq!(widths("all", 12).unwrap(), [12]);
        for text in ["0", "3,3", "13", "all,2", "2,", "x"] {
            assert!(widths(text, 12).is_err(), "{text}");
        }
    }
}
