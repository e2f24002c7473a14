//! Memory limits rest on what algorithms report, so this holds their reports to the allocator's.

use std::sync::Arc;

use minerbench::Budget;
use minerbench::Seed;
use minerbench::internals::miners::{MINERS, choose};
use minerbench::internals::scoring::{Comparison, Language, Measure};
use minerbench::{Alphabet, Moore, ReadOptions, StateId, Symbol, TraceSet};
use minerbench::{CompareOptions as Options, Model, compare};

fn assert_reported_honestly(what: &str, work: impl FnOnce(&Budget)) {
    let budget = Budget::unlimited();
    let real = allocation_counter::measure(|| work(&budget)).bytes_max as f64;
    let ratio = real / budget.peak_memory() as f64;
    assert!((0.3..3.0).contains(&ratio), "{what} allocated {ratio} times what it reported");
}

#[test]
fn comparing_two_models_reports_its_memory() {
    let ring = |states: u32| {
        let edges: Vec<_> =
            (0..states).map(|s| (StateId(s), Symbol(0), StateId((s + 1) % states))).collect();
        let one = Arc::new(Alphabet::from_iter(["a"]));
        Moore::new(one.clone(), one, StateId(0), vec![Symbol(0); states as usize], &edges)
    };
    let rings = [ring(211), ring(223)];
    assert_reported_honestly("comparing", |budget| {
        compare(rings.each_ref().map(Model::Moore), &Options::default(), budget).unwrap();
    });
}

#[test]
fn reported_memory_is_within_a_factor_of_three_of_real_memory() {
    let mut stream = Seed::new(1).stream();
    let mut trace = || (0..40).map(|_| ["a", "b", "c"][stream.below(3)]).collect::<Vec<_>>();
    let traces = TraceSet::from_labels((0..1000).map(|_| trace()));
    let large = [
        "ktail:k=9",
        "ktail:k=1000",
        "ktail-merge:k=7,included=1",
        "temporal-ktail:k=9",
        "gk-tail:whole=1",
    ];
    for name in MINERS.iter().map(|kind| kind.description.name).chain(large) {
        let (miner, mut model) = (choose(name).unwrap().value, None);
        assert_reported_honestly(name, |budget| {
            model = miner.mine(&traces, Seed::new(1), budget).ok()
        });
        let model = model.unwrap();
        if model.state_count() > 1000 {
            assert_reported_honestly(&format!("scoring {name}"), |budget| {
                let language = Language::new(&model, budget).unwrap();
                Comparison::new(&language, &language, 100, budget)
                    .unwrap()
                    .score(Measure::Length, Seed::new(1))
                    .unwrap();
            });
        }
    }
}

/// Rules and guards take memory only where there are many labels, with arguments.
#[test]
fn reported_memory_is_within_a_factor_of_three_with_many_labels() {
    let mut stream = Seed::new(1).stream();
    let mut label =
        |place: usize| format!("f{}({})", 2 * place + stream.below(2), stream.below(3) * 40);
    let words: Vec<Vec<_>> = (0..20).map(|_| (0..30).map(&mut label).collect()).collect();
    let traces = TraceSet::from_labels(words.iter().map(|word| word.iter().map(String::as_str)));
    for name in ["temporal-ktail", "gk-tail", "markov", "synoptic"] {
        let miner = choose(name).unwrap().value;
        assert_reported_honestly(name, |budget| {
            miner.mine(&traces, Seed::new(1), budget).unwrap();
        });
    }
}

/// Files of about 400 KB: those that cost the most for their size, and usual ones.
fn files_to_read() -> Vec<(&'static str, String)> {
    let file = |head: &str, part: fn(usize) -> String, tail: &str| {
        let mut text = head.to_owned();
        for number in 0.. {
            text += &part(number);
            if text.len() > 400_000 {
                break;
            }
        }
        text + tail
    };
    let event =
        |_| r#"<trace><event><string key="concept:name" value="a"/></event></trace>"#.into();
    vec![
        ("short lines", file("", |_| "a\n".into(), "")),
        ("one long line", file("\"a\" ", |_| "a ".into(), "\nb c\n")),
        ("new labels", file("", |n| format!("{n:x} {n:x}z\n"), "")),
        ("usual lines", file("", |_| "open read read write close\n".into(), "")),
        ("new cases", file("case,activity\n", |n| format!("{n:x},a\n"), "")),
        ("a wide header", file("case,activity", |_| ",".into(), "\n1,a\n")),
        (
            "a usual table",
            file(
                "case,activity,time\n",
                |n| format!("c{},a{},2024-01-01 10:00:0{}\n", n / 10, n % 7, n % 10),
                "",
            ),
        ),
        ("JSON lists", file("[", |_| r#"["a"],"#.into(), r#"["a"]]"#)),
        ("usual JSON", file("[", |_| format!("[{}\"close\"],", "\"read\",".repeat(19)), "[]]")),
        (
            "our own JSON",
            file(
                r#"{"minerbench":1,"kind":"traces","labels":["a","b"],"positive":["#,
                |_| "[0,1,1,1,0],".into(),
                "[]]}",
            ),
        ),
        ("JSON pairs", file("[[", |_| "[1,1],".into(), "[1,1]]]")),
        ("a DOT chain", file("digraph{", |n| format!("{n}->{}[label=a];", n + 1), "}")),
        ("DOT loops", file("digraph{edge[label=a];", |_| "a->".into(), "a}")),
        ("XES", file("<log>", event, "</log>")),
        ("Aldebaran", file("des (0,1,2)\n", |_| "(0,a,1)\n".into(), "")),
    ]
}

#[test]
fn a_limit_on_reading_refuses_what_takes_more_and_lets_through_what_takes_much_less() {
    let read_within = |text: &str, limit| {
        let mut options = ReadOptions::default();
        options.max_memory = limit;
        minerbench::read(text.as_bytes(), &options).map(drop)
    };
    for (name, text) in files_to_read() {
        let measured = allocation_counter::measure(|| read_within(&text, None).unwrap());
        let real = text.len() + measured.bytes_max as usize;
        // The allocator also counts the spare capacity of lists, which takes no real memory.
        let refusal = read_within(&text, Some(real / 3)).expect_err(name);
        assert!(refusal.to_string().contains("of memory"), "{name}: {refusal}");
        let factor = if name.contains("usual") || name.contains("own") { 2 } else { 5 };
        assert!(read_within(&text, Some(real * factor)).is_ok(), "{name} takes only {real} bytes");
    }
}
