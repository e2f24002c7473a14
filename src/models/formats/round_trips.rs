//! Whatever is written reads back the same, however awkward its labels.

use std::collections::BTreeSet;
use std::sync::Arc;

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;

use super::{Content, ReadOptions, Target, read, write};
use crate::models::automata::testing::{language, seeded, small_nfa};
use crate::models::automata::{
    Alphabet, Mealy, MealyEdge, Moore, Nfa, StateId, Symbol, TraceSet, Words,
};

const LABEL: &str = r#"([ anε"\\/|<>{}(),;&+#\n\r\t\x00\x1a\u{feff}\u{85}😀]| / | \| |&amp;|&#65;|->|<accept>|<output> |fin: 1:1 path:|tau){0,4}"#;

fn alphabet() -> impl Strategy<Value = Arc<Alphabet>> {
    let labels = btree_set(LABEL, 3).prop_map(Vec::from_iter).prop_shuffle();
    labels.prop_map(|labels| Arc::new(labels.into_iter().collect()))
}

fn symbol() -> impl Strategy<Value = Symbol> {
    (0..3u32).prop_map(Symbol)
}

fn state() -> impl Strategy<Value = StateId> {
    (0..4u32).prop_map(StateId)
}

fn automaton() -> impl Strategy<Value = Content> {
    (small_nfa(), alphabet()).prop_map(|(nfa, labels)| {
        let accepting = nfa.graph().states().map(|state| nfa.is_accepting(state)).collect();
        let transitions = Vec::from_iter(nfa.graph().transitions());
        Content::Fsa(Nfa::new(labels, nfa.initial().to_vec(), accepting, &transitions))
    })
}

fn mealy() -> impl Strategy<Value = Content> {
    let edge = (symbol(), symbol(), state());
    let edge = edge.prop_map(|(input, output, target)| MealyEdge { input, output, target });
    (alphabet(), alphabet(), state(), vec((state(), edge), 1..12)).prop_map(
        |(inputs, outputs, initial, edges)| {
            Content::Mealy(Mealy::new(inputs, outputs, 4, initial, edges))
        },
    )
}

fn moore() -> impl Strategy<Value = Content> {
    let edges = vec((state(), symbol(), state()), 0..12);
    (alphabet(), alphabet(), state(), vec(symbol(), 4), edges).prop_map(
        |(inputs, outputs, initial, given, edges)| {
            Content::Moore(Moore::new(inputs, outputs, initial, given, &edges))
        },
    )
}

fn traces() -> impl Strategy<Value = Content> {
    let words = || {
        vec(vec(symbol(), 0..4), 0..4).prop_map(|lists| {
            let mut words = Words::default();
            lists.into_iter().for_each(|list| words.push(list));
            words
        })
    };
    (alphabet(), words(), words()).prop_map(|(alphabet, positive, negative)| {
        Content::Traces(TraceSet { alphabet, positive, negative })
    })
}

/// A model by its labels, since only JSON keeps the numbers of symbols.
fn facts(content: &Content) -> BTreeSet<String> {
    let edges = |machine: &Mealy| {
        let spelled = machine.transitions().map(|(source, MealyEdge { input, output, target })| {
            let (input, output) = (machine.inputs().label(input), machine.outputs().label(output));
            format!("{source:?} {input:?} {output:?} {target:?}")
        });
        spelled.chain([format!("{:?} of {}", machine.initial(), machine.state_count())]).collect()
    };
    match content {
        Content::Fsa(nfa) => language(nfa, 4).iter().map(|word| format!("{word:?}")).collect(),
        Content::Mealy(mealy) => edges(mealy),
        Content::Moore(moore) => (moore.graph().states())
            .map(|state| format!("{state:?} {:?}", moore.outputs().label(moore.output(state))))
            .chain(edges(&moore.to_mealy()))
            .collect(),
        Content::Traces(_) => unreachable!("only models are compared"),
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn json_is_exact(content in prop_oneof![automaton(), mealy(), moore(), traces()]) {
        let text = write(&content, Target::Json).unwrap();
        let back = read(text.as_bytes(), &ReadOptions::default()).unwrap();
        prop_assert_eq!((back.content, back.warnings), (content, vec![]));
    }

    #[test]
    fn dot_and_aldebaran_keep_the_model(content in prop_oneof![automaton(), mealy(), moore()]) {
        for target in [Target::Dot, Target::Aut] {
            let text = write(&content, target).unwrap();
            let back = read(text.as_bytes(), &ReadOptions::default()).unwrap().content;
            prop_assert_eq!((back.kind(), facts(&back)), (content.kind(), facts(&content)), "{}", text);
        }
    }
}
