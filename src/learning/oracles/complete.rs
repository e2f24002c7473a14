//! The W and Wp methods, which find any wrong system that has at most some states more.

use super::identifiers::{Identifiers, Lead};
use super::suite::first_failure;
use super::{Assurance, Oracle, Tester, Verdict};
use crate::base::parameters::{Description, Kind, Parameter};
use crate::base::random::Seed;
use crate::learning::{Machine, Result, Teacher};
use crate::models::automata::Symbol;

const PARAMETERS: &[Parameter] = &[Parameter::whole(
    "extra_states",
    [0, 2, 20],
    "States that the system may have beyond the hypothesis",
)];

pub(super) const W: Kind<Oracle> = Kind {
    description: Description::new("w", "The complete W method").with(PARAMETERS),
    build: |arguments| {
        Oracle::testing(Complete {
            extra_states: arguments.count("extra_states"),
            is_partial: false,
        })
    },
};

pub(super) const WP: Kind<Oracle> = Kind {
    description: Description::new("wp", "The complete Wp method, which needs fewer tests than W")
        .with(PARAMETERS),
    build: |arguments| {
        Oracle::testing(Complete {
            extra_states: arguments.count("extra_states"),
            is_partial: true,
        })
    },
};

#[derive(Clone, Debug)]
struct Complete {
    extra_states: usize,
    is_partial: bool,
}

impl Tester for Complete {
    fn test(&mut self, hypothesis: &Machine, teacher: &mut Teacher, _: Seed) -> Result<Verdict> {
        let identifiers = &Identifiers::new(hypothesis, Lead::None, teacher.budget())?;
        let access = &hypothesis.access_words();
        // Short middles first, as they find most faults.
        let tests = (0..=self.extra_states + 1).flat_map(|length| {
            let is_local = self.is_partial && length > self.extra_states;
            all_words(length, hypothesis.width()).flat_map(move |middle| {
                let prefixes: Vec<_> =
                    access.iter().map(|access| [access, &middle[..]].concat()).collect();
                prefixes.into_iter().flat_map(move |prefix| {
                    let suffixes = match is_local {
                        true => &identifiers.by_state[hypothesis.reached(0, &prefix)],
                        false => &identifiers.characterising,
                    };
                    suffixes.iter().map(move |suffix| [&prefix[..], suffix].concat())
                })
            })
        });
        let passed = Assurance::Bounded { states: hypothesis.state_count() + self.extra_states };
        Ok(first_failure(hypothesis, teacher, tests)?
            .map_or(Verdict::Accepted(passed), Verdict::Refuted))
    }
}

fn all_words(length: usize, width: usize) -> impl Iterator<Item = Vec<Symbol>> {
    std::iter::successors(Some(vec![Symbol(0); length]), move |word| {
        let mut next = word.clone();
        let at = word.iter().rposition(|input| input.index() + 1 < width)?;
        next[at].0 += 1;
        next[at + 1..].fill(Symbol(0));
        Some(next)
    })
}
