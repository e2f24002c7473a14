//! `minerbench mine`

use std::path::{Path, PathBuf};

use clap::Args;

use super::check::counted_trace;
use super::options::{LimitFlags, ReadFlags, Role, catalogue_help};
use super::output::{
    check_writable, note, print, protect_input, refuse_picture, spinner, warn, write_file,
};
use super::own_miners::CommandFlags;
use super::{Result, Stop};
use crate::base::budget::{Budget, Exhausted};
use crate::base::diagnostic::{Diagnostic, counted, grouped};
use crate::base::parameters::descriptions;
use crate::base::random::Seed;
use crate::benchmark::experiment::warning_on_negatives;
use crate::benchmark::report::Diagram;
use crate::benchmark::report::check::what_is_left;
use crate::mining::checking::commonest_variants;
use crate::mining::conformance::{Outline, WHOLE};
use crate::mining::findings::Findings;
use crate::mining::miners::{self, MINERS, MineError, Unchosen};
use crate::mining::scoring::Assessment;
use crate::models::automata::{Mealy, Nfa, TraceSet, Weighted};
use crate::models::formats::{self, Applies, Content, Reading, Target};
use crate::processes::external::External;

#[derive(Args)]
#[command(after_help = catalogue_help("Miners", &descriptions(MINERS)))]
pub(super) struct Mine {
    /// A file of traces
    traces: PathBuf,
    /// The miner with its parameters, such as ktail:k=3 [default: ktail, or edsm:mealy=1 for a log of input/output]
    #[arg(long)]
    miner: Option<String>,
    #[command(flatten)]
    commands: CommandFlags,
    /// Where the model goes; the extension chooses DOT, JSON, aut, mcrl2 or Mermaid (mmd) [default: DOT on standard output]
    #[arg(long, value_name = "MODEL.dot")]
    out: Option<PathBuf>,
    /// Write the model as a program instead, which `blocks` can do
    #[arg(long)]
    pseudocode: bool,
    /// Hide rare behaviour, for as long as the model accepts this percentage of the traces
    #[arg(long, value_name = "PERCENT", conflicts_with = "pseudocode", value_parser = clap::value_parser!(u8).range(..=100))]
    keep: Option<u8>,
    /// Also write a diagram with counts, as DOT for Graphviz; without --keep it has as much as can be read
    #[arg(long, value_name = "DIAGRAM.dot")]
    diagram: Option<PathBuf>,
    /// Also list the N commonest distinct traces
    #[arg(long, value_name = "N")]
    variants: Option<usize>,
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
            [] => Ok(None),
            [text] => External::choose_among(&own, text).map(Some),
            _ => Err(Diagnostic::new("it must name the one --command that is given")),
        };
        let miner_flag = if own.is_empty() { "--miner" } else { "--command" };
        let named_miner = miner.map_err(|error| error.in_field("--miner"))?;
        let limits = self.limits.limits()?;
        for out in self.out.iter().chain(&self.diagram) {
            protect_input(&self.traces, out)?;
            self.commands.files().try_for_each(|file| protect_input(&file, out))?;
            refuse_picture(out)?;
            check_writable(out)?;
        }
        let place = |path: &Option<PathBuf>| std::path::absolute(path.as_ref()?).ok();
        if self.diagram.is_some() && place(&self.diagram) == place(&self.out) {
            return Err(Diagnostic::new("it must not be the file of --out")
                .in_field("--diagram")
                .into());
        }
        let Reading { content: traces, origins, .. } =
            self.reading.read(&self.traces, Reading::into_traces)?;
        if traces.positive.is_empty() {
            return Err(Diagnostic::new("it has no positive trace to mine from")
                .in_file(self.traces.display())
                .into());
        }
        let miner = match named_miner {
            Some(miner) => miner,
            None => {
                let unchosen = Unchosen::of(&traces, &origins.positive, &limits.start());
                unchosen.note.iter().for_each(note);
                unchosen.warning.iter().for_each(warn);
                miners::choose(unchosen.miner)?
            }
        };
        warning_on_negatives(&miner, &traces).into_iter().for_each(warn);
        let waiting = spinner("Mining");
        let stop = |error| match error {
            MineError::Exhausted(reason) | MineError::Stopped(reason, _) => Stop::from(reason),
            found @ MineError::Contradiction(_) => {
                Diagnostic::new(found.at(&origins.positive)).in_file(self.traces.display()).into()
            }
            other => Diagnostic::new(other.to_string()).in_field(miner_flag).into(),
        };
        let mined = miner.value.findings(&traces, Seed::new(self.seed), &limits.start());
        let Findings { model, weights, machine, pseudocode, notes } = mined.map_err(stop)?;
        // The model is worth having even if checking it takes too long.
        let (fit, accepts_all) = fit(&model, &traces, &limits.start()).unwrap_or_default();
        let doubt = if accepts_all {
            Ok(None)
        } else {
            Assessment::training_warning(&model, &traces, &limits.start())
        };
        drop(waiting);
        notes.iter().for_each(note);
        doubt.unwrap_or_default().iter().for_each(warn);
        let states = counted(model.state_count(), "state");
        let transitions = counted(model.transition_count(), "transition");
        let kind = if machine.is_some() { "a Mealy machine with " } else { "" };
        let mut account = format!("{} gave {kind}{states} and {transitions}.{fit}", miner.complete);
        let mut cut = None;
        if self.keep.is_some() || self.diagram.is_some() {
            let (words, labels) = (&traces.positive, &traces.alphabet);
            let keep = self.keep.or(machine.as_ref().map(|_| WHOLE));
            let outline = Outline::new(&model, words, labels, keep, &limits.start())?;
            let what = if self.keep.is_some() { "What is kept" } else { "The diagram" };
            account += &format!("\n{}", what_is_left(what, &outline, model.transition_count()));
            if let Some(path) = &self.diagram {
                write_diagram(path, &outline, machine.is_some())?;
            }
            cut = self.keep.filter(|&keep| keep < WHOLE).map(|_| outline.nfa);
        }
        if let Some(most) = self.variants {
            let (all, commonest) =
                commonest_variants(&traces, &origins.positive, most, &limits.start())?;
            account += &format!("\nThe log has {}. The commonest:", counted(all, "distinct trace"));
            account.extend(commonest.iter().map(|group| format!("\n{}", counted_trace(group))));
        }
        let text = match self.pseudocode {
            true => pseudocode.ok_or_else(|| {
                Diagnostic::new(format!(
                    "{} makes no program of these traces; `blocks` does",
                    miner.label
                ))
                .in_field("--pseudocode")
            })?,
            false => written(model, weights, machine, cut, self.out.as_deref())?,
        };
        if let Some(out) = &self.out {
            write_file(out, text)?;
            return Ok(print(account)?);
        }
        note(account);
        Ok(print(text.trim_end())?)
    }
}

/// The model, or what was cut from it, in the format that the name of its file asks for.
fn written(
    model: Nfa,
    weights: Option<Weighted>,
    machine: Option<Mealy>,
    cut: Option<Nfa>,
    out: Option<&Path>,
) -> std::result::Result<String, Diagnostic> {
    let target = out.map_or(Target::Dot, Target::of_path);
    match weights {
        Some(weights) if cut.is_none() => {
            target.note_on_weights().into_iter().for_each(warn);
            target.warnings(&Content::Fsa(model)).iter().for_each(warn);
            return formats::write_weighted(&weights, target);
        }
        Some(_) => warn("dropped the weights, since they are those of the whole model"),
        None => {}
    }
    let content = match cut {
        Some(part) => formats::part_of_model(part, machine.is_some()),
        None => machine.map_or(Content::Fsa(model), Content::Mealy),
    };
    target.warnings(&content).iter().for_each(warn);
    formats::write(&content, target)
}

fn write_diagram(
    path: &Path,
    outline: &Outline,
    is_machine: bool,
) -> std::result::Result<(), Diagnostic> {
    let mut diagram = Diagram::of_outline(outline);
    if is_machine {
        diagram = diagram.without_accepting();
    }
    if !diagram.is_whole {
        warn(format_args!(
            "there is no room for every transition, so the diagram has those of {} around the \
             start that fit; a lower --keep leaves fewer",
            counted(diagram.states_shown, "state")
        ));
    }
    write_file(path, diagram.dot)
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
