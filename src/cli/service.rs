//! What the commands that run for long, or open a server's data, have in common.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, ValueEnum};
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::own_miners::RuntimeFlags;
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::suite::{Address, USUAL_ADDRESS};
use crate::processes::external::{Host, Policy};
use crate::processes::sandbox::own_program;
use crate::server::store::Location;

#[derive(Args)]
pub(super) struct StoreFlags {
    /// The folder for the SQLite database; `serve`, `restore` and `user add` create it [default: minerbench-data]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Use PostgreSQL instead: postgres://USER:PASSWORD@HOST/DATABASE. Without either flag,
    /// MINERBENCH_DATABASE may give it
    #[arg(long, value_name = "URL")]
    database: Option<String>,
}

impl StoreFlags {
    pub fn folder(&self) -> &Path {
        self.data.as_deref().unwrap_or("minerbench-data".as_ref())
    }

    fn url(&self) -> Option<String> {
        let usual = || std::env::var("MINERBENCH_DATABASE").ok().filter(|_| self.data.is_none());
        self.database.clone().or_else(usual)
    }

    pub fn location(&self) -> Result<Location, Diagnostic> {
        match &self.url() {
            Some(url) => Location::from_url(url).map_err(|cause| self.refusal(cause)),
            None => Ok(Location::Folder(self.folder().to_owned())),
        }
    }

    /// A mistyped folder must not pass for an empty store.
    pub fn existing_location(&self) -> Result<Location, Diagnostic> {
        match self.location()? {
            Location::Folder(folder) if !folder.join(crate::server::store::FILE).is_file() => {
                Err(self.refusal(format!("there is no database in {}", folder.display())))
            }
            location => Ok(location),
        }
    }

    pub fn refusal(&self, cause: impl ToString) -> Diagnostic {
        let flag = if self.url().is_some() { "--database" } else { "--data" };
        Diagnostic::new(cause.to_string()).in_field(flag)
    }

    /// The flags as another command would take them, without any password.
    pub fn spelled(&self) -> String {
        self.url().map_or_else(
            || format!("--data {}", self.folder().display()),
            |_| "--database URL".to_owned(),
        )
    }
}

#[derive(Args)]
pub(super) struct HostFlags {
    /// What to do with uploaded miners
    #[arg(long, value_name = "POLICY", value_enum, default_value_t)]
    uploaded_miners: Policy,
    #[command(flatten)]
    runtimes: RuntimeFlags,
}

impl HostFlags {
    /// Miners must not be able to read `private`.
    pub fn host(&self, private: &Path) -> Result<Host, Diagnostic> {
        let host = Host::for_uploads(
            own_program(),
            self.uploaded_miners,
            self.runtimes.runtime.clone(),
            private,
        );
        let host = host.map_err(|cause| Diagnostic::new(cause).in_field("--runtime"))?;
        match (self.uploaded_miners, host.confinement()) {
            (Policy::Off, _) | (Policy::Confined, Ok(_)) => {}
            (_, Ok(_)) => tracing::warn!(
                "uploaded miners run unconfined, and can reach this machine's files and network",
            ),
            (_, Err(cause)) => tracing::warn!("uploaded miners will be refused; {cause}"),
        }
        Ok(host)
    }
}

#[derive(Args)]
pub(super) struct SuiteAddress {
    /// The address below which public suites are downloaded, as REPOSITORY/COMMIT/PATH; `off`
    /// forbids downloads
    #[arg(long, value_name = "URL", default_value = USUAL_ADDRESS)]
    #[arg(env = "MINERBENCH_SUITES_URL", hide_env_values = true)]
    pub suites_url: Address,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(super) enum LogFormat {
    /// For people
    #[default]
    Text,
    /// One object a line
    Json,
}

impl LogFormat {
    /// Starts logging to standard error.
    pub fn start(self) {
        self.start_with_requests(false);
    }

    /// As [`LogFormat::start`], and with a line for each request if `logs_requests`.
    pub fn start_with_requests(self, logs_requests: bool) {
        let stderr = std::io::stderr;
        let log = tracing_subscriber::fmt().with_writer(stderr).with_ansi(stderr().is_terminal());
        // usvg would warn of each character in a user's names that the charts' font lacks.
        let levels = Targets::new()
            .with_default(Level::WARN)
            .with_target("minerbench", Level::INFO)
            .with_target("tower_http::trace", if logs_requests { Level::INFO } else { Level::WARN })
            .with_target("usvg", Level::ERROR);
        match self {
            Self::Text => log.finish().with(levels).init(),
            Self::Json => log.json().flatten_event(true).finish().with(levels).init(),
        }
    }
}

/// Work that is left on other threads at the end is abandoned.
pub(super) fn block_on<T>(work: impl Future<Output = T>) -> Result<T, Diagnostic> {
    let runtime = tokio::runtime::Runtime::new()
        .map_err(|error| Diagnostic::new(format!("cannot start: {error}")))?;
    let result = runtime.block_on(work);
    runtime.shutdown_timeout(Duration::from_millis(500));
    Ok(result)
}

/// Ctrl-C, or the signal with which service managers and containers stop a program.
/// Both are caught from this call on, and not only once it is awaited.
#[cfg(unix)]
pub(super) fn stop_signal() -> impl Future<Output = ()> {
    use tokio::signal::unix::{SignalKind, signal};

    let [interrupted, terminated] = [SignalKind::interrupt(), SignalKind::terminate()]
        .map(signal)
        .map(|signal| async move { signal.ok()?.recv().await });
    async move {
        tokio::select! {
            Some(()) = interrupted => {}
            Some(()) = terminated => {}
            else => std::future::pending().await,
        }
    }
}

/// Ctrl-C.
#[cfg(not(unix))]
pub(super) async fn stop_signal() {
    if tokio::signal::ctrl_c().await.is_err() {
        std::future::pending().await
    }
}
