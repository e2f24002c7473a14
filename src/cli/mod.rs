//! The command line: one file for each command, as a thin adapter over the folders above it.
//!
//! [`main`] has clap parse the arguments into a command's struct, which then reads its files, calls
//! the library, and prints or writes the result. A command that does not succeed returns a [`Stop`],
//! which decides the exit status. Flags that commands share are in `options.rs`, and results go out
//! through `output.rs`. Start reading at `inspect.rs`, which is a short command, and then `run.rs`.

mod advise;
mod backup;
mod check;
mod compare;
mod convert;
mod cover;
mod crosscheck;
mod draft;
mod generate;
mod inspect;
mod learn;
mod mine;
mod options;
mod out_folder;
mod output;
mod own_miners;
mod refactor;
mod replay;
mod report;
mod result_files;
mod results;
mod run;
mod run_folder;
mod run_models;
mod run_recheck;
mod run_rows;
mod run_uploads;
mod score;
mod serve;
mod service;
mod stop;
mod subjects;
mod suite;
mod systems;
mod test;
mod traces;
mod user;
mod worker;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::base::diagnostic::DiagnosticKind;
use stop::{Result, Stop};

/// Benchmarks behaviour miners on generated programs, with exact precision and recall.
///
/// Without a command, it starts the server.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, max_term_width = 100)]
#[command(
    after_long_help = "Exit status: 0 done, or the same; 1 different; 2 bad input or usage; 3 undecided within the limits."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: serve::Serve,
}

#[derive(Subcommand)]
enum Command {
    /// Start the web application and its API
    Serve(serve::Serve),
    /// Run trials for a server that was started with --nats
    Worker(worker::Worker),
    /// Run an experiment, and write its results, charts and report
    Run(run::Run),
    /// Write an experiment's traces, to mine them with another tool
    Traces(traces::Traces),
    /// Compare the miners, learners or oracles of one or more experiments, with paired tests, tables and charts
    Report(report::Report),
    /// Name the best miner for a class and a budget of traces, or the cheapest reliable learner or oracle
    Advise(advise::Advise),
    /// Run a bundle again, and say whether it gives the same numbers
    Replay(replay::Replay),
    /// List the suites of real subjects, or fetch a public one
    Suite(suite::SuiteCommand),
    /// Write generated programs, their reference automata and their traces
    Generate(generate::Generate),
    /// Mine an automaton from a file of traces
    Mine(mine::Mine),
    /// Score a model against a reference automaton
    Score(score::Score),
    /// Say which traces a model rejects and why, or how two logs differ
    Check(check::Check),
    /// Say whether two machines or automata are equivalent, and where they differ
    Compare(compare::Compare),
    /// Learn a Mealy machine from a running system or a model, by asking queries
    Learn(learn::Learn),
    /// Learn a system and its rewrite, and find inputs on which they truly differ
    Crosscheck(crosscheck::Crosscheck),
    /// Learn the cover automaton of an Event-B machine, and make test suites from it
    Cover(cover::Cover),
    /// Run a suite that `cover` made, on an Event-B machine or a running system
    Test(test::Test),
    /// Check that a refactoring of a Z specification preserves its behaviour
    Refactor(refactor::Refactor),
    /// Say what a file holds
    Inspect(inspect::Inspect),
    /// Manage a server's accounts
    User(user::User),
    /// Write all of a server's data to one file, while it runs
    Backup(backup::Backup),
    /// Fill an empty data folder or database from a backup
    Restore(backup::Backup),
    /// Write a model or traces in another format
    Convert(convert::Convert),
}

/// The whole `minerbench` program: runs the command in the process's arguments.
pub fn main() -> ExitCode {
    if let Some(status) = crate::processes::sandbox::act_as_helper() {
        return status;
    }
    let cli = Cli::parse();
    let result = match cli.command.unwrap_or(Command::Serve(cli.serve)) {
        Command::Serve(command) => command.execute(),
        Command::Worker(command) => command.execute(),
        Command::Backup(command) => command.write(),
        Command::Restore(command) => command.restore(),
        Command::Run(command) => command.execute(),
        Command::Traces(command) => command.execute(),
        Command::Report(command) => command.execute(),
        Command::Advise(command) => command.execute(),
        Command::Replay(command) => command.execute(),
        Command::Suite(command) => command.execute(),
        Command::Generate(command) => command.execute(),
        Command::Mine(command) => command.execute(),
        Command::Score(command) => command.execute(),
        Command::Check(command) => command.execute(),
        Command::Compare(command) => command.execute(),
        Command::Learn(command) => command.execute(),
        Command::Crosscheck(command) => command.execute(),
        Command::Cover(command) => command.execute(),
        Command::Test(command) => command.execute(),
        Command::Refactor(command) => command.execute(),
        Command::Inspect(command) => command.execute(),
        Command::User(command) => command.execute(),
        Command::Convert(command) => command.execute(),
    };
    let Err(stop) = result else {
        return ExitCode::SUCCESS;
    };
    if !matches!(stop, Stop::Different | Stop::NoAnswer) {
        output::note(format_args!("error: {stop}"));
    }
    ExitCode::from(match stop {
        Stop::Different => 1,
        Stop::BadInput(error) if error.kind == DiagnosticKind::SystemFailed => 3,
        Stop::BadInput(_) => 2,
        Stop::Undecided(_) | Stop::Unfinished(_) | Stop::NoAnswer => 3,
    })
}
