//! One item from several files.

use std::path::Path;

use serde_json::json;

use crate::support::{Browser, Client, FILE_PROTOCOL, Reply, Server, records};

const ROUTE: &str = "/api/v1/library/data-sets";
const PAGE: &str = "/library/data-set";
/// It spells `open` otherwise than the reference does, and has `debug` too.
const LOG: &str = "Job,Step\n1,OPEN\n1,debug\n1,read\n2,OPEN\n2,close\n1,close\n";
const TEST: &str = "Job,Step\n7,OPEN\n7,close\n8,OPEN\n8,read\n8,read\n8,close\n";
const SOLUTION: &str = "2\n0.3\n0.1\n";
const MAP: &str = "OPEN => open\n";

fn send(client: &Client, path: &str, parts: &[(&str, &str)]) -> Reply {
    client.upload(path, &Vec::from_iter(parts.iter().map(|&(name, text)| (name, text.as_bytes()))))
}

/// Previews the parts on the page, and saves them.
fn save(client: &Client, parts: &[(&str, &str)]) -> Reply {
    let preview = send(client, PAGE, parts);
    client.form(preview.header("location"), "data-set").set("save", "true").send()
}

fn add_whole(client: &Client) {
    let parts = [
        ("traces:log.csv", LOG),
        ("reference:file.dot", FILE_PROTOCOL),
        ("test:test.csv", TEST),
        ("solution:solution.txt", SOLUTION),
        ("map:map.txt", MAP),
        ("case", "Job"),
        ("activity", "Step"),
        ("labels", "shared"),
        ("name", "Files"),
    ];
    save(client, &parts).expect(303, "");
}

#[test]
fn a_data_set_gives_the_rows_of_its_files_in_the_shell_and_keeps_every_part() {
    let server = Server::start();
    add_whole(&server);
    let item = server.get("/api/v1/library/1").json();
    assert_eq!(item["inspection"]["scored_labels"], "shared");
    assert!(item["inspection"]["warnings"].to_string().contains("`debug`"), "{item}");
    let shell = &server.workspace;
    for (name, text) in [
        ("log.csv", LOG),
        ("file.dot", FILE_PROTOCOL),
        ("test.csv", TEST),
        ("solution.txt", SOLUTION),
        ("map.txt", MAP),
    ] {
        shell.write(name, text);
    }
    let table = "{name='Files', traces='log.csv', reference='file.dot', test='test.csv', \
        solution='solution.txt', map='map.txt', labels='shared', reading={case='Job', activity='Step'}}";
    let spec = |system: &str| {
        format!("systems=[{system}]\nminers=['ktail:k=1']\nmeasures=['walk', 'perplexity']")
    };
    shell.write("spec.toml", spec(table));
    shell.ok("run spec.toml --out out");
    let rows = records(&server.results(&server.submit(&spec("'library:1'"))));
    assert_eq!(rows, records(&shell.read("out/results.csv")));
    assert!(!rows[0]["f1"].is_empty() && !rows[1]["perplexity"].is_empty(), "{rows:?}");

    let listed = "Data set: 2 traces, a reference of 2 states, 2 test traces, their true chances";
    server.get("/library").expect(200, listed);
    server.get("/library/1").expect(200, "<span>debug</span>").expect(200, "<span>write</span>");
    let download = |id: u32| server.get(&format!("/api/v1/library/{id}/as/json"));
    assert_eq!(download(1).json()["solution"], json!([0.3, 0.1]));
    server.add_item("again.json", &download(1).text);
    let copy = server.post("/library/1/data-set", "");
    server.form(copy.header("location"), "data-set").set("save", "true").send().expect(303, "");
    assert_eq!([download(2).text, download(3).text], [download(1).text, download(1).text]);
}

#[test]
fn an_error_names_the_field_at_fault() {
    let server = Server::start();
    let traces = ("traces:same", "a\nb\n");
    let test = ("test:same", "a\n");
    let reference = ("reference:same", FILE_PROTOCOL);
    for (parts, field, cause) in [
        (&[reference][..], "traces", "choose the traces"),
        (&[("traces:same", FILE_PROTOCOL)], "traces", "this is an automaton"),
        (&[traces, ("reference:same", "digraph {\na -> ")], "reference", "line 2"),
        (&[traces, ("reference:same", "a b\n")], "reference", "reads as traces"),
        (&[traces, ("reference", FILE_PROTOCOL)], "reference", "as a file"),
        (&[traces, ("test:same", SOLUTION)], "test", "looks like a solution"),
        (&[traces, test, ("solution:same", "a\n")], "solution", "expected a chance"),
        (&[traces, test, ("solution:same", SOLUTION)], "solution", "1 test trace"),
        (&[traces, ("map", "a => b\nc")], "map", "line 2"),
        (&[traces, ("labels", "some")], "labels", "`all` or `shared`"),
        (&[traces, ("labels", "shared")], "labels", "only with a `reference`"),
        (&[traces, reference, ("labels", "shared")], "labels", "nothing is shared"),
        (&[traces, reference, ("accepting", "few")], "accepting", "is not one of"),
        (&[traces, test, ("name", "a\tb")], "name", "one line"),
    ] {
        assert_eq!(send(&server, ROUTE, parts).expect(422, cause).json()["field"], field);
    }
    assert_eq!(server.get("/api/v1/library").json()["items"], json!([]));
}

#[test]
fn the_form_keeps_files_and_text_through_errors_and_saves_only_what_it_has_shown() {
    let server = Server::start();
    let form_after =
        |reply: Reply| server.form(reply.expect(303, "").header("location"), "data-set");
    let typed = server.form(PAGE, "data-set").set("name", "Files").set("case", "Job");
    let chosen =
        typed.set("activity", "Step").set("traces:log.csv", LOG).set("test:test.csv", TEST);
    let sent = chosen.set("reference:cut.dot", "digraph {\na -> ").send();
    server.get(sent.header("location")).expect(422, "cut.dot: line 2");

    let proposing = form_after(form_after(sent).set("reference:file.dot", FILE_PROTOCOL).send());
    assert_eq!([proposing.values("name"), proposing.values("map")], [["Files"], [MAP.trim()]]);
    let changed = proposing.set("without", "test").set("save", "true").send();
    server.get(changed.header("location")).expect(200, "nothing is saved yet");
    let previewed = form_after(changed).set("save", "true");
    previewed.set("name", "a\tb").send().expect(422, "one line").expect(422, "OPEN =");
    assert_eq!(previewed.send().header("location"), "/library/1");
    let saved = server.get("/api/v1/library/1/as/json").json();
    assert_eq!(saved["traces"]["labels"], json!(["open", "debug", "read", "close"]));
    assert!(saved["test"].is_null() && saved["reference"].is_object());

    let late = previewed.set("upload", "gone").send();
    server.get(late.header("location")).expect(422, "no longer held");
    assert_eq!(form_after(late).values("case"), ["Job"]);
}

#[test]
fn a_data_set_counts_against_the_quota_with_all_its_parts() {
    let server = Server::start_with(&["--accounts"]);
    let (administrator, owner) = (server.user("admin"), server.user("ada"));
    administrator.post("/admin/users/2", "quota=1").expect(303, "");
    let large = "a b c d e f g h i j\n".repeat(30_000);
    save(&owner, &[("traces:a", &large), ("test:b", &large)]).expect(413, "of your 1 MB");
    save(&owner, &[("traces:a", &large), ("test:b", "a\n")]).expect(303, "");
}

#[test]
fn a_solution_or_a_label_map_alone_is_no_log() {
    let server = Server::start();
    for (text, cause) in [(SOLUTION, "a solution"), ("# a, b\nf(a, b) => f\n", "a label map")] {
        send(&server, "/api/v1/library", &[("files:x", text)]).expect(422, cause);
        send(&server, "/api/v1/library", &[("files:x", text), ("format", "lines")]).expect(201, "");
    }
    for log in ["1\n0\n1\n", "0.5\n2.5\n", "a => b\nc\n"] {
        assert_eq!(server.add_item("log", log)["inspection"]["kind"], "traces", "{log}");
    }
}

#[test]
fn a_data_set_does_not_pass_for_a_model_and_says_what_is_left_out_as_traces() {
    let server = Server::start();
    add_whole(&server);
    let whole = server.get("/api/v1/library/1/as/json").text;
    let file = ("a:a.dot", FILE_PROTOCOL);
    send(&server, "/api/v1/equivalence", &[file, ("b_system", "library:1")])
        .expect(422, "a data set");
    let pair = [("reference:set.json", &*whole), ("model:m.dot", FILE_PROTOCOL)];
    send(&server, "/api/v1/score", &pair).expect(422, "a data set");
    send(&server, "/api/v1/mine", &[("files:set.json", &whole)])
        .expect(200, "only its traces to mine");
}

/// The rows of the experiment that an item's page starts, with nothing changed in the form.
fn rows_by_default(server: &Server, item: u32) -> Vec<crate::support::Record> {
    let started = server.form(&format!("/experiments/new?item={item}"), "experiment").send();
    let experiment = format!("/api/v1{}", started.expect(303, "").header("location"));
    let rows = records(&server.results(&experiment));
    assert!(rows.iter().all(|row| row["outcome"] == "scored"), "{rows:?}");
    rows
}

#[test]
fn an_experiment_starts_from_the_page_of_any_log_or_data_set() {
    let server = Server::start();
    add_whole(&server);
    server.add_item("log.txt", &super::log());
    // It has two distinct positive traces, and so only two folds.
    server.add_item("labelled.txt", "5 2\n1 1 a\n1 1 a\n1 2 a b\n0 1 b\n0 2 b b\n");
    for (item, trials, metric) in [(1, 4, "perplexity"), (2, 40, "compression"), (3, 8, "bcr")] {
        let size = format!("<strong>{trials} trials");
        server.get(&format!("/experiments/new?item={item}")).expect(200, &size);
        assert!(rows_by_default(&server, item).iter().any(|row| !row[metric].is_empty()));
    }
}

mod corpus {
    use super::*;

    #[test]
    #[ignore = "needs the corpus"]
    fn the_default_experiment_on_a_real_log_tells_its_miners_apart() {
        let corpus = std::env::var("MINERBENCH_CORPUS").unwrap();
        let path = Path::new(&corpus).join("traces/xes/13_SEPSIS_1t_per_variant.xes.gz");
        let server = Server::start();
        let log = std::fs::read(path).unwrap();
        server.upload("/api/v1/library", &[("files:sepsis", &log)]).expect(201, "");
        let rows = rows_by_default(&server, 1);
        let scores = Vec::from_iter(rows.iter().take(3).map(|row| &row["compression"]));
        assert!(scores[0] != scores[1] && scores[1] != scores[2], "{scores:?}");
    }
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn from_files_through_a_proposed_map_to_an_experiment_in_a_browser() {
    let (server, browser) = (Server::start(), Browser::start());
    let choose = |input: &str, name: &str, text: &str| {
        server.workspace.write(name, text);
        browser.choose_file(input, &server.workspace.path(name));
    };
    browser.open(&format!("{}/library", server.url));
    browser.click("#new-data-set");
    browser.inspect("data-set-blank");
    choose("#traces", "log.txt", "OPEN debug read close\nOPEN close\n");
    choose("#reference", "cut.dot", "digraph {\na -> ");
    choose("#test", "test.txt", "OPEN read read close\n");
    browser.fill("#name", "Files");
    browser.click("#read");
    browser.wait_for_text("#reference-help", "line 2");
    browser.inspect("data-set-error");
    choose("#reference", "file.dot", FILE_PROTOCOL);
    browser.click("#read");
    browser.wait_for("#proposal");
    browser.wait_for("#automata svg .node");
    browser.inspect("data-set-preview");
    browser.click("#labels");
    browser.click("#save");
    browser.wait_for("#changed");
    browser.click("#save");
    browser.wait_for_text("header.page", "scored on shared labels");
    browser.wait_for("#automata svg .node");
    browser.inspect("data-set");

    server.add_item("other.txt", "open close\nopen write close\n");
    server.add_item("file.dot", FILE_PROTOCOL);
    browser.click("a[href$='new?item=1']");
    browser.wait_for_text("#size", "4 trials");
    browser.click("#pair summary");
    browser.click("[name='pair.traces'] [value='library:2']");
    browser.click("[name='pair.reference'] [value='library:3']");
    browser.fill("#seed", "2");
    browser.wait_for_text("#size", "8 trials");
    browser.inspect("form-pair");
    browser.click(".launch button");
    browser.wait_for(".status.done");
    browser.wait_for_text("table.scores", "other.txt");
    browser.open(&format!("{}/library", server.url));
    browser.inspect("library-data-set");
}
