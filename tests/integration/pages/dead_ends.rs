//! Whatever a browser is led to, it gets a page with a way on.

use super::tab::Tab;
use crate::support::{Server, edit_database};

#[test]
fn a_download_that_fails_is_a_page_for_a_browser_and_json_for_a_program() {
    let server = Server::start();
    server.results(&server.submit("classes=['A']\nprograms=1\nminers=['pta']"));
    let download = "/api/v1/experiments/1/charts/f1?traces=7";
    let mut tab = Tab::at(&server, "/experiments/1");
    let page = tab.open(download).expect(422, r#"<a id="back" href="/experiments/1""#);
    page.expect(422, "Traces: the experiment has no “7”; it has 100.");

    // Java asks for HTML unless it is told otherwise.
    let problem = server.send("GET", download, &[("Accept", "text/html, */*; q=.2")], "").json();
    assert_eq!(problem["field"], "traces");
    assert_eq!(problem["detail"], "traces: the experiment has no `7`; it has 100");
}

#[test]
fn no_bundle_is_offered_until_there_are_results() {
    let mut server = Server::start();
    server.results(&server.submit("classes=['A']\nprograms=1\nminers=['pta']"));
    server.get("/experiments/1").expect(200, "Bundle to replay");
    let as_if_cancelled_at_once =
        "DELETE FROM results; UPDATE experiments SET status = 'cancelled', completed = 0";
    edit_database(&mut server, as_if_cancelled_at_once);
    let page = server.get("/experiments/1").expect(200, "No trial finished");
    assert!(!page.text.contains("Bundle to replay"));
    let mut tab = Tab::at(&server, "/experiments/1");
    tab.open("/api/v1/experiments/1/bundle.zip").expect(409, "There are no results to bundle yet.");
}

#[test]
fn an_address_that_takes_only_forms_leads_a_browser_to_the_page_of_the_form() {
    let server = Server::start();
    let mut tab = Tab::at(&server, "/");
    for (address, page) in [
        ("/covers/1/replay?model=3", "/covers/1?model=3"),
        ("/experiments/2/retry", "/experiments/2"),
        ("/account/tokens", "/account"),
        ("/admin/users/3", "/admin"),
        ("/explore/save", "/explore/write"),
        ("/examples/quick-tour", "/"),
        ("/logout", "/"),
    ] {
        assert_eq!(tab.open(address).expect(303, "").header("location"), page);
        assert_eq!(server.get(address).status, 405);
    }
}

#[test]
fn a_covers_replay_ends_on_its_page_and_a_refusal_stands_at_its_form() {
    let server = Server::start();
    let form = server.form("/covers/new?example=true&machine=M0&set=TC%3D1", "cover");
    form.set("bound", "2").send().expect(303, "");
    server.ended("/api/v1/covers/1");
    let replay = server.form("/covers/1", "replay");
    let replayed = replay.send_to("/covers/1/replay");
    assert!(replayed.header("location").starts_with("/covers/1?suite="));
    server.follow(&replayed).expect(200, " passed.");

    let refused = replay.set("system", "live:gone").send_to("/covers/1/replay").expect(422, "");
    let (above, below) = refused.text.split_once(r#"id="replay""#).unwrap();
    assert!(!above.contains("gone") && below.contains("“gone”"), "{below}");
}

#[test]
fn a_form_of_an_ended_session_stays_at_its_address_and_a_button_leads_back() {
    let server = Server::start_with(&["--accounts"]);
    let tab = Tab::at(&server, "/experiments?cursor=9");
    tab.post("/experiments", "name=typed").expect(401, r#"id="login-again""#);
    let pressed = tab.post("/experiments/1/run-again", "");
    assert_eq!(pressed.header("location"), "/login?next=%2Fexperiments%3Fcursor%3D9");
    // A redirect would put the page for logging in into the form.
    server.send("POST", "/experiments/preview", &[("HX-Request", "true")], "a=b").expect(401, "");
    server.user("ada").get("/login?again=true").expect(200, "You are logged in");
}
