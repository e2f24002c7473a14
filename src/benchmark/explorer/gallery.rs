//! Classes A to G, each with an example and with what an experiment measures of it.

use std::num::NonZero;
use std::sync::{Arc, LazyLock};

use super::{Playground, Result, Settings, Specimen, View};
use crate::base::budget::{Budget, Cancellation};
use crate::benchmark::experiment::{self, Plan, Setting, Spec};
use crate::benchmark::report::{Cell, Summary};
use crate::mining::programs::{PRESETS, Preset};

const EXAMPLES_TRIED: u32 = 20;
/// These are Markdown, and follow the order of [`PRESETS`].
const DESCRIPTIONS: [&str; PRESETS.len()] = [
    "Calls follow and contain each other, and nothing is ever decided. The program has a single \
     [trace](#trace), so remembering it is enough.",
    "Still a single trace, but a block runs in several places. A [miner](#miner) that looks only a few \
     labels ahead takes those places for one, and invents a loop or a short cut.",
    "Some blocks are optional, or one of several. Choices multiply, so the traces at hand show only some \
     combinations, and a miner has to [generalise](#generalising).",
    "The choices of C with the [reuse](#reuse) of B. Generalising boldly confuses the reused blocks, and \
     generalising timidly misses combinations.",
    "Loops give a program endless traces. No set of traces shows them all, so a miner that only remembers \
     has poor [recall](#recall).",
    "A loop repeats a block, and so does reuse. From a few labels the two look alike, and taking reuse \
     for a loop costs [precision](#precision).",
    "Everything at once, as in real code. No look-ahead suits both the loops, which need a short one, and \
     the reused blocks, which need a long one.",
];

pub struct Exhibit {
    pub preset: &'static Preset,
    pub description: &'static str,
    pub example: Specimen,
    /// The settings that show the example.
    pub query: String,
    /// One for each miner.
    pub cells: Vec<Cell>,
}

pub struct Gallery {
    pub plan: Arc<Plan>,
    pub exhibits: Vec<Exhibit>,
}

impl Gallery {
    /// The first call runs the experiment, which takes about a second.
    pub fn get() -> Result<&'static Self> {
        static GALLERY: LazyLock<Result<Gallery>> =
            LazyLock::new(|| Cancellation::detached().cover(Gallery::measure));
        GALLERY.as_ref().map_err(Clone::clone)
    }

    fn measure() -> Result<Self> {
        let plan =
            Arc::new(Plan::new(Spec::from_toml(include_str!("../../../examples/gallery.toml"))?)?);
        let mut summary = Summary::new(plan.clone());
        let threads = std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN);
        experiment::run(&plan, threads, |rows| -> Result<()> {
            rows.iter().for_each(|row| summary.add(row));
            Ok(())
        })?;
        let exhibit = |(class, (preset, description)): (usize, (&'static Preset, _))| {
            let (example, query) = example_of(preset)?;
            let cell = |miner| {
                summary.cell(Setting { class, entrant: miner, ..Setting::default() }, 0).clone()
            };
            Ok(Exhibit {
                preset,
                description,
                example,
                query,
                cells: (0..plan.entrants().len()).map(cell).collect(),
            })
        };
        let exhibits =
            PRESETS.iter().zip(DESCRIPTIONS).enumerate().map(exhibit).collect::<Result<_>>()?;
        Ok(Self { plan, exhibits })
    }
}

/// In a small program, reuse may happen to be harmless. The example is one in which it is not.
fn example_of(preset: &Preset) -> Result<(Specimen, String)> {
    let (budget, [.., reuse]) = (Budget::unlimited(), preset.probabilities);
    let mut program = 1;
    loop {
        let query = format!("class={}&program={program}", preset.name);
        let settings = Settings::new(View::Miner).with_query(&query)?;
        let example = Specimen::new(&settings, &budget)?;
        let is_fooled = !Playground::new(&example, &settings, &budget)?.surplus.is_empty();
        if is_fooled == (reuse > 0.0) || program == EXAMPLES_TRIED {
            return Ok((example, query));
        }
        program += 1;
    }
}
