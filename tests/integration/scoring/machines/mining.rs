//! `mine`, the Mine page and its route.

use serde_json::json;

use super::{LAMP, RUNS};
use crate::support::{Browser, Server, Workspace};

const CONTRADICTORY: &str = "a/x b/y\n\nb/x\na/x b/z\n";

fn shell_with(log: &str) -> Workspace {
    let shell = Workspace::new();
    shell.write("log", log);
    shell.write("lamp.dot", LAMP);
    shell
}

#[test]
fn a_log_gives_a_machine_in_each_format_and_by_default() {
    let shell = shell_with(RUNS);
    for (flags, file) in [
        ("", "m.dot"),
        (" --miner auto", "m.json"),
        (" --miner rpni:mealy=1", "m.aut"),
        (" --miner edsm:mealy=1 --keep 50", "half.dot"),
    ] {
        let account = shell.ok(&format!("mine log --out {file}{flags}"));
        assert!(account.contains("gave a Mealy machine with 2 states and 4 transitions"));
        shell.ok(&format!("compare lamp.dot {file}"));
    }
    shell.ok("mine log --out m.mcrl2");
    shell.ok("convert m.dot --to mcrl2 --out converted.mcrl2");
    assert_eq!(shell.read("m.mcrl2"), shell.read("converted.mcrl2"));
    assert_eq!(shell.json("learn m.dot --oracle perfect --json")["states"], 2);
    assert_eq!(shell.json("score --reference lamp.dot --model m.json --json")["f1"], 1.0);
    assert_eq!(shell.json("check m.dot log --json")["accepted"], 2);
    assert!(shell.ok("mine log --miner ktail").contains("automaton=\"fsa\""));
}

#[test]
fn outputs_that_look_like_paths_give_a_machine_if_the_file_sets_them_apart() {
    for log in ["request,response\nget,text/html\n", r#"[[["get", "text/html"]]]"#] {
        assert!(shell_with(log).ok("mine log").contains("automaton=\"mealy\""), "{log}");
    }
}

#[test]
fn each_form_of_a_log_gives_the_same_machine() {
    let steps = || RUNS.lines().map(|run| run.split(' ').map(|it| it.split_once('/').unwrap()));
    let rows = |row: fn(usize, &str, &str) -> String| -> String {
        let cases = steps().enumerate();
        cases
            .flat_map(|(case, run)| run.map(move |(input, output)| row(case, input, output)))
            .collect()
    };
    let table = rows(|case, input, output| format!("{case},{input},{output}\n"));
    let one_session = "press,on\npress,off\nlook,no\npress,on\nlook,yes\npress,off\nlook,no\n";
    let pairs = json!(Vec::from_iter(steps().map(Vec::from_iter)));
    for (log, flags) in [
        (RUNS.replace('/', " / "), ""),
        (RUNS.replace(' ', ","), ""),
        (RUNS.replace(' ', "; ").replace('/', " / "), ""),
        (
            String::from_iter(RUNS.lines().map(|run| format!("init,{}\n", run.replace(' ', ",")))),
            "",
        ),
        (format!("2 2\n{}", String::from_iter(RUNS.lines().map(|run| format!("1 6 {run}\n")))), ""),
        (pairs.to_string(), ""),
        (format!("session,input,output\n{table}"), ""),
        (format!("id,symb,eval\n{table}"), " --outputs eval"),
        (table.clone(), " --case 1 --activity 2 --outputs 3"),
        (table.clone(), " --pattern (?<case>.),(?<input>.+),(?<output>.+)"),
        (
            RUNS.replace('\n', "\n\n").replace(' ', "\n").replacen('/', " / ", 1),
            " --separator blank",
        ),
        (format!("request,response\n{one_session}"), ""),
    ] {
        let shell = shell_with(&log);
        shell.ok(&format!("mine log --out m.dot{flags}"));
        assert_eq!(shell.run("compare lamp.dot m.dot").status, 0, "{log}");
    }
}

#[test]
fn slashes_and_empty_outputs_stay_where_they_are() {
    let shell = shell_with("case,input,output\n1,GET /a,text/html\n1,ask,yes / no\n1,wait,\n");
    for file in ["m.dot", "m.aut", "m.json"] {
        shell.ok(&format!("mine log --out {file}"));
        let machine: serde_json::Value =
            serde_json::from_str(&shell.ok(&format!("convert {file} --to json"))).unwrap();
        assert_eq!(machine["inputs"], json!(["GET /a", "ask", "wait"]), "{file}");
        assert_eq!(machine["outputs"], json!(["text/html", "yes / no", ""]), "{file}");
    }
    shell.write("log", "case,input,output\n1,a,x\n1,a / b,x\n");
    assert!(shell.run("mine log").stderr.contains("the input `a / b` and its output `x` cannot"));
    shell.write("log", "usr/bin/ls usr/bin/cat\n");
    assert!(shell.ok("mine log").contains("automaton=\"fsa\""));
}

#[test]
fn a_contradiction_is_named_by_its_two_places() {
    let shell = shell_with(CONTRADICTORY);
    let places = "line 1 and line 4 have the same inputs up to step 2, where `b` gives `y` in the \
                  first and `z` in the second";
    let asked = shell.run("mine log --miner edsm:mealy=1");
    assert!(asked.status == 2 && asked.stderr.contains(places), "{}", asked.stderr);
    let unasked = shell.run("mine log");
    assert!(unasked.stderr.contains(places) && unasked.stdout.contains("automaton=\"fsa\""));
    assert!(shell.run("mine log --miner auto").stderr.contains("trace 1 and trace 3 have"));
    shell.write("log", "case,input,output\nann,a,x\nbob,a,y\n");
    let cases = shell.run("mine log --miner rpni:mealy=1").stderr;
    assert!(cases.contains("case `ann` and case `bob` have"), "{cases}");
}

#[test]
fn the_page_and_the_route_give_a_machine() {
    let server = Server::start();
    let mined = server.post("/api/v1/mine", RUNS).expect(200, "").json();
    assert_eq!([&mined["kind"], &mined["states"]], [&json!("mealy"), &json!(2)]);
    server.post("/api/v1/mine?miner=rpni:mealy=1", CONTRADICTORY).expect(422, "line 1 and line 4");
    let parts = [("files:log", RUNS.as_bytes()), ("miner", b"auto")];
    let page = server.upload("/mine", &parts).header("location").to_owned();
    let shown = server.get(&page).expect(200, "The Mealy machine has 2 states");
    assert!(!shown.text.contains("doublecircle"));
    assert_eq!(mined["dot"], server.get(&format!("{page}&download=dot")).text);
    server.get(&format!("{page}&keep=50&download=json")).expect(200, "\"kind\":\"mealy\"");
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn a_mined_machine_is_drawn_on_the_mine_page_and_in_a_trial() {
    let (server, browser) = (Server::start(), Browser::start());
    server.workspace.write("log.txt", RUNS);
    browser.open(&format!("{}/mine", server.url));
    browser.choose_file("#files", &server.workspace.path("log.txt"));
    browser.click("form.panel button");
    browser.wait_for_text("#automata svg", "press/on");
    browser.inspect("mine-machine");
    let item = server.add_item("lamp.dot", LAMP)["id"].take();
    let spec = format!(
        "systems=['library:{item}']\nprograms=1\ntraces=[3]\nmax_length=4\nminers=['auto']"
    );
    server.results(&server.submit(&spec));
    browser.open(&format!("{}/experiments/1/trials/0", server.url));
    browser.wait_for_text("#automata svg", "look / yes");
    browser.inspect("trial-of-machine");
    assert_eq!(browser.console_errors(), [""; 0]);
}
