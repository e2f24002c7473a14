//! What keeps hidden machines hidden, although a client learns each machine that it queries.
//!
//! A client never meets a generated machine that is frozen: it gets a new one of that class. A
//! fixed machine cannot be replaced, so it only loses its labels, and the server counts no more of a
//! user's programs once that user has queried it.

use std::sync::Arc;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Material, Rules};
use crate::base::diagnostic::Diagnostic;
use crate::base::random::Seed;
use crate::benchmark::experiment::{Limits, Plan, Spec};
use crate::learning::DEFAULT_LEARNER;
use crate::models::automata::{Alphabet, Mealy, MealyEdge};

/// The programs of one class differ widely in size, so a client gets the most alike of so many.
const CANDIDATES: u32 = 32;

/// The machine with its inputs and outputs in a secret order, and with numbers for labels.
pub(super) fn without_labels(machine: &Mealy, secret: Seed) -> Mealy {
    let mut stream = secret.stream();
    let [inputs, outputs] = [machine.inputs(), machine.outputs()].map(|alphabet| {
        let mut labels = Vec::from_iter(alphabet.labels());
        labels.shuffle(&mut stream);
        Arc::new(Alphabet::from_iter(labels))
    });
    numbered(&machine.over(inputs, outputs), "")
}

/// The same machine, whose labels are `i0`, `o0` and so on, each with `suffix`.
fn numbered(machine: &Mealy, suffix: &str) -> Mealy {
    let labels = |letter: char, alphabet: &Alphabet| {
        Arc::new((0..alphabet.len()).map(|number| format!("{letter}{number}{suffix}")).collect())
    };
    let transitions: Vec<(_, MealyEdge)> = machine.transitions().collect();
    let inputs = labels('i', machine.inputs());
    let outputs = labels('o', machine.outputs());
    Mealy::new(inputs, outputs, machine.state_count(), machine.initial(), transitions)
}

impl Rules {
    /// Whether a client learns hidden machines that later entries meet too.
    pub fn exposes_machines(&self) -> bool {
        let is_fixed = |class: &String| self.generated_class(class).is_none();
        self.hidden
            && self.learning.is_some()
            && self.instances.iter().any(|instance| is_fixed(&instance.class))
    }

    /// Whether a client gets machines of its own in the place of some that are frozen.
    pub fn draws_for_clients(&self) -> bool {
        self.hidden && self.learning.as_ref().is_some_and(|it| !it.generated_classes.is_empty())
    }

    fn generated_class(&self, name: &str) -> Option<&String> {
        self.learning.as_ref()?.generated_classes.get(name)
    }

    /// What a client meets at an instance whose own material is `frozen`.
    pub fn material_for_client(
        &self,
        position: usize,
        frozen: Material,
        secret: Seed,
    ) -> Result<Material, Diagnostic> {
        if !self.hidden {
            return Ok(frozen);
        }
        let machine = frozen.read_machine()?;
        Material::of_machine(&match self.generated_class(&self.instances[position].class) {
            Some(class) => most_alike(&machine, class, secret)?,
            // The order stays, so that a learner spends what it would on the server.
            None => numbered(&machine, &format!("_{:04x}", secret.stream().random::<u16>())),
        })
    }
}

/// A new machine of a class, with about as many transitions as `frozen`.
fn most_alike(frozen: &Mealy, class: &str, secret: Seed) -> Result<Mealy, Diagnostic> {
    let plan = Plan::new(Spec {
        classes: vec![class.to_owned()],
        learners: vec![DEFAULT_LEARNER.to_owned()],
        ..Spec::default()
    })?;
    let budget = Limits::default().start();
    let distance = |other: &Mealy| other.transition_count().abs_diff(frozen.transition_count());
    let mut best: Option<Mealy> = None;
    for index in 0..CANDIDATES {
        let candidate = plan.machine_to_freeze(0, secret, index, &budget).ok();
        best = best.into_iter().chain(candidate).min_by_key(distance);
        if best.as_ref().map(distance) == Some(0) {
            break;
        }
    }
    best.ok_or_else(|| Diagnostic::new("no new machine of the class could be drawn in time"))
}
