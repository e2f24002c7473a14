//! Ready-made experiments, from the `examples` folder.

use super::Spec;
use crate::base::diagnostic::Diagnostic;

/// An experiment that the home page offers.
#[derive(Clone, Copy, Debug)]
pub struct Example {
    /// Its file's name without `.toml`.
    pub slug: &'static str,
    pub summary: &'static str,
    toml: &'static str,
}

/// Every example, in the order of the home page.
pub const EXAMPLES: &[Example] = &[
    Example {
        slug: "quick-tour",
        summary: "Six miners on thirty programs of each class, with three ways of drawing traces. \
                  The first results appear at once.",
        toml: include_str!("../../../examples/quick-tour.toml"),
    },
    Example {
        slug: "protocols",
        summary: "Four miners on traces of TCP, TLS, HTTP/2, WebSocket, DHCP, SMTP and an iterator, \
                  whose automata follow their standards.",
        toml: include_str!("../../../examples/protocols.toml"),
    },
    Example {
        slug: "learners",
        summary: "Four learners that query a black box, each with four ways of testing its guesses: \
                  how often they are right, and what that costs.",
        toml: include_str!("../../../examples/learners.toml"),
    },
    Example {
        slug: "protocols-learners",
        summary: "Four learners on ten protocols and APIs, with servers of SMTP, POP3 and MQTT: how \
                  many queries each needs.",
        toml: include_str!("../../../examples/protocols-learners.toml"),
    },
    Example {
        slug: "care-table-2",
        summary: "KTail with eight values of k on 7,000 programs, with the paper's published \
                  figures beside ours.",
        toml: include_str!("../../../examples/care-table-2.toml"),
    },
    Example {
        slug: "care-figure-1",
        summary: "How F1 depends on the way that traces are collected: seven strategies, three \
                  values of k, 7,000 programs.",
        toml: include_str!("../../../examples/care-figure-1.toml"),
    },
];

impl Example {
    pub fn find(slug: &str) -> Option<&'static Self> {
        EXAMPLES.iter().find(|example| example.slug == slug)
    }

    pub fn spec(&self) -> Result<Spec, Diagnostic> {
        Spec::from_toml(self.toml)
    }
}
