//! Reading and counting with a shape, against its automaton and against sums done by hand.

use proptest::collection::vec;
use proptest::prelude::*;

use super::super::census::Counter;
use super::super::choices;
use super::super::forest::{Forest, closers};
use super::super::lattice::{Lattice, Way};
use super::super::program::Program;
use super::super::pruning::pruned;
use super::super::reader::Reader;
use super::super::readings::Readings;
use super::super::shape::{NOTHING, ShapeId, Shapes};
use crate::base::budget::Budget;
use crate::models::automata::testing::{language, seeded};
use crate::models::automata::{Alphabet, Symbol};
use crate::models::grammar::to_nfa;

const LABELS: [&str; 4] = ["a", "b", "f>", "f<"];
/// The items of `a`, of `b` and of a call of `f`.
const ITEMS: [u32; 3] = [0, 2, 5];
const LONGEST: usize = 5;

fn alphabet() -> Alphabet {
    LABELS.map(str::to_owned).into_iter().collect()
}

fn forest(words: &[&[Symbol]]) -> Forest {
    Forest::new(words, closers(&alphabet(), [">", "<"]), &Budget::unlimited()).unwrap()
}

/// Each step makes a block of the last one and any earlier one. All calls run `a*`.
fn program(steps: &[(u8, usize)]) -> Program {
    let mut shapes = Shapes::new();
    let [a, b] = [ITEMS[0], ITEMS[1]].map(|item| shapes.item(item, NOTHING));
    let body = shapes.looped(a);
    let mut blocks = vec![shapes.item(ITEMS[2], body), a, b];
    for &(kind, earlier) in steps {
        let parts = [blocks[blocks.len() - 1], blocks[earlier % blocks.len()]];
        blocks.push(match kind {
            0 => shapes.list(&parts),
            1 => shapes.list(&[parts[1], parts[0]]),
            2 => shapes.alt(&parts),
            3 => shapes.optional(parts[0]),
            _ => shapes.looped(parts[0]),
        });
    }
    Program { shapes, root: blocks[blocks.len() - 1] }
}

/// The words of the program's automaton, up to [`LONGEST`].
fn words_of(program: &Program) -> Vec<Vec<Symbol>> {
    let structure = program.structure(&forest(&[]));
    let nfa = to_nfa(&structure, &alphabet().into(), &Budget::unlimited()).unwrap();
    let symbol = |label: &String| nfa.alphabet().symbol(label).unwrap();
    language(&nfa, LONGEST).iter().map(|word| word.iter().map(symbol).collect()).collect()
}

fn steps() -> impl Strategy<Value = Vec<(u8, usize)>> {
    vec((0..5u8, 0..100usize), 1..7)
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_census_counts_each_word_once(steps in steps()) {
        let program = program(&steps);
        let words = words_of(&program);
        let count = |length| words.iter().filter(|word| word.len() == length).count() as f64;
        let expected = (0..=LONGEST).map(|length| (length, count(length))).filter(|it| it.1 > 0.0);
        let forest = forest(&[]);
        let census = Counter::new(LONGEST).census(&mut Reader::new(&forest), &program.shapes, program.root);
        prop_assert_eq!(&census.unwrap().runs, &Vec::from_iter(expected));
    }

    #[test]
    fn the_reader_agrees_with_the_automaton(own in steps(), other in steps()) {
        let own = program(&own);
        let accepted = words_of(&own);
        for word in words_of(&program(&other)) {
            let has = Reader::new(&forest(&[&word])).has_all_traces(&own.shapes, own.root);
            prop_assert_eq!(has, accepted.contains(&word));
        }
    }

    #[test]
    fn pruning_keeps_the_traces_and_adds_no_word(steps in steps(), stride in 1..5usize) {
        let mut program = program(&steps);
        let before = words_of(&program);
        let traces = Vec::from_iter(before.iter().step_by(stride).map(Vec::as_slice));
        program.root = pruned(&mut Reader::new(&forest(&traces)), &mut program.shapes, program.root);
        let after = words_of(&program);
        prop_assert!(traces.iter().all(|&trace| after.iter().any(|word| word == trace)));
        prop_assert!(traces.is_empty() || after.iter().all(|word| before.contains(word)));
    }

    #[test]
    fn a_merged_shape_has_the_words_of_both(steps in steps(), cut in 0..7usize) {
        let mut program = program(&steps);
        let blocks = program.shapes.within(program.root);
        let pair = [program.root, blocks[cut % blocks.len()]];
        let merged = program.shapes.merged(pair[0], pair[1]);
        let factored = program.shapes.factored(pair[0], pair[1]);
        program.root = program.shapes.alt(&pair);
        let either = words_of(&program);
        program.root = factored;
        prop_assert_eq!(&words_of(&program), &either);
        program.root = merged;
        let all = words_of(&program);
        prop_assert!(either.iter().all(|word| all.contains(word)));
    }
}

#[test]
fn choices_cost_what_laplaces_rule_gives() {
    let [a, b] = [Symbol(0), Symbol(1)];
    let mut shapes = Shapes::new();
    let [item_a, item_b] = [ITEMS[0], ITEMS[1]].map(|item| shapes.item(item, NOTHING));
    let [either, repeated] = [shapes.alt(&[item_a, item_b]), shapes.looped(item_a)];
    let chance = |program: ShapeId, words: &[&[Symbol]]| {
        libm::exp2(-choices::bits(&mut Reader::new(&forest(words)), &shapes, program).unwrap())
    };
    assert!(
        (chance(either, &[&[a], &[a], &[b]]) - (1.0 / 2.0) * (2.0 / 3.0) * (1.0 / 4.0)).abs()
            < 1e-9
    );
    // Two rounds and an end have 1/12 with steady odds, and 1/2 · 1/6 with a guard.
    assert!((chance(repeated, &[&[a, a]]) - 1.0 / 12.0).abs() < 1e-9);
}

#[test]
fn pruning_drops_a_branch_and_a_loop_that_no_trace_needs() {
    let [a, b] = [Symbol(0), Symbol(1)];
    let mut shapes = Shapes::new();
    let items = ITEMS.map(|item| shapes.item(item, NOTHING));
    let loops = items.map(|item| shapes.looped(item));
    let program = shapes.alt(&loops);
    let found = pruned(&mut Reader::new(&forest(&[&[a, a], &[b]])), &mut shapes, program);
    assert_eq!(found, shapes.alt(&[loops[0], items[1]]));
}

#[test]
fn a_lattice_has_a_path_for_each_reading() {
    let mut shapes = Shapes::new();
    let item = shapes.item(ITEMS[0], NOTHING);
    let optional = shapes.optional(item);
    let program = shapes.list(&[optional; 5]);
    let forest = forest(&[&[Symbol(0); 2]]);
    let mut reader = Reader::new(&forest);
    let layout = reader.layout(&shapes, program).unwrap();
    let lattice = Lattice::new(&mut reader, &shapes, &layout, &forest.traces).unwrap();
    let mut paths = vec![1];
    for edges in &lattice.forks[1..] {
        paths.push(lattice.edges[edges.clone()].iter().map(|edge| paths[edge.target]).sum());
    }
    // Any two of the five may have run.
    assert_eq!(paths[lattice.starts[0].0], 10);
}

#[test]
fn two_equal_readings_share_the_counts_and_spare_a_bit() {
    let a = Symbol(0);
    let mut shapes = Shapes::new();
    let item = shapes.item(ITEMS[0], NOTHING);
    let optional = shapes.optional(item);
    let program = shapes.list(&[optional; 2]);
    let forest = forest(&[&[a], &[a], &[a], &[a, a], &[]]);
    let mut reader = Reader::new(&forest);
    let layout = reader.layout(&shapes, program).unwrap();
    let readings = Readings::new(&mut reader, &shapes, &layout, &forest.traces).unwrap();
    assert!(layout.parts(0).all(|node| (readings.count(node, Way::Entered) - 2.5).abs() < 1e-9));
    assert!((readings.spare_bits - 3.0).abs() < 1e-9);
}
