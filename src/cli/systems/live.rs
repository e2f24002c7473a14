//! The live systems that a spec names, in the shell.

use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, DiagnosticKind, counted, quoted};
use crate::benchmark::experiment::{
    EvidenceKind, Limits, MACHINES, Plan, Spec, Supplied, SystemEntry, model_json,
};
use crate::cli::output::note;
use crate::cli::subjects::learning_spinner;
use crate::learning::{DEFAULT_LEARNER, LearnError};
use crate::processes::external::External;
use crate::processes::live::{LiveSystem, Method, Source, Subject};
use crate::server::app::NamedSystem;

/// Every trial is judged by the first model, so that is tested far longer than usual.
const THOROUGH_ORACLE: &str = "guided:effort=500";

/// They are those of `minerbench learn`, and not of one trial.
const LIMITS: Limits = Limits { seconds: 3600.0, megabytes: 4096 };

/// Learning a live system may take hours, so what is wrong with the spec has to show before that.
pub(super) fn check_named(
    spec: &Spec,
    named: &[NamedSystem],
    programs: &[External],
) -> Result<(), Diagnostic> {
    let used = Vec::from_iter(spec.systems.iter().filter_map(SystemEntry::live_name));
    if let Some(unused) = named.iter().find(|system| !used.contains(&system.name.as_str())) {
        let cause = format!("`systems` has no entry {}", quoted(&format!("live:{}", unused.name)));
        return Err(Diagnostic::new(cause).in_field("--live"));
    } else if used.is_empty() {
        return Ok(());
    }
    used.iter().try_for_each(|name| find(name, named).map(drop))?;
    // Any small machine shows whether the rest of the spec is sound.
    let stand_in =
        Spec { systems: Vec::new(), classes: vec![MACHINES[0].name.into()], ..spec.clone() };
    let plan = Plan::with_own_miners(stand_in, Vec::new(), programs.to_vec())?;
    for (index, evidence) in plan.evidence().iter().enumerate() {
        if let EvidenceKind::Queries(oracle) = &evidence.value {
            let refuse = |cause: LearnError| Diagnostic::new(cause.to_string());
            let field = format!("oracles[{index}]");
            oracle.conditions.check_none().map_err(|cause| refuse(cause).in_field(field))?;
        }
    }
    Ok(())
}

fn find<'a>(name: &str, named: &'a [NamedSystem]) -> Result<&'a NamedSystem, Diagnostic> {
    named.iter().find(|system| system.name == name).ok_or_else(|| {
        let name = quoted(&format!("live:{name}"));
        Diagnostic::new(format!("{name} has no address; `run` takes one as --live NAME=ADDRESS"))
    })
}

/// Learns the system of this name, whose model then stands for it. Also gives that model's JSON.
pub(super) fn load(name: &str, named: &[NamedSystem]) -> Result<(Supplied, String), Diagnostic> {
    let NamedSystem { address, options, .. } = find(name, named)?;
    let failed = |error: LearnError| {
        Diagnostic::new(format!("{}: {error}", quoted(name))).of_kind(DiagnosticKind::SystemFailed)
    };
    let system = LiveSystem::connect(address, options);
    let mut subject = Subject::from(system.map_err(|it| it.in_field(format!("--live {name}")))?);
    let budget = LIMITS.start();
    let method = Method::choose(DEFAULT_LEARNER, THOROUGH_ORACLE, 0)?;
    let waiting = learning_spinner(subject.meter());
    let mut session = subject.session(&[], &method, &budget).map_err(failed)?;
    let assurance = session.learn().map_err(failed)?;
    drop(waiting);
    let states = counted(session.report().states, "state");
    note(format_args!("{name} is judged by a model of {states}, which {assurance}."));
    // The order in which a learner finds states depends on slips and on the order of answers.
    let json = model_json(&session.canonical_model().map_err(failed)?);
    let source = Arc::new(Source::new(address.clone(), *options));
    Ok((Supplied::from_json(name, &json)?.with_source(source), json))
}
