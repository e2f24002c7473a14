//! Whether a model's traces could be drawn as sequence diagrams.

use std::collections::HashMap;

use super::drawing::{Drawer, Weighing};
use super::tally::Tally;
use super::{Language, Score};
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::Seed;
use crate::models::automata::{Alphabet, Dfa, Nfa, StateId, Symbol};

/// Pairs of a state and a stack, beyond which the share is estimated.
const MAX_CONFIGURATIONS: usize = 50_000;

/// What a label does. Objects and methods are numbered by name.
#[derive(Clone, Copy)]
enum Role {
    Call { caller: Symbol, callee: Symbol, method: Symbol },
    Return { caller: Symbol, method: Symbol },
    Other,
}

/// Reads `caller>callee.method` and `caller<callee.method`. Arguments do not count.
fn roles(alphabet: &Alphabet) -> Vec<Role> {
    let mut names = Alphabet::default();
    let role = |label: &str| {
        let Some(mark) = label.find(['>', '<']) else { return Role::Other };
        let method = label[mark + 1..].split('(').next().unwrap_or_default();
        let callee = method.rsplit_once('.').map_or(method, |(callee, _)| callee);
        let [caller, callee, method] =
            [&label[..mark], callee, method].map(|name| names.intern(name));
        if label[mark..].starts_with('>') {
            Role::Call { caller, callee, method }
        } else {
            Role::Return { caller, method }
        }
    };
    alphabet.labels().map(role).collect()
}

/// The active object and its method, from the outside in. The first caller has no method.
type Stack = Vec<(Symbol, Option<Symbol>)>;

/// Whether the step is allowed.
fn step(stack: &mut Stack, role: Role) -> bool {
    match role {
        Role::Call { caller, callee, method } => {
            stack.extend(stack.is_empty().then_some((caller, None)));
            let is_active = stack.last().is_some_and(|top| top.0 == caller);
            stack.push((callee, Some(method)));
            is_active
        }
        Role::Return { caller, method } => {
            stack.pop().is_some_and(|top| top.1 == Some(method))
                && stack.last().is_some_and(|top| top.0 == caller)
        }
        Role::Other => true,
    }
}

/// The share of the model's traces, drawn as for the `length` measure, in the place of precision.
/// A model without calls has none. `score_against` gives the model's `length` score against a reference.
pub(super) fn score(
    model: &Language,
    max_length: usize,
    seed: Seed,
    budget: &Budget,
    score_against: impl FnOnce(&Language) -> Result<Score, Exhausted>,
) -> Result<Score, Exhausted> {
    let (roles, blank) = (roles(model.nfa().alphabet()), Score::exact(None, None));
    if roles.iter().all(|role| matches!(role, Role::Other)) {
        return Ok(blank);
    }
    if let Some(nested) =
        model.dfa().map(|dfa| nested_part(dfa, &roles, max_length, budget)).transpose()?.flatten()
    {
        let score = score_against(&Language::new(&nested, budget)?)?;
        return Ok(Score { recall: None, recall_interval: None, f1: None, ..score });
    }
    let Some(drawer) = Drawer::new(model, Weighing::Length, max_length, budget)? else {
        return Ok(blank);
    };
    let mut stream = seed.named("nesting").stream();
    let nested = drawer.tally(None, &mut stream, budget, |word| {
        let mut stack = Stack::new();
        let is_allowed = word.iter().all(|symbol| step(&mut stack, roles[symbol.index()]));
        Ok(is_allowed && stack.len() <= 1)
    })?;
    Ok(Score { f1: None, ..Score::estimated(nested, Tally::default()) })
}

/// An automaton for the well-nested traces within the bound, unless it is too large.
fn nested_part(
    dfa: &Dfa,
    roles: &[Role],
    max_length: usize,
    budget: &Budget,
) -> Result<Option<Nfa>, Exhausted> {
    // Breadth first, so each has the length of the shortest trace that leads to it.
    let mut found = vec![(Dfa::START, Stack::new(), 0)];
    let mut numbers = HashMap::from([((Dfa::START, Stack::new()), StateId(0))]);
    let (mut transitions, mut accepting, mut bytes) = (Vec::new(), Vec::new(), 0);
    while let Some((state, stack, length)) = found.get(accepting.len()).cloned() {
        let source = StateId::new(accepting.len());
        accepting.push(dfa.is_accepting(state) && stack.len() <= 1);
        for edge in dfa.graph().edges(state) {
            budget.spend(1 + stack.len())?;
            let mut next = stack.clone();
            if step(&mut next, roles[edge.symbol.index()])
                && length + next.len().max(1) <= max_length
            {
                let target =
                    *numbers.entry((edge.target, next)).or_insert_with_key(|(state, stack)| {
                        bytes += 100 + 24 * stack.len();
                        found.push((*state, stack.clone(), length + 1));
                        StateId::new(found.len() - 1)
                    });
                transitions.push((source, edge.symbol, target));
            }
        }
        if found.len() > MAX_CONFIGURATIONS + dfa.state_count()
            || budget.hold(bytes + 12 * transitions.len()).is_err()
        {
            return Ok(None);
        }
    }
    Ok(Some(Nfa::new(dfa.alphabet().clone(), vec![StateId(0)], accepting, &transitions)))
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::mining::scoring::{Comparison, Measure};
    use crate::models::automata::testing::{even_by_length, language, nfa, seeded};

    const LABELS: [&str; 6] = ["a>b.m(1)", "a<b.m", "b>b.n", "b<b.n", "a>a.m", "a<a.m"];

    fn share(model: &Nfa, max_length: usize) -> Score {
        let budget = Budget::unlimited();
        let model = Language::new(model, &budget).unwrap();
        let seed = Seed::new(1);
        let score_against = |nested: &Language| {
            let comparison = Comparison::new(nested, &model, max_length, &budget)?;
            Ok(comparison.score(Measure::Length, seed)?.usual())
        };
        score(&model, max_length, seed, &budget, score_against).unwrap()
    }

    /// Takes out calls that return at once, if they are made by the object that is active there.
    fn is_nested(word: &[String]) -> bool {
        let (mut word, root) = (word.to_vec(), word.first().map(|label| label[..1].to_owned()));
        while let Some(at) = word
            .windows(2)
            .position(|pair| pair[0].contains('>') && pair[0][..5].replace('>', "<") == pair[1])
        {
            let active = word[..at].last().map_or(root.clone(), |open| Some(open[2..3].to_owned()));
            if active.as_deref() != Some(&word[at][..1]) {
                return false;
            }
            word.drain(at..at + 2);
        }
        word.is_empty()
    }

    proptest! {
        #![proptest_config(seeded(150))]

        #[test]
        fn it_agrees_with_listing_the_traces(edges in vec((0..2u32, 0..6usize, 0..2u32), 3..9)) {
            let model = nfa(&edges.iter().map(|&(from, label, to)| (from, LABELS[label], to)).collect::<Vec<_>>(), &[0]);
            let chances = even_by_length(&language(&model, 4));
            let expected: f64 = chances.iter().filter(|(word, _)| is_nested(word)).map(|(_, chance)| chance).sum();
            let found = share(&model, 4);
            prop_assert!(found.exact && (found.precision.unwrap() - expected).abs() < 1e-12, "{found:?} {expected}");
        }
    }

    #[test]
    fn too_many_stacks_give_an_estimate_and_no_calls_give_nothing() {
        let flower = share(
            &nfa(&["a>a.m", "a<a.m", "a>a.n", "a<a.n"].map(|label| (0, label, 0)), &[0]),
            100,
        );
        assert!(
            !flower.exact && flower.precision < Some(0.05) && flower.f1.is_none(),
            "{flower:?}"
        );
        assert_eq!(share(&nfa(&[(0, "x", 0)], &[0]), 100).precision, None);
    }
}
