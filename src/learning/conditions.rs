//! How a model plays its system: what every oracle takes, besides its own parameters.

use super::{LearnError, MachineKind, Reference, Result};
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::{Arguments, Parameter};

/// They stay out of an oracle's complete text until they are set.
pub const CONDITIONS: &[Parameter] = &[
    Parameter {
        // The guard takes no higher rate for flakiness.
        max: 0.05,
        ..Parameter::probability("noise", 0.0, "Chance that a step gives a wrong output")
    },
    Parameter::whole(
        "membership",
        [0, 0, 1],
        "Whether an automaton answers membership queries only",
    ),
];

const NOISY_MEMBERSHIP: &str =
    "`noise` spoils the outputs of steps, and membership queries have none";

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    pub noise: f64,
    /// Whether an automaton tells only if a whole word is accepted, and not where it is refused.
    pub is_by_membership: bool,
}

impl Conditions {
    /// `arguments` are those of [`CONDITIONS`].
    pub(super) fn new(arguments: &Arguments) -> std::result::Result<Self, Diagnostic> {
        let noise = arguments.number("noise");
        let is_by_membership = arguments.count("membership") > 0;
        if is_by_membership && noise > 0.0 {
            return Err(Diagnostic::new(NOISY_MEMBERSHIP));
        }
        Ok(Self { noise, is_by_membership })
    }

    /// The machine with the noise, if there is any.
    pub fn applied_to(self, machine: Reference) -> Reference {
        if self.noise > 0.0 { machine.flaky(self.noise) } else { machine }
    }

    /// Fails if one of them would have no effect on this kind of machine.
    pub fn check_suits(self, kind: &MachineKind) -> Result {
        let cause = match kind {
            MachineKind::Dfa if self.noise > 0.0 => NOISY_MEMBERSHIP,
            MachineKind::Mealy | MachineKind::Moore { .. } if self.is_by_membership => {
                "`membership` applies to automata, and this is a machine with outputs"
            }
            _ => return Ok(()),
        };
        Err(LearnError::Unavailable(cause.to_owned()))
    }

    /// Fails if any is set, since a running system answers as it does.
    pub fn check_none(self) -> Result {
        let cause = "`noise` and `membership` apply to models, and this is a running system";
        if self == Self::default() {
            Ok(())
        } else {
            Err(LearnError::Unavailable(cause.to_owned()))
        }
    }
}
