//! The interpreters that uploaded miners run on.

use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{env, fs};

use super::manifest::check_word;
use crate::base::budget::MEGABYTE;

pub(super) const PYTHON: &str = "python";
pub(super) const JAVA: &str = "java";
pub(super) const NATIVE: &str = "native";

/// What an installation has beside its `bin` folder that programs need.
const INSTALLED: [&str; 5] = ["lib", "lib64", "conf", "release", "pyvenv.cfg"];
/// Debian keeps parts of these runtimes in `/etc`.
const CONFIGURED: [&str; 2] = ["java-", "python3"];
const JAVA_OPTIONS: [&str; 5] = [
    "-XX:+UseSerialGC",
    "-XX:ActiveProcessorCount=1",
    "-XX:-UsePerfData",
    "-XX:+ExitOnOutOfMemoryError",
    "-Dfile.encoding=UTF-8",
];

#[derive(Clone, Debug)]
pub struct Runtime {
    pub(super) name: String,
    program: PathBuf,
    /// What a miner that runs on it may read.
    pub(super) readable: Vec<PathBuf>,
}

/// Reads `NAME=PROGRAM`, which further readable paths may follow after commas.
impl FromStr for Runtime {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, paths) = text
            .split_once('=')
            .ok_or("expected NAME=PROGRAM, as in aalpy=/opt/aalpy/bin/python")?;
        check_word(name)?;
        if name == NATIVE {
            return Err(format!("`{NATIVE}` programs have no runtime; choose another name"));
        }
        let found = |path: &str| {
            // Links stay: Python finds its environment by the path that it was started under.
            fs::metadata(path)
                .and_then(|_| std::path::absolute(path))
                .map_err(|error| format!("{path}: {error}"))
        };
        let mut paths = paths.split(',').map(found).collect::<Result<Vec<_>, _>>()?;
        let mut runtime = Self::new(name, paths.remove(0));
        runtime.readable.extend(paths);
        Ok(runtime)
    }
}

impl Runtime {
    fn new(name: &str, program: PathBuf) -> Self {
        let real = program.canonicalize().unwrap_or_else(|_| program.clone());
        let prefixes = [&program, &real]
            .into_iter()
            .filter_map(|path| path.parent().filter(|folder| folder.ends_with("bin"))?.parent());
        let installed = prefixes.flat_map(|prefix| INSTALLED.map(|part| prefix.join(part)));
        let configured = (fs::read_dir("/etc").into_iter().flatten().flatten())
            .filter(|entry| {
                CONFIGURED
                    .iter()
                    .any(|start| entry.file_name().to_string_lossy().starts_with(start))
            })
            .map(|entry| entry.path());
        let readable = installed
            .chain(configured)
            .chain([real.clone()])
            .filter(|path| path.exists())
            .collect();
        Self { name: name.to_owned(), program, readable }
    }

    /// The programs on the PATH that could be the runtime of this name, each with a command
    /// that shows whether it works.
    pub(super) fn candidates(name: &str) -> Vec<(Self, Vec<String>)> {
        let (file, trial) = match name {
            PYTHON => ("python3", ["-c", "import json"]),
            JAVA => ("java", ["-Xmx64m", "-version"]),
            _ => return Vec::new(),
        };
        let path = env::var_os("PATH").unwrap_or_default();
        let programs =
            env::split_paths(&path).chain(["/usr/bin".into()]).map(|folder| folder.join(file));
        (programs.filter(|program| program.is_absolute() && program.is_file()))
            .map(|program| Self::new(name, program))
            .map(|runtime| (runtime.clone(), runtime.with_arguments(trial.map(String::from))))
            .collect()
    }

    pub(super) fn with_arguments(
        &self,
        arguments: impl IntoIterator<Item = String>,
    ) -> Vec<String> {
        [self.program.display().to_string()].into_iter().chain(arguments).collect()
    }

    /// The command that runs `entry`.
    pub(super) fn command(&self, entry: &Path, scratch: &Path, memory: usize) -> Vec<String> {
        let mut arguments = Vec::new();
        if self.program.ends_with("java") {
            // The rest is for the JVM itself.
            let heap = (memory / MEGABYTE * 3 / 4).max(8);
            arguments.push(format!("-Xmx{heap}m"));
            arguments.extend(
                ["java.io.tmpdir", "user.home"]
                    .map(|folder| format!("-D{folder}={}", scratch.display())),
            );
            arguments.extend(JAVA_OPTIONS.map(String::from));
            arguments.extend(
                entry.extension().is_some_and(|kind| kind == "jar").then(|| "-jar".to_owned()),
            );
        }
        arguments.push(entry.display().to_string());
        self.with_arguments(arguments)
    }
}
