//! The bundled suite, from `examples/protocols`.

use super::definition::{Problem, ProblemKind, Suite};

macro_rules! problem {
    ($name:literal, $kind:ident) => {
        Problem {
            name: $name.to_owned(),
            kind: ProblemKind::$kind,
            embedded: Some(include_str!(concat!("../../../examples/protocols/", $name, ".dot"))),
            files: Vec::new(),
        }
    };
}

pub(super) fn protocols() -> Suite {
    Suite {
        name: "protocols".to_owned(),
        summary: "Automata and Mealy machines of well-known protocols and APIs, simplified from \
                  their standards."
            .to_owned(),
        terms: "It is part of minerbench, under the MIT licence.".to_owned(),
        cite: Vec::new(),
        caveat: None,
        problems: vec![
            problem!("tcp", Automaton),
            problem!("tls-client", Automaton),
            problem!("http2-stream", Automaton),
            problem!("websocket-client", Automaton),
            problem!("dhcp-client", Automaton),
            problem!("smtp-client", Automaton),
            problem!("iterator", Automaton),
            problem!("smtp-server", Machine),
            problem!("pop3-server", Machine),
            problem!("mqtt-broker", Machine),
        ],
    }
}
