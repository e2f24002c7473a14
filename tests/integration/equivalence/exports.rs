//! Exported models must be trace equivalent exactly if `compare` calls them equivalent.

use std::sync::Arc;

use minerbench::Budget;
use minerbench::Seed;
use minerbench::internals::formats::{self, Content, ReadOptions, Target};
use minerbench::{Alphabet, Mealy, MealyEdge, Moore, Nfa, StateId, Symbol};
use minerbench::{CompareOptions as Options, compare};

use crate::support::{Workspace, mcrl2};

pub fn are_equivalent(contents: [&Content; 2]) -> bool {
    let models = contents.map(|content| content.as_model().unwrap());
    compare(models, &Options::default(), &Budget::unlimited()).unwrap().equivalent
}

/// The traces of an export, with each label whole.
pub fn exported(content: &Content, target: Target) -> Content {
    let text = formats::write(content, target).unwrap();
    if target == Target::Mcrl2 {
        return Content::Fsa(mcrl2::traces_of(&text));
    }
    let options = ReadOptions::new(&[("kind", "fsa")]).unwrap();
    formats::read(text.as_bytes(), &options).unwrap().content
}

#[test]
fn a_machine_is_written_in_the_shape_of_the_papers_table_2() {
    let shell = Workspace::new();
    shell.write(
        "m.dot",
        r#"digraph { __start0 -> s0
        s0 -> s1 [label="|PCC(On)| / |PCS(Running);Dev(Open)|"]
        s0 -> s0 [label="|PCC(Off)| / |PCS(Stopped)|"] }"#,
    );
    let finished = shell.run("convert m.dot --to mcrl2");
    let expected = "\
sort States = struct s0 | s1;
sort Value = struct Off | On | Open | Running | Stopped;

act Dev:Value;
act PCC:Value;
act PCS:Value;

proc Spec(s:States)=
  (s==s0) -> (
    (PCC(On) . PCS(Running) . Dev(Open) . Spec(s1)) +
    (PCC(Off) . PCS(Stopped) . Spec(s0))
  ) +
  (s==s1) -> (
    (delta)
  );

init Spec(s0);
";
    assert_eq!(finished.stdout, expected);
    assert!(finished.stderr.contains("the bars around labels were dropped"));
}

fn alphabet(labels: &[&str]) -> Arc<Alphabet> {
    Arc::new(labels.iter().collect())
}

/// A machine that takes these steps, one after the other.
fn chain(steps: &[(&str, &str)]) -> Content {
    let inputs: Alphabet = steps.iter().map(|step| step.0).collect();
    let outputs: Alphabet = steps.iter().map(|step| step.1).collect();
    let edges = Vec::from_iter((0..).zip(steps).map(|(state, (input, output))| {
        let (input, output) = (inputs.symbol(input).unwrap(), outputs.symbol(output).unwrap());
        (StateId(state), MealyEdge { input, output, target: StateId(state + 1) })
    }));
    Content::Mealy(Mealy::new(inputs.into(), outputs.into(), steps.len() + 1, StateId(0), edges))
}

#[test]
fn aldebaran_has_a_line_for_each_step_and_nothing_that_mcrl2_would_refuse() {
    let aut = formats::write(&chain(&[("SYN(V,0)", "a;b"), ("|go|", ":)")]), Target::Aut).unwrap();
    assert_eq!(aut, "des (0,2,3)\n(0,\"SYN(V,0) / a;b\",1)\n(1,\"&#124;go&#124; / :&#41;\",2)\n");
}

#[test]
fn awkward_labels_become_legal_and_stay_apart() {
    let labels = [
        "",
        ";",
        "a",
        "a;",
        "a;b",
        "a; b",
        "a b",
        "a_b",
        "a'20'b",
        "a(b)",
        "a(b,c)",
        "a(b, c)",
        "a()",
        "(a)",
        "a(b(c))",
        "b(a)",
        "1",
        "x'1",
        "tau",
        "init(min)",
        "Spec(s0)",
        "s",
        "ready'",
        "é",
        "\"\n%",
        "a / b",
        "||a||",
        "|",
    ];
    let mut machines: Vec<_> =
        labels.iter().flat_map(|l| [chain(&[(l, "z")]), chain(&[("z", l)])]).collect();
    machines.extend([
        // The same actions in the same order, cut into steps differently.
        chain(&[("a", "b"), ("c", "d;e")]),
        chain(&[("a", "b;c"), ("d", "e")]),
        chain(&[("a", "x"), ("a", "|x|")]),
        chain(&[("a", "x"), ("a", "x")]),
        chain(&[("a / b", "c")]),
        chain(&[("a", "b / c")]),
    ]);
    let traces: Vec<_> = machines.iter().map(|m| exported(m, Target::Mcrl2)).collect();
    for (index, machine) in machines.iter().enumerate() {
        assert!(traces[..index].iter().all(|other| !are_equivalent([other, &traces[index]])));
        let aut = formats::write(machine, Target::Aut).unwrap();
        let back = formats::read(aut.as_bytes(), &ReadOptions::default()).unwrap().content;
        assert!(are_equivalent([machine, &back]), "{aut}");
    }
}

/// Tiny, so that two are often equivalent.
fn random_models(seed: u64) -> [Content; 3] {
    let mut stream = Seed::new(seed).stream();
    let states = 1 + stream.below(3);
    let (inputs, outputs) = (alphabet(&["a", "b"]), alphabet(&["a", "a;b"]));
    let mut draw = |bound| stream.below(bound) as u32;
    let mut edges: Vec<_> = (0..states as u32 * 2)
        .map(|cell| (StateId(cell / 2), Symbol(cell % 2), StateId(draw(states))))
        .collect();
    edges.retain(|_| draw(3) > 0);
    let shown: Vec<_> = (0..states).map(|_| Symbol(draw(2))).collect();
    let accepting = shown.iter().map(|output| output.0 == 0).collect();
    let moore = Moore::new(inputs.clone(), outputs, StateId(0), shown, &edges);
    edges.push((StateId(draw(states)), Symbol(draw(2)), StateId(draw(states))));
    let nfa = Nfa::new(inputs, vec![StateId(0), StateId(draw(states))], accepting, &edges);
    [Content::Fsa(nfa), Content::Mealy(moore.to_mealy()), Content::Moore(moore)]
}

#[test]
fn the_traces_of_random_exports_agree_with_the_verdict() {
    for (kind, target) in
        [(0, Target::Mcrl2), (1, Target::Mcrl2), (2, Target::Mcrl2), (1, Target::Aut)]
    {
        let models: Vec<_> = (0..80).map(|seed| random_models(seed)[kind].clone()).collect();
        let traces: Vec<_> = models.iter().map(|model| exported(model, target)).collect();
        let mut equivalent = 0;
        for (a, b) in (0..models.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let verdict = are_equivalent([&models[a], &models[b]]);
            assert_eq!(are_equivalent([&traces[a], &traces[b]]), verdict, "{kind}: {a} and {b}");
            equivalent += usize::from(verdict && models[a] != models[b]);
        }
        assert!(equivalent >= 20, "{equivalent}");
    }
}
