//! The specs that the form for an experiment or a challenge starts with.

use serde::Deserialize;

use super::home;
use crate::base::parameters::spelled_out;
use crate::benchmark::experiment::{RANDOM_MACHINES, Spec, SystemInfo};
use crate::benchmark::suite;
use crate::learning::{DEFAULT_LEARNER, DEFAULT_ORACLE, choose_oracle};
use crate::mining::programs::PRESETS;
use crate::processes::external::{MinerInfo, Role, Version};
use crate::server::app::App;
use crate::web::error::Result;
use crate::web::sources::library_entry;

/// What the form starts from.
#[derive(Deserialize)]
pub(super) struct StartingPoint {
    example: Option<String>,
    suite: Option<String>,
    class: Option<String>,
    from: Option<i64>,
    item: Option<i64>,
    miner: Option<i64>,
    #[serde(default)]
    pub learners: bool,
}

fn starter(name: &str, programs: Option<u32>) -> Spec {
    Spec {
        name: name.to_owned(),
        classes: PRESETS.iter().map(|preset| preset.name.to_owned()).collect(),
        programs,
        miners: ["ktail:k=2", "ktail:k=3", "ktail:k=5"].map(String::from).into(),
        ..Spec::default()
    }
}

/// A log alone gets one pass over its folds. Real logs are varied, so a large k only remembers them.
fn starter_on_log(SystemInfo { log, log_traces, .. }: &SystemInfo) -> Spec {
    let folds = Spec::default().folds;
    let rounds = log_traces.map_or(folds, |traces| traces.min(folds as usize) as u32);
    let measures =
        [("length", log.has_reference), ("held-out", log.has_test || !log.has_reference)];
    let measures = measures.into_iter().filter(|&(_, applies)| applies);
    Spec {
        programs: log.is_cross_validated().then_some(rounds),
        miners: ["auto", "ktail:k=1", "ktail:k=2", "markov"].map(String::from).into(),
        measures: measures.map(|(name, _)| name.to_owned()).collect(),
        ..Spec::default()
    }
}

/// The default oracle with its parameters spelled out, as its box says it.
fn usual_oracle() -> String {
    choose_oracle(DEFAULT_ORACLE).map_or(DEFAULT_ORACLE.to_owned(), |choice| choice.complete)
}

fn starter_of_learners() -> Spec {
    Spec {
        classes: vec![spelled_out(
            RANDOM_MACHINES.name,
            RANDOM_MACHINES.parameters.iter().map(|it| (it.name, it.default)),
        )],
        programs: Some(20),
        learners: ["lsharp", "ttt", "kv"].map(String::from).into(),
        oracles: vec![usual_oracle(), "perfect".to_owned()],
        ..Spec::default()
    }
}

pub(super) fn starter_of_challenge(learners: bool) -> Spec {
    let name = "Untitled challenge";
    if !learners {
        return starter(name, Some(10));
    }
    Spec {
        name: name.to_owned(),
        // Hidden machines are compared in groups of five, and a test of three needs seven groups.
        programs: Some(40),
        oracles: vec![usual_oracle()],
        ..starter_of_learners()
    }
}

pub(super) fn starter_of_experiment(learners: bool) -> Spec {
    if learners { starter_of_learners() } else { starter(&Spec::default().name, None) }
}

fn starter_with_program(version: &Version) -> Spec {
    let manifest = &version.manifest;
    let defaults = manifest.parameters.iter().flatten().map(|(name, it)| (name, &it.default));
    let own = spelled_out(&version.full_name(), defaults);
    let name = &manifest.name;
    match manifest.kind {
        Role::Oracle => Spec {
            name: format!("{name} against {DEFAULT_ORACLE}"),
            learners: vec![DEFAULT_LEARNER.to_owned()],
            oracles: vec![usual_oracle(), own],
            ..starter_of_learners()
        },
        Role::Learner => Spec {
            name: format!("{name} against L#"),
            learners: vec!["lsharp".to_owned(), own],
            ..starter_of_learners()
        },
        Role::Miner => Spec {
            miners: vec!["ktail:k=3".to_owned(), own],
            ..starter(&format!("{name} against KTail"), Some(20))
        },
    }
}

#[derive(Default)]
pub(super) struct Start {
    pub spec: Spec,
    /// Whether the spec is an experiment's or a ready-made one, which must stay as it is written.
    pub is_copy: bool,
    /// The uploaded programs that the copied experiment ran.
    pub programs: Vec<MinerInfo>,
    /// The names of the systems that a copy is without, since the library does not have them.
    pub lacking: Vec<String>,
}

impl Start {
    fn new(spec: Spec) -> Self {
        Self { spec, ..Self::default() }
    }

    fn ready_made(spec: Spec) -> Self {
        Self { is_copy: true, ..Self::new(spec) }
    }

    async fn of_experiment(app: &App, id: i64) -> Result<Self> {
        let experiment = app.experiment(id).await?;
        let mut systems = Vec::new();
        let mut lacking = Vec::new();
        for (system, entry) in experiment.systems.iter().zip(&experiment.spec.systems) {
            match app.entry_for(system, entry).await? {
                Some(entry) => systems.push(entry),
                None => lacking.push(system.name.clone()),
            }
        }
        let programs = experiment.spec.programs;
        let spec = Spec { systems, programs, ..experiment.plan()?.spec_to_edit() };
        Ok(Self { spec, is_copy: true, programs: experiment.miners, lacking })
    }

    async fn of_item(app: &App, id: i64) -> Result<Self> {
        let item = app.item(id).await?;
        let usual = match app.info_of_item(&item).await? {
            info if info.is_machine => starter_of_learners(),
            info if info.log_traces.is_some() => starter_on_log(&info),
            _ => starter_of_experiment(false),
        };
        let systems = vec![library_entry(id).into()];
        Ok(Self::new(Spec { name: item.name, classes: Vec::new(), systems, ..usual }))
    }

    pub async fn at(app: &App, point: StartingPoint) -> Result<Self> {
        Ok(match point {
            StartingPoint { from: Some(id), .. } => Self::of_experiment(app, id).await?,
            StartingPoint { example: Some(slug), .. } => {
                Self::ready_made(home::example(&slug)?.spec()?)
            }
            StartingPoint { suite: Some(name), .. } => {
                let spec = suite::starter(suite::find(&name)?)?;
                // The form could do nothing with a suite that has not been fetched.
                app.writer()?;
                app.outline(spec.clone()).await?;
                Self::ready_made(spec)
            }
            StartingPoint { item: Some(id), .. } => Self::of_item(app, id).await?,
            StartingPoint { miner: Some(id), .. } => {
                Self::new(starter_with_program(&app.miner(id).await?.version))
            }
            StartingPoint { class: Some(class), .. } => {
                Self::new(Spec { classes: vec![class], ..starter_of_experiment(false) })
            }
            StartingPoint { learners, .. } => Self::new(starter_of_experiment(learners)),
        })
    }
}
