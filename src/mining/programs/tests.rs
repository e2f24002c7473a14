use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use proptest::prelude::{any, prop_assert, prop_assert_eq, proptest};

use super::*;
use crate::base::budget::Budget;
use crate::base::random::Seed;
use crate::models::automata::Symbol;
use crate::models::automata::testing::{
    Word, even_by_length, even_by_word, goodness_of_fit, language, seeded,
};
use crate::models::grammar::{Block, BlockId};
use crate::models::grammar::{Structure, Written};

/// Few labels, so that many paths spell the same trace, and traces few enough to list.
const TINY: &str = "tiny:list=0.1,alt=0.2,opt=0.15,loop=0.15,call=0.3,existing=0.1,\
                    objects=1,methods=2,max_depth=4,max_children=3,max_length=8";

fn system(class: &str, seed: u64) -> System {
    let class = Class::choose(class).unwrap().value;
    System::generate(&class, Seed::new(seed), 0, &Budget::unlimited()).unwrap()
}

fn spelled(system: &System, strategy: &str, count: usize) -> Vec<Word> {
    let strategy = Strategy::choose(strategy).unwrap().value;
    let traces = system.traces(strategy.into(), count, &Budget::unlimited()).unwrap();
    traces.positive.iter().map(|word| traces.alphabet.spell(word)).collect()
}

/// The traces of a block, straight from the meaning of the grammar.
fn meaning(program: &Program, id: BlockId) -> BTreeSet<Word> {
    let then = |heads: BTreeSet<Word>, tails: BTreeSet<Word>| -> BTreeSet<Word> {
        let all = heads.iter().flat_map(|head| tails.iter().map(|tail| [&head[..], tail].concat()));
        all.filter(|word| word.len() <= program.max_length).collect()
    };
    let nothing = || BTreeSet::from([Word::new()]);
    let label = |symbol: &Symbol| BTreeSet::from([program.alphabet().spell(&[*symbol])]);
    let children =
        program.structure().block(id).children().iter().map(|&child| meaning(program, child));
    match program.structure().block(id) {
        Block::List(_) => children.fold(nothing(), then),
        Block::Alt(_) => children.flatten().collect(),
        Block::Opt(_) => children.flatten().chain(nothing()).collect(),
        Block::Loop(_) => {
            let round: BTreeSet<Word> = children.flatten().chain(nothing()).collect();
            std::iter::repeat_n(round, program.max_length).fold(nothing(), then)
        }
        Block::Call { open, close, .. } => then(children.fold(label(open), then), label(close)),
        Block::CallWith { opens, close, .. } => then(
            children.fold(opens.clone().flat_map(|open| label(&Symbol(open))).collect(), then),
            label(close),
        ),
        Block::Event(symbol) => label(symbol),
    }
}

fn all_traces(system: &System) -> BTreeSet<Word> {
    let program = system.program.as_ref().unwrap();
    meaning(program, program.structure().root())
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_reference_accepts_what_the_grammar_means(seed in any::<u64>()) {
        for class in [TINY, &format!("{TINY},arguments=0.5,values=2")] {
            let System { program, reference, .. } = system(class, seed);
            let program = program.unwrap();
            prop_assert_eq!(language(&reference, 8), meaning(&program, program.structure().root()));
        }
    }

    #[test]
    fn every_trace_is_accepted_by_its_reference(seed in any::<u64>()) {
        let budget = Budget::unlimited();
        for preset in PRESETS {
            let system = system(preset.name, seed);
            for kind in STRATEGIES {
                let strategy = Strategy::choose(kind.description.name).unwrap().value;
                let traces = system.traces(strategy.into(), 20, &budget).unwrap();
                let accepted = system.reference.count_accepted(&traces.positive, &traces.alphabet, &budget);
                prop_assert_eq!(accepted, Ok(20));
                prop_assert!(traces.positive.iter().all(|trace| trace.len() <= 100));
            }
        }
    }

    #[test]
    fn the_uniform_strategies_have_the_distributions_they_claim(seed in any::<u64>()) {
        let system = system(TINY, seed);
        let words = all_traces(&system);
        for (strategy, chances) in [("uniform", even_by_length(&words)), ("uniform-trace", even_by_word(&words))] {
            let fit = goodness_of_fit(&spelled(&system, strategy, 4000), &chances);
            prop_assert!(fit > 1e-5, "{strategy}: p = {fit}");
        }
    }
}

/// `loop { a } opt { b } alt { a } or { b }`, with the calls reused.
fn by_hand(max_length: usize, seed: u64) -> System {
    let call = |open| Block::Call { open: Symbol(open), body: None, close: Symbol(open + 1) };
    let id = BlockId;
    let blocks = vec![
        call(0),
        call(2),
        Block::Loop(id(0)),
        Block::Opt(id(1)),
        Block::Alt(vec![id(0), id(1)]),
        Block::List(vec![id(2), id(3), id(4)]),
    ];
    let program = Program {
        structure: Structure { blocks, symbols: 4 },
        alphabet: Arc::new(["a", "/a", "b", "/b"].into_iter().collect()),
        max_length,
        seed: Seed::new(seed),
    };
    System::of_program(program, &Budget::unlimited()).unwrap()
}

#[test]
fn the_test_of_fit_tells_the_two_uniform_strategies_apart() {
    let system = by_hand(6, 1);
    let words = all_traces(&system);
    assert!(goodness_of_fit(&spelled(&system, "uniform", 4000), &even_by_word(&words)) < 1e-9);
    assert!(
        goodness_of_fit(&spelled(&system, "uniform-trace", 4000), &even_by_length(&words)) < 1e-9
    );
}

#[test]
fn unbiased_runs_toss_a_fair_coin_at_each_branch() {
    let system = by_hand(8, 1);
    let mut chances: BTreeMap<Word, f64> = BTreeMap::new();
    for rounds in 0..4 {
        for ending in ["a /a", "b /b", "b /b a /a", "b /b b /b"] {
            let text = "a /a ".repeat(rounds) + ending;
            *chances.entry(text.split(' ').map(String::from).collect()).or_default() +=
                0.5f64.powi(rounds as i32);
        }
    }
    chances.retain(|word, _| word.len() <= 8);
    let total: f64 = chances.values().sum();
    chances.values_mut().for_each(|chance| *chance /= total);
    assert!(goodness_of_fit(&spelled(&system, "unbiased", 8000), &chances) > 1e-3);
    assert!(goodness_of_fit(&spelled(&system, "biased", 8000), &chances) < 1e-9);
}

#[test]
fn every_strategy_draws_from_an_automaton_that_has_no_program() {
    let system = System { program: None, ..by_hand(8, 1) };
    let words = language(&system.reference, 8);
    for kind in STRATEGIES {
        assert!(
            spelled(&system, kind.description.name, 200).iter().all(|trace| words.contains(trace))
        );
    }
    // A step has as many choices as there are ways to go on, stopping included.
    let longer = language(&system.reference, 14);
    let choices = |prefix: &[String]| {
        BTreeSet::from_iter(
            longer.iter().filter(|w| w.starts_with(prefix)).map(|w| w.get(prefix.len())),
        )
        .len()
    };
    let chance = |word: &Word| {
        (0..=word.len()).map(|cut| 1.0 / choices(&word[..cut]) as f64).product::<f64>()
    };
    let total: f64 = words.iter().map(chance).sum();
    let chances = words.iter().map(|word| (word.clone(), chance(word) / total)).collect();
    assert!(goodness_of_fit(&spelled(&system, "unbiased", 8000), &chances) > 1e-3);
}

#[test]
fn state_vector_loops_stop_at_ten_rounds() {
    let rounds = |trace: &Word| trace.chunks(2).rev().skip(1).filter(|call| call[0] == "a").count();
    let longest = (0..20).map(|seed| {
        let system = by_hand(100, seed);
        spelled(&system, "state-vector:x=0", 50).iter().map(rounds).max()
    });
    assert_eq!(longest.flatten().max(), Some(10));
}

#[test]
fn strategies_cover_more_in_the_order_that_the_paper_gives() {
    let systems: Vec<_> = (0..60).map(|seed| system("G", seed)).collect();
    let distinct = |strategy| -> usize {
        systems.iter().map(|s| BTreeSet::from_iter(spelled(s, strategy, 100)).len()).sum()
    };
    let order =
        ["state-vector:x=0", "state-vector:x=0.2", "state-vector:x=0.5", "unbiased", "uniform"];
    let coverage = order.map(distinct);
    assert!(coverage.is_sorted(), "{coverage:?}");
}

#[test]
fn more_traces_extend_fewer_traces() {
    let system = system("G", 3);
    for kind in STRATEGIES {
        let name = kind.description.name;
        assert_eq!(spelled(&system, name, 30)[..10], spelled(&system, name, 10));
    }
}

#[test]
fn pseudocode_names_reused_blocks() {
    let expected =
        "loop {\n  #1: a\n}\nopt {\n  #2: b\n}\nalt {\n  reuse #1\n} or {\n  reuse #2\n}\n";
    assert_eq!(pseudocode(&by_hand(100, 1).program.unwrap()), expected);
}

#[test]
fn a_class_with_only_huge_programs_says_so() {
    let class = Class::choose("huge:list=1").unwrap().value;
    let error = generate(&class, Seed::new(1), 0, &Budget::unlimited()).unwrap_err();
    assert!(matches!(error, GenerateError::NoProgram { .. }), "{error}");
}

/// If this fails, seeds give other inputs than before: give the classes a new version.
#[test]
fn seeds_keep_their_programs_and_traces() {
    let mut digest = Seed::new(0);
    for (preset, seed) in PRESETS.iter().cycle().zip(0..70) {
        let system = system(preset.name, seed);
        digest = digest.named(&pseudocode(system.program.as_ref().unwrap()));
        for kind in STRATEGIES {
            digest = digest.named(&spelled(&system, kind.description.name, 5).concat().concat());
        }
    }
    assert_eq!((PROGRAMS.version, digest.stream().below(1_000_000_000)), (1, 203_677_961));
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_printed_program_parses_back_to_itself(seed in any::<u64>(), class in 0..=PRESETS.len()) {
        let program = system(PRESETS.get(class).map_or(TINY, |it| it.name), seed).program.unwrap();
        let written = Written::parse(&pseudocode(&program)).unwrap();
        prop_assert_eq!(Program::written(&written, program.max_length, program.seed), program);
    }

    /// The generator leaves unused blocks and labels in these, so their numbers differ.
    #[test]
    fn so_does_one_with_arguments_up_to_its_numbering(seed in any::<u64>()) {
        let program = system(&format!("{TINY},arguments=0.5,values=3"), seed).program.unwrap();
        let written = Written::parse(&pseudocode(&program)).unwrap();
        let back = Program::written(&written, program.max_length, program.seed);
        prop_assert_eq!(pseudocode(&back), pseudocode(&program));
        prop_assert_eq!(meaning(&back, back.structure().root()), meaning(&program, program.structure().root()));
    }
}

#[test]
fn no_strategy_draws_too_long_a_trace_from_a_written_program() {
    let program = Program::written(&Written::parse("loop { x }").unwrap(), 3, Seed::new(1));
    let system = System::of_program(program, &Budget::unlimited()).unwrap();
    for kind in STRATEGIES {
        let longest = spelled(&system, kind.description.name, 200).iter().map(Vec::len).max();
        assert!(longest <= Some(3), "{}", kind.description.name);
    }
}
