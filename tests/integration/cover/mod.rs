//! Cover automata and test suites of Event-B machines.

mod command;
mod corpus;
mod inputs;
mod server;

const BEPICOLOMBO: &str = include_str!("../../../examples/eventb/bepicolombo.eventb");

/// Its third `add` breaks the invariant.
const COUNTER: &str = "machine Counter variables n invariants @small n ∈ 0‥2 events
    event INITIALISATION then @a n ≔ 0 end
    event add then @a n ≔ n + 1 end
    event clear where @g n > 0 then @a n ≔ 0 end end";
