//! `minerbench serve`

use std::io::IsTerminal;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use tokio::net::TcpListener;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::Result;
use super::options::Threads;
use super::output::{print, warn};
use super::own_miners::RuntimeFlags;
use super::subjects::NamedFlags;
use crate::app::App;
use crate::diagnostic::Diagnostic;
use crate::external::{Host, Policy};
use crate::sandbox::own_program;
use crate::web::{AllowedHosts, router};

pub(super) const DEFAULT_DATA: &str = "minerbench-data";

#[derive(Args)]
pub(super) struct Serve {
    /// The address to listen on; port 0 takes any free port
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080", value_parser = address)]
    listen: SocketAddr,
    /// The folder for the database, which is created if it is missing
    #[arg(long, value_name = "DIR", default_value = DEFAULT_DATA)]
    data: PathBuf,
    /// Ask for logins, and keep work private; always so on an address other than loopback, and
    /// once the data folder has users
    #[arg(long)]
    accounts: bool,
    /// On loopback, show every user's work without a login
    #[arg(long, conflicts_with = "accounts")]
    no_accounts: bool,
    /// A host name to answer to besides localhost; may be repeated
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    #[command(flatten)]
    threads: Threads,
    /// What to do with uploaded miners
    #[arg(long, value_name = "POLICY", value_enum, default_value_t)]
    uploaded_miners: Policy,
    #[command(flatten)]
    runtimes: RuntimeFlags,
    #[command(flatten)]
    live: NamedFlags,
}

fn address(text: &str) -> std::result::Result<SocketAddr, &'static str> {
    text.replacen("localhost", "127.0.0.1", 1)
        .parse()
        .map_err(|_| "expected an IP address and a port, such as 127.0.0.1:8080")
}

pub(super) fn runtime() -> std::result::Result<tokio::runtime::Runtime, Diagnostic> {
    tokio::runtime::Runtime::new()
        .map_err(|error| Diagnostic::new(format!("cannot start: {error}")))
}

/// How service managers and containers stop a server.
async fn terminated() -> Option<()> {
    #[cfg(unix)]
    return tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())
        .ok()?
        .recv()
        .await;
    #[cfg(not(unix))]
    None
}

impl Serve {
    pub fn execute(self) -> Result {
        let stderr = std::io::stderr;
        let log = tracing_subscriber::fmt().with_writer(stderr).with_ansi(stderr().is_terminal());
        // It would warn of each character in a user's names that the charts' font lacks.
        let levels = Targets::new().with_default(Level::INFO).with_target("usvg", Level::ERROR);
        log.finish().with(levels).init();
        let runtime = runtime()?;
        let result = runtime.block_on(self.serve());
        // Chunks in progress are abandoned. They are run again at the next start.
        runtime.shutdown_timeout(Duration::from_millis(500));
        result
    }

    async fn serve(self) -> Result {
        let live_systems = self.live.systems()?;
        let cannot_listen = |error| {
            Diagnostic::new(format!("cannot listen on {}: {error}", self.listen))
                .in_field("--listen")
        };
        let listener = TcpListener::bind(self.listen).await.map_err(cannot_listen)?;
        let has_accounts = match (self.listen.ip().is_loopback(), self.no_accounts) {
            (false, true) => {
                return Err(Diagnostic::new("it is for loopback addresses only")
                    .in_field("--no-accounts")
                    .into());
            }
            (false, false) => Some(true),
            (true, true) => Some(false),
            (true, false) => self.accounts.then_some(true),
        };
        let host = Host::for_uploads(
            own_program(),
            self.uploaded_miners,
            self.runtimes.runtime.clone(),
            &self.data,
        );
        let host = Arc::new(host.map_err(|cause| Diagnostic::new(cause).in_field("--runtime"))?);
        match (self.uploaded_miners, host.confinement()) {
            (Policy::Off, _) | (Policy::Confined, Ok(_)) => {}
            (_, Ok(_)) => warn(
                "uploaded miners run unconfined, and can reach this machine's files and network",
            ),
            (_, Err(cause)) => warn(format_args!("uploaded miners will be refused; {cause}")),
        }
        let app = App::open(&self.data, self.threads.count(), has_accounts, host).await.map_err(
            |error| {
                Diagnostic::new(format!("cannot open {}: {error}", self.data.display()))
                    .in_field("--data")
            },
        )?;
        let app = app.with_live_systems(live_systems);
        if app.actor().has_accounts() && app.has_administrator().await.is_ok_and(|has| !has) {
            warn(format_args!(
                "there is no administrator; make one with `minerbench user add NAME --admin --data {}`",
                self.data.display()
            ));
        }
        let address = listener.local_addr().map_err(cannot_listen)?;
        print(format_args!(
            "minerbench is at http://{address}\nIts data is in {}. Ctrl-C stops it.",
            self.data.display()
        ))?;
        let routes = router(app, AllowedHosts::new(self.listen.ip(), &self.allow_host));
        let server =
            axum::serve(listener, routes.into_make_service_with_connect_info::<SocketAddr>());
        tokio::select! {
                    result = server => result.map_err(cannot_listen)?,
                    Ok(()) = tokio::signal::ctrl_c() => {}
        Some(()) = terminated() => {}
                }
        Ok(())
    }
}
