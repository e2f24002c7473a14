//! What a table costs, in nats, when labels that act alike share one column.
//!
//! A label either joins a class, which is cheaper the larger that is, or spells out a column of
//! its own. A class allows its labels wherever one of them occurs, so joining has a price if the
//! label is then missed in a busy state.

use libm::{lgamma, log};

use super::fit::{EVENNESS, Fit};
use super::sample::Sample;
use super::table::{MAX_STATES, States, Table, Visits, count, members};

/// Labels that are allowed in the same states, and lead to the same targets.
#[derive(Clone, Debug)]
pub(super) struct Class {
    /// The states in which one of its labels occurs.
    pub allowed: States,
    /// Those of them in which it loops.
    pub loops: States,
    /// Its target in each of the allowed states.
    pub targets: [u8; MAX_STATES],
    /// The number of its labels.
    size: usize,
    /// The weight of its labels and of their priors.
    weight: f64,
    /// The cost of its column, plus its [`Class::exposure_cost`].
    cost: f64,
}

impl Class {
    fn of_label(label: usize, table: &Table, visits: &Visits, sample: &Sample) -> Self {
        let allowed = visits.seen[label];
        let mut targets = [0; MAX_STATES];
        let mut loops = 0;
        for state in members(allowed) {
            let target = table.target(state, label);
            targets[state] = target as u8;
            loops |= States::from(target == state) << state;
        }
        let weight = sample.totals[label] + EVENNESS;
        Self { allowed, loops, targets, size: 1, weight, cost: 0.0 }
    }

    /// Both as one class, if they occur in some same state and never disagree on a target.
    fn joined(&self, other: &Self) -> Option<Self> {
        let shared = self.allowed & other.allowed;
        if shared == 0 || members(shared).any(|state| self.targets[state] != other.targets[state]) {
            return None;
        }
        let mut joined = self.clone();
        joined.allowed |= other.allowed;
        joined.loops |= other.loops;
        for state in members(other.allowed & !shared) {
            joined.targets[state] = other.targets[state];
        }
        joined.size += other.size;
        joined.weight += other.weight;
        Some(joined)
    }

    /// The part of the sample's cost that grows when its labels are allowed in more states.
    fn exposure_cost(&self, fit: &Fit) -> f64 {
        self.weight * log(EVENNESS + fit.exposure(self.allowed))
    }
}

/// The classes of the labels in the table that was last priced.
#[derive(Debug)]
pub(super) struct Classes {
    pub classes: Vec<Class>,
    /// The index of each label's class. It means nothing for a label that is not in the sample.
    pub class_of: Vec<usize>,
    /// The logarithm of the factorial of each index.
    log_factorials: Vec<f64>,
}

impl Classes {
    pub fn new(sample: &Sample) -> Self {
        let largest = sample.labels.len().max(MAX_STATES + 1);
        let log_factorials = (0..=largest).map(|number| lgamma(number as f64 + 1.0)).collect();
        Self { classes: Vec::new(), class_of: vec![0; sample.end() + 1], log_factorials }
    }

    /// Puts each label, the heaviest first, where it adds least, and gives the table's cost.
    pub fn cost(&mut self, table: &Table, visits: &Visits, fit: &Fit, sample: &Sample) -> f64 {
        let states = count(visits.reached);
        self.classes.clear();
        // The classes follow a Chinese restaurant process, and this is its denominator.
        let mut cost = self.log_factorials[sample.labels.len()];
        for &label in &sample.labels {
            let mut chosen = Class::of_label(label, table, visits, sample);
            let already_paid = chosen.exposure_cost(fit);
            chosen.cost = self.column_cost(&chosen, states) + already_paid;
            let alone = chosen.clone();
            let mut least = alone.cost;
            let mut place = self.classes.len();
            for (index, class) in self.classes.iter().enumerate() {
                let Some(mut joined) = class.joined(&alone) else { continue };
                joined.cost = self.column_cost(&joined, states) + joined.exposure_cost(fit);
                let added = joined.cost - class.cost - self.log(class.size);
                if added < least {
                    (least, place, chosen) = (added, index, joined);
                }
            }
            cost += least - already_paid;
            self.class_of[label] = place;
            match self.classes.get_mut(place) {
                Some(class) => *class = chosen,
                None => self.classes.push(chosen),
            }
        }
        let accepting = self.subset_cost(count(visits.seen[sample.end()]), states);
        // Every numbering of the states after the start gives the same automaton.
        cost + accepting - self.log_factorials[states - 1]
    }

    /// Spells out where a class is allowed, where it loops, and its other targets. A target is
    /// cheaper the more often the column has had it.
    fn column_cost(&self, class: &Class, states: usize) -> f64 {
        let allowed = count(class.allowed);
        let leaving = class.allowed & !class.loops;
        let mut cost = self.subset_cost(allowed, states)
            + self.subset_cost(count(leaving), allowed)
            + self.log_factorials[count(leaving)];
        let mut uses = [0u8; MAX_STATES];
        for state in members(leaving) {
            let uses = &mut uses[usize::from(class.targets[state])];
            cost += if *uses == 0 { self.log(states) } else { -self.log(usize::from(*uses)) };
            *uses += 1;
        }
        cost
    }

    /// Names a size, and then a subset of that size.
    fn subset_cost(&self, chosen: usize, all: usize) -> f64 {
        self.log_factorials[all + 1]
            - self.log_factorials[chosen]
            - self.log_factorials[all - chosen]
    }

    fn log(&self, number: usize) -> f64 {
        self.log_factorials[number] - self.log_factorials[number - 1]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chances_of_all_columns_add_up_to_at_most_1() {
        const STATES: usize = 4;
        let sample =
            Sample { branches: Vec::new(), totals: vec![0.0], labels: Vec::new(), events: 0 };
        let classes = Classes::new(&sample);
        let mut total = 0.0;
        // Each digit is a state's target, or else says that the class is not allowed there.
        for number in 0..(STATES + 1).pow(STATES as u32) {
            let targets = [0; MAX_STATES];
            let mut class =
                Class { allowed: 0, loops: 0, targets, size: 1, weight: 0.0, cost: 0.0 };
            for state in 0..STATES {
                let target = number / (STATES + 1).pow(state as u32) % (STATES + 1);
                class.targets[state] = target as u8;
                class.allowed |= States::from(target < STATES) << state;
                class.loops |= States::from(target == state) << state;
            }
            total += (-classes.column_cost(&class, STATES)).exp();
        }
        assert!((0.5..=1.0).contains(&total), "{total}");
    }
}
