use std::process::Command;

use super::{ON_ITEM, paths_in, reads_up_to, upload};
use crate::support::{Browser, FILE_PROTOCOL, Server, records};

#[test]
fn the_download_has_the_traces_of_the_trials_and_no_reference() {
    let server = Server::start();
    let spec = "classes = ['D', 'G']\nprograms = 2\ntraces = [3, 6]\nminers = ['pta', 'ktail']";
    let experiment = server.submit(spec);
    server.results(&experiment);
    let download = server.get(&format!("{experiment}/traces.zip"));
    assert_eq!(paths_in(&download).len(), 3 + 8 * 3);
    let files = download.unzipped();
    let text = |path: &str| {
        String::from_utf8(files.iter().find(|file| file.path == path).unwrap().bytes.clone())
            .unwrap()
    };
    for instance in 0..8 {
        let of_trial = server.get(&format!("{experiment}/trials/{}/traces.txt", 2 * instance + 1));
        assert_eq!(text(&format!("traces/instance-{}.txt", instance + 1)), of_trial.text);
    }
    let last = &records(&text("instances.csv"))[7];
    assert_eq!([&last["class"], &last["program"], &last["traces"]], ["G", "1", "6"]);
    assert!(text("README.md").contains(&format!("{experiment}/uploads\n")));

    let learners = server.submit("classes = ['code-lock']\nprograms = 1\nlearners = ['kv']");
    server.get(&format!("{learners}/traces.zip")).expect(409, "has no traces");
    server.get("/experiments/2/uploads").expect(200, "has no traces");
}

#[test]
fn uploaded_models_get_the_whole_comparison_and_say_where_they_came_from() {
    let server = Server::start();
    server.add_item("files.dot", FILE_PROTOCOL);
    server.results(&server.submit(ON_ITEM));
    let good = FILE_PROTOCOL.to_owned();
    let models =
        [good.clone(), good, reads_up_to(0).replace("open", "peek"), "digraph {".to_owned()];
    let queued = upload(&server, &models).expect(202, "missing or unreadable for 2 of 5 instances");
    assert_eq!(queued.json()["made_for"], 1);
    let rows = records(&server.results(queued.header("location")));
    let outcomes = Vec::from_iter(rows.iter().map(|row| row["outcome"].as_str()));
    assert_eq!(outcomes, ["scored", "scored", "scored", "invalid_output", "missing"]);
    assert!(rows[0]["f1"] == "1.0" && rows[3]["detail"].starts_with("instance-4.dot"), "{rows:?}");

    for page in ["/compare", "/advice", "/api/v1/comparison", "/api/v1/comparison/report.html"] {
        let reply = server.get(&format!("{page}?experiments=1,2"));
        reply.expect(200, "mine were made elsewhere").expect(200, "by 1 of 3 models checked");
    }
    let miners = server.get("/api/v1/advice?experiments=1,2").json()["miners"].take();
    for standing in miners.as_array().unwrap() {
        assert_eq!(standing["cpu_seconds"].is_null(), standing["miner"] == "mine");
    }
    server.get("/experiments/1").expect(200, "/compare?experiments=1,2");
    server.get("/experiments/2").expect(200, "were uploaded for");
    server.get("/experiments/new?from=2").expect(200, "");
    server.get("/experiments/2/trials/2").expect(200, "accepts only 0 of its own 5 traces");
    server.get("/experiments/2/trials/4").expect(200, "instance-5.dot");
    assert_eq!(server.get("/api/v1/experiments/1/uploads").json()["items"][0]["id"], 2);

    // The upload needs neither the experiment nor the library item any more.
    for work in ["experiments", "library"] {
        server.send("DELETE", &format!("/api/v1/{work}/1"), &[], "").expect(204, "");
    }
    server.get("/experiments/2").expect(200, "made elsewhere");
    server.post("/api/v1/experiments/2/retry", "");
    let again = server.post("/api/v1/experiments/2/run-again", "").expect(202, "");
    for experiment in ["/api/v1/experiments/2", again.header("location")] {
        assert_eq!(records(&server.results(experiment)), rows);
        server.get(&format!("{experiment}/trials/2/model.dot")).expect(200, "peek");
    }
}

#[test]
fn a_bad_upload_is_refused_with_its_field_and_keeps_what_was_typed() {
    let server = Server::start();
    server.results(&server.submit("classes = ['A']\nprograms = 12\nminers = ['pta']"));
    let send = |route: &str, name: &str, file: &str| {
        let parts = [("name", name.as_bytes()), (file, FILE_PROTOCOL.as_bytes())];
        server.upload(&format!("{route}/experiments/1/uploads"), &parts)
    };
    for name in ["", "=1+1", "mine:k=2", "mine@abcdef", "pta"] {
        assert_eq!(send("/api/v1", name, "files:instance-01.dot").json()["field"], "name");
    }
    send("/api/v1", "mine", "files:model.dot").expect(422, "as in `instance-01.dot`");
    send("", "my miner", "files:model.dot").expect(422, r#"value="my miner""#);
    let accepted = send("", "my-pta", "files:instance-01.dot");
    assert_eq!(accepted.header("location"), "/compare?experiments=1,2");
}

#[test]
#[ignore = "needs Chromium, chromedriver and Python"]
fn uploaded_models_stand_beside_built_in_miners_in_a_critical_difference_chart() {
    let server = Server::start();
    let browser = Browser::start();
    let spec = "classes = ['D', 'G']\nprograms = 10\ntraces = [20]\nminers = ['pta', 'ktail:k=2']";
    server.results(&server.submit(spec));
    browser.open(&format!("{}/experiments/1", server.url));
    browser.click("#uploads a[href='/experiments/1/uploads']");
    browser.wait_for("#download");
    browser.inspect("uploads");
    browser.click("#download");
    let home = &server.workspace;
    let unzip = [
        "-m",
        "zipfile",
        "-e",
        browser.downloaded("experiment-1-traces.zip").to_str().unwrap(),
        "kit",
    ]
    .map(String::from);
    for arguments in [&unzip[..], &["kit/example.py".to_owned()]] {
        let mined = Command::new("python3").args(arguments).current_dir(home.path("")).output();
        assert!(mined.unwrap().status.success());
    }
    browser.fill("#name", "My miner (k=4)");
    browser.choose_file("#files", &home.path("kit/submission.zip"));
    browser.click("#upload button");

    browser.wait_until(
        "!!document.querySelector('#findings') && !document.querySelector('.unfinished')",
    );
    for miner in ["My miner (k=4)", "pta", "ktail:k=2"] {
        browser.wait_for_text("#chart-critical-difference svg text", miner);
    }
    browser.wait_for_text("#findings", "My miner (k=4) were made elsewhere");
    browser.inspect("uploads-compared");
    for (page, selector, picture) in [
        ("1", "#uploads a[href='/experiments/2']", "uploads-listed"),
        ("2", "#origin", "uploads-results"),
    ] {
        browser.open(&format!("{}/experiments/{page}", server.url));
        browser.wait_for(selector);
        browser.inspect(picture);
    }
    browser.open(&format!("{}/experiments/2/trials/1", server.url));
    browser.wait_until("document.querySelectorAll('#automata svg').length == 2");
    browser.inspect("uploads-trial");
    assert_eq!(browser.console_errors(), [""; 0]);
}
