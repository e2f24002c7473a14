//! A form runs and stores what the user gave it, and what it shows.

use serde_json::json;

use crate::support::{Browser, FILE_PROTOCOL, Server, zip};

/// So that a miner can be uploaded where there is no confinement.
const TRUSTED: &[&str] = &["--uploaded-miners", "trusted"];
const MANIFEST: &str = "traces = \"json\"\nparameters.k = { default = 7 }";
/// The column `id` reads as the case, which gives four traces. By `order` there are two.
const ORDERS: &str = "id,order,activity\n1,x,open\n2,x,close\n3,y,open\n4,y,close\n";

/// A Mealy machine that always gives this answer.
fn machine(answer: &str) -> String {
    format!("digraph {{ __start0 -> s; s -> s [label=\"ask/{answer}\"] }}")
}

/// The spec, with versions, of the experiment that a version's "Use in an experiment" starts.
fn spec_that_runs(server: &Server, miner: u32) -> String {
    let form = server.form(&format!("/experiments/new?miner={miner}"), "experiment");
    let started = form.set("programs", "1").set("classes", "A").send().expect(303, "");
    server.get(&format!("/api/v1{}/spec.toml", started.header("location"))).text
}

#[test]
fn the_version_that_is_ticked_runs_whatever_was_uploaded_last() {
    let server = Server::start_with(TRUSTED);
    let upload = |content: &str| server.add_miner("mine", content)["miner"].take();
    let first = upload("\x7fELF 1");
    let second = upload("\x7fELF 2");
    upload("\x7fELF 1");
    assert!(spec_that_runs(&server, 2).contains(second.as_str().unwrap()));
    assert!(spec_that_runs(&server, 1).contains(first.as_str().unwrap()));

    let learner = [("files:mine", &b"\x7fELF 3"[..]), ("manifest", b"kind = 'learner'")];
    server.upload("/api/v1/miners", &learner).expect(201, "");
    assert!(spec_that_runs(&server, 1).contains(first.as_str().unwrap()));
}

#[test]
fn a_copy_finds_its_systems_by_content_and_names_those_that_it_lacks() {
    let server = Server::start();
    server.add_item("files.dot", FILE_PROTOCOL);
    let experiment = server.submit("systems = ['library:1']\nprograms = 1\nminers = ['pta']");
    server.results(&experiment);
    let bundle = server.get(&format!("{experiment}/bundle.zip")).bytes;
    server.upload("/api/v1/replays", &[("files:b.zip", &bundle)]).expect(202, "");
    let ticked = |id: u32| {
        server.form(&format!("/experiments/new?from={id}"), "experiment").values("systems").concat()
    };
    assert_eq!([ticked(1), ticked(2)], ["library:1"; 2]);

    server.send("DELETE", "/api/v1/library/1", &[], "").expect(204, "");
    server.get("/experiments/new?from=1").expect(200, "This copy is without files.dot");
    server.add_item("again.dot", FILE_PROTOCOL);
    assert_eq!(ticked(1), "library:2");
}

#[test]
fn save_takes_the_options_that_the_preview_shows() {
    let server = Server::start();
    let held =
        server.upload("/library/preview", &[("files:o.csv", ORDERS.as_bytes()), ("case", b"id")]);
    let form = server.form(held.header("location"), "preview").set("name", "Orders");

    let refused = form.set("case", "no such column").send_to("/library");
    server.follow(&refused).expect(200, "Cannot be read");
    assert_eq!(server.get("/api/v1/library").json()["items"], json!([]));

    let corrected = server.form(refused.header("location"), "preview").set("case", "order");
    server.follow(&corrected.send_to("/library")).expect(200, "<h1>Orders</h1>");
    server.get("/library/1").expect(200, "2 traces");
    server.follow(&form.send_to("/library")).expect(200, "4 traces");
}

#[test]
fn a_new_file_replaces_a_system_and_a_system_replaces_a_held_file() {
    let server = Server::start();
    server.add_item("stored.dot", &machine("yes"));
    for (page, id) in [("/crosscheck", "systems"), ("/equivalence", "models")] {
        let blank = server.form(&format!("{page}?item=1"), id);
        let with_items = blank.set("b_system", "library:1").send();
        let again = server.form(with_items.header("location"), id);
        let with_file = again.set("b:other.dot", &machine("no")).send();
        server
            .follow(&with_file)
            .expect(200, "A is <strong>stored.dot</strong> and B is <strong>other.dot</strong>")
            .expect(200, "notice finding danger");

        let again = server.form(with_file.header("location"), id);
        assert_eq!(again.values("b_system"), [""]);
        let shown = server.follow(&again.set("b_system", "library:1").send());
        assert!(!shown.expect(200, "notice finding good").text.contains("other.dot"));
    }
}

#[test]
fn a_new_version_keeps_the_manifest_unless_it_brings_its_own() {
    let server = Server::start_with(TRUSTED);
    let first = server.form("/miners", "upload").set("name", "mine").set("manifest", MANIFEST);
    server.follow(&first.set("files:m", "\x7fELF 1").send()).expect(200, "/miners?from=1");
    let form = server.form("/miners?from=1", "upload");
    server
        .follow(&form.set("files:m", "\x7fELF 2").send())
        .expect(200, "<h1>mine</h1>")
        .expect(200, "k=7");

    let own = "parameters.k = { default = 9 }";
    let with_inputs = form.set("files:m", "\x7fELF 3").set("files:miner.toml", own);
    server.follow(&with_inputs.send()).expect(200, "k=9");
    with_inputs.set("manifest", "traces = 'csv'").send().expect(422, "There are two files");

    let zipped = zip(&[("tool/m", "\x7fELF 4"), ("tool/miner.toml", own)]);
    let unedited = ["manifest", "earlier_manifest"].map(|name| (name, MANIFEST.as_bytes()));
    let parts = [unedited[0], unedited[1], ("files:tool.zip", &zipped)];
    server.follow(&server.upload("/miners", &parts)).expect(200, "k=9");
}

#[test]
#[ignore = "needs Python"]
fn the_model_that_is_downloaded_or_scored_is_the_one_that_was_shown() {
    let server = Server::start_with(TRUSTED);
    let upload = |label: &str| {
        let dot =
            format!("digraph {{ __start0 -> a; a -> a [label={label}]; a [shape=doublecircle] }}");
        server.add_miner("mine.py", format!("import sys\nopen(sys.argv[2], 'w').write('{dot}')"));
        dot
    };
    let shown = upload("shown");
    let held = server.upload("/mine", &[("files:log", b"shown\n"), ("miner", b"mine")]);
    let page = server.follow(&held).expect(200, "accepts 1 of 1").text;
    let key = page.split("/mine/score?upload=").nth(1).unwrap().split('"').next().unwrap();
    upload("later");

    server.get(&format!("/mine?upload={key}&download=dot")).expect(200, "shown");
    let scoring = server.post(&format!("/mine/score?upload={key}"), "");
    let key = scoring.header("location").split_once('=').unwrap().1;
    let parts = [("upload", key.as_bytes()), ("reference:r.dot", shown.as_bytes())];
    server.follow(&server.upload("/score", &parts)).expect(200, "<dt>F1</dt><dd>1.0");
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn in_a_browser_each_form_uses_what_was_chosen_last() {
    let server = Server::start_with(TRUSTED);
    let browser = Browser::start();
    let open = |path: &str| browser.open(&format!("{}{path}", server.url));
    let file = |name: &str, content: &str| {
        server.workspace.write(name, content);
        server.workspace.path(name)
    };

    let held =
        server.upload("/library/preview", &[("files:o.csv", ORDERS.as_bytes()), ("case", b"id")]);
    open(held.header("location"));
    browser.fill("[name=case]", "order");
    browser.inspect("preview-corrected");
    browser.click("#save button");
    browser.wait_for_text("header.page", "2 traces");

    open("/crosscheck");
    browser.click("#a_system option[value='example:code-lock']");
    browser.choose_file("#a", &file("yes.dot", &machine("yes")));
    assert_eq!(browser.evaluate("document.querySelector('#a_system').value"), "");
    browser.choose_file("#b", &file("no.dot", &machine("no")));
    browser.click("#b_system option[value='example:code-lock']");
    assert_eq!(browser.evaluate("document.querySelector('#b').files.length"), 0);
    browser.choose_file("#b", &file("no.dot", &machine("no")));
    browser.click("#systems .actions button");
    browser.wait_for_text(".footnote", "A is yes.dot and B is no.dot");

    let typed = [("files:m", &b"\x7fELF 1"[..]), ("manifest", MANIFEST.as_bytes())];
    open(server.upload("/miners", &typed).header("location"));
    browser.click("#new-version");
    browser.wait_for("#upload details[open]");
    browser.inspect("miner-new-version");
    browser.choose_file("#files", &file("m", "\x7fELF 2"));
    browser.click("#upload button");
    browser.wait_for_text(".panel code", "k=7");
    browser.click("#new-version");
    browser.choose_file("#files", &file("m", "\x7fELF 3"));
    browser.choose_file("#files", &file("miner.toml", "parameters.k = { default = 9 }"));
    browser.click("#upload button");
    browser.wait_for_text(".panel code", "k=9");
    assert_eq!(browser.console_errors(), [""; 0]);
}
