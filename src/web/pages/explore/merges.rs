//! KTail's merges, one at a time.

use askama::Template;

use super::parts::{CodeLine, Stepper, drawing, listing};
use crate::base::budget::Budget;
use crate::benchmark::explorer::{Merges, Result, Settings, Specimen};
use crate::mining::scoring::Assessment;
use crate::models::automata::StateId;
use crate::web::pages::drawing::Drawing;
use crate::web::pages::wording;

#[derive(Template)]
#[template(path = "explore/merges.html")]
struct Scene {
    k: usize,
    merges: Merges,
    stepper: Stepper,
    first_wrong: Option<usize>,
    /// Before and after the merge, or only the chains.
    drawings: Vec<Drawing>,
    assessment: Assessment,
    /// The scores after all the merges.
    last: Assessment,
    listing: Vec<CodeLine>,
}

pub(super) fn render(specimen: &Specimen, settings: &Settings, budget: &Budget) -> Result<String> {
    let k = settings.number("k");
    let merges = Merges::new(&specimen.traces(settings, budget)?, k);
    let stepper = Stepper::new(["merge", "Merge"], [0, merges.list.len()], settings);
    let merge = stepper.value.checked_sub(1).map(|index| &merges.list[index]);
    let drawn = |names, count| -> Result<_> {
        let stage = merges.after(count, specimen, budget)?;
        let states = merge.iter().flat_map(|merge| [merge.kept, merge.dropped]);
        let lit = states.filter_map(|state| stage.marks.numbers.binary_search(&state).ok());
        let lit: Vec<_> = lit.map(StateId::new).collect();
        Ok((drawing(names, &stage.model, &stage.marks, &lit, settings), stage))
    };
    let title = if merge.is_some() { "After the merge" } else { "The traces as chains" };
    let (now, stage) = drawn(["model", title], stepper.value)?;
    let before =
        merge.map(|_| drawn(["reference", "Before the merge"], stepper.value - 1)).transpose()?;
    Ok(Scene {
        k,
        drawings: before.map(|(drawing, _)| drawing).into_iter().chain([now]).collect(),
        first_wrong: merges.first_wrong(specimen, budget)?,
        assessment: stage.assessment(specimen, budget)?,
        last: merges.after(stepper.most, specimen, budget)?.assessment(specimen, budget)?,
        listing: listing(&specimen.lines),
        stepper,
        merges,
    }
    .to_string())
}
