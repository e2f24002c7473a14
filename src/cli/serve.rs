//! `minerbench serve`

use std::net::{IpAddr, SocketAddr};
use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use ipnet::IpNet;
use tokio::sync::Notify;

use super::Result;
use super::options::Threads;
use super::output::print;
use super::service::{HostFlags, LogFormat, StoreFlags, SuiteAddress, block_on, stop_signal};
use super::subjects::NamedFlags;
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::suite::SuiteFolder;
use crate::server::app::{App, AppError, Fetches};
use crate::server::heap;
use crate::server::jobs::Executor;
use crate::server::remote::{Broker, BrokerOptions, Dispatcher};
use crate::web::{self, AllowedHosts, Proxies};

/// How long a stop waits for requests to end, and then again for the steps of jobs to be stored.
const STOPPING_TIME: Duration = Duration::from_secs(3);

#[derive(Args)]
pub(super) struct Serve {
    /// The address to listen on; port 0 takes any free port
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8080", value_parser = address)]
    listen: SocketAddr,
    #[command(flatten)]
    store: StoreFlags,
    /// Ask for logins, and keep work private; always so on an address other than loopback, and
    /// once there are users
    #[arg(long)]
    accounts: bool,
    /// On loopback, show every user's work without a login
    #[arg(long, conflicts_with = "accounts")]
    no_accounts: bool,
    /// A host name to answer to besides localhost; may be repeated
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// The address or network of a proxy whose X-Forwarded headers are true; may be repeated,
    /// and turns accounts on
    #[arg(long, value_name = "ADDRESS", value_parser = network, conflicts_with = "no_accounts")]
    proxy: Vec<IpNet>,
    /// How long a client may send nothing, or take nothing of an answer
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    client_timeout: u32,
    /// How many heavy requests of each kind compute at once, with up to 1 GB each
    #[arg(long, value_name = "COUNT", default_value = "2")]
    heavy_requests: NonZero<u16>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    host: HostFlags,
    /// How the log on standard error is written
    #[arg(long, value_name = "FORMAT", value_enum, default_value_t)]
    log: LogFormat,
    /// Log each request, with its status and duration
    #[arg(long)]
    log_requests: bool,
    #[command(flatten)]
    suites: SuiteAddress,
    #[command(flatten)]
    live: NamedFlags,
    #[command(flatten)]
    broker: BrokerOptions,
}

fn address(text: &str) -> std::result::Result<SocketAddr, &'static str> {
    text.replacen("localhost", "127.0.0.1", 1)
        .parse()
        .map_err(|_| "expected an IP address and a port, such as 127.0.0.1:8080")
}

fn network(text: &str) -> std::result::Result<IpNet, &'static str> {
    let network = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
    network.map_err(|_| "expected an IP address or a network, such as 127.0.0.1 or 172.16.0.0/12")
}

impl Serve {
    pub fn execute(self) -> Result {
        heap::keep_small();
        self.log.start_with_requests(self.log_requests);
        block_on(self.serve())?
    }

    async fn serve(self) -> Result {
        let cannot_listen = |error| {
            Diagnostic::new(format!("cannot listen on {}: {error}", self.listen))
                .in_field("--listen")
        };
        let listener = web::listen(self.listen).map_err(cannot_listen)?;
        let app = self.open().await?;
        let stop = stop_signal();
        if app.actor().has_accounts() && app.has_administrator().await.is_ok_and(|has| !has) {
            let flags = self.store.spelled();
            tracing::warn!(
                "there is no administrator; make one with `minerbench user add NAME --admin {flags}`"
            );
        }
        let address = listener.local_addr().map_err(cannot_listen)?;
        let location = self.store.location()?;
        print(format_args!(
            "minerbench is at http://{address}\nIts data is in {location}. Ctrl-C stops it."
        ))?;
        let hosts = AllowedHosts::new(self.listen.ip(), &self.allow_host);
        let routes = web::router(app.clone(), hosts, Proxies::new(&self.proxy));
        let timeout = Duration::from_secs(self.client_timeout.into());
        let stopping = Arc::new(Notify::new());
        let server = web::serve(listener, routes, timeout, stopping.clone().notified_owned());
        let server = tokio::spawn(server);
        stop.await;
        app.begin_stopping();
        tracing::info!("stopping");
        stopping.notify_one();
        // A stream of events would never end by itself.
        _ = tokio::time::timeout(STOPPING_TIME, server).await;
        app.shut_down(STOPPING_TIME).await;
        Ok(())
    }

    async fn open(&self) -> Result<App> {
        let live_systems = self.live.systems()?;
        let location = self.store.location()?;
        let has_accounts = match (self.listen.ip().is_loopback(), self.no_accounts) {
            (false, true) => {
                return Err(Diagnostic::new("it is for loopback addresses only")
                    .in_field("--no-accounts")
                    .into());
            }
            (false, false) => Some(true),
            (true, true) => Some(false),
            (true, false) => (self.accounts || !self.proxy.is_empty()).then_some(true),
        };
        // Only a server that has the store to itself may empty the queue.
        let executor = async || {
            let in_flag = |error| Diagnostic::new(format!("{error}")).in_field("--nats");
            let workers = match Broker::connect(&self.broker).await.map_err(in_flag)? {
                Some(broker) => Some(Dispatcher::start(broker).await.map_err(in_flag)?),
                None => None,
            };
            Ok(Executor { threads: self.threads.count(), workers })
        };
        let app = App::open(
            &location,
            executor,
            has_accounts,
            Arc::new(self.host.host(self.store.folder())?),
            Fetches::new(SuiteFolder::usual(), self.suites.suites_url.clone()),
            self.heavy_requests.into(),
        )
        .await;
        let app = app.map_err(|error| match error {
            AppError::Invalid(diagnostic) => diagnostic,
            other => self.store.refusal(format!("cannot open {location}: {other}")),
        })?;
        Ok(app.with_live_systems(live_systems))
    }
}
