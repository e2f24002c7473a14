//! How `minerbench learn` learns: by a learner with an oracle, or as a nondeterministic machine.

use std::path::PathBuf;

use clap::Args;

use crate::base::budget::Budget;
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::{Notation, choose};
use crate::base::random::Seed;
use crate::cli::options::catalogue_help;
use crate::cli::own_miners::CommandFlags;
use crate::learning::nondeterministic::{self, NONDETERMINISTIC, Settings};
use crate::learning::{Assurance, DEFAULT_LEARNER, DEFAULT_ORACLE, LearnError, Report, Session};
use crate::models::automata::{Mealy, Model};
use crate::processes::external::External;
use crate::processes::live::{Method, Subject};

#[derive(Args)]
pub(super) struct MethodFlags {
    /// The learner with its parameters [default: that of --command, or else lsharp, or
    /// nondeterministic for a file with such a machine]
    #[arg(long)]
    learner: Option<String>,
    /// What tests each hypothesis, such as wp:extra_states=2 [default: that of --command, or else guided]
    #[arg(long)]
    oracle: Option<String>,
    /// For the random tests
    #[arg(long, default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    commands: CommandFlags,
}

/// What the flags come to.
pub(super) struct Chosen {
    /// It has every parameter spelled out, and so has `oracle`.
    pub learner: String,
    /// `nondeterministic` has tests of its own, and so no oracle.
    pub oracle: Option<String>,
    pub seed: u64,
    way: Way,
}

enum Way {
    Deterministic(Method),
    Nondeterministic(Settings),
}

/// A session of either sort.
pub(super) enum Run<'a> {
    Deterministic(Box<Session<'a>>),
    Nondeterministic(Box<nondeterministic::Session<'a>>),
}

pub(super) fn nondeterministic_help() -> String {
    catalogue_help("For a system that has choices", &[NONDETERMINISTIC.description])
}

impl MethodFlags {
    /// The files of its commands.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.commands.files()
    }

    /// Whether neither a learner nor an oracle is named.
    pub fn is_default(&self) -> bool {
        self.learner.is_none() && self.oracle.is_none() && self.commands.is_empty()
    }

    /// The learner and the oracle may each be a command.
    pub fn choose(&self) -> Result<Chosen, Diagnostic> {
        let mut learners = Vec::from_iter(self.learner.clone());
        let mut oracles = Vec::from_iter(self.oracle.clone());
        let own = self.commands.resolve_for_learning(&mut learners, &mut oracles)?;
        let learner = the_one("learner", &learners)?.unwrap_or(DEFAULT_LEARNER);
        let oracle = the_one("oracle", &oracles)?;
        let names_it = |it: Notation| it.name == NONDETERMINISTIC.description.name;
        if Notation::parse(learner).is_ok_and(names_it) && External::find(&own, learner).is_none() {
            let refusal = Diagnostic::new("`nondeterministic` has tests of its own");
            return oracle
                .map_or(self.nondeterministic(learner), |_| Err(refusal.in_field("--oracle")));
        }
        let learner =
            External::choose_learner_among(&own, learner).map_err(|it| it.in_field("--learner"))?;
        let oracle = External::choose_oracle_among(&own, oracle.unwrap_or(DEFAULT_ORACLE))
            .map_err(|it| it.in_field("--oracle"))?;
        let method =
            Method { learner: learner.value, oracle: oracle.value, seed: Seed::new(self.seed) };
        Ok(Chosen {
            learner: learner.complete,
            oracle: Some(oracle.complete),
            seed: self.seed,
            way: Way::Deterministic(method),
        })
    }

    pub fn usual_for_nondeterministic(&self) -> Result<Chosen, Diagnostic> {
        self.nondeterministic(NONDETERMINISTIC.description.name)
    }

    fn nondeterministic(&self, text: &str) -> Result<Chosen, Diagnostic> {
        let choice =
            choose(&[NONDETERMINISTIC], "learner", text).map_err(|it| it.in_field("--learner"))?;
        let way = Way::Nondeterministic(choice.value);
        Ok(Chosen { learner: choice.complete, oracle: None, seed: self.seed, way })
    }
}

fn the_one<'a>(noun: &str, named: &'a [String]) -> Result<Option<&'a str>, Diagnostic> {
    if let [first, second, ..] = named {
        let cause =
            format!("one {noun} runs at a time, and both `{first}` and `{second}` are named");
        return Err(Diagnostic::new(cause).in_field("--command"));
    }
    Ok(named.first().map(String::as_str))
}

impl Chosen {
    pub fn is_nondeterministic(&self) -> bool {
        matches!(self.way, Way::Nondeterministic(_))
    }

    /// Whether it makes use of a previous model.
    pub fn is_adaptive(&self) -> bool {
        matches!(&self.way, Way::Deterministic(method) if method.learner.is_adaptive())
    }

    pub fn start<'a>(
        &self,
        subject: &'a mut Subject,
        inputs: &[String],
        previous: Option<Mealy>,
        budget: &'a Budget,
    ) -> Result<Run<'a>, LearnError> {
        match &self.way {
            Way::Deterministic(method) => {
                let mut session = subject.session(inputs, method, budget)?;
                if let Some(previous) = previous {
                    session.start_from(previous);
                }
                Ok(Run::Deterministic(Box::new(session)))
            }
            Way::Nondeterministic(settings) => {
                let seed = Seed::new(self.seed);
                let session = subject.nondeterministic_session(inputs, *settings, seed, budget)?;
                Ok(Run::Nondeterministic(Box::new(session)))
            }
        }
    }
}

impl Run<'_> {
    pub fn round(&mut self) -> Result<Option<Assurance>, LearnError> {
        match self {
            Self::Deterministic(session) => session.round(),
            Self::Nondeterministic(session) => session.round(),
        }
    }

    pub fn report(&self) -> Report {
        match self {
            Self::Deterministic(session) => session.report(),
            Self::Nondeterministic(session) => session.report(),
        }
    }

    pub fn model(&self) -> Model {
        match self {
            Self::Deterministic(session) => session.model_of_its_kind(),
            Self::Nondeterministic(session) => Model::Mealy(session.model()),
        }
    }
}
