//! A comparison calls states what their files call them.

use serde_json::{Value, json};

use super::{OLD, rewrite};
use crate::support::{Server, Workspace, printed};

/// What `compare` prints as JSON and as text, and its diagram.
fn compared(a: &str, b: &str) -> (Value, String, String) {
    let shell = Workspace::new();
    shell.write("a", a);
    shell.write("b", b);
    let text = shell.run("compare a b --diagram d.dot");
    assert_eq!(text.status, 1, "{}", text.stderr);
    (printed(&shell.run("compare a b --json").stdout), text.stdout, shell.read("d.dot"))
}

#[test]
fn machines_keep_their_numbers_and_get_their_names() {
    let (found, text, dot) = compared(OLD, &rewrite());
    assert_eq!(found["steps"][2]["states"], json!([0, 1]));
    assert_eq!(found["steps"][2]["state_names"], json!([["off"], ["on"]]));
    assert_eq!(found["differences"][0]["state_names"], json!([["dim"], ["dim"]]));
    assert!(text.contains("now at   off | on") && text.contains("part at  dim | dim"), "{text}");
    assert!(dot.contains(r#"label="dim | dim""#), "{dot}");
}

#[test]
fn each_format_gives_its_names() {
    let jflap = r#"<structure><type>mealy</type><automaton>
        <state id="0" name="shut"><initial/></state><state id="1" name="ajar"/>
        <transition><from>0</from><to>1</to><read>a</read><transout>y</transout></transition>
        </automaton></structure>"#;
    let drawn =
        |nodes: &str| format!("digraph {{ __start0 -> s0; {nodes}; s0 -> s1 [label=\"a/y\"] }}");
    let ours = r#"{"minerbench":1,"kind":"mealy","inputs":["a"],"outputs":["y"],"initial":1,
        "states":[{"edges":[]},{"edges":[[0,0,0]]}]}"#;
    for (file, name) in [
        (jflap, "ajar"),
        ("here -- a / y -> there\n", "there"),
        ("des (7, 1, 9)\n(7, \"a / y\", 8)\n", "8"),
        (&drawn("s0 [label=Idle]; s1 [label=Busy]"), "Busy"),
        (&drawn("s0 [label=0]; s1 [label=1]"), "s1"),
        (&drawn("s0 [label=Same]; s1 [label=Same]"), "s1"),
        (ours, "0"),
    ] {
        let (found, ..) = compared("p -- a / x -> q\n", file);
        assert_eq!(found["steps"][0]["state_names"], json!([["q"], [name]]), "{file}");
    }
    let moore = |last: &str| {
        format!(
            r#"digraph {{ __start0 -> s0; node [shape=record]; s0 [label="Cold|0"]; s1 [label="Warm|{last}"]; s0 -> s1 [label=a] }}"#
        )
    };
    let (found, ..) = compared(&moore("1"), &moore("2"));
    assert_eq!(found["start"]["state_names"], json!([["Cold"], ["Cold"]]));
}

#[test]
fn a_state_of_a_minimal_automaton_stands_for_several_of_its_file() {
    // `left` and `right` go on alike, and `trap` accepts nothing.
    let twins = "digraph { __start0 -> top; done [shape=doublecircle]
        top -> left [label=a]; top -> right [label=b]; left -> done [label=c]
        right -> done [label=c]; left -> trap [label=d] }";
    let choosy = "digraph { __start0 -> p; z [shape=doublecircle]
        p -> q [label=a]; p -> r [label=a]; p -> q [label=b]; q -> z [label=c]; r -> z [label=d] }";
    let (found, text, dot) = compared(twins, choosy);
    assert_eq!(found["counterexample"], json!(["a", "d"]));
    assert_eq!(found["steps"][0]["state_names"], json!([["left"], ["q", "r"]]));
    assert_eq!(found["steps"][0]["state_counts"], json!([1, 2]));
    assert_eq!(found["steps"][1]["states"][0], Value::Null);
    assert!(text.contains("reject (for good)") && text.contains("now at   trap | z"), "{text}");
    assert!(dot.contains(r#""left | {q, r}\nin A also right""#), "{dot}");
    assert!(dot.contains(r#""right | q\nin A also left""#), "{dot}");
}

#[test]
fn names_stay_text() {
    let hostile =
        rewrite().replace(" on", " \"<b>\u{1b}\\\"];x\"").replace("dim ", &("d".repeat(500) + " "));
    let (found, text, dot) = compared(OLD, &hostile);
    assert_eq!(found["steps"][0]["state_names"][1][0], "<b>\u{1b}\"];x");
    assert_eq!(found["steps"][1]["state_names"][1][0], "d".repeat(100) + "…");
    assert!(text.contains(r#"on | <b>\u{1b}"];x"#) && !text.contains('\u{1b}'), "{text}");
    assert!(dot.contains(r#"\\u{1b}\"];x""#), "{dot}");
    let server = Server::start();
    let item = server.add_item("new.dot", &hostile);
    assert!(!item.to_string().contains("state_names"), "{item}");
    let system = format!("library:{}", item["id"]);
    let parts = [("a:old.dot", OLD.as_bytes()), ("b_system", system.as_bytes())];
    let page = server.get(server.upload("/equivalence", &parts).header("location"));
    let page = page.expect(200, "→&nbsp;dim<").expect(200, "→&nbsp;&#60;b&#62;");
    assert!(!page.text.contains("<b>"));
}
