//! `minerbench replay`

use std::path::PathBuf;

use clap::Args;

use super::options::Threads;
use super::output::{print, print_json, progress_bar, warn};
use super::own_miners::CommandFlags;
use super::run_folder::read_bundle;
use super::{Result, Stop};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::benchmark::bundle::{Bundle, Difference, Replay as Check};
use crate::benchmark::experiment::{self, Keep, Plan, Supplied};
use crate::benchmark::suite::{SuiteFolder, SuiteProblem};
use crate::processes::external::{External, Host, MinerInfo, Policy, Role};
use crate::processes::sandbox::own_program;

#[derive(Args)]
pub(super) struct Replay {
    /// A bundle, or a folder that `run` wrote
    bundle: PathBuf,
    /// Run the miners, learners and oracles that come in the bundle as programs, confined
    #[arg(long)]
    run_programs: bool,
    /// Let those programs reach your files and the network; only for a bundle that you trust
    #[arg(long, requires = "run_programs")]
    unconfined: bool,
    #[command(flatten)]
    commands: CommandFlags,
    /// The file of an automaton or log that the bundle was packed without; may be repeated
    #[arg(long, value_name = "FILE")]
    system: Vec<PathBuf>,
    #[command(flatten)]
    threads: Threads,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
}

impl Replay {
    pub fn execute(self) -> Result {
        let bundle = read_bundle(&self.bundle)?;
        let plan = Plan::with_uploads(
            bundle.plan.spec().clone(),
            self.systems(&bundle)?,
            self.miners(&bundle)?,
            bundle.uploads()?,
        )?;
        let bar = progress_bar(bundle.trial_count(), "trials");
        let gaps = bundle.gaps();
        let mut check = Check::new(bundle);
        experiment::run_without(&plan, gaps, Keep::Nothing, self.threads.count(), |progress| {
            progress.rows.iter().for_each(|row| check.add(row));
            bar.inc(progress.trials.end - progress.trials.start);
            Ok::<_, Diagnostic>(())
        })?;
        drop(bar);
        let verdict = check.finish();
        if self.json {
            print_json(&verdict)?;
        } else {
            for Difference { trial, miner, measure, column, bundled, replayed } in
                &verdict.differences
            {
                print(format_args!(
                    "Trial {trial}, {miner}, {measure}: {column} was {bundled}, and is {replayed}."
                ))?;
            }
            print(verdict.findings.join("\n"))?;
        }
        verdict.same.then_some(()).ok_or(Stop::Different)
    }

    fn systems(&self, bundle: &Bundle) -> Result<Vec<Supplied>> {
        let given = self.system.iter().map(|path| super::systems::json_at(path));
        let given = given.collect::<std::result::Result<Vec<_>, _>>()?;
        let mut systems = Vec::new();
        let named = bundle.plan.systems().zip(&bundle.plan.spec().systems);
        for ((info, entry), packed) in named.zip(&bundle.inputs.systems) {
            let is_same = |json: &String| experiment::content_hash(json) == info.hash;
            let own = || given.iter().find(|json| is_same(json));
            let mut json = packed.as_ref().or_else(own).cloned();
            if let (None, Some(problem)) = (&json, SuiteProblem::named(entry)) {
                json = Some(problem.json(&SuiteFolder::usual())?).filter(is_same);
            }
            let json = json.ok_or_else(|| {
                let name = quoted(&info.name);
                Diagnostic::new(format!(
                    "the bundle was packed without {name}; give a file with the same content"
                ))
                .in_field("--system")
            })?;
            systems.push((info.name.as_str(), json));
        }
        Ok(Supplied::all_from_json(systems.iter().map(|(name, json)| (*name, json)))?)
    }

    /// The user's own commands come first. Nothing of the bundle's runs unless a flag says so.
    fn miners(&self, bundle: &Bundle) -> Result<Vec<External>> {
        let bundled = bundle.plan.spec();
        let mut spec = bundled.clone();
        let mut miners = self.commands.resolve_in(&mut spec)?;
        let entrant = spec.entrants().1.get(bundled.entrants().1.len()).map(|it| (spec.role(), it));
        let oracle = spec.oracles.get(bundled.oracles.len()).map(|it| (Role::Oracle, it));
        if let Some((role, extra)) = entrant.or(oracle) {
            let cause = format!("the bundle has no {role} {}", quoted(extra));
            return Err(Diagnostic::new(cause).in_field("--command").into());
        }
        for (index, External { info, .. }) in bundle.plan.own_miners().iter().enumerate() {
            let name = info.version.full_name();
            match External::find(&miners, &info.written).map(|own| own.info.version.full_name()) {
                Some(given) if given == name => {}
                Some(given) => {
                    warn(format_args!("the bundle's results are of {name}, and this is {given}"))
                }
                None => miners.push(self.packed_miner(bundle, index, info)?),
            }
        }
        Ok(miners)
    }

    fn packed_miner(&self, bundle: &Bundle, index: usize, info: &MinerInfo) -> Result<External> {
        let name = quoted(&info.version.full_name());
        let package = bundle.package(index)?.ok_or_else(|| {
            Diagnostic::new(format!("the bundle was packed without the program {name}; name your own copy with --command"))
        })?;
        if !self.run_programs {
            return Err(Diagnostic::new(format!(
                "the bundle holds the program {name}; --run-programs runs it, confined"
            ))
            .into());
        }
        package.warning.iter().for_each(warn);
        let policy = if self.unconfined { Policy::Trusted } else { Policy::Confined };
        // There is no data folder to keep from them, but other programs' temporary files are private.
        let host = Host::for_uploads(
            own_program(),
            policy,
            self.commands.runtimes(),
            &std::env::temp_dir(),
        )
        .map_err(|cause| Diagnostic::new(cause).in_field("--runtime"))?;
        let confinement = host.confinement().map_err(|cause| {
            Diagnostic::new(format!(
                "{name} is not run, as {cause}; if you trust it, add --unconfined"
            ))
        })?;
        let version = package.version.clone();
        let miner =
            host.load(MinerInfo { written: info.written.clone(), version, confinement }, &package);
        miner.obstacle().map_or(Ok(miner), |cause| Err(Diagnostic::new(cause).into()))
    }
}
