use serde_json::{Value, json};

use super::ORDERS;
use crate::support::{FILE_PROTOCOL, Workspace};

fn with_traces(text: &str) -> Workspace {
    let shell = Workspace::new();
    shell.write("model.dot", FILE_PROTOCOL);
    shell.write("traces", text);
    shell
}

fn checked(text: &str) -> Value {
    with_traces(text).json("check model.dot traces --json")
}

#[test]
fn a_rejected_case_is_named_with_its_fault_and_what_was_expected() {
    let found = checked(ORDERS);
    assert_eq!((&found["traces"], &found["accepted"]), (&json!(3), &json!(1)));
    let details = |it: &Value| {
        json!([it["origins"], it["rejected_at"], it["found"], it["expected"], it["deviations"]])
    };
    assert_eq!(
        details(&found["rejected"][0]),
        json!([[{"number": 2, "case": "B7", "line": 3}], 0, "read", ["open"], 1])
    );
    assert_eq!(
        details(&found["rejected"][1]),
        json!([[{"number": 3, "case": "C9", "line": 5}], 2, null, ["close", "read", "write"], 1])
    );
    assert!((found["fitness"].as_f64().unwrap() - 2.0 / 3.0).abs() < 1e-12);
    let text = with_traces(ORDERS).ok("check model.dot traces");
    let cause = "case `B7`: Event 1 is `read`, where the model expects `open` or the end.";
    assert!(text.contains(cause) && text.contains("open write [the end]"), "{text}");
}

#[test]
fn each_format_tells_where_a_trace_stands() {
    let event = r#"<event><string key="concept:name" value="close"/></event>"#;
    let name = r#"<string key="concept:name" value="X"/>"#;
    let xes =
        format!("<log><trace>{name}</trace><trace>{event}{}</trace></log>", name.replace('X', "Y"));
    for (text, case, line) in [
        ("open close\n\nclose open\n", None, Some(3)),
        ("3 2\n0 1 open\n1 2 open close\n1 1 close\n", None, Some(4)),
        ("+ open close\n- open\n+ close\n", None, Some(3)),
        ("types\nopen\ntrace\nopen\nclose\ntrace\nclose\n", None, Some(6)),
        ("open\nclose\n--\nclose\n", None, Some(4)),
        (&xes, Some("Y"), None),
        (r#"[["open", "close"], ["close"]]"#, None, None),
    ] {
        let expected = json!([{"number": 2, "case": case, "line": line}]);
        assert_eq!(checked(text)["rejected"][0]["origins"], expected, "{text}");
    }
}

#[test]
fn negative_traces_give_the_balanced_rate() {
    let found = checked("+ open close\n+ open\n- read\n- close\n- write\n- open read close\n");
    let figures = ["sensitivity", "specificity", "bcr"].map(|name| found[name].as_f64());
    assert_eq!(figures, [Some(0.5), Some(0.75), Some(0.6)]);
    assert_eq!(found["wrongly_accepted"][0]["origins"][0]["line"], 6);
    assert_eq!(checked("open close\n")["bcr"], Value::Null);
}

#[test]
fn the_verdict_changes_the_status_only_if_asked() {
    let (wrong, right) = (with_traces(ORDERS), with_traces("open close\n"));
    assert_eq!(wrong.run("check model.dot traces").status, 0);
    assert_eq!(wrong.run("check model.dot traces --strict").status, 1);
    assert_eq!(right.run("check model.dot traces --strict").status, 0);
    assert_eq!(right.run("check traces model.dot").status, 2);
}

#[test]
fn labels_that_only_one_side_has_are_named_and_can_be_mapped() {
    let shell = with_traces("File.open() close\n");
    let found = shell.json("check model.dot traces --json");
    assert_eq!(found["only_in_traces"], json!(["File.open()"]));
    assert_eq!(found["only_in_model"], json!(["open", "read", "write"]));
    shell.write("map", found["suggested_map"].as_str().unwrap());
    assert_eq!(shell.json("check model.dot traces --map map --json")["accepted"], 1);
}

#[test]
fn the_csv_has_a_row_for_each_rejected_trace_and_no_formula() {
    let shell = with_traces("case,activity\n=1+1,close\nB,close\n");
    shell.ok("check model.dot traces --csv out.csv");
    let text = shell.read("out.csv");
    let rows = [
        "rejected,1,'=1+1,2,1,1,close,`open` or the end,1",
        "rejected,2,B,3,1,1,close,`open` or the end,1",
    ];
    assert_eq!(Vec::from_iter(text.lines().skip(1)), rows);
    assert_eq!(shell.run("check model.dot traces --csv traces").status, 2);
}

#[test]
fn a_weighted_model_and_a_solution_give_the_perplexity() {
    let shell = with_traces("a\nb\n");
    shell.write("log", "x\nx\nx\nb\n");
    shell.write("map", "x => a");
    shell.write("solution", "2\n0.5\n0.5\n");
    shell.ok("mine log --miner markov --out weighted.json");
    let found = shell.json("check weighted.json traces --solution solution --map map --json");
    // Smoothing brings the chances of 3/4 and 1/4 a little closer together.
    assert!((2.05..2.31).contains(&found["perplexity"].as_f64().unwrap()), "{found}");
    assert_eq!(found["minimal_perplexity"], 2.0);
    for (files, cause) in
        [("model.dot traces", "a model with weights"), ("weighted.json log", "2 chances, for 4")]
    {
        let refused = shell.run(&format!("check {files} --solution solution"));
        assert!(refused.status == 2 && refused.stderr.contains(cause), "{}", refused.stderr);
    }
}

#[test]
fn two_logs_give_what_each_does_alone() {
    let shell = with_traces("a b\na c\na c\n");
    shell.write("earlier", "a b\nb a\n");
    let found = shell.json("check earlier traces --json");
    assert_eq!((&found["against"], &found["first"]["own_labels"]), (&json!("log"), &json!([])));
    assert_eq!(found["second"]["own_labels"], json!([{"label": "c", "count": 2}]));
    assert_eq!(
        found["second"]["own_successions"],
        json!([{"from": "a", "to": "c", "count": 2}, {"from": "c", "to": null, "count": 2}])
    );
    assert_eq!(found["first"]["own_variants"][0]["trace"]["labels"], json!(["b", "a"]));
    assert!(shell.ok("check earlier traces").contains("the start, then `b`"));
    shell.write("map", "b => c");
    assert_eq!(shell.json("check earlier traces --map map --json")["second"]["own_trace_count"], 1);
}
