//! Given traces with a reference or with test traces.

use super::held_out::{assert_near, rows_of};
use crate::support::{FILE_PROTOCOL, Server, Workspace, records};

const TRACES: &str = "open close\nopen read read close\nopen write read close open close\n\
                      open read write write close\n";

fn shell_with_files() -> Workspace {
    let shell = Workspace::new();
    shell.write("file.dot", FILE_PROTOCOL);
    shell.write("traces.txt", TRACES);
    shell.write("train.txt", "a\na\na\nb\n");
    shell.write("test.txt", "a\nb\n");
    shell.write("solution.txt", "2\r\n0.25\r\n0.25\r\n");
    shell
}

#[test]
fn given_traces_get_the_score_that_mining_and_scoring_them_by_hand_gives() {
    let shell = shell_with_files();
    let spec = "systems=[{name='Files', traces='traces.txt', reference='file.dot'}]\n\
                miners=['ktail:k=2']\nmeasures=['walk']\nmax_length=20";
    let rows = rows_of(&shell, spec);
    assert_eq!(rows.len(), 1, "further rounds would be the same");
    assert_eq!(
        [&rows[0]["class"], &rows[0]["traces"], &rows[0]["max_length"]],
        ["Files", "4", "20"]
    );
    shell.ok("mine traces.txt --miner ktail:k=2 --out model.dot");
    let by_hand = shell
        .json("score --reference file.dot --model model.dot --measure walk --max-length 20 --json");
    assert_near(&rows[0], "f1", by_hand["f1"].as_f64().unwrap());
    shell.ok("replay out/bundle.zip");
    shell.ok("run out/spec.toml --out again");
    assert_eq!(records(&shell.read("again/results.csv")), rows);

    let sampled = rows_of(&shell, &format!("{spec}\ntraces=[1]\nprograms=12"));
    assert!(sampled.iter().any(|row| row["states"] != sampled[0]["states"]));
}

#[test]
fn a_map_and_shared_labels_make_up_for_traces_that_are_logged_otherwise() {
    let shell = shell_with_files();
    shell
        .write("log.csv", "Job,Step\n1,OPEN\n1,debug\n1,read\n2,OPEN\n2,close\n1,debug\n1,close\n");
    shell.write("map.txt", "OPEN => open\n");
    shell.write(
        "cut.dot",
        "digraph { __start0 -> a; a [shape=doublecircle]
        a -> b [label=open]; b -> b [label=read]; b -> a [label=close] }",
    );
    shell.write("clean.txt", "open read close\nopen close\n");
    let scores = |table: &str| {
        let rows =
            rows_of(&shell, &format!("systems=[{{{table}}}]\nminers=['pta']\nmeasures=['walk']"));
        ["precision", "recall"].map(|metric| rows[0][metric].parse::<f64>().unwrap())
    };
    let logged = "traces='log.csv', reading={case='Job', activity='Step'}, reference='file.dot'";
    assert_eq!(scores(logged), [0.0, 0.0]);
    assert_eq!(scores(&format!("{logged}, map='map.txt'"))[0], 0.5);
    let shared = scores(&format!("{logged}, map='map.txt', labels='shared'"));
    assert_eq!(shared, scores("traces='clean.txt', reference='cut.dot'"));
}

#[test]
fn each_subject_gives_the_measures_that_it_can() {
    let shell = shell_with_files();
    let spec = "systems=[{traces='traces.txt', reference='file.dot'},
        {name='P', traces='train.txt', test='test.txt', solution='solution.txt'}, {traces='train.txt'}]
        programs=1\nminers=['pta']\nmeasures=['walk','perplexity']";
    let rows = rows_of(&shell, spec);
    let cells = rows.iter().map(|row| {
        let filled =
            ["f1", "perplexity", "compression"].into_iter().filter(|it| !row[*it].is_empty());
        format!("{} {} {}", row["class"], row["measure"], String::from_iter(filled))
    });
    let expected = [
        "traces.txt walk f1",
        "traces.txt perplexity ",
        "P walk ",
        "P perplexity perplexity",
        "train.txt held-out compression",
    ];
    assert_eq!(Vec::from_iter(cells), expected);
    // The true chances are even, so 2 is the least. Chances of 3/4 and 1/4 would give 2.31.
    let perplexity: f64 = rows[3]["perplexity"].parse().unwrap();
    assert!((2.05..2.32).contains(&perplexity), "{perplexity}");
    assert_near(&rows[3], "perplexity_gap", perplexity - 2.0);
    assert_eq!(shell.json("report out --measure perplexity --json")["metric"], "perplexity");
    shell.ok("replay out/bundle.zip");
}

#[test]
fn a_faulty_data_set_is_refused_with_its_place() {
    let shell = shell_with_files();
    shell.write("three.txt", "0.1\n0.2\n0.3\n");
    shell.write("words.txt", "2\n0.5\nhalf\n");
    shell.write("other.txt", "x y\n");
    for (rest, cause) in [
        ("systems=[{trace='traces.txt'}]", "`trace`"),
        ("systems=[{name='x'}]", "systems[0]: give `traces`"),
        ("systems=[{traces='absent.txt'}]", "cannot read absent.txt"),
        ("systems=[{traces='file.dot', test='test.txt'}]", "traces: expected traces"),
        (
            "systems=[{traces='train.txt', reference='test.txt'}]",
            "reference: expected an automaton",
        ),
        ("systems=[{reference='file.dot', test='test.txt'}]", "test: it needs `traces`"),
        ("systems=[{traces='train.txt', labels='shared'}]", "only with a `reference`"),
        (
            "systems=[{traces='other.txt', reference='file.dot', labels='shared'}]",
            "nothing is shared",
        ),
        ("systems=[{traces='train.txt', solution='three.txt'}]", "needs the `test` traces"),
        ("systems=[{traces='train.txt', test='test.txt', solution='three.txt'}]", "3 chances"),
        ("systems=[{traces='train.txt', test='test.txt', solution='words.txt'}]", "line 3"),
        ("systems=[{traces='train.txt', reading={cas='Job'}}]", "no reading option `cas`"),
        ("systems=['train.txt']\nmeasures=['walk']", "measures[0]: `walk` needs a subject with"),
        ("classes=['A']\nmeasures=['length','fitness']", "measures[1]: `fitness` needs a log"),
    ] {
        shell.write("spec.toml", format!("miners=['pta']\n{rest}"));
        let refusal = shell.run("run spec.toml --out out");
        assert!(
            refusal.status != 0 && refusal.stderr.contains(cause),
            "{rest}: {}",
            refusal.stderr
        );
    }
}

#[test]
fn a_data_set_in_our_json_runs_on_a_server_as_in_the_shell() {
    let server = Server::start();
    let document = serde_json::json!({
        "minerbench": 1,
        "kind": "dataset",
        "traces": [["a"], ["a", "b"]],
        "test": {"positive": [["a", "b", "b"]], "negative": [["b"]]},
    });
    server.add_item("set.json", &document.to_string());
    server.workspace.write("set.json", document.to_string());
    let experiment = server.submit("systems=['library:1']\nminers=['rpni']");
    let rows = records(&server.results(&experiment));
    assert_eq!(rows, rows_of(&server.workspace, "systems=['set.json']\nminers=['rpni']"));
    assert_near(&rows[0], "specificity", 0.0);
    let mined = server.get(&format!("{experiment}/trials/0/traces.json")).text;
    assert!(!mined.contains("negative\":[["), "a miner must not see the test traces: {mined}");
}

#[test]
fn a_reference_of_the_java_classes_is_read_without_its_exits() {
    let shell = Workspace::new();
    let edges = "S0\tS1\tnew_EXIT3\t0.99\nS1\tS1\tisEmpty_EXIT17:TRUE\t0.5\nS1\tS2\tclose\t1";
    shell.write("a.reference", format!("1\nS0\n2\nS1\nS2\n3\n{edges}"));
    shell.write("b.reference", format!("1\nS0\n2\nS1\nS2\n4\n{edges}"));
    shell.write(
        "a.dot",
        "digraph { __start0 -> a; b [shape=doublecircle]; c [shape=doublecircle]
        a -> b [label=new]; b -> b [label=\"isEmpty:TRUE\"]; b -> c [label=close] }",
    );
    shell.ok("compare a.reference a.dot");
    assert!(shell.run("inspect b.reference").stderr.contains("announces 4 edges"));
}
