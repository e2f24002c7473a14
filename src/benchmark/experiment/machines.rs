//! Small Mealy machines to learn, from the `examples/machines` folder.

use crate::models::automata::Mealy;
use crate::models::formats::{self, ReadOptions, Reading};

#[derive(Clone, Copy, Debug)]
pub struct ExampleMachine {
    /// Its file's name without `.dot`.
    pub name: &'static str,
    pub summary: &'static str,
    pub dot: &'static str,
}

/// Each is deterministic, complete and minimal.
pub const MACHINES: &[ExampleMachine] = &[
    ExampleMachine {
        name: "power-control-old",
        summary: "A power-control service that saves its work on a low battery, and restarts",
        dot: include_str!("../../../examples/machines/power-control-old.dot"),
    },
    ExampleMachine {
        name: "power-control-new",
        summary: "The rewrite of the power-control service, which misses one restart",
        dot: include_str!("../../../examples/machines/power-control-new.dot"),
    },
    ExampleMachine {
        name: "vending-machine",
        summary: "Takes two kinds of coin, and sells tea and coffee",
        dot: include_str!("../../../examples/machines/vending-machine.dot"),
    },
    ExampleMachine {
        name: "code-lock",
        summary: "Opens after four keys, and gives no hint before",
        dot: include_str!("../../../examples/machines/code-lock.dot"),
    },
];

impl ExampleMachine {
    pub fn find(name: &str) -> Option<&'static Self> {
        MACHINES.iter().find(|machine| machine.name == name)
    }

    /// # Panics
    /// If `dot` is no Mealy machine, which a test rules out for [`MACHINES`].
    pub fn mealy(&self) -> Mealy {
        let reading = formats::read(self.dot.as_bytes(), &ReadOptions::default());
        reading.and_then(Reading::into_mealy).expect("an example is a Mealy machine").content
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::budget::Budget;
    use crate::learning::Reference;
    use crate::models::equivalence::{Model, Options, compare};

    #[test]
    fn every_machine_is_deterministic_complete_and_minimal() {
        for example in MACHINES {
            let mealy = example.mealy();
            let reference = Reference::new(&mealy).unwrap();
            let minimal = reference.machine().minimised(&Budget::unlimited()).unwrap();
            assert!(mealy.is_complete(), "{}", example.name);
            assert_eq!(minimal.state_count(), mealy.state_count(), "{}", example.name);
        }
    }

    #[test]
    fn the_rewrite_differs_only_after_six_inputs() {
        let pair = ["power-control-old", "power-control-new"]
            .map(|name| ExampleMachine::find(name).unwrap().mealy());
        let found =
            compare(pair.each_ref().map(Model::Mealy), &Options::default(), &Budget::unlimited());
        assert_eq!(
            found.unwrap().counterexample.unwrap(),
            ["button", "done", "mains_lost", "battery_low", "mains_back", "done"]
        );
    }
}
