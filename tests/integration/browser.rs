use std::process::Command;

use crate::support::{Browser, FILE_PROTOCOL, PASSWORD, Server};

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn from_the_home_page_to_a_chart_and_into_a_trial() {
    let (server, browser) = (Server::start(), Browser::start());
    browser.open(&server.url);
    browser.inspect("home");
    browser.click("#tools summary");
    browser.inspect("tools");
    browser.open(&format!("{}/manual/z", server.url));
    browser.inspect("manual");
    browser.open(&server.url);
    browser.click("#run-quick-tour");
    browser.wait_for(".status.done");
    browser.wait_for_text("#chart-f1 svg", "F1 by class and strategy");
    // Two of them are curves against KTail's `k`.
    assert_eq!(browser.evaluate("document.querySelectorAll('figure.chart svg').length"), 6);
    assert_eq!(browser.evaluate("document.body.textContent.includes('Incomplete')"), false);
    browser.inspect("results");

    browser.click("table.scores tbody:nth-of-type(2) td:nth-of-type(13) a");
    browser.wait_for_text("h1", "ktail:k=3 on class D");
    browser.inspect("trials");
    browser.click("#trials tbody tr:nth-child(10) a");
    browser.wait_for("[data-side=reference] svg .node");
    browser.wait_for("[data-side=model] svg .edge");
    browser.wait_for("#wrong-traces ol.traces li");
    browser.inspect("trial");
    let height = || {
        browser
            .evaluate("document.querySelector('[data-side=model] svg').clientHeight")
            .as_u64()
            .unwrap()
    };
    let before = height();
    browser.click("[data-side=model] [data-zoom=in]");
    assert!(height() > before);

    browser.click("a[href='/api/docs/']");
    browser.wait_for_text(".opblock-summary-path", "/api/v1/experiments");
    browser.inspect("api");
    assert_eq!(browser.console_errors(), [""; 0]);
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn from_the_form_through_live_progress_to_cancel_and_delete() {
    let (server, browser) = (Server::start_with(&["--threads", "1"]), Browser::start());
    browser.open(&format!("{}/experiments", server.url));
    browser.inspect("experiments-empty");
    browser.click("a[href='/experiments/new']");
    browser.wait_for_text("#size", "2,100 trials");
    browser.fill("#programs", "200000");
    browser.click("[name=miners][value=pta]");
    browser.wait_for_text("#size", "5,600,000 trials");
    browser.inspect("form");

    browser.fill("[name='miners.ktail.k']", "2, three");
    browser.click(".launch button");
    browser.wait_for_text("#miners [role=alert]", "not “three”");
    assert_eq!(browser.evaluate("document.querySelector('#programs').value"), "200000");
    browser.inspect("form-error");
    assert!(browser.console_errors().iter().all(|error| error.contains("status of 422")));
    browser.fill("[name='miners.ktail.k']", "2, 3");
    browser.click(".launch button");

    browser.wait_for_text("#progress", " left.");
    browser.wait_for_text("#chart-f1", "Incomplete");
    let progress = || browser.evaluate("document.querySelector('progress').value").as_f64();
    let earlier = progress();
    crate::support::eventually("the bar to move", || (progress() > earlier).then_some(()));
    browser.inspect("running");
    browser.click("form[action$='/cancel'] button");
    browser.wait_for_text(".notice", "Cancelled after");
    browser.click("a[href='/experiments']");
    browser.wait_for("#list .status.cancelled");
    browser.inspect("experiments");
    browser.click("a[href$='/delete']");
    browser.wait_for("button.destructive");
    browser.inspect("delete");
    browser.click("button.destructive");
    browser.wait_for_text("h2", "No experiments yet");
    assert_eq!(browser.console_errors(), [""; 0]);
    browser.open(&format!("{}/experiments/1", server.url));
    browser.wait_for_text("main", "There is no experiment 1");
    browser.inspect("error");
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_large_model_is_explored_by_neighbourhoods() {
    let (server, browser) = (Server::start(), Browser::start());
    server.results(
        &server.submit("classes=['x:call=0.5,loop=0.5,max_depth=4']\nprograms=1\nminers=['pta']"),
    );
    browser.open(&format!("{}/experiments/1/trials/0", server.url));
    browser.wait_for_text("[data-side=model] .footnote", "around the start");
    browser.click("[data-side=model] a .partial");
    browser.wait_for_text("[data-side=model] .footnote", "around state");
    browser.wait_for("[data-side=model] svg .node");
    browser.inspect("trial-large");
    assert_eq!(browser.console_errors(), [""; 0]);
}

#[test]
#[ignore = "needs Chromium, chromedriver and Python"]
fn a_user_registers_enters_a_challenge_and_is_on_the_leaderboard() {
    let (server, browser) = (Server::start_with(&["--accounts"]), Browser::start());
    server.user("admin").post("/admin/registration", "registration=open");
    browser.open(&server.url);
    browser.click("nav a[href='/challenges']");
    browser.wait_for_text("h2", "Standard challenge");
    browser.inspect("challenges");
    browser.click("a[href='/challenges/1']");
    browser.click("#log-in-to-enter");
    browser.wait_for("#credentials");
    browser.inspect("login");
    browser.click("#to-register");
    browser.wait_for_text("h1", "Make an account");
    browser.fill("#name", "ada");
    browser.fill("#password", PASSWORD);
    browser.inspect("register");
    browser.click("#credentials button");

    browser.click("#download");
    let (folder, kit) = (server.workspace.path("kit"), browser.downloaded("challenge-1.zip"));
    let python = |arguments: &[&str]| {
        assert!(
            Command::new("python3")
                .args(arguments)
                .current_dir(server.workspace.path(""))
                .status()
                .unwrap()
                .success()
        );
    };
    python(&["-m", "zipfile", "-e", kit.to_str().unwrap(), "kit"]);
    python(&["kit/example.py"]);
    browser.fill("#name", "Last four labels");
    browser.choose_file("#files", &folder.join("submission.zip"));
    browser.click("[name=publish]");
    browser.click("#enter button");
    browser.wait_for_text("header.page", "210 of 210 instances scored");
    browser.inspect("submission");
    for baseline in [6, 7] {
        server.ended(&format!("/api/v1/submissions/{baseline}"));
    }
    browser.click("#to-leaderboard");
    browser.wait_for_text("#leaderboard tbody", "Last four labels");
    assert_eq!(browser.evaluate("document.querySelectorAll('#leaderboard tbody tr').length"), 8);
    browser.inspect("challenge");
    browser.click("#compare button");
    browser.wait_for_text("#chart-critical-difference", "Last four labels");
    browser.wait_for_text("#chart-critical-difference", "ktail:k=3");
    browser.inspect("challenge-comparison");
    browser.open(&format!("{}/submissions/8/trials/0", server.url));
    browser.wait_for("[data-side=model] svg .node");
    browser.inspect("submission-trial");
    server.get("/challenges/1").expect(200, "by ada");

    browser.click("a[href='/account']");
    browser.fill("#new-token #name", "laptop");
    browser.click("#new-token button");
    browser.wait_for("#secret");
    browser.inspect("account");
    browser.click("form[action='/logout'] button");
    browser.click("nav a[href='/login']");
    browser.fill("#name", "admin");
    browser.fill("#password", PASSWORD);
    browser.click("#credentials button");
    browser.click("a[href='/account']");
    browser.click("a[href='/admin']");
    browser.wait_for_text("table", "ada");
    browser.inspect("admin");
    assert_eq!(browser.console_errors(), [""; 0]);
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn own_files_are_previewed_benchmarked_scored_and_mined() {
    let (server, browser) = (Server::start(), Browser::start());
    let file = |name: &str, text: &str| {
        server.workspace.write(name, text);
        server.workspace.path(name)
    };
    let reference = file("protocol.dot", FILE_PROTOCOL);
    let events = (0..60).map(|row| {
        format!(
            "{};{}\n",
            row / 4,
            ["open", "read", ["read", "write"][row % 3 % 2], "close"][row % 4]
        )
    });
    let log = file("log.csv", &format!("case;activity\n{}", events.collect::<String>()));
    browser.open(&format!("{}/library", server.url));
    browser.choose_file("#files", &reference);
    browser.choose_file("#files", &log);
    browser.click("form.panel button");
    browser.wait_for("#automata svg .node");
    browser.click("#options summary");
    browser.inspect("preview");
    browser.click("#save button");
    browser.wait_for_text("#items", "15 traces");
    browser.inspect("library");
    browser.click("a[href='/library/1']");
    browser.wait_for("#automata svg .node");
    browser.inspect("item");
    browser.click("a[href$='?item=1']");
    browser.click("[name=systems][value='library:2']");
    browser.click("[name=classes][value=B]");
    browser.wait_for_text("#size", "900 trials");
    browser.inspect("form-library");
    browser.click(".launch button");
    browser.wait_for(".status.done");
    browser.wait_for_text("table.scores", "log.csv");
    browser.inspect("results-library");

    browser.click("#tools summary");
    browser.click("nav a[href='/score']");
    browser.choose_file("#reference", &reference);
    browser.choose_file(
        "#model",
        &file("model.dot", &FILE_PROTOCOL.replace("=close", "=\"File.close()\"")),
    );
    browser.click("form.panel .actions button");
    browser.wait_for_text("#map", "File.close() => close");
    browser.wait_for("[data-side=model] svg .node");
    browser.inspect("score");
    browser.click("form.panel .actions button");
    browser.wait_for_text("#wrong-traces .columns > :last-child", "None, of any length");

    browser.click("#tools summary");
    browser.click("nav a[href='/mine']");
    browser.choose_file("#files", &log);
    browser.click("form.panel .actions button");
    browser.wait_for_text("#automata h2", "auto");
    browser.wait_for_text("#automata", "accepts 15 of 15 traces");
    browser.wait_for("#automata svg .node");
    browser.inspect("mine");

    browser.open(&format!("{}/challenges/new", server.url));
    browser.wait_for_text("#size", "70 instances");
    browser.inspect("form-challenge");
    browser.click(".launch button");
    browser.wait_for_text("header.page", "references hidden");
    assert_eq!(browser.console_errors(), [""; 0]);
}

#[test]
#[ignore = "needs Chromium, chromedriver, Landlock and Python"]
fn a_miner_goes_from_upload_through_its_test_to_a_chart_and_a_leaderboard() {
    let (server, browser) = (Server::start(), Browser::start());
    server.add_miner("broken.py", "print('starting')\nimport no_such_module");
    browser.open(&format!("{}/miners/1", server.url));
    browser.click("#test button");
    browser.wait_for_text("#log", "No module named 'no_such_module'");
    browser.inspect("miner-broken");

    browser.click("nav a[href='/miners']");
    browser.click("#starter-python");
    browser.choose_file("#files", &browser.downloaded("python-miner.zip"));
    browser.inspect("miners");
    browser.click("#upload button");
    browser.wait_for_text("h1", "py-ktail");
    browser.fill("#parameters", "k=2");
    browser.click("#test button");
    browser.wait_for_text("#log", "20 traces gave");
    browser.wait_for_text("#output", "digraph");
    browser.wait_for("[data-side=model] svg .edge");
    browser.inspect("miner-test");

    browser.click("#use");
    browser.wait_for_text("#size", "280 trials");
    browser.fill("#programs", "2");
    browser.click("[name=miners][value^=broken]");
    browser.inspect("miner-form");
    browser.click(".launch button");
    browser.wait_for(".status.done");
    browser.wait_for_text("#chart-f1 svg", "py-ktail:k=3");
    browser.wait_for_text("#scores", "py-ktail@");
    browser.wait_for_text("#scores", "landlock+seccomp");
    browser.inspect("miner-results");
    browser.open(&format!("{}/experiments/1/trials/2", server.url));
    browser.click("td.danger summary");
    browser.wait_for_text("pre.log", "starting");
    browser.inspect("miner-trial");

    server.post(
        "/api/v1/challenges",
        r#"{"spec": {"classes": ["G"], "programs": 5, "miners": ["pta"]}}"#,
    );
    browser.open(&format!("{}/challenges/2", server.url));
    browser.click("#run button");
    browser.wait_for("#figures");
    browser.inspect("miner-submission");
    browser.click("#to-leaderboard");
    browser.wait_for_text("table.board", "py-ktail@");
    browser.inspect("miner-leaderboard");
    assert_eq!(browser.console_errors(), [""; 0]);
}
