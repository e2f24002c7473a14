//! Getting a suite's files over HTTP.

use std::io::Read;
use std::net::IpAddr;
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use ureq::http::Uri;
use ureq::tls::{Certificate, RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

use super::definition::PublicFile;
use super::offer::Offer;

/// GitHub serves a file below this, as `REPOSITORY/COMMIT/PATH`.
pub const USUAL_ADDRESS: &str = "https://raw.githubusercontent.com";

/// How long a server may stay silent.
const PATIENCE: Duration = Duration::from_secs(30);
/// The largest file has 4 MB.
const TIME_FOR_A_FILE: Duration = Duration::from_secs(600);
const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// Where suites are downloaded from.
#[derive(Clone, Debug)]
pub enum Address {
    /// Nothing may be downloaded.
    Off,
    Below(Uri),
}

impl FromStr for Address {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text == "off" {
            return Ok(Self::Off);
        }
        let is_base =
            |uri: &Uri| matches!(uri.scheme_str(), Some("http" | "https")) && uri.query().is_none();
        let base = text.parse().ok().filter(is_base);
        base.map(Self::Below)
            .ok_or("expected `off`, or an http:// or https:// address without a query")
    }
}

pub(super) struct Downloader {
    agent: Agent,
    /// It has no slash at its end.
    base: String,
}

impl Downloader {
    pub fn new(base: &Uri) -> Self {
        let config = Agent::config_builder()
            .user_agent(concat!("minerbench/", env!("CARGO_PKG_VERSION")))
            .proxy(Proxy::try_from_env().filter(|_| !is_loopback(base)))
            .tls_config(with_system_certificates())
            .timeout_connect(Some(PATIENCE))
            .timeout_per_read(Some(PATIENCE))
            .timeout_global(Some(TIME_FOR_A_FILE));
        let base = base.to_string().trim_end_matches('/').to_owned();
        Self { agent: config.build().into(), base }
    }

    /// An error says why it is no use to ask for further files now.
    pub fn get(&self, file: &PublicFile) -> Result<Offer, String> {
        let path = utf8_percent_encode(&file.path, ESCAPED_IN_PATHS);
        let url = format!("{}/{}/{}/{path}", self.base, file.repository, file.commit);
        let body = match self.agent.get(&url).call() {
            Ok(response) => response.into_body(),
            Err(ureq::Error::StatusCode(404)) => {
                return Ok(Offer::Faulty(format!("{url}: the server does not have it")));
            }
            Err(error) => return Err(format!("{url}: {error}")),
        };
        // One byte too many shows that it is another file, however long that is.
        let mut content = Vec::new();
        let read = body.into_reader().take(file.bytes + 1).read_to_end(&mut content);
        read.map_err(|error| format!("{url}: {error}"))?;
        Ok(Offer::of(content, file, url))
    }
}

/// A proxy could not reach a mirror on this machine.
fn is_loopback(base: &Uri) -> bool {
    let host = base.host().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

#[expect(
    deprecated,
    reason = "ring has no post-quantum key exchange, which public files do not need"
)]
fn with_system_certificates() -> TlsConfig {
    let found = rustls_native_certs::load_native_certs().certs;
    let roots = Vec::from_iter(found.iter().map(|der| Certificate::from_der(der).to_owned()));
    TlsConfig::builder()
        .root_certs(RootCerts::new_with_certs(&roots))
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .build()
}
