//! Mealy machines, with input and output on each edge.

use super::label::encoded;
use super::lexer::Id;
use super::sketch::Sketch;
use crate::base::diagnostic::{Diagnostic, counted};
use crate::models::formats::draft::{Draft, NamedModel};
use crate::models::formats::models::{is_unclear_split, note_unclear_split, split_answer};
use crate::models::formats::steps::separator_of;
use crate::models::formats::{ReadOptions, entities};

/// Inputs, and the output that each of them gives.
type Steps = Vec<(Vec<String>, String)>;

/// Most edges are enough, so that the others are reported rather than changing the kind.
pub(super) fn is_mealy(sketch: &Sketch) -> bool {
    let has_steps: Vec<_> = sketch.spellings.iter().map(|&label| steps(label).is_some()).collect();
    let fitting = sketch.arrows.iter().filter(|arrow| has_steps[arrow.label as usize]).count();
    2 * fitting > sketch.arrows.len() && !sketch.has_double_border()
}

pub(super) fn has_only_steps(sketch: &Sketch) -> bool {
    let mut spellings = sketch.spellings.iter().zip(&sketch.labels);
    spellings.all(|(&label, text)| text.is_none() || steps(label).is_some())
}

/// Adds each step as one label of an automaton. A label that may be a path stays as it is.
pub(super) fn connect_steps(sketch: &Sketch, draft: &mut Draft) -> Result<(), Diagnostic> {
    let separator = separator_of(sketch.labels.iter().flatten().map(|text| &**text));
    let mut symbols = Vec::new();
    for (&spelling, text) in sketch.spellings.iter().zip(&sketch.labels) {
        let labels = match text.as_deref().map(str::trim) {
            None => Vec::new(),
            Some(text) if !text.contains('\n') && is_unclear_split(text) => vec![text.to_owned()],
            Some(_) => (steps(spelling).unwrap_or_default().iter())
                .flat_map(|(inputs, output)| {
                    inputs.iter().map(move |input| format!("{input}{separator}{output}"))
                })
                .collect(),
        };
        symbols.push(Vec::from_iter(labels.iter().map(|label| draft.labels.intern(label))));
    }
    for arrow in &sketch.arrows {
        let (source, target) = arrow.ends();
        for &symbol in &symbols[arrow.label as usize] {
            draft.connect(source, Some(symbol), target)?;
        }
    }
    Ok(())
}

/// A label has lines of `input / output`, or in HTML a line of inputs above their output.
fn steps(label: Id) -> Option<Steps> {
    let text = encoded(label);
    let text = text.trim();
    let pairs = match text.split_once('\n') {
        Some(pair @ (first, _)) if matches!(label, Id::Html(_)) && !first.contains('/') => {
            vec![pair]
        }
        _ => (text.lines().map(str::trim).filter(|line| !line.is_empty()).map(split_answer))
            .collect::<Option<_>>()
            .or_else(|| Some(vec![split_answer(text)?]))?,
    };
    let symbol = |text: &str| entities::decode(text.trim()).into_owned();
    let step =
        |(inputs, output): (&str, _)| (inputs.split(" | ").map(symbol).collect(), symbol(output));
    Some(pairs.into_iter().map(step).collect()).filter(|steps: &Steps| !steps.is_empty())
}

fn our_steps(label: Id) -> Option<Steps> {
    let text = encoded(label);
    let (input, output) = text.split_once('/')?;
    Some(vec![(vec![entities::decode(input).into()], entities::decode(output).into())])
}

pub(super) fn read(
    sketch: &Sketch,
    is_ours: bool,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    let steps = if is_ours { our_steps } else { steps };
    let mut draft = sketch.draft()?;
    let mut answers = vec![Vec::new(); sketch.labels.len()];
    for index in (0..answers.len()).filter(|&index| sketch.labels[index].is_some()) {
        for (inputs, output) in steps(sketch.spellings[index]).unwrap_or_default() {
            let output = draft.outputs.intern(&output);
            answers[index].extend(inputs.iter().map(|input| (draft.labels.intern(input), output)));
        }
    }
    let mut bundles = 0;
    for arrow in &sketch.arrows {
        let (answers, (source, target)) = (&answers[arrow.label as usize], arrow.ends());
        if answers.is_empty() {
            let what = "has no `input / output`; if this is no Mealy machine, \
                        set the option `kind` to `fsa`";
            return Err(sketch.fault(arrow, what));
        }
        bundles += usize::from(answers.len() > 1);
        answers.iter().try_for_each(|&answer| draft.answer(source, answer, target))?;
    }
    if bundles > 0 {
        let edges = counted(bundles, "edge");
        warnings.push(format!("split {edges} with several inputs into a transition for each"));
    }
    if !is_ours {
        let texts: Vec<_> = sketch.spellings.iter().map(|&label| encoded(label)).collect();
        note_unclear_split(texts.iter().map(|t| t.trim()).filter(|t| !t.contains('\n')), warnings);
    }
    draft.into_mealy(options, warnings)
}
