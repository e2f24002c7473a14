//! One program in four linked views.

use askama::Template;

use super::parts::{CodeLine, Stepper, distinct, drawing, listing};
use crate::base::budget::Budget;
use crate::benchmark::explorer::{Result, Settings, Specimen};
use crate::benchmark::report::{Marks, sequence_diagram};
use crate::models::automata::{Dfa, StateId};
use crate::web::pages::drawing::Drawing;
use crate::web::pages::wording;

const TRACES_LISTED: usize = 30;

#[derive(Template)]
#[template(path = "explore/program.html")]
struct Scene {
    listing: Vec<CodeLine>,
    has_reuse: bool,
    reference: Drawing,
    drawn: usize,
    traces: Vec<(Vec<String>, usize)>,
    chosen: usize,
    stepper: Stepper,
    sequence: String,
    /// The last label so far, and its line.
    last: Option<(String, usize)>,
    state: StateId,
}

pub(super) fn render(specimen: &Specimen, settings: &Settings, budget: &Budget) -> Result<String> {
    let traces = distinct(&specimen.traces(settings, budget)?);
    let dfa = &specimen.system.reference;
    let chosen = settings.number("trace").min(traces.len()).min(TRACES_LISTED) - 1;
    let labels = &traces[chosen].0;
    let word = specimen.word(&traces[chosen].0);
    let stepper = Stepper::new(["step", "Step"], [0, word.len()], settings);
    let after = |steps: usize| {
        word[..steps].iter().try_fold(Dfa::START, |at, &symbol| dfa.step(at, symbol))
    };
    let state = after(stepper.value).unwrap_or(Dfa::START);
    let mut reference =
        drawing(["reference", "Reference"], dfa, &Marks::default(), &[state], settings);
    let mut listing = listing(&specimen.lines);
    let mut last = None;
    if let Some(position) = stepper.value.checked_sub(1) {
        reference.lit.extend(after(position).map(|before| format!("s{}->s{}", before.0, state.0)));
        let places = specimen.places_along(&word, budget)?.swap_remove(position);
        for &line in places.iter().flat_map(|place| place.via.iter().chain([&place.line])) {
            listing[line].is_lit = true;
        }
        last = places.first().map(|place| (labels[position].clone(), place.line + 1));
    }
    let sequence = sequence_diagram(labels);
    let drawn = settings.number("traces");
    let has_reuse = listing.iter().any(|line| line.is_reused);
    Ok(Scene {
        listing,
        has_reuse,
        reference,
        drawn,
        traces,
        chosen,
        stepper,
        sequence,
        last,
        state,
    }
    .to_string())
}
