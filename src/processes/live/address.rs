//! Where an adapter is.

use std::str::FromStr;

use crate::base::diagnostic::{Diagnostic, quoted};

const TCP: &str = "tcp:";
const STDIO: &str = "stdio:";

/// Whoever writes one can run any program, so it must never come from a web request.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address(pub(super) Vec<Endpoint>);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Endpoint {
    /// `HOST:PORT`.
    Tcp(String),
    /// A program with its arguments.
    Stdio(Vec<String>),
}

impl Address {
    /// Whether `text` is meant as an address, and not as a file's name.
    pub fn is_meant(text: &str) -> bool {
        text.starts_with(TCP) || text.starts_with(STDIO)
    }
}

impl FromStr for Address {
    type Err = Diagnostic;

    /// Reads `tcp://HOST:PORT`, where more hosts and ports may follow after commas, or
    /// `stdio:COMMAND`.
    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        if let Some(command) = text.strip_prefix(STDIO) {
            return match shlex::split(command) {
                Some(words) if !words.is_empty() => Ok(Self(vec![Endpoint::Stdio(words)])),
                Some(_) => Err(Diagnostic::new("a command must follow `stdio:`")),
                None => Err(Diagnostic::new("a quotation mark in the command is not closed")),
            };
        }
        let Some(places) = text.strip_prefix("tcp://") else {
            let expected = "expected `tcp://HOST:PORT` or `stdio:COMMAND`";
            return Err(Diagnostic::new(format!("{expected}, not {}", quoted(text))));
        };
        let endpoint = |place: &str| match place.rsplit_once(':') {
            Some((host, port))
                if !host.is_empty() && !host.contains('/') && port.parse::<u16>().is_ok() =>
            {
                Ok(Endpoint::Tcp(place.to_owned()))
            }
            _ => Err(Diagnostic::new(format!("expected `HOST:PORT`, not {}", quoted(place)))),
        };
        places.split(',').map(str::trim).map(endpoint).collect::<Result<_, _>>().map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_hosts_with_ports_or_a_command() {
        let endpoints = |text: &str| text.parse::<Address>().map(|address| address.0);
        let tcp = ["a:1", "[::1]:2"].map(|place| Endpoint::Tcp(place.into()));
        assert_eq!(endpoints("tcp://a:1, [::1]:2").unwrap(), tcp);
        let words = ["run", "a b", "$HOME"].map(String::from).into();
        assert_eq!(endpoints("stdio:run 'a b' $HOME").unwrap(), [Endpoint::Stdio(words)]);
        for text in ["tcp:a:1", "tcp://a", "tcp://:1", "tcp://a:70000", "stdio: ", "stdio:'a"] {
            assert!(Address::is_meant(text) && endpoints(text).is_err(), "{text}");
        }
    }
}
