//! `minerbench mine`

use std::path::PathBuf;

use clap::Args;

use super::options::{LimitFlags, ReadFlags, Role, catalogue_help};
use super::output::{check_writable, note, print, protect_input, spinner, warn, write_file};
use super::own_miners::CommandFlags;
use super::{Result, Stop};
use crate::base::budget::{Budget, Exhausted};
use crate::base::diagnostic::{Diagnostic, counted, grouped};
use crate::base::parameters::descriptions;
use crate::base::random::Seed;
use crate::mining::miners::{self, MINERS, MineError};
use crate::mining::scoring::Assessment;
use crate::models::automata::{Nfa, TraceSet};
use crate::models::formats::{Applies, Reading, dot};
use crate::processes::external::External;

#[derive(Args)]
#[command(after_help = catalogue_help("Miners", &descriptions(MINERS)))]
pub(super) struct Mine {
    /// A file of traces
    traces: PathBuf,
    /// The miner with its parameters, such as ktail:k=3 [default: ktail]
    #[arg(long)]
    miner: Option<String>,
    #[command(flatten)]
    commands: CommandFlags,
    /// Where the model goes, as DOT [default: standard output]
    #[arg(long, value_name = "MODEL.dot")]
    out: Option<PathBuf>,
    /// Write the model as a program instead, which `blocks` can do
    #[arg(long)]
    pseudocode: bool,
    /// For miners that draw at random
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    reading: ReadFlags<Traces>,
    #[command(flatten)]
    limits: LimitFlags,
}

struct Traces;

impl Role for Traces {
    const NEVER: Option<Applies> = Some(Applies::ToModels);
}

impl Mine {
    pub fn execute(self) -> Result {
        let mut named = Vec::from_iter(self.miner.clone());
        let own = self.commands.resolve(&mut named)?;
        let miner = match &named[..] {
            [] => miners::choose("ktail"),
            [text] => External::choose_among(&own, text),
            _ => Err(Diagnostic::new("it must name the one --command that is given")),
        };
        let miner = miner.map_err(|error| error.in_field("--miner"))?;
        let limits = self.limits.limits()?;
        if let Some(out) = &self.out {
            protect_input(&self.traces, out)?;
            self.commands.files().try_for_each(|file| protect_input(&file, out))?;
            check_writable(out)?;
        }
        let traces = self.reading.read(&self.traces, Reading::into_traces)?.content;
        if traces.positive.is_empty() {
            return Err(Diagnostic::new("it has no positive trace to mine from")
                .in_file(self.traces.display())
                .into());
        }
        let waiting = spinner("Mining");
        let stop = |error| match error {
            MineError::Exhausted(reason) | MineError::Stopped(reason, _) => Stop::from(reason),
            other => Diagnostic::new(other.to_string()).in_field("--miner").into(),
        };
        let model =
            miner.value.mine(&traces, Seed::new(self.seed), &limits.start()).map_err(stop)?;
        // The model is worth having even if checking it takes too long.
        let (fit, accepts_all) = fit(&model, &traces, &limits.start()).unwrap_or_default();
        let doubt = if accepts_all {
            Ok(None)
        } else {
            Assessment::training_warning(&model, &traces, &limits.start())
        };
        drop(waiting);
        doubt.unwrap_or_default().iter().for_each(warn);
        let (states, transitions) = (
            counted(model.state_count(), "state"),
            counted(model.transition_count(), "transition"),
        );
        let account = format!("{} gave {states} and {transitions}.{fit}", miner.complete);
        let text = match self.pseudocode {
            true => miner.value.pseudocode(&traces, &limits.start()).map_err(stop)?.ok_or_else(
                || {
                    Diagnostic::new(format!("{} makes no program; `blocks` does", miner.label))
                        .in_field("--pseudocode")
                },
            )?,
            false => dot::write(&model),
        };
        if let Some(out) = &self.out {
            write_file(out, text)?;
            return Ok(print(account)?);
        }
        note(account);
        Ok(print(text.trim_end())?)
    }
}

/// How many of its own traces a model accepts, in words, and whether those are all positive ones.
fn fit(
    model: &Nfa,
    traces: &TraceSet,
    budget: &Budget,
) -> std::result::Result<(String, bool), Exhausted> {
    let accepted = |words| model.count_accepted(words, &traces.alphabet, budget);
    let (positive, negative) = (accepted(&traces.positive)?, accepted(&traces.negative)?);
    let share = |accepted, all, noun| format!("{} of {}", grouped(accepted), counted(all, noun));
    let text = match (traces.positive.len(), traces.negative.len()) {
        (all, 0) => share(positive, all, "trace"),
        (all, others) => format!(
            "{} and {}",
            share(positive, all, "positive trace"),
            share(negative, others, "negative trace")
        ),
    };
    Ok((format!(" The model accepts {text}."), positive == traces.positive.len()))
}
