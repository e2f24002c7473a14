//! Whether, and on what, this machine runs uploaded miners.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::program::{Program, Start};
use super::runtime::{JAVA, NATIVE, PYTHON};
use super::{External, MinerInfo, Package, Runtime, Version};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::processes::sandbox::{Confinement, Sandbox, exposing};

/// What the operator allows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum Policy {
    /// Run them confined, and refuse them where that is not available
    #[default]
    Confined,
    /// Run them with limits, but with the server's files and network in reach
    Trusted,
    /// Refuse them
    Off,
}

#[derive(Debug)]
pub struct Host {
    /// The sandbox, or else why there is none.
    sandbox: Result<Arc<Sandbox>, String>,
    named: Vec<Runtime>,
    /// Looked for when they are first needed, since that takes a moment.
    usual: [(&'static str, OnceLock<Result<Runtime, String>>); 2],
    /// A folder that no miner may read.
    private: Option<PathBuf>,
}

impl Host {
    /// The host of a server with its data in `private`. It fails if a named runtime cannot be used.
    pub fn for_uploads(
        helper: PathBuf,
        policy: Policy,
        named: Vec<Runtime>,
        private: &Path,
    ) -> Result<Self, String> {
        let sandbox = match policy {
            Policy::Off => Err("the operator has switched uploaded miners off".to_owned()),
            Policy::Trusted => Sandbox::open(helper, Confinement::Trusted),
            Policy::Confined => (Sandbox::open(helper, Confinement::Full))
                .and_then(|sandbox| check_private(&[], private).map(|()| sandbox))
                .map_err(|cause| format!("programs cannot be confined on this server: {cause}")),
        };
        Self::new(sandbox, named, (policy == Policy::Confined).then(|| private.to_owned()))
    }

    /// The host of the user's own miners, in the shell.
    pub fn local(helper: PathBuf, named: Vec<Runtime>) -> Result<Self, String> {
        Self::new(Ok(Sandbox::open(helper, Confinement::Local)?), named, None)
    }

    fn new(
        sandbox: Result<Sandbox, String>,
        named: Vec<Runtime>,
        private: Option<PathBuf>,
    ) -> Result<Self, String> {
        let usual = [PYTHON, JAVA].map(|name| (name, OnceLock::new()));
        let host = Self { sandbox: sandbox.map(Arc::new), named, usual, private };
        for (index, runtime) in host.named.iter().enumerate().filter(|_| host.sandbox.is_ok()) {
            if host.named[..index].iter().any(|earlier| earlier.name == runtime.name) {
                return Err(format!("`{}` is named twice", runtime.name));
            }
            let tried = host.try_out(runtime, runtime.with_arguments(["--version".to_owned()]));
            tried.map_err(|cause| {
                format!(
                    "`{}` does not answer --version when it runs as miners do: {cause}",
                    runtime.name
                )
            })?;
        }
        Ok(host)
    }

    pub(super) fn sandbox(&self) -> Result<&Arc<Sandbox>, String> {
        self.sandbox.as_ref().map_err(String::clone)
    }

    /// How miners run here, or else why they do not.
    pub fn confinement(&self) -> Result<Confinement, String> {
        Ok(self.sandbox()?.confinement())
    }

    /// The names of the runtimes that work here.
    pub fn runtimes(&self) -> Vec<String> {
        let usual = [PYTHON, JAVA, NATIVE]
            .into_iter()
            .filter(|&name| !self.named.iter().any(|named| named.name == name));
        let all = usual.chain(self.named.iter().map(|named| named.name.as_str()));
        all.filter(|name| self.find(name).is_some_and(|found| found.is_ok()))
            .map(String::from)
            .collect()
    }

    fn try_out(&self, runtime: &Runtime, command: Vec<String>) -> Result<(), String> {
        self.private.iter().try_for_each(|private| check_private(&runtime.readable, private))?;
        self.sandbox()?.try_out(command, runtime.readable.clone())
    }

    fn find(&self, name: &str) -> Option<Result<Option<Runtime>, String>> {
        if let Err(cause) = self.sandbox() {
            return Some(Err(cause));
        }
        let named = self.named.iter().find(|named| named.name == name);
        if name == NATIVE || named.is_some() {
            return Some(Ok(named.cloned()));
        }
        let (_, found) = self.usual.iter().find(|(usual, _)| *usual == name)?;
        let first_working = || {
            let mut cause = "none is on the PATH".to_owned();
            for (runtime, trial) in Runtime::candidates(name) {
                match self.try_out(&runtime, trial) {
                    Ok(()) => return Ok(runtime),
                    Err(error) => cause = error,
                }
            }
            Err(format!("there is no `{name}` that miners can run on: {cause}"))
        };
        Some(found.get_or_init(first_working).clone().map(Some))
    }

    /// The runtime of a miner, or else why it cannot run here. A native program has none.
    pub fn runtime_of(&self, version: &Version) -> Result<Option<Runtime>, String> {
        let name = &version.manifest.runtime;
        self.find(name).unwrap_or_else(|| {
            let name = quoted(name);
            let known = self.runtimes().join(", ");
            Err(format!("there is no runtime {name}, only {known}; --runtime adds one"))
        })
    }

    /// As [`Host::load`], for a package that is stored.
    pub fn load_zip(&self, info: MinerInfo, zip: Vec<u8>) -> Result<External, Diagnostic> {
        let package = Package::from_zip(info.version.clone(), zip)?;
        Ok(self.load(info, &package))
    }

    /// Puts a package's files where it can run. If it cannot, the miner says why when it is used.
    pub fn load(&self, info: MinerInfo, package: &Package) -> External {
        let program = || {
            let sandbox = self.sandbox()?.clone();
            let runtime = self.runtime_of(&info.version)?;
            if sandbox.confinement() != info.confinement {
                let then = info.confinement;
                let now = sandbox.confinement();
                return Err(format!(
                    "it was started under the confinement `{then}`, and the server now has `{now}`"
                ));
            }
            let unpack = || {
                let folder = sandbox.folder()?;
                package
                    .files
                    .iter()
                    .try_for_each(|(path, bytes)| folder.add(path, bytes).map(drop))?;
                Ok::<_, std::io::Error>(folder)
            };
            let folder =
                unpack().map_err(|error| format!("its files cannot be written: {error}"))?;
            Ok(Program { sandbox, start: Start::Package { folder, runtime } })
        };
        let program = program();
        External::new(info, program)
    }
}

fn check_private(readable: &[PathBuf], private: &Path) -> Result<(), String> {
    exposing(readable, private).map_or(Ok(()), |open| {
        Err(format!("miners may read {}, and the data folder is in it", open.display()))
    })
}
