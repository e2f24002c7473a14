//! A miner's playground.

use askama::Template;

use super::parts::{CodeLine, distinct, drawing, encoded, listing};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::benchmark::explorer::{Playground, Result, Settings, Specimen, Verdict};
use crate::benchmark::report::Marks;
use crate::models::automata::Nfa;
use crate::models::grammar::{parse_trace, spell_trace};
use crate::web::pages::drawing::Drawing;
use crate::web::pages::wording;

const TRACES_SHOWN: usize = 20;
const NEXT_LABELS_SHOWN: usize = 12;

#[derive(Template)]
#[template(path = "explore/miner.html")]
struct Scene {
    miner: String,
    found: Playground,
    drawings: [Drawing; 2],
    listing: Vec<CodeLine>,
    traces: Vec<(Vec<String>, usize)>,
    typed: String,
    labels: std::result::Result<Vec<String>, Diagnostic>,
    /// What the reference and the model say of the typed trace.
    verdicts: [Verdict; 2],
}

impl Scene {
    fn verdict(&self, side: usize, labels: &[String]) -> String {
        let Verdict { is_accepted, read, .. } = self.verdicts[side];
        match labels.get(read) {
            _ if is_accepted => "accepts it".to_owned(),
            Some(label) => {
                format!("rejects it at label {}, {}", read + 1, quoted(label).replace('`', ""))
            }
            None => "rejects it, as a trace cannot end there".to_owned(),
        }
    }

    /// Each label that either automaton can go on with, and the button's value that adds it.
    fn next_labels(&self, labels: &[String]) -> Vec<(&String, String)> {
        let next = self.verdicts[0].next.union(&self.verdicts[1].next).take(NEXT_LABELS_SHOWN);
        next.map(|label| (label, encoded(&spell_trace(labels.iter().chain([label]))))).collect()
    }
}

pub(super) fn render(specimen: &Specimen, settings: &Settings, budget: &Budget) -> Result<String> {
    let found = Playground::new(specimen, settings, budget)?;
    let typed = settings.text("typed");
    let (reference, labels): (&Nfa, _) = (&specimen.system.reference, parse_trace(&typed));
    let word = labels.as_deref().unwrap_or_default();
    let verdicts =
        [Verdict::new(reference, word, budget)?, Verdict::new(&found.model, word, budget)?];
    let lit = |side: usize| if word.is_empty() { &[][..] } else { &verdicts[side].states };
    let drawings = [
        drawing(
            ["reference", "Reference"],
            reference,
            found.missing.as_ref().unwrap_or(&Marks::default()),
            lit(0),
            settings,
        ),
        drawing(["model", "Mined model"], &found.model, &found.surplus, lit(1), settings),
    ];
    let listing = listing(&specimen.lines);
    let traces = distinct(&found.traces);
    let miner = settings.text("miner");
    Ok(Scene { miner, found, drawings, listing, traces, typed, labels, verdicts }.to_string())
}
