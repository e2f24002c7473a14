//! Experiments on learners, from the shell, the API and the form.

use minerbench::internals::experiment::MACHINES;

use crate::support::{Browser, FILE_PROTOCOL, Server, Workspace, records};

const SPEC: &str = "classes=['random-mealy:states=8,inputs=3','code-lock','C:max_depth=3,max_children=3']\n\
    programs=3\nlearners=['lsharp','kv']\noracles=['perfect','random-walk:tests=5,length=3']\n\
    measures=['length','walk']\n";

#[test]
fn the_shell_and_the_api_give_the_same_runs_and_their_bundle_replays() {
    let (home, server) = (Workspace::new(), Server::start());
    let machine = MACHINES.iter().find(|it| it.name == "vending-machine").unwrap().dot;
    home.write("machine.dot", machine);
    home.write("file.dot", FILE_PROTOCOL);
    home.write("spec.toml", format!("{SPEC}systems=['machine.dot','file.dot']"));
    assert!(home.ok("run spec.toml --out out --charts svg,png").contains("Mean input symbols"));
    let ids = [("machine.dot", machine), ("file.dot", FILE_PROTOCOL)]
        .map(|(name, text)| server.add_item(name, text)["id"].clone());
    let experiment =
        server.submit(&format!("{SPEC}systems=['library:{}','library:{}']", ids[0], ids[1]));
    let rows = records(&server.results(&experiment));
    assert_eq!(rows, records(&home.read("out/results.csv")));
    assert_eq!(rows.len(), 3 * 4 * (3 + 2 * 2));
    for row in rows.iter().filter(|row| row["oracle"] == "perfect") {
        assert_eq!((&*row["correct"], &*row["testing_symbols"]), ("true", "0"));
        assert_eq!(row["f1"], if row["measure"] == "equivalence" { "" } else { "1.0" });
    }
    let summary = server.get(&format!("{experiment}/summary.csv")).text;
    assert_eq!(records(&summary), records(&home.read("out/summary.csv")));
    assert!(home.path("out/states-found_2-code-lock.png").exists());
    assert_eq!(home.read("out/report.html").matches("<svg").count(), 10);

    home.write("server.zip", server.get(&format!("{experiment}/bundle.zip")).bytes);
    assert!(home.ok("replay server.zip").contains("the same numbers in the bundle's 84 rows"));
    assert!(home.ok("report out").contains("lowest geometric mean symbols"));

    let wrong = rows.iter().find(|row| row["correct"] == "false" && row["class"] == "code-lock");
    let trial = format!("{experiment}/trials/{}", wrong.unwrap()["trial"]);
    let found = server.get(&trial).expect(200, "sampled").json();
    home.write("model.dot", server.get(&format!("{trial}/model.dot")).bytes);
    home.write("system.dot", server.get(&format!("{trial}/reference.dot")).bytes);
    let compared = home.run("compare system.dot model.dot --json");
    let compared: serde_json::Value = serde_json::from_str(&compared.stdout).unwrap();
    let length = |it: &serde_json::Value| it["counterexample"].as_array().unwrap().len();
    assert_eq!(length(&found), length(&compared));
    server.get(&format!("{trial}/traces.txt")).expect(409, "given no traces");
    server.get(&format!("{trial}/chart")).expect(409, "cannot be made");
    server.get(&format!("{experiment}/charts/f1")).expect(404, "only states-found, costs");
    server
        .get(&format!("{experiment}/charts/costs?class=5"))
        .expect(422, "the experiment has no `5`; it has ");
    server.get(&format!("{experiment}/table?format=tex")).expect(200, "Oracle & lsharp & kv");
    server.get(&format!("{experiment}/table?format=csv")).expect(200, "Until correct");
    server.get("/compare?experiments=1").expect(200, "lowest geometric mean symbols");
    server.get("/advice?experiments=1").expect(200, "Which learner should");
    server.get("/experiments/1/trials?class=1&strategy=1").expect(200, "wrong");
    server.get("/experiments/new?from=1").expect(200, "Oracles");
}

#[test]
#[ignore = "needs chromedriver"]
fn learners_are_benchmarked_from_the_form_down_to_one_run() {
    let (server, browser) = (Server::start(), Browser::start());
    browser.open(&format!("{}/experiments/new", server.url));
    browser.click("nav.switch [value=learners]");
    browser.wait_for("#oracles");
    browser.fill("[name='classes.random-mealy.states']", "12");
    browser.fill("[name=programs]", "8");
    browser.click("[name=classes][value=code-lock]");
    browser.click("[name=oracles][value=random-walk]");
    browser.fill("[name='oracles.random-walk.tests']", "20");
    browser.fill("[name='oracles.guided.effort']", "10");
    browser.wait_for_text("#size", "144 trials");
    browser.inspect("learners-form");
    browser.click(".launch button");
    browser.wait_for(".status.done");
    browser.click("#charts nav.switch a:last-child");
    browser.wait_for_text("#chart-states-found", "States found: code-lock");
    browser.inspect("learners-results");
    browser.click("#scores tbody tr:last-child a");
    browser.wait_for_text("#trials tbody tr:first-child", "wrong");
    browser.inspect("learners-runs");
    browser.click("#trials tbody a");
    browser.wait_for("#counterexample tr.differs");
    browser.wait_for("[data-side=model] svg");
    browser.inspect("learners-run");
    assert_eq!(browser.console_errors(), Vec::<String>::new());
}

#[test]
fn repeated_runs_are_not_tested_and_no_learner_is_advised_if_all_go_wrong() {
    let home = Workspace::new();
    let spec = "classes=['vending-machine','code-lock']\nprograms=7\nlearners=['lstar','ttt']
        oracles=['perfect','random-walk:tests=1']";
    home.write("spec.toml", spec);
    home.ok("run spec.toml --out out");
    let repeated = home.ok("report out --class vending-machine");
    assert!(repeated.contains("there is nothing to test") && repeated.contains("not tested"));
    let advice = home.run("advise out --class code-lock --strategy random-walk:tests=1");
    assert!(advice.status == 3 && advice.stdout.contains("No learner is best"));
}
