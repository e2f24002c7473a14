//! The connection to NATS, and the names of what is there.

use std::path::{Path, PathBuf};
use std::time::Duration;

use async_nats::jetstream::{self, Context};
use async_nats::{Client, ConnectOptions, Event, ServerAddr};
use clap::Args;
use percent_encoding::percent_decode_str;
use serde::Serialize;

use super::Result;
use super::messages::encode;
use super::topic::Topic;

/// How long an answer may take.
const SILENCE: Duration = Duration::from_secs(5);

#[derive(Args, Clone, Debug)]
#[command(next_help_heading = "Remote workers")]
pub struct BrokerOptions {
    /// A NATS server with JetStream, through which workers get their trials: nats://HOST:4222, or
    /// tls://…; USER:PASSWORD@ or TOKEN@ may stand before the host
    #[arg(long, value_name = "URL", env = "MINERBENCH_NATS", hide_env_values = true)]
    pub nats: Option<String>,
    /// A .creds file, for a broker that wants one
    #[arg(long, value_name = "FILE", requires = "nats")]
    nats_credentials: Option<PathBuf>,
    /// The authority that signed the broker's certificate, in PEM
    #[arg(long, value_name = "FILE", requires = "nats")]
    nats_ca: Option<PathBuf>,
    /// A certificate to show to the broker, in PEM
    #[arg(long, value_name = "FILE", requires_all = ["nats", "nats_key"])]
    nats_certificate: Option<PathBuf>,
    /// Its private key
    #[arg(long, value_name = "FILE", requires = "nats_certificate")]
    nats_key: Option<PathBuf>,
    /// Servers that share a broker need a name each, which their workers use too
    #[arg(long, value_name = "NAME", default_value = "minerbench", value_parser = queue_name)]
    queue: String,
}

impl BrokerOptions {
    /// The file that lets its holder in, if there is one.
    pub fn secret(&self) -> Option<&Path> {
        self.nats_credentials.as_deref().or(self.nats_key.as_deref())
    }
}

fn queue_name(text: &str) -> std::result::Result<String, &'static str> {
    let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    (is_plain && (1..=32).contains(&text.len()))
        .then(|| text.to_owned())
        .ok_or("expected up to 32 letters, digits, hyphens and underscores")
}

/// It reconnects by itself. Clones share the connection.
#[derive(Clone)]
pub struct Broker {
    pub(super) client: Client,
    pub(super) jetstream: Context,
    queue: String,
}

impl Broker {
    /// `None` if the options name no broker. An error never repeats the URL, which may hold a password.
    pub async fn connect(given: &BrokerOptions) -> Result<Option<Self>> {
        let Some(url) = &given.nats else { return Ok(None) };
        let address: ServerAddr =
            url.parse().or(Err("expected a URL such as nats://localhost:4222"))?;
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let mut options = match (address.username().map(decoded), address.password().map(decoded)) {
            (Some(user), Some(password)) => ConnectOptions::with_user_and_password(user, password),
            (Some(token), None) => ConnectOptions::with_token(token),
            (None, _) => ConnectOptions::new(),
        };
        if let Some(file) = &given.nats_credentials {
            options = options
                .credentials_file(file)
                .await
                .map_err(|error| format!("{}: {error}", file.display()))?;
        }
        if let Some(file) = &given.nats_ca {
            options = options.add_root_certificates(file.clone()).require_tls(true);
        }
        if let (Some(certificate), Some(key)) = (&given.nats_certificate, &given.nats_key) {
            options =
                options.add_client_certificate(certificate.clone(), key.clone()).require_tls(true);
        }
        let options = options
            .name("minerbench")
            .request_timeout(Some(SILENCE))
            .ping_interval(SILENCE)
            .event_callback(|event| async move {
                if let Event::Disconnected | Event::ServerError(_) = event {
                    tracing::warn!(%event, "trouble with NATS");
                }
            });
        let place = format!("{}:{}", address.host(), address.port());
        let client = options
            .connect(address)
            .await
            .map_err(|error| format!("cannot connect to {place}: {error}"))?;
        Ok(Some(Self {
            jetstream: jetstream::new(client.clone()),
            client,
            queue: given.queue.clone(),
        }))
    }

    pub(super) fn subject(&self, topic: Topic) -> String {
        format!("{}.{topic:?}", self.queue).to_lowercase()
    }

    pub(super) fn is_connected(&self) -> bool {
        self.client.connection_state() == async_nats::connection::State::Connected
    }

    /// The most that a message may hold, with room for its headers.
    pub(super) fn room(&self) -> usize {
        self.client.max_payload().saturating_sub(1024)
    }

    pub(super) fn stream_name(&self) -> String {
        self.queue.to_lowercase()
    }

    pub(super) async fn ask(&self, topic: Topic, request: &impl Serialize) -> Result<Vec<u8>> {
        self.ask_with(topic, encode(request)?).await
    }

    pub(super) async fn ask_with(&self, topic: Topic, bytes: Vec<u8>) -> Result<Vec<u8>> {
        Ok(self.client.request(self.subject(topic), bytes.into()).await?.payload.into())
    }
}
