//! Results go to standard output or to files. Progress and warnings go to standard error.

use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::draft::{DRAFT_PREFIX, Draft};
use crate::base::diagnostic::Diagnostic;

pub(super) fn print(text: impl Display) -> Result<(), Diagnostic> {
    match writeln!(io::stdout(), "{text}") {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.map_err(cannot_write(Path::new("standard output"))),
    }
}

/// Every command prints an object, with the version of its format.
pub(super) fn print_json(value: &impl Serialize) -> Result<(), Diagnostic> {
    #[derive(Serialize)]
    struct Versioned<T> {
        format_version: u32,
        #[serde(flatten)]
        value: T,
    }
    print(
        serde_json::to_string_pretty(&Versioned { format_version: 1, value })
            .map_err(|error| Diagnostic::new(error.to_string()))?,
    )
}

pub(super) fn note(text: impl Display) {
    // There is nowhere left to report a failure of standard error.
    writeln!(io::stderr(), "{text}").ok();
}

pub(super) fn warn(text: impl Display) {
    note(format_args!("warning: {text}"));
}

pub(super) fn cannot_write(path: &Path) -> impl Fn(io::Error) -> Diagnostic {
    move |error| Diagnostic::new(format!("cannot write it: {error}")).in_file(path.display())
}

pub(super) fn create_folder(path: &Path) -> Result<(), Diagnostic> {
    fs::create_dir_all(path).map_err(cannot_write(path))
}

/// Whole or not at all.
pub(super) fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<(), Diagnostic> {
    path.parent().map_or(Ok(()), create_folder)?;
    Draft::new(path, content.as_ref(), DRAFT_PREFIX)
        .and_then(Draft::commit)
        .map_err(cannot_write(path))
}

/// Refuses a picture's name for a flag that writes only text, since the file would not open.
pub(super) fn refuse_picture(path: &Path) -> Result<(), Diagnostic> {
    const PICTURES: [&str; 8] = ["svg", "png", "pdf", "jpg", "jpeg", "gif", "eps", "webp"];
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    if !PICTURES.contains(&extension.as_str()) {
        return Ok(());
    }
    let message = format!(
        "this command writes no pictures; name a .dot file, which Graphviz draws with \
         `dot -T{extension}`"
    );
    Err(Diagnostic::new(message).in_file(path.display()))
}

/// Finds out before long work, and changes nothing.
pub(super) fn check_writable(path: &Path) -> Result<(), Diagnostic> {
    let tried = match path.ancestors().find(|ancestor| ancestor.exists()) {
        // Opening a pipe would wait for its reader.
        Some(found) if found == path && !path.is_file() && !path.is_dir() => Ok(()),
        Some(found) if found == path => fs::File::options().append(true).open(path).map(drop),
        folder => tempfile::tempfile_in(folder.unwrap_or(Path::new("."))).map(drop),
    };
    tried.map_err(cannot_write(path))
}

/// Refuses an output that would replace the command's own input.
pub(super) fn protect_input(input: &Path, output: &Path) -> Result<(), Diagnostic> {
    match (fs::canonicalize(input), fs::canonicalize(output)) {
        // A terminal may be both standard input and standard output.
        (Ok(a), Ok(b)) if a == b && a.is_file() => {
            Err(Diagnostic::new("the output would replace this input; choose another file")
                .in_file(input.display()))
        }
        _ => Ok(()),
    }
}

/// The files that a command line names, such as its script.
pub(super) fn files_of_command(command: &str) -> impl Iterator<Item = PathBuf> + use<> {
    let words = shlex::split(command).unwrap_or_default().into_iter().chain([command.to_owned()]);
    words.map(PathBuf::from).filter(|path| path.is_file())
}

/// A bar on a terminal's standard error, which goes when it is dropped.
pub(super) fn progress_bar(total: u64, unit: &'static str) -> ProgressBar {
    shown(ProgressBar::new(total), "{wide_bar} {human_pos} of {human_len} {msg}, {eta} left", unit)
}

/// As [`progress_bar`], for work of unknown length.
pub(super) fn spinner(doing: &'static str) -> ProgressBar {
    shown(ProgressBar::new_spinner(), "{spinner} {msg}, {elapsed}", doing)
}

fn shown(bar: ProgressBar, template: &str, message: &'static str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = bar.with_style(style).with_message(message).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(200));
    bar
}
