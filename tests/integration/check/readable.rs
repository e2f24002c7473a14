use regex::Regex;

use crate::support::{Server, Workspace};

/// The transitions that a sentence says are left, and the traces that it says they accept.
fn stated(text: &str) -> [u64; 2] {
    let sentence = Regex::new(r"has (\d+) of [\d,]+ transitions, and accepts (\d+) of").unwrap();
    sentence.captures(text).expect(text).extract().1.map(|number| number.parse().unwrap())
}

/// The figures of a page, after holding them against the model that the page shows.
fn verified(server: &Server, address: &str, log: &[u8]) -> [u64; 2] {
    let page = server.get(address).expect(200, "The commonest variants").text;
    let link = Regex::new(r#"href="([^"]*)">DOT</a>"#).unwrap().captures(&page).unwrap();
    let shown = server.get(&link[1].replace("&#38;", "&")).expect(200, "digraph").text;
    let found = server.upload("/api/v1/check", &[("model:m", shown.as_bytes()), ("traces:t", log)]);
    let transitions = shown.lines().filter(|it| it.starts_with("  s") && it.contains(" -> "));
    let figures = [transitions.count() as u64, found.json()["accepted"].as_u64().unwrap()];
    assert_eq!(stated(&page), figures);
    figures
}

fn skewed_log() -> String {
    "a b\n".repeat(7) + "a c\nd\na c\n"
}

#[test]
fn the_slider_works_without_scripts_and_tells_the_truth() {
    let (server, log) = (Server::start(), skewed_log());
    let held = server.upload("/mine", &[("files:log", log.as_bytes()), ("miner", b"pta")]);
    let address = held.header("location");
    server.get(address).expect(200, " a (9) ").expect(200, "7 end");
    assert_eq!(verified(&server, address, log.as_bytes()), [4, 10]);
    let key = server.form(address, "detail").values("upload").concat();
    assert_eq!(verified(&server, &format!("/mine?upload={key}&keep=80"), log.as_bytes()), [3, 9]);
}

#[test]
fn the_command_cuts_a_model_and_draws_its_counts() {
    let shell = Workspace::new();
    shell.write("log", skewed_log());
    let told = shell.ok("mine log --miner pta --keep 70 --out m.dot --diagram d.dot --variants 1");
    assert_eq!(stated(&told), [2, 7]);
    assert!(
        told.contains("3 distinct traces") && told.contains("7  a b  (such as line 1)"),
        "{told}"
    );
    assert_eq!(shell.json("check m.dot log --json")["accepted"], 7);
    assert!(shell.read("d.dot").contains(" b (7) ") && !shell.read("d.dot").contains(" c "));
    assert_eq!(shell.run("mine log --diagram log").status, 2);
    for flag in ["--diagram", "--out"] {
        let refused = shell.run(&format!("mine log {flag} picture.SVG"));
        assert!(refused.status == 2 && refused.stderr.contains("dot -Tsvg"), "{}", refused.stderr);
    }
    assert!(!shell.path("picture.SVG").exists());
}

mod corpus {
    use super::*;
    use crate::check::SEPSIS;
    use crate::corpus::corpus;

    #[test]
    #[ignore = "needs MINERBENCH_CORPUS"]
    fn a_tangled_log_is_readable_by_default() {
        let (server, log) = (Server::start(), std::fs::read(corpus(SEPSIS)).unwrap());
        for (miner, least_accepted) in [("", 300), ("ktail", 10)] {
            let held = server.upload("/mine", &[("files:log", &log), ("miner", miner.as_bytes())]);
            let [transitions, accepted] = verified(&server, held.header("location"), &log);
            assert!(transitions <= 40 && accepted >= least_accepted, "{transitions}, {accepted}");
        }
    }
}
