//! `minerbench score`

use std::path::PathBuf;

use clap::Args;
use clap::builder::RangedU64ValueParser;
use serde::Serialize;

use super::options::{LimitFlags, ReadFlags, Role, catalogue_help, label_map, propose_map};
use super::output::{print, print_json, spinner, warn};
use super::{Result, Stop};
use crate::base::budget::Exhausted;
use crate::base::diagnostic::counted;
use crate::base::parameters::descriptions;
use crate::base::random::Seed;
use crate::benchmark::report::figures::{interval, score};
use crate::mining::scoring::{self, Assessment, MAX_LENGTH_BOUND, Measure, assess, first_labels};
use crate::models::formats::{Applies, LabelMap, Reading};
use crate::models::grammar::spell_trace;

#[derive(Args)]
#[command(after_help = catalogue_help("Measures", &descriptions(scoring::measures())))]
pub(super) struct Score {
    /// The automaton or machine that is right
    #[arg(long, value_name = "FILE")]
    reference: PathBuf,
    /// The automaton or machine to score
    #[arg(long, value_name = "FILE")]
    model: PathBuf,
    /// How traces are weighed
    #[arg(long, default_value = "length")]
    measure: String,
    /// The longest trace that counts [default: 100, or what it takes to reach every transition of the reference and every mistake of the model]
    #[arg(long, value_parser = RangedU64ValueParser::<usize>::new().range(0..=MAX_LENGTH_BOUND as u64))]
    max_length: Option<usize>,
    /// For estimates
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Renames the model's labels first, with one `from => to` a line
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// The traces that the model was mined from, to warn if it rejects most of them
    #[arg(long, value_name = "FILE")]
    traces: Option<PathBuf>,
    /// Print JSON, which also has the scores at each length
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    reference_reading: ReadFlags<Reference>,
    #[command(flatten)]
    model_reading: ReadFlags<Model>,
    #[command(flatten)]
    traces_reading: ReadFlags<Training>,
}

struct Reference;
struct Model;
struct Training;

impl Role for Reference {
    const PREFIX: &str = "reference-";
    const HEADING: &str = "Reading the reference";
    const NEVER: Option<Applies> = Some(Applies::ToTraces);
}

impl Role for Model {
    const PREFIX: &str = "model-";
    const HEADING: &str = "Reading the model";
    const NEVER: Option<Applies> = Some(Applies::ToTraces);
}

impl Role for Training {
    const PREFIX: &str = "traces-";
    const HEADING: &str = "Reading the traces";
    const NEVER: Option<Applies> = Some(Applies::ToModels);
}

impl Score {
    pub fn execute(self) -> Result {
        let measure =
            Measure::choose(&self.measure).map_err(|error| error.in_field("--measure"))?;
        let limits = self.limits.limits()?;
        let reference = self.reference_reading.read(&self.reference, Reading::into_language)?;
        let model = self.model_reading.read(&self.model, Reading::into_language)?;
        let mut doubts = Vec::new();
        if let Some(path) = &self.traces {
            let traces = self.traces_reading.read(path, Reading::into_traces)?.content;
            let mined = model.for_traces(&traces.alphabet);
            doubts.extend(Assessment::training_warning(&mined, &traces, &limits.start())?);
        }
        let map = self.map.as_ref().map(|path| label_map(path, &mut doubts)).transpose()?;
        let mapped = model.for_reference(&reference, &map.unwrap_or_default(), &mut doubts);
        let waiting = spinner("Scoring");
        let seed = Seed::new(self.seed);
        let mut assessment =
            assess(&reference.content, &mapped, &measure, self.max_length, seed, &limits.start())
                .map_err(unscored)?;
        drop(waiting);
        assessment.warnings.extend(doubts);
        assessment.warnings.iter().for_each(warn);
        let suggested_map = LabelMap::suggest(mapped.alphabet(), reference.content.alphabet());
        propose_map(&suggested_map);
        for (side, warnings) in [("reference", reference.warnings), ("model", model.warnings)] {
            assessment.warnings.extend(warnings.iter().map(|warning| format!("{side}: {warning}")));
        }
        Ok(match self.json {
            true => print_json(&Printed { assessment, suggested_map }),
            false => print(for_people(&assessment)),
        }?)
    }
}

#[derive(Serialize)]
struct Printed {
    #[serde(flatten)]
    assessment: Assessment,
    suggested_map: String,
}

fn unscored(reason: Exhausted) -> Stop {
    match reason {
        Exhausted::Reach { .. } => Stop::Unfinished(format!(
            "{reason}; give --max-length to score only shorter traces, or choose --measure entropy"
        )),
        other => other.into(),
    }
}

fn for_people(assessment: &Assessment) -> String {
    let Assessment { score: found, wrong_traces: wrong, .. } = assessment;
    let mut lines =
        Vec::from_iter(assessment.metrics.iter().map(|(name, it)| format!("{name}  {it}")));
    lines.extend([
        format!("precision  {} {}", score(&found.precision), interval(&found.precision_interval)),
        format!("recall     {} {}", score(&found.recall), interval(&found.recall_interval)),
        format!("f1         {}", score(&found.f1)),
        format!(
            "size       {}, {}",
            counted(assessment.states, "state"),
            counted(assessment.transitions, "transition")
        ),
        assessment.method(),
    ]);
    let unshared = &assessment.unshared_labels;
    for (side, labels) in
        [("model", &unshared.only_in_model), ("reference", &unshared.only_in_reference)]
    {
        if !labels.is_empty() {
            lines.push(format!("Labels that only the {side} has: {}", first_labels(labels)));
        }
    }
    for (verb, traces) in [("accepts", &wrong.accepted), ("rejects", &wrong.rejected)] {
        if !traces.is_empty() {
            let which = if wrong.exact { "The shortest traces" } else { "Some traces" };
            lines.push(format!("\n{which} that the model wrongly {verb}:"));
        }
        lines.extend(traces.iter().map(|trace| {
            match spell_trace(&trace.labels).replace(char::is_control, "\u{fffd}") {
                text if text.is_empty() => "  (the empty trace)".to_owned(),
                text => format!("  {text}"),
            }
        }));
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}
