//! An active learner, round by round.

use askama::Template;

use super::parts::{Stepper, drawing};
use crate::base::budget::Budget;
use crate::benchmark::experiment::ExampleMachine;
use crate::benchmark::explorer::{Result, Round, Settings, learn};
use crate::benchmark::report::Marks;
use crate::models::automata::Mealy;
use crate::web::pages::drawing::Drawing;
use crate::web::pages::wording;

#[derive(Template)]
#[template(path = "explore/learner.html")]
struct Scene<'a> {
    summary: &'static str,
    stepper: Stepper,
    round: &'a Round,
    hypothesis: Drawing,
    system: Drawing,
}

pub(super) fn render(settings: &Settings, budget: &Budget) -> Result<String> {
    let (system, rounds) = learn(settings, budget)?;
    let stepper = Stepper::new(["round", "Round"], [1, rounds.len()], settings);
    let round = &rounds[stepper.value - 1];
    let drawn = |[side, title]: [_; 2], machine: &Mealy| {
        drawing([side, title], &machine.to_nfa(), &Marks::default(), &[], settings)
            .of_machine(title)
    };
    Ok(Scene {
        summary: ExampleMachine::find(&settings.text("machine")).map_or("", |it| it.summary),
        hypothesis: drawn(["model", "2. Hypothesis"], &round.hypothesis),
        system: drawn(["reference", "Inside the black box"], &system),
        stepper,
        round,
    }
    .to_string())
}
