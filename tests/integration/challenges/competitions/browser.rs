//! The pages of a competition, as its teacher and its students use them.

use std::time::{Duration, SystemTime};

use serde_json::json;

use super::{CHALLENGE, Class, enter, models};
use crate::challenges::learners::bare_server;
use crate::support::{Browser, PASSWORD, Server, eventually, records};

fn log_in(browser: &Browser, server: &Server, name: &str, page: &str) {
    browser.open(&format!("{}/login?next={page}", server.url));
    browser.fill("#name", name);
    browser.fill("#password", PASSWORD);
    browser.click("main form button");
    browser.wait_for_text("header.site a[href='/account']", name);
}

fn log_out(browser: &Browser, server: &Server) {
    browser.open(&format!("{}/account", server.url));
    browser.click("form[action='/logout'] button");
    browser.wait_for("header.site a[href='/login']");
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_competition_runs_from_its_start_past_its_deadline_to_the_exported_ranking() {
    let (server, browser) = (bare_server(&["--accounts"]), Browser::start());
    let [teacher, ada, bob] = ["teacher", "ada", "bob"].map(|name| server.user(name));
    browser.set_time_zone("Europe/Berlin");
    log_in(&browser, &server, "teacher", "/challenges/new");
    browser.fill("[name=name]", "Mining cup");
    browser.fill("[name=programs]", "5");
    for class in ["B", "C", "D", "E", "F", "G"] {
        browser.click(&format!("[name=classes][value={class}]"));
    }
    browser.click("[name=competition]");
    // Berlin has summer time on that day. A date input takes keys in the order of its locale.
    browser.evaluate(
        "(input => { input.value = '2100-07-01T18:00'; input.dispatchEvent(new Event('input', {bubbles: true})) })\
         (document.querySelector('[type=datetime-local]'))",
    );
    browser.fill("[name='competition.entries']", "2");
    browser.fill("[name='competition.final_programs']", "20");
    browser.wait_for_text("#size", "25 instances");
    browser.inspect("competition-form");
    browser.click(".launch button");
    browser.wait_for_text("#terms", "1 Jul 2100, 16:00 UTC (1 Jul 2100, 18:00 your time)");
    browser.click("#change summary");
    browser.inspect("competition-open");
    browser.click("a[href='/challenges/1/publish']");
    browser.wait_for("form[action='/challenges/1/publish']");
    browser.click("form[action='/challenges/1/publish'] button");
    browser.wait_for("form[action='/challenges/1/unpublish']");
    log_out(&browser, &server);

    enter(&bob, "Tuned for practice", &["practice"]);
    log_in(&browser, &server, "ada", "/challenges/1");
    for (name, good_in, left) in [("Steady", &["final"][..], "2 left"), ("Hasty", &[], "1 left")] {
        browser.open(&format!("{}/challenges/1", server.url));
        browser.wait_for_text("#entries-left", left);
        server.workspace.write("models.zip", models(&ada, good_in));
        browser.fill("#name", name);
        browser.choose_file("#files", &server.workspace.path("models.zip"));
        browser.click("#enter button");
        browser.wait_for_text("#stage", "practice scores");
    }
    browser.click("#to-leaderboard");
    browser.wait_for_text("#ways-in", "no entries left");
    browser.inspect("competition-entrant");
    browser.click("#all-entries");
    browser.click("#entries tbody tr:nth-child(2) a");
    browser.wait_for("#choose");
    browser.inspect("competition-entry");
    browser.click("#choose");
    browser.wait_for("#counts");
    log_out(&browser, &server);

    log_in(&browser, &server, "teacher", "/challenges/1");
    browser.wait_for_text("#leaderboard h2", "Practice leaderboard");
    let entrants = "[...document.querySelectorAll('.board tbody tr')]\
        .filter(row => row.cells[0].textContent).map(row => row.querySelector('a').textContent)";
    assert_eq!(browser.evaluate(entrants), json!(["Tuned for practice", "Steady"]));
    // The page is left alone while the deadline passes. A slow request may miss one, and tries again.
    eventually("a near deadline", || {
        let soon = jiff::Timestamp::try_from(SystemTime::now() + Duration::from_secs(2)).unwrap();
        let change = json!({"deadline": soon.to_string()}).to_string();
        (teacher.post(&format!("{CHALLENGE}/competition"), &change).status == 200).then_some(())
    });
    browser.wait_for_text("#leaderboard h2", "Final ranking");
    assert_eq!(browser.evaluate(entrants), json!(["Steady", "Tuned for practice"]));
    assert_eq!(browser.evaluate("document.querySelectorAll('#enter, #run, #change').length"), 0);
    browser.inspect("competition-closed");
    browser.click("#export");
    let csv = std::fs::read_to_string(browser.downloaded("leaderboard-1.csv")).unwrap();
    let rows = records(&csv);
    let rows = Vec::from_iter(rows.iter().filter(|row| row["baseline"] == "false"));
    let fields = ["place", "owner", "name", "stage", "entries"];
    assert_eq!(fields.map(|it| &*rows[0][it]), ["1", "ada", "Steady", "final", "2"]);
    assert_eq!(fields.map(|it| &*rows[1][it]), ["2", "bob", "Tuned for practice", "final", "1"]);
    assert!(rows[0]["ahead_of"].split(' ').any(|id| id == rows[1]["submission"]), "{csv}");
    browser.click("#all-entries");
    browser.wait_for_text("#entries", "Hasty");
    browser.inspect("competition-entries");
    assert_eq!(browser.console_errors(), [""; 0]);
}

#[test]
#[cfg(unix)]
#[ignore = "needs Chromium, chromedriver and python3"]
fn a_running_entry_joins_the_leaderboard_while_a_form_keeps_what_is_typed() {
    let Class { server, ada, .. } = Class::new(json!({}));
    let (gate, browser) = (crate::support::gate::Gate::on(&ada), Browser::start());
    log_in(&browser, &server, "ada", "/challenges/1");
    browser.click("#run button");
    browser.wait_for("#progress");
    browser.click("#to-leaderboard");
    browser.wait_for_text("#leaderboard .unfinished", "held");
    browser.fill("#name", "Half typed");
    browser.click("#row-1 [type=checkbox]");
    gate.open();
    browser.wait_for_text("#row-2", "held");
    let kept =
        "[document.querySelector('#name').value, document.querySelector('#row-1 input').checked]";
    assert_eq!(browser.evaluate(kept), json!(["Half typed", false]));
    assert_eq!(browser.console_errors(), [""; 0]);
}

#[test]
fn a_refused_form_keeps_its_own_fields_and_files() {
    let Class { server: _server, ada, .. } = Class::new(json!({}));
    let form_in = |page: &str, id: &str| {
        let (_, rest) = page.split_once(&format!(r#"id="{id}""#)).unwrap();
        rest.split("</form>").next().unwrap().to_owned()
    };
    let page = ada.post("/challenges/1/runs", "miner=ktail&parameters=k%3Dmany&publish=true");
    let page = page.expect(422, "k=many").text;
    assert!(
        form_in(&page, "run").contains(" checked") && !form_in(&page, "enter").contains(" checked")
    );
    ada.get("/challenges/1/runs").expect(200, "Practice leaderboard");

    let zip = models(&ada, &[]);
    let unnamed = [("name", &b""[..]), ("publish", b"true"), ("files:mine.zip", &zip)];
    let page = ada.upload("/challenges/1", &unnamed).expect(422, "Using <strong>mine.zip").text;
    assert!(
        form_in(&page, "enter").contains(" checked") && !form_in(&page, "run").contains(" checked")
    );
    let key = page.split_once(r#"name="upload" value=""#).unwrap().1.split('"').next().unwrap();
    ada.upload("/challenges/1", &[("name", b"Mine"), ("upload", b"gone")])
        .expect(422, "no longer held");
    ada.upload("/challenges/1", &[("name", b"Mine"), ("upload", key.as_bytes())]).expect(303, "");
    assert_eq!(ada.get("/api/v1/submissions/2").json()["scored"], 5);
}
