//! What a proxy that the operator has named says about a request's client.
//!
//! Anyone can send these headers, so they count only on a connection from such a proxy.

use std::net::{IpAddr, SocketAddr};
use std::sync::{Arc, Once};

use axum::extract::{ConnectInfo, Request, State};
use axum::http::header::HOST;
use axum::http::{HeaderMap, HeaderValue};
use ipnet::IpNet;

const FORWARDED_FOR: &str = "x-forwarded-for";

#[derive(Clone, Debug)]
pub struct Proxies(Arc<[IpNet]>);

impl Proxies {
    pub fn new(networks: &[IpNet]) -> Self {
        Self(networks.into())
    }

    fn include(&self, address: IpAddr) -> bool {
        self.0.iter().any(|network| network.contains(&address.to_canonical()))
    }

    /// Each proxy appends whom it heard from, so all that stands before the first stranger is hearsay.
    fn client(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let mut client = peer;
        for entry in entries(headers, FORWARDED_FOR).rev() {
            match address_in(entry) {
                Some(earlier) if self.include(client) => client = earlier,
                _ => break,
            }
        }
        client
    }
}

/// The items of a list, which may be spread over several lines.
fn entries<'a>(
    headers: &'a HeaderMap,
    name: &str,
) -> impl DoubleEndedIterator<Item = &'a [u8]> + use<'a> {
    let lines = headers.get_all(name).into_iter();
    lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b',')).map(<[u8]>::trim_ascii)
}

/// Some proxies add the client's port.
fn address_in(entry: &[u8]) -> Option<IpAddr> {
    let entry = str::from_utf8(entry).ok()?;
    entry.parse().or_else(|_| entry.parse().map(|it: SocketAddr| it.ip())).ok()
}

/// Gives a proxy's request the address of its client, and the host that the client asked for.
pub(super) async fn restore(State(proxies): State<Proxies>, mut request: Request) -> Request {
    let Some(&ConnectInfo::<SocketAddr>(peer)) = request.extensions().get() else { return request };
    if !proxies.include(peer.ip()) {
        if request.headers().contains_key(FORWARDED_FOR) {
            advise_naming(peer.ip().to_canonical());
        }
        return request;
    }
    let client = proxies.client(peer.ip(), request.headers());
    request.extensions_mut().insert(ConnectInfo(SocketAddr::new(client, 0)));
    let host = entries(request.headers(), "x-forwarded-host").next_back();
    if let Some(host) = host.and_then(|host| HeaderValue::from_bytes(host).ok()) {
        request.headers_mut().insert(HOST, host);
    }
    request
}

fn advise_naming(peer: IpAddr) {
    static ADVISED: Once = Once::new();
    ADVISED.call_once(|| {
        tracing::warn!(
            "a request from {peer} says that it was forwarded; if that is your proxy, name it with \
             `--proxy {peer}`, or all users share one limit on logins"
        );
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_client_is_the_last_address_that_is_no_named_proxy() {
        let proxies = Proxies::new(&["10.0.0.0/8".parse().unwrap()]);
        for (peer, lines, client) in [
            ("10.0.0.1", &[][..], "10.0.0.1"),
            ("10.0.0.1", &["192.0.2.1"], "192.0.2.1"),
            ("::ffff:10.0.0.1", &["192.0.2.1:4711"], "192.0.2.1"),
            ("10.0.0.1", &["192.0.2.9, 192.0.2.1 , 10.0.0.2"], "192.0.2.1"),
            ("10.0.0.1", &["Orléans, 192.0.2.9", "[2001:db8::1]:80"], "2001:db8::1"),
            ("10.0.0.1", &["192.0.2.9, unknown"], "10.0.0.1"),
            ("192.0.2.1", &["192.0.2.9"], "192.0.2.1"),
        ] {
            let mut headers = HeaderMap::new();
            for line in lines {
                headers.append(FORWARDED_FOR, HeaderValue::from_bytes(line.as_bytes()).unwrap());
            }
            assert_eq!(proxies.client(peer.parse().unwrap(), &headers).to_string(), client);
        }
    }
}
