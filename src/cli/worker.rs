//! `minerbench worker`

use clap::Args;

use super::Result;
use super::options::Threads;
use super::output::print;
use super::service::{HostFlags, LogFormat, block_on, stop_signal};
use crate::base::diagnostic::Diagnostic;
use crate::server::remote::{self, Broker, BrokerOptions};

#[derive(Args)]
pub(super) struct Worker {
    /// What the server's page of workers calls it [default: the machine's name and the process]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    host: HostFlags,
    /// How the log on standard error is written
    #[arg(long, value_name = "FORMAT", value_enum, default_value_t)]
    log: LogFormat,
    #[command(flatten)]
    broker: BrokerOptions,
}

impl Worker {
    pub fn execute(self) -> Result {
        self.log.start();
        block_on(self.work())?
    }

    async fn work(self) -> Result {
        let in_flag = |error| Diagnostic::new(format!("{error}")).in_field("--nats");
        let broker = Broker::connect(&self.broker).await.map_err(in_flag)?;
        let broker = broker
            .ok_or_else(|| in_flag("a worker needs the URL of its server's broker".into()))?;
        // A worker has no data, but it may have a secret.
        let host = self.host.host(self.broker.secret().unwrap_or("minerbench-data".as_ref()))?;
        let name =
            self.name.unwrap_or_else(|| format!("{}:{}", machine_name(), std::process::id()));
        let worker = remote::Worker::new(broker, host, name.clone(), self.threads.count())
            .map_err(in_flag)?;
        let stop = stop_signal();
        print(format_args!("The worker {name} is waiting for trials. Ctrl-C stops it."))?;
        Ok(worker.work(stop).await.map_err(|error| Diagnostic::new(error.to_string()))?)
    }
}

fn machine_name() -> String {
    #[cfg(unix)]
    let name = nix::unistd::gethostname().ok();
    #[cfg(not(unix))]
    let name = std::env::var_os("COMPUTERNAME");
    name.unwrap_or_default().to_string_lossy().into_owned()
}
