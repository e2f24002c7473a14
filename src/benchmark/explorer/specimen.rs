//! The one program that the views share.

use std::ops::Range;

use super::paths::paths;
use super::{MAX_CODE_BYTES, Refusal, Result, Settings, WEIGHTS};
use crate::base::budget::Budget;
use crate::base::diagnostic::{grouped, quoted};
use crate::base::parameters::spelled_out;
use crate::base::random::Seed;
use crate::mining::programs::{Class, GenerateError, Program, Sampling, System, generate};
use crate::models::automata::{Nfa, Symbol, TraceSet};
use crate::models::grammar::{self, Block, Line, Structure, Written};

/// Labels of a program, with reused blocks written out.
const MAX_PLACES: usize = 2000;
/// A page may repeat each label thousands of times.
const LONGEST_LABEL: usize = 60;
/// A small program often lacks what makes its class hard, so it is picked among this many.
const CANDIDATES: u32 = 150;

/// Where a program emits a label.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub line: usize,
    /// The `reuse` lines that lead to it.
    pub via: Vec<usize>,
}

pub struct Specimen {
    pub system: System,
    pub lines: Vec<Line>,
    /// As a spec names it; `None` for a written program.
    pub class: Option<String>,
    places: Vec<Place>,
    /// State `n + 1` is place `n`.
    by_place: Nfa,
}

impl Specimen {
    pub fn new(settings: &Settings, budget: &Budget) -> Result<Self> {
        let class = (!settings.has_code()).then(|| class_of(settings));
        let program = match &class {
            Some(class) => draw(class, settings, budget)?,
            None => parse(settings)?,
        };
        let by_place = grammar::to_nfa(program.structure(), program.alphabet(), budget)?;
        if by_place.state_count() > MAX_PLACES + 1 {
            return Err(Refusal::because(format!(
                "with its reused blocks written out, this program has more than the {} labels \
                 that the explorer shows",
                grouped(MAX_PLACES)
            )));
        }
        let lines = grammar::lines(program.structure(), program.alphabet());
        let mut places = Vec::new();
        add_places(&lines, 0..lines.len(), &[], &mut places);
        Ok(Self { system: System::of_program(program, budget)?, lines, class, places, by_place })
    }

    pub fn pseudocode(&self) -> String {
        self.system.program.iter().map(crate::mining::programs::pseudocode).collect()
    }

    /// Draws traces by the strategy of the settings.
    pub fn traces(&self, settings: &Settings, budget: &Budget) -> Result<TraceSet> {
        let strategy =
            format!("{}:negatives={}", settings.text("strategy"), settings.text("negatives"));
        self.traces_by(&strategy, settings.number("traces"), budget)
    }

    pub(super) fn traces_by(
        &self,
        strategy: &str,
        count: usize,
        budget: &Budget,
    ) -> Result<TraceSet> {
        let structure = self.system.program.as_ref().map(Program::structure);
        let shortest = structure.map_or(0, |it| it.length_range().0);
        let bound = self.system.max_length;
        if shortest > bound {
            return Err(Refusal::because(format!(
                "this program's shortest trace has {shortest} labels, and Longest trace is \
                 {bound}; raise that, or shorten the program"
            )));
        }
        self.system.traces(Sampling::choose(strategy)?.value, count, budget).map_err(refusal)
    }

    /// The program's own symbols for a trace that was drawn from it.
    pub fn word(&self, labels: &[String]) -> Vec<Symbol> {
        labels.iter().filter_map(|label| self.by_place.alphabet().symbol(label)).collect()
    }

    /// For each label of a trace, the places that can have emitted it. Two branches may spell
    /// the same, so there can be several.
    pub fn places_along(&self, word: &[Symbol], budget: &Budget) -> Result<Vec<Vec<&Place>>> {
        let states = paths(&self.by_place, word, budget)?.into_iter().skip(1);
        Ok(states
            .map(|at| at.iter().map(|state| &self.places[state.index() - 1]).collect())
            .collect())
    }
}

fn add_places(lines: &[Line], range: Range<usize>, via: &[usize], places: &mut Vec<Place>) {
    for line in range {
        if let Some(reused) = lines[line].reuses.clone() {
            add_places(lines, reused, &[via, &[line]].concat(), places);
        }
        places.extend(std::iter::repeat_n(Place { line, via: via.to_vec() }, lines[line].labels));
    }
}

fn class_of(settings: &Settings) -> String {
    let sizes = [
        ("objects", "objects"),
        ("max_depth", "depth"),
        ("max_children", "children"),
        ("max_length", "length"),
    ];
    let mut parameters = sizes.map(|(parameter, name)| (parameter, settings.text(name))).to_vec();
    parameters.push(("admission_traces", "10".to_owned()));
    if !WEIGHTS.iter().any(|name| settings.is_changed(name)) {
        return spelled_out(&settings.text("class"), parameters);
    }
    parameters.extend(WEIGHTS.map(|name| (name, settings.probability(name).to_string())));
    spelled_out("explored", parameters)
}

/// The first candidate that shows the most of what its class allows, and if possible is short.
fn draw(class: &str, settings: &Settings, budget: &Budget) -> Result<Program> {
    if WEIGHTS[..5].iter().all(|name| settings.number(name) == 0) {
        return Err(Refusal::because("a program cannot be all reuse; raise another slider"));
    }
    let class = Class::choose(class)?.value;
    let seed = Seed::new(settings.number("program") as u64);
    let allowed = ["alt", "opt", "loop", "existing"].map(|name| settings.number(name) > 0);
    let most_lines = settings.number("length") / 2;
    let lacking = |program: &Program| {
        let shown = features(program.structure());
        let kinds =
            allowed.iter().zip(shown).filter(|&(&is_allowed, is_shown)| is_allowed && !is_shown);
        let is_long = grammar::lines(program.structure(), program.alphabet()).len() > most_lines;
        2 * kinds.count() + usize::from(is_long)
    };
    let mut best = generate(&class, seed, 0, budget).map_err(refusal)?;
    for index in 1..CANDIDATES {
        if lacking(&best) == 0 {
            break;
        }
        match generate(&class, seed, index, budget) {
            Ok(other) if lacking(&other) < lacking(&best) => best = other,
            Ok(_) => {}
            Err(GenerateError::Exhausted(reason)) => return Err(reason.into()),
            Err(_) => break,
        }
    }
    Ok(best)
}

/// Whether it has a choice, an option, a loop and reuse.
fn features(structure: &Structure) -> [bool; 4] {
    let has = |is_kind: fn(&Block) -> bool| structure.blocks.iter().any(is_kind);
    [
        has(|block| matches!(block, Block::Alt(_))),
        has(|block| matches!(block, Block::Opt(_))),
        has(|block| matches!(block, Block::Loop(_))),
        structure.uses().iter().any(|&uses| uses > 1),
    ]
}

fn parse(settings: &Settings) -> Result<Program> {
    let code = settings.text("code");
    if code.len() > MAX_CODE_BYTES {
        return Err(Refusal::because(format!(
            "the explorer keeps a program in its URL, and so takes at most {} bytes; the library \
             takes longer ones",
            grouped(MAX_CODE_BYTES)
        )));
    }
    let written = Written::parse(&code)?;
    let seed = Seed::new(settings.number("program") as u64);
    if let Some(long) = written.alphabet().labels().find(|it| it.chars().count() > LONGEST_LABEL) {
        let long = quoted(long);
        return Err(Refusal::because(format!(
            "{long} is longer than the {LONGEST_LABEL} characters that the explorer shows"
        )));
    }
    Ok(Program::written(&written, settings.number("length"), seed))
}

fn refusal(error: GenerateError) -> Refusal {
    match error {
        GenerateError::Exhausted(reason) => reason.into(),
        GenerateError::NoProgram { .. } => Refusal::because(
            "programs with these settings run too long; lower Sequence, Loop, Depth or \
             Breadth, or raise Longest trace",
        ),
        other => Refusal::because(other),
    }
}
