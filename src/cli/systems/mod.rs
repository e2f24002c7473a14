//! The files and the live systems that a spec's `systems` name, in the shell.

mod live;

use std::fs;
use std::path::{Path, PathBuf};

use super::output::{note, warn, write_file};
use crate::base::archive::NamedFile;
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::{DataSetTable, Limits, Plan, Spec, Supplied, SystemEntry};
use crate::benchmark::suite::{self, SuiteFolder, SuiteProblem};
use crate::formal::eventb::{Instance, Project, Scope, is_component, whole_automaton};
use crate::formal::refactoring;
use crate::formal::refactoring::LatexFile;
use crate::models::automata::Nfa;
use crate::models::formats::{self, Content, DataSetFiles, MAX_FILE_BYTES, ReadOptions, Target};
use crate::processes::external::External;
use crate::processes::live::Address;
use crate::server::app::NamedSystem;

/// A plan in which `systems` are suites, or paths from `folder`. A folder stands for the files in it.
/// The plan's spec has them whole, so that it runs again from anywhere. Their JSON comes with it.
pub(super) fn plan_with_files(
    mut spec: Spec,
    folder: &Path,
    own_miners: Vec<External>,
    live_systems: &[NamedSystem],
) -> Result<(Plan, Vec<String>), Diagnostic> {
    let mut entries = Vec::new();
    for (index, entry) in spec.systems.iter().enumerate() {
        let found = located(entry, folder, spec.has_learners());
        let found = found.map_err(|it| it.in_field(format!("systems[{index}]")))?;
        entries.extend(found.into_iter().map(|entry| (index, entry)));
    }
    spec.systems = entries.iter().map(|(_, entry)| entry.clone()).collect();
    suite::check_expanded(&spec)?;
    live::check_named(&spec, live_systems, &own_miners)?;
    let (mut systems, mut contents) = (Vec::new(), Vec::new());
    for (index, entry) in &entries {
        let (system, json) = load(entry, live_systems).map_err(|error| {
            Diagnostic::new(error.to_string())
                .of_kind(error.kind)
                .in_field(format!("systems[{index}]"))
        })?;
        systems.push(system);
        contents.push(json);
    }
    let plan = Plan::with_own_miners(spec, systems, own_miners)?.probed()?;
    if let Some(terms) = suite::terms_text(plan.spec()) {
        note(format_args!(
            "{terms}A bundle or traces from this command hold the data of these problems, which no \
             licence lets you pass on. A bundle replays without its folder `suites`.\n"
        ));
    }
    Ok((plan, contents))
}

/// The entries that one entry stands for, with whole paths.
fn located(
    entry: &SystemEntry,
    folder: &Path,
    learners: bool,
) -> Result<Vec<SystemEntry>, Diagnostic> {
    if entry.live_name().is_some() {
        return Ok(vec![entry.clone()]);
    } else if let Some(problems) = suite::problems_in(entry, learners, &SuiteFolder::usual())? {
        return Ok(problems);
    }
    let unreadable = |name: &str, error: std::io::Error| {
        let hint = if name.starts_with("library:") {
            "; in the shell, give the file's path"
        } else if Address::is_meant(name) {
            "; a spec holds no address, so write live:NAME, and run it with --live NAME=ADDRESS"
        } else {
            ""
        };
        Diagnostic::new(format!("cannot read {name}: {error}{hint}"))
    };
    match entry {
        SystemEntry::Named(name) => {
            let paths = files_at(&folder.join(name)).map_err(|error| unreadable(name, error))?;
            Ok(paths.iter().map(|path| path.display().to_string().into()).collect())
        }
        SystemEntry::Table(table) => {
            let mut table = table.clone();
            for (_, name) in table.files_mut() {
                let path =
                    fs::canonicalize(folder.join(&name)).map_err(|it| unreadable(name, it))?;
                *name = path.display().to_string();
            }
            Ok(vec![SystemEntry::Table(table)])
        }
    }
}

/// A system with its JSON. The entry has whole paths.
fn load(entry: &SystemEntry, live: &[NamedSystem]) -> Result<(Supplied, String), Diagnostic> {
    if let Some(name) = entry.live_name() {
        return live::load(name, live);
    } else if let Some(problem) = SuiteProblem::named(entry) {
        return problem.load(&SuiteFolder::usual());
    }
    let file_name = |path: &str| {
        Path::new(path)
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .replace(char::is_control, " ")
    };
    let (name, json) = match entry {
        SystemEntry::Named(path) => {
            (file_name(path), json_at(Path::new(path)).map_err(|error| error.in_file(path))?)
        }
        SystemEntry::Table(table) => {
            let json = data_set_json(table)?;
            (table.name.clone().unwrap_or_else(|| file_name(entry.files()[0])), json)
        }
    };
    let system = Supplied::from_json(&name, &json).map_err(|it| it.in_file(entry.files()[0]))?;
    Ok((system, json))
}

fn data_set_json(table: &DataSetTable) -> Result<String, Diagnostic> {
    let file = |path: &Option<String>| {
        let load = |path: &String| {
            let bytes =
                formats::load(Path::new(path), MAX_FILE_BYTES).map_err(|it| it.in_file(path))?;
            Ok::<_, Diagnostic>(NamedFile::new(path, bytes))
        };
        path.as_ref().map(load).transpose()
    };
    let files = DataSetFiles {
        traces: file(&table.traces)?,
        reference: file(&table.reference)?,
        test: file(&table.test)?,
        solution: file(&table.solution)?,
        map: file(&table.map)?,
        reading: table.reading.clone(),
        labels: table.labels,
    };
    let reading = files.read()?;
    reading.warnings.iter().for_each(warn);
    reading.write(Target::Json)
}

/// An automaton, program or log, in our own JSON.
pub(super) fn json_at(path: &Path) -> Result<String, Diagnostic> {
    let file = NamedFile::new(path.display().to_string(), formats::load(path, MAX_FILE_BYTES)?);
    if is_component(&file) {
        return machine_json(path);
    } else if path.extension().is_some_and(|it| it == "tex") {
        return specification_json(path);
    }
    let reading = formats::read(&file.bytes, &ReadOptions::default())
        .map_err(|error| error.in_file(path.display()))?;
    reading.warnings.iter().for_each(|warning| warn(format_args!("{}: {warning}", path.display())));
    reading.write(Target::Json)
}

/// All feasible sequences of an Event-B machine, in the default scope.
fn machine_json(path: &Path) -> Result<String, Diagnostic> {
    let ((project, machine), budget) = (Project::at(path, None)?, Limits::default().start());
    project.assumptions().for_each(warn);
    let whole = Instance::new(&project, Some(&machine), &Scope::default(), &budget)
        .and_then(|it| whole_automaton(&it, &budget));
    let refuse = |cause: String| {
        Diagnostic::new(format!(
            "{cause}; `minerbench cover --system-out` takes another scope, or a bound"
        ))
    };
    let (automaton, scope) = whole
        .map_err(|error| refuse(error.to_string()))?
        .ok_or_else(|| refuse(format!("{machine} has too many states")))?;
    warn(format_args!("{}: it stands for {machine} in this scope: {scope}", path.display()));
    formats::write(&Content::Fsa(Nfa::clone(&automaton)), Target::Json)
}

/// All sequences of a Z specification's operations, in the default scope.
fn specification_json(path: &Path) -> Result<String, Diagnostic> {
    let source = read_source(path)?.including_files_beside(path)?;
    source.warning.iter().for_each(warn);
    let (automaton, meaning) =
        refactoring::system(&source, &Default::default(), &Limits::default().start())?;
    warn(format_args!("{}: it stands for {meaning}", path.display()));
    formats::write(&Content::Fsa(automaton), Target::Json)
}

/// Writes what a specification has unfolded into, and says what that is.
pub(super) fn write_system(
    path: &Path,
    (automaton, meaning): (Nfa, String),
) -> Result<(), Diagnostic> {
    let target =
        if path.extension().is_some_and(|it| it == "dot") { Target::Dot } else { Target::Json };
    write_file(path, formats::write(&Content::Fsa(automaton), target)?)?;
    note(format_args!("{} has {meaning}.", path.display()));
    Ok(())
}

fn files_at(path: &Path) -> std::io::Result<Vec<PathBuf>> {
    let path = fs::canonicalize(path)?;
    if !path.is_dir() {
        return Ok(vec![path]);
    }
    let mut files = Vec::new();
    for entry in fs::read_dir(&path)? {
        let entry = entry?;
        if entry.path().is_file() && !entry.file_name().to_string_lossy().starts_with('.') {
            files.push(entry.path());
        }
    }
    files.sort();
    if files.is_empty() { Err(std::io::Error::other("the folder has no files")) } else { Ok(files) }
}

pub(super) fn read_source(path: &Path) -> std::result::Result<LatexFile, Diagnostic> {
    LatexFile::read(path.display().to_string(), &formats::load(path, MAX_FILE_BYTES)?)
}
