use super::encoded;
use crate::support::{Server, Workspace, records};

/// Its automaton has three ways on from the start, but a run takes `a` half the time.
const PROGRAM: &str = "// Mine\r\nalt { a } or { alt { b } or { c } }";

#[test]
fn a_saved_program_keeps_its_text_and_is_run_as_a_program() {
    let (server, shell) = (Server::start(), Workspace::new());
    let saved = server.post("/explore/save", &format!("name=mine&code={}", encoded(PROGRAM)));
    server.get(saved.header("location")).expect(200, "// Mine\nalt { a }");
    let spec = "programs = 2\nstrategies = ['unbiased']\ntraces = [2000]\nminers = ['ktail']";
    let experiment = server.submit(&format!("systems = ['library:1']\n{spec}"));
    let rows = records(&server.results(&experiment));
    let traces = server.get(&format!("{experiment}/trials/0/traces.txt")).text;
    let share = traces.lines().filter(|&trace| trace == "a").count();
    assert!((900..1100).contains(&share), "{share}");
    server.get(&format!("{experiment}/trials/0/program.txt")).expect(200, "} or {");

    shell.write("mine", server.get("/api/v1/library/1/as/json").text);
    shell.write("spec.toml", format!("systems = ['mine']\n{spec}"));
    shell.ok("run spec.toml --out out");
    assert_eq!(records(&shell.read("out/results.csv")), rows);
    assert_eq!(shell.json("replay out --json")["same"], true);
}

#[test]
fn a_program_that_cannot_be_saved_is_not_lost() {
    let server = Server::start();
    for (name, code, cause) in [("x", "loop {\n  oops", "line 1, column 6"), ("", "oops", "name")] {
        let reply = server.post("/explore/save", &format!("name={name}&code={}", encoded(code)));
        assert!(reply.expect(422, cause).text.contains(&format!("{code}</textarea>")));
    }
    assert_eq!(server.get("/api/v1/library").json()["items"], serde_json::json!([]));
}

#[test]
fn a_generated_program_reads_back_as_its_reference() {
    let shell = Workspace::new();
    shell.ok("generate --class G --programs 1 --traces 5 --seed 1 --out out");
    let folder = std::fs::read_dir(shell.path("out"))
        .unwrap()
        .map(|it| it.unwrap().path())
        .find(|it| it.is_dir());
    let [program, reference] = ["program.txt", "reference.dot"]
        .map(|name| folder.as_ref().unwrap().join(name).display().to_string());
    assert_eq!(shell.json(&format!("inspect {program} --json"))["format"], "program");
    assert_eq!(shell.json(&format!("compare {program} {reference} --json"))["equivalent"], true);
}
