use serde_json::json;

use super::{python, rows_of};
use crate::support::Server;

#[test]
#[ignore = "needs Landlock and Python"]
fn a_name_means_the_last_upload_and_an_experiment_keeps_its_version() {
    let server = Server::start();
    let [first, second] =
        ["pass", "sys.exit(3)"].map(|code| server.add_miner("mine.py", python(code)));
    let rows = rows_of(&server, json!({"miners": ["mine", first["miner"]]}));
    assert_eq!([&rows[0]["outcome"], &rows[1]["outcome"]], ["crashed", "scored"]);
    assert_eq!(
        [&second["miner"], &first["miner"]],
        [&rows[0]["miner_version"], &rows[1]["miner_version"]]
    );

    assert_eq!(server.add_miner("mine.py", python("pass")), first);
    assert_eq!(rows_of(&server, json!({"miners": ["mine"]}))[0]["outcome"], "scored");
    assert_eq!(server.add_miner("mine.py", python("sys.exit(3)")), second);
    server.get("/api/v1/experiments/2/trials/0/model.dot").expect(200, "digraph");
    server.get("/api/v1/experiments/2/spec.toml").expect(200, first["miner"].as_str().unwrap());
    let again = server.post("/api/v1/experiments/2/run-again", "").expect(202, "");
    assert!(server.results(again.header("location")).contains(first["miner"].as_str().unwrap()));
}

#[test]
#[ignore = "needs Landlock and Python"]
fn others_run_a_published_miner_only_by_its_version() {
    let server = Server::start_with(&["--accounts"]);
    let (owner, other) = (server.user("ada"), server.user("bob"));
    let version = owner.add_miner("mine.py", python("pass"))["miner"].take();
    owner.post("/api/v1/miners/1/publish", "").expect(204, "");
    assert_eq!(rows_of(&other, json!({"miners": [version]}))[0]["outcome"], "scored");
    other
        .post("/api/v1/experiments", "classes=['A']\nminers=['mine']")
        .expect(422, "no miner `mine`");
    server.post("/api/v1/miners/1/test", "").expect(401, "");
    assert!(server.get("/miners/1?parameters=").header("location").starts_with("/login"));
}

#[test]
#[ignore = "needs Landlock and Python"]
fn a_test_shows_the_arguments_the_log_and_the_output_as_text() {
    let server = Server::start();
    let code = python("print('<b>' + open(sys.argv[1]).read(15))");
    let manifest = b"traces = 'csv'\nparameters.way = { default = 'up' }";
    server
        .upload("/api/v1/miners", &[("files:m.py", code.as_bytes()), ("manifest", manifest)])
        .expect(201, "");
    let test =
        server.post("/api/v1/miners/1/test?parameters=way=$HOME;x", "").expect(200, "").json();
    assert_eq!(
        (&test["outcome"], &test["log"]),
        (&json!("scored"), &json!("<b>case,activity\n1\n"))
    );
    assert_eq!(
        (&test["arguments"][0], &test["arguments"][3]),
        (&json!("traces.csv"), &json!("way=$HOME;x"))
    );
    assert_eq!(test["output"], super::ONE_LOOP);
    assert!(
        !server.get("/miners/1?parameters=").expect(200, "shares no label").text.contains("<b>")
    );
    server.post("/api/v1/miners/1/test?parameters=wya=1", "").expect(422, "it takes way");
}

#[test]
#[ignore = "needs Landlock and Python"]
fn a_trials_page_shows_no_model_but_the_one_that_was_scored() {
    let server = Server::start();
    let code = "import random, sys\nn = random.SystemRandom().randrange(1, 10**5)\n\
                open(sys.argv[2], 'w').write('digraph { __start0 -> 0; ' + ' '.join(map(str, range(n))) + ' }')";
    server.add_miner("fickle.py", code);
    let rows = rows_of(&server, json!({"miners": ["fickle"]}));
    let model = server.get("/api/v1/experiments/1/trials/0/model.json").json();
    assert_eq!(model["states"].as_array().unwrap().len().to_string(), rows[0]["states"]);
}
