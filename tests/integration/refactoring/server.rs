//! The routes and pages of refactorings.

use serde_json::json;

use super::example;
use crate::support::{Browser, Server, records};

const ROUTE: &str = "/api/v1/refactorings";

#[test]
fn the_api_checks_as_the_command_does_and_exports() {
    let mut server = Server::start();
    let texts = ["before", "wrong", "retrieve"].map(|name| {
        let text = example(&format!("change-representation/{name}"));
        server.workspace.write(&format!("{name}.tex"), &text);
        text
    });
    let [before, after, retrieve] = texts.each_ref().map(|it| it.as_bytes());
    let parts = [
        ("before:before.tex", before),
        ("after:wrong.tex", after),
        ("retrieve:retrieve.tex", retrieve),
        ("scope", b"4"),
    ];
    let address = server.upload(ROUTE, &parts).expect(202, "").header("location").to_owned();
    server.kill_and_restart();
    let printed = server.workspace.run("refactor before.tex wrong.tex --retrieve retrieve.tex --scope 4 --alloy model.als --json").stdout;
    assert_eq!(server.ended(&address)["result"], crate::support::printed(&printed));
    assert_eq!(
        server.get(&format!("{address}/model.als")).text,
        server.workspace.read("model.als")
    );
    server
        .post(&format!("{address}/library"), "")
        .expect(201, "all sequences of the operations on Topics");
    let rows =
        server.results(&server.submit("systems = ['library:1']\nprograms = 1\nminers = ['pta']"));
    assert_eq!(records(&rows)[0]["precision"], "1.0");
    assert_eq!(server.get(ROUTE).json()["items"][0]["name"], "Topics");
    server.send("DELETE", &address, &[], "").expect(204, "");
    server.get(&address).expect(404, "");
}

#[test]
fn two_files_with_one_name_are_called_before_and_after() {
    let server = Server::start();
    let [before, wrong] = ["before", "wrong"].map(|it| example(&format!("inline-method/{it}")));
    let send = |after: &str| {
        let parts =
            [("before:loans.tex", before.as_bytes()), ("after:loans.tex", after.as_bytes())];
        server.upload(ROUTE, &parts)
    };
    let job = server.ended(send(&wrong).expect(202, "").header("location"));
    assert_eq!(job["result"]["files"], json!(["Before", "After"]));
    server.get("/refactorings/1").expect(200, "After allows this step. Before allows none");
    send(r"\begin{zed} x == y \end{zed}").expect(422, "After: line 1, column 18");
}

#[test]
fn a_server_includes_the_files_that_were_sent_and_none_of_its_own() {
    let server = Server::start();
    let [before, wrong] = ["before", "wrong"].map(|it| example(&format!("inline-method/{it}")));
    server.workspace.write("loans.tex", &wrong);
    let main = br"\input{loans}".as_slice();
    let parts = [
        ("before", main),
        ("after", main),
        ("before_includes:loans.tex", before.as_bytes()),
        ("after_includes:loans.tex", wrong.as_bytes()),
        ("after_includes:spare.tex", main),
    ];
    let job = server.ended(server.upload(ROUTE, &parts[..4]).expect(202, "").header("location"));
    assert_eq!(job["result"]["preserved"], false);
    server.get("/refactorings?from=1").expect(200, "{schema}{Lend}");
    server.upload(ROUTE, &parts[..3]).expect(422, "After: it has no Z schema");
    server.upload("/refactorings", &parts).expect(422, "After does not include this file");
}

#[test]
fn helpers_and_a_scope_that_is_left_open_reach_the_check_and_the_form() {
    let server = Server::start();
    let [before, after] = ["before", "after"]
        .map(|name| example(&format!("consolidate-conditional/{name}")).replace("leq 2", "leq 3"));
    let before = before.replace("inside = 2", r"inside \geq 2");
    let check = |after: &str, helpers: &str| {
        let parts = [("before", &*before), ("after", after), ("helper", helpers)];
        let reply = server.upload(ROUTE, &parts.map(|(name, text)| (name, text.as_bytes())));
        server.ended(reply.expect(202, "").header("location"))
    };
    let job = check(&after, "Stranger\nBanned\nFull");
    assert!(job["options"]["scope"].is_null());
    assert_eq!(json!([job["result"]["preserved"], job["result"]["scope"]]), json!([true, 4]));
    server.get("/refactorings/1").expect(200, "Club, in scope 4");
    let form = server.get("/refactorings?from=1").expect(200, "Stranger\nBanned\nFull").text;
    assert!(form.contains(r#"name="scope" value="""#));
    assert!(check(&after, "Stranger")["result"]["preserved"].is_null());
    check(&format!("{after}\\input{{more}}"), "Stranger\nBanned\nFull");
    server.get("/refactorings/3").expect(200, "Undecided").expect(200, "is not read");
}

#[test]
fn a_bad_request_is_refused_at_once_and_the_page_keeps_the_text() {
    let (server, text) = (Server::start(), example("rename/before"));
    let good = [("before", text.as_bytes()), ("after", text.as_bytes())];
    for (field, value) in
        [("scope", "many"), ("rename", "S=Gone"), ("operation", "Op9"), ("scopes", "3")]
    {
        assert_eq!(
            server
                .upload(ROUTE, &[good[0], good[1], (field, value.as_bytes())])
                .expect(422, "")
                .json()["field"],
            field
        );
    }
    assert_eq!(server.upload(ROUTE, &good[..1]).expect(422, "").json()["field"], "after");
    let typo = text.replace("g' = g", "g' = h % <b>");
    let parts = [good[0], ("after:typo.tex", typo.as_bytes())];
    server.upload(ROUTE, &parts).expect(422, "typo.tex: line 27, column 8: `h` is not declared");
    assert!(!server.upload("/refactorings", &parts).expect(422, "= h %").text.contains("<b>"));
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_user_sees_a_counterexample_and_mends_the_refactoring() {
    let (server, browser) = (Server::start(), Browser::start());
    browser.open(&format!("{}/refactorings", server.url));
    browser.click("#examples a[href$='change-representation&wrong=true']");
    browser.wait_for("#options[open]");
    browser.inspect("refactoring-form");
    browser.click("#refactoring button");
    browser.wait_for_text(".counterexample", "Where Cancel differs");
    browser.inspect("refactoring");
    browser.click("#again");
    server.workspace.write("after.tex", example("change-representation/after"));
    browser.choose_file("#after-file", &server.workspace.path("after.tex"));
    browser.click("#refactoring button");
    browser.wait_for_text("#verdict", "Preserved within this scope");
    browser.click("#alloy");
    assert!(
        std::fs::read_to_string(browser.downloaded("refactoring-2.als"))
            .unwrap()
            .contains("pred Retrieve[")
    );
    browser.click("#to-library button");
    browser.wait_for_text("h1", "Topics (Z)");
    assert_eq!(browser.console_errors(), [""; 0]);
}
