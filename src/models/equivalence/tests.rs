use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use proptest::prelude::*;

use super::*;
use crate::models::automata::testing::{Word, language, nfa, nth_from_last, seeded, small_nfa};
use crate::models::automata::{Alphabet, Mealy, MealyEdge, Moore, Nfa, StateId, Symbol};

const INPUTS: [&str; 3] = ["a", "b", "c"];

/// Source, input, output and target. It starts in state 0.
type Table = Vec<(u32, &'static str, &'static str, u32)>;

fn mealy(table: &Table) -> Mealy {
    let (mut inputs, mut outputs) = (Alphabet::default(), Alphabet::default());
    let edges = table.iter().map(|&(source, input, output, target)| {
        let (input, output) = (inputs.intern(input), outputs.intern(output));
        (StateId(source), MealyEdge { input, output, target: StateId(target) })
    });
    let edges = edges.collect();
    let last = table.iter().map(|row| row.0.max(row.3)).max().unwrap_or(0);
    Mealy::new(Arc::new(inputs), Arc::new(outputs), last as usize + 1, StateId(0), edges)
}

fn compared(models: [Model; 2], options: &Options) -> Comparison {
    compare(models, options, &Budget::unlimited()).unwrap()
}

fn refusal(models: [Model; 2], options: &Options) -> String {
    compare(models, options, &Budget::unlimited()).unwrap_err().to_string()
}

/// A partial machine of three states, and a copy with a few cells changed and its rows shuffled.
fn similar_tables() -> impl Strategy<Value = [Table; 2]> {
    let cell = || proptest::option::weighted(0.8, (proptest::bool::weighted(0.2), 0..3u32));
    let table = |cells: &[Option<(bool, u32)>]| -> Table {
        let row = |(index, cell): (usize, &Option<(bool, u32)>)| {
            let (is_rare, target) = (*cell)?;
            Some((index as u32 / 3, INPUTS[index % 3], if is_rare { "y" } else { "x" }, target))
        };
        cells.iter().enumerate().filter_map(row).collect()
    };
    let changes = proptest::collection::vec((0..9usize, cell()), 0..4);
    (proptest::collection::vec(cell(), 9), changes).prop_flat_map(move |(mut cells, changes)| {
        let first = table(&cells);
        changes.into_iter().for_each(|(index, cell)| cells[index] = cell);
        Just(table(&cells)).prop_shuffle().prop_map(move |second| [first.clone(), second])
    })
}

/// The input, with both outputs if both have one, or else with which of them has.
type Key = (String, Result<[String; 2], [bool; 2]>);

fn key(input: &str, outputs: [Option<&str>; 2]) -> Key {
    let both = outputs[0].zip(outputs[1]).map(|(a, b)| [a, b].map(String::from));
    (input.to_owned(), both.ok_or(outputs.map(|output| output.is_some())))
}

/// Tries every word that meets no pair of states twice. Gives each cause's least length and places.
fn by_every_word(
    tables: &[Table; 2],
    options: &Options,
    path: &mut Vec<[u32; 2]>,
    found: &mut BTreeMap<Key, (usize, BTreeSet<[u32; 2]>)>,
) {
    let here = *path.last().unwrap();
    for input in INPUTS {
        if options.shared_inputs && !tables.iter().all(|t| t.iter().any(|row| row.1 == input)) {
            continue;
        }
        let rows = [0, 1].map(|s| tables[s].iter().find(|row| (row.0, row.1) == (here[s], input)));
        let outputs = rows.map(|row| Some(row?.2));
        if outputs[0] != outputs[1] {
            let entry = found.entry(key(input, outputs)).or_insert((usize::MAX, BTreeSet::new()));
            entry.0 = entry.0.min(path.len());
            entry.1.insert(here);
        }
        if let [Some(a), Some(b)] = rows
            && (a.2 == b.2 || options.past_differences)
            && !path.contains(&[a.3, b.3])
        {
            path.push([a.3, b.3]);
            by_every_word(tables, options, path, found);
            path.pop();
        }
    }
}

fn outputs_of(table: &Table, word: &[String]) -> Vec<Option<String>> {
    let mut state = Some(0);
    let step = |input: &String| {
        let row = table.iter().find(|row| Some(row.0) == state && row.1 == input);
        state = row.map(|row| row.3);
        row.map(|row| row.2.to_owned())
    };
    word.iter().map(step).collect()
}

fn accepts(nfa: &Nfa, word: &[String]) -> bool {
    let symbols = word.iter().map(|label| nfa.alphabet().symbol(label));
    nfa.accepts(symbols, &Budget::unlimited()).unwrap()
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn machines_have_the_causes_counts_and_lengths_that_brute_force_finds(
        tables in similar_tables(), shared_inputs: bool, past_differences: bool,
    ) {
        let options = Options { shared_inputs, past_differences, ..Options::default() };
        let machines = tables.each_ref().map(mealy);
        let found = compared(machines.each_ref().map(Model::Mealy), &options);
        let mut expected = BTreeMap::new();
        by_every_word(&tables, &options, &mut vec![[0, 0]], &mut expected);
        prop_assert_eq!(found.equivalent, expected.is_empty());
        let shortest = expected.values().map(|(length, _)| *length).min();
        prop_assert_eq!(found.counterexample.map(|word| word.len()), shortest);
        for difference in &found.differences {
            let (input, steps) = (difference.input.as_ref().unwrap(), &difference.run.steps);
            let outputs = difference.outputs.each_ref().map(Option::as_deref);
            let (length, places) = expected.remove(&key(input, outputs)).unwrap();
            prop_assert_eq!((difference.witness.len(), difference.count), (length, places.len()));
            prop_assert_eq!(&steps[length - 1].seen.outputs, &difference.outputs);
            for (side, table) in tables.iter().enumerate() {
                let shown: Vec<_> = steps.iter().map(|s| s.seen.outputs[side].clone()).collect();
                prop_assert_eq!(shown, outputs_of(table, &difference.witness));
            }
            let is_unknown = machines.iter().any(|m| m.inputs().symbol(input).is_none());
            prop_assert_eq!(difference.cause == Cause::UnknownInput, is_unknown);
        }
        prop_assert!(expected.is_empty());
    }

    #[test]
    fn automata_differ_on_a_shortest_word_that_only_one_accepts(
        a in small_nfa(), b in small_nfa(), shared_inputs: bool,
    ) {
        const LENGTH: usize = 5;
        let options = Options { shared_inputs, ..Options::default() };
        let found = compared([Model::Fsa(&a), Model::Fsa(&b)], &options);
        let is_shared = |label: &String| [&a, &b].iter().all(|n| n.alphabet().symbol(label).is_some());
        let counts = |word: &&Word| !shared_inputs || word.iter().all(is_shared);
        let [in_a, in_b] = [&a, &b].map(|nfa| language(nfa, LENGTH));
        let shortest = in_a.symmetric_difference(&in_b).filter(counts).map(Vec::len).min();
        let length = found.counterexample.map(|word| word.len());
        prop_assert_eq!(length.filter(|&length| length <= LENGTH), shortest);
        for Difference { witness, run, .. } in &found.differences {
            prop_assert!(counts(&witness) && accepts(&a, witness) != accepts(&b, witness));
            let seen = run.start.iter().chain(run.steps.iter().map(|step| &step.seen));
            for (length, seen) in seen.enumerate() {
                let verdict = |nfa| if accepts(nfa, &witness[..length]) { "accept" } else { "reject" };
                prop_assert_eq!(&seen.outputs, &[&a, &b].map(|nfa| Some(verdict(nfa).to_owned())));
            }
        }
        let dfa = crate::models::automata::determinise(&a, 100, &Budget::unlimited()).unwrap();
        prop_assert!(compared([Model::Fsa(&a), Model::Fsa(&dfa)], &options).equivalent);
    }
}

#[test]
fn the_first_output_of_a_moore_machine_counts() {
    let moore = |first: &str| {
        let outputs = Arc::new(Alphabet::from_iter([first, "busy"]));
        let edges = [0, 1].map(|source| (StateId(source), Symbol(0), StateId(1)));
        let inputs = Arc::new(Alphabet::from_iter(["go"]));
        Moore::new(inputs, outputs, StateId(0), vec![Symbol(0), Symbol(1)], &edges)
    };
    let (on, off, options) = (moore("on"), moore("off"), Options::default());
    let found = compared([Model::Moore(&on), Model::Moore(&off)], &options);
    assert_eq!((found.counterexample, found.differences[0].cause), (Some(vec![]), Cause::Start));
    assert!(compared([Model::Moore(&on), Model::Moore(&on)], &options).equivalent);
    let mixed = refusal([Model::Moore(&on), Model::Mealy(&on.to_mealy())], &options);
    assert!(mixed.starts_with("A is a Moore machine and B is a Mealy machine"), "{mixed}");
}

#[test]
fn a_choice_of_transitions_and_an_empty_shared_alphabet_are_refused() {
    let (plain, other) = (mealy(&vec![(0, "a", "x", 0)]), mealy(&vec![(0, "b", "x", 0)]));
    let choosy = mealy(&vec![(0, "a", "x", 0), (0, "a", "y", 0)]);
    let message = refusal([&plain, &choosy].map(Model::Mealy), &Options::default());
    assert!(message.starts_with("B is nondeterministic: its state 0"), "{message}");
    let shared = Options { shared_inputs: true, ..Options::default() };
    assert!(refusal([&plain, &other].map(Model::Mealy), &shared).contains("share no input"));
}

/// Counts the inputs `a` up to `states`, and tells on `b` only in its last state.
fn ring(states: u32, last_output: &'static str) -> Table {
    let mut table: Table = (0..states).map(|s| (s, "a", "x", (s + 1) % states)).collect();
    table.extend((0..states).map(|s| (s, "b", if s + 1 == states { last_output } else { "x" }, s)));
    table
}

#[test]
fn a_limit_leaves_the_verdict_open_unless_a_shortest_counterexample_is_known() {
    let (options, budget) = (Options::default(), Budget::new(Duration::MAX, 100_000));
    let [a, same, other] = [ring(101, "x"), ring(103, "x"), ring(103, "y")].each_ref().map(mealy);
    let undecided = Err(CompareError::Exhausted(Exhausted::Memory));
    assert_eq!(compare([&a, &same].map(Model::Mealy), &options, &budget), undecided);
    let found = compare([&a, &other].map(Model::Mealy), &options, &budget).unwrap();
    assert_eq!((found.counterexample.unwrap().len(), found.complete), (103, false));
    assert!(found.warnings[0].contains("counts may be too low"));
    let (huge, small) = (nth_from_last(40), nfa(&[(0, "a", 0)], &[0]));
    assert_eq!(compare([&huge, &small].map(Model::Fsa), &options, &budget), undecided);
}

#[test]
fn the_list_and_the_excerpt_are_bounded() {
    let labels: Vec<&'static str> = (0..80).map(|n| &*format!("i{n}").leak()).collect();
    let wide = |output| mealy(&labels.iter().map(|&input| (0, input, output, 0)).collect());
    let found = compared([&wide("x"), &wide("y")].map(Model::Mealy), &Options::default());
    assert_eq!((found.causes, found.differences.len()), (80, MAX_DIFFERENCES));
    assert!(found.excerpt.arrows.len() == 6 && !found.excerpt.is_whole());

    let [a, b] = [ring(500, "x"), ring(500, "y")].each_ref().map(mealy);
    let Excerpt { nodes, arrows } =
        compared([&a, &b].map(Model::Mealy), &Options::default()).excerpt;
    assert!(nodes.len() == 16 && nodes.iter().all(|node| !node.is_initial));
    let steps: Vec<_> = arrows.iter().filter_map(|arrow| arrow.step).collect();
    assert_eq!(steps, Vec::from_iter(485..=500));
    assert_eq!(arrows[15].tip, Tip::Difference(0));
}
