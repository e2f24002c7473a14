//! The public suites themselves, as far as the folder of real files has them.

use std::fs;
use std::io::Read;

use flate2::read::GzDecoder;
use minerbench::internals::suite::{PublicFile, SUITES};

use super::mirror::{Answer, Mirror};
use super::operator::after_fetch;
use crate::corpus::corpus;
use crate::support::{Record, Reply, Server, Workspace, records};

/// Each file of the manifests, with its row in the corpus's own table.
fn published_files() -> Vec<(&'static PublicFile, Record)> {
    let table =
        csv::ReaderBuilder::new().delimiter(b'\t').from_path(corpus("benchmarks/SUITES.tsv"));
    let with_file = |row: csv::Result<Record>| {
        let row = row.unwrap();
        let name = format!("{}/{}.{}", row["suite"], row["problem"], row["role"]);
        let mut files = SUITES.iter().flat_map(|suite| suite.files());
        (files.find(|file| file.name == name).expect(&name), row)
    };
    table.unwrap().deserialize().map(with_file).collect()
}

fn mirror_of(suite: &str) -> Mirror {
    let mirror = Mirror::start();
    for (file, row) in published_files() {
        if row["suite"] == suite && !row["file"].is_empty() {
            let stored = fs::read(corpus("benchmarks").join(&row["file"])).unwrap();
            let mut unpacked = Vec::new();
            let is_gzipped = GzDecoder::new(&stored[..]).read_to_end(&mut unpacked).is_ok();
            mirror.answer(file, Answer::Whole(if is_gzipped { unpacked } else { stored }));
        }
    }
    mirror
}

fn fetch_from_corpus(shell: &Workspace, suite: &str) -> String {
    let copy = corpus("benchmarks");
    let finished =
        shell.run_words(&["suite", "fetch", suite, "--from", copy.to_str().unwrap()], "");
    assert_eq!(finished.status, 0, "{}", finished.stderr);
    finished.stdout
}

#[test]
#[ignore = "needs MINERBENCH_CORPUS"]
fn the_manifests_agree_with_the_table_of_the_corpus() {
    let files = published_files();
    assert_eq!(files.len(), SUITES.iter().flat_map(|suite| suite.files()).count());
    for (file, row) in files {
        let ours =
            [&file.repository, &file.commit, &file.path, &file.bytes.to_string(), &file.sha256];
        assert_eq!(ours, ["repository", "commit", "path", "bytes", "sha256"].map(|it| &row[it]));
    }
}

#[test]
#[ignore = "needs MINERBENCH_CORPUS"]
fn a_partial_copy_gives_the_problems_that_it_has() {
    let shell = Workspace::new();
    for (suite, count) in [
        ("stamina", "40 of its 100"),
        ("pautomac", "25 of its 47"),
        ("java-classes", "5 of its 8"),
        ("java-apis", "13 of its 32"),
    ] {
        let printed = fetch_from_corpus(&shell, suite);
        assert!(printed.contains(count) && printed.contains("Cite: "), "{printed}");
    }
    assert!(shell.ok("suite list").contains("java-classes: 5 of 8 problems"));
}

#[test]
#[ignore = "needs MINERBENCH_CORPUS"]
fn the_command_and_the_button_download_what_a_mirror_has() {
    let mirror = mirror_of("java-apis");
    let finished =
        Workspace::new().run(&format!("suite fetch java-apis --suites-url {}", mirror.url));
    assert!(finished.stdout.contains("has 13 of its 32 problems"), "{}", finished.stdout);
    assert!(finished.stderr.contains("19 files were not taken"), "{}", finished.stderr);

    let server = Server::start_with(&["--suites-url", &mirror.url]);
    server.post("/suites/java-apis/fetch", "").expect(303, "");
    assert_eq!(after_fetch(&server, "java-apis")["available"].as_array().unwrap().len(), 13);
    server.get("/suites").expect(200, "13 of 32 problems");
}

#[test]
#[ignore = "needs MINERBENCH_CORPUS"]
fn a_problem_of_each_suite_is_scored_and_its_results_say_what_they_are() {
    let shell = Workspace::new();
    for (problem, measure, metric, note) in [
        ("stamina/96", "bcr", "bcr", "these are no official scores"),
        ("pautomac/24", "perplexity", "perplexity", "only 1 of the 47 problems"),
        ("java-classes/LinkedList", "walk", "f1", "not comparable with these"),
        ("java-apis/java.net.URL", "length", "f1", "only 1 of the 32 problems"),
    ] {
        fetch_from_corpus(&shell, problem.split_once('/').unwrap().0);
        let settings = format!("programs = 1\nminers = ['ktail:k=1']\nmeasures = ['{measure}']");
        shell.write("spec.toml", format!("systems = ['suite:{problem}']\n{settings}"));
        let printed = shell.ok("run spec.toml --out out --overwrite");
        assert!(
            printed.contains(note) && shell.read("out/report.html").contains(note),
            "{printed}"
        );
        let score: f64 = records(&shell.read("out/results.csv"))[0][metric].parse().unwrap();
        assert!(score.is_finite(), "{problem}");
    }
    shell.write(
        "two.toml",
        "systems = ['suite:java-apis/java.net.URL']\nprograms = 2\nminers = ['ktail:k=0..1']",
    );
    shell.ok("run two.toml --out two");
    assert!(shell.ok("report two").contains("only 1 of the 32 problems"));

    let file = "suites/java-apis/java.net.URL.reference";
    shell.write(file, shell.read(file).replace("sameFile", "someFile"));
    let error = shell.run("run spec.toml --out out --overwrite").stderr;
    assert!(
        error.contains("not the published one; `minerbench suite fetch java-apis` mends"),
        "{error}"
    );
}

#[test]
#[ignore = "needs MINERBENCH_CORPUS"]
fn a_server_hands_a_public_suite_to_its_users_and_never_to_visitors() {
    let server = Server::start_with(&["--accounts"]);
    fetch_from_corpus(&server.workspace, "java-apis");
    let (owner, other) = (server.user("ada"), server.user("bob"));
    let spec = r#"{"systems": ["suite:java-apis/java.net.URL"], "programs": 1, "miners": ["pta"]}"#;
    let experiment = owner.submit(spec);
    owner.results(&experiment);
    let made = owner.post("/api/v1/challenges", &format!(r#"{{"spec": {spec}, "hidden": false}}"#));
    let challenge = made.expect(201, "").header("location").to_owned();
    for work in [&experiment, &challenge] {
        owner.post(&format!("{work}/publish"), "").expect(204, "");
    }
    let baseline = server.get(&format!("{challenge}/leaderboard")).json();
    let baseline = &baseline["items"][0]["id"];
    let has_label = |reply: Reply| {
        let files = reply.unzipped();
        files.iter().any(|file| String::from_utf8_lossy(&file.bytes).contains("URL.<init>"))
    };
    let bundle = format!("{experiment}/bundle.zip");
    for path in [
        &bundle,
        &format!("{experiment}/traces.zip"),
        &format!("{experiment}/trials/0/reference.dot"),
        &format!("{challenge}/traces.zip"),
        &format!("/api/v1/submissions/{baseline}/trials/0/traces.txt"),
    ] {
        assert!(has_label(other.get(path)) && !has_label(server.get(path)), "{path}");
    }

    // The visitor's bundle replays once the suite is there, and the user's does without it.
    let elsewhere = Workspace::new();
    elsewhere.write("whole.zip", other.get(&bundle).bytes);
    elsewhere.write("bare.zip", server.get(&bundle).bytes);
    elsewhere.ok("replay whole.zip");
    assert!(elsewhere.run("replay bare.zip").stderr.contains("minerbench suite fetch java-apis"));
    fetch_from_corpus(&elsewhere, "java-apis");
    elsewhere.ok("replay bare.zip");
    other.upload("/api/v1/replays", &[("files:b.zip", &server.get(&bundle).bytes)]).expect(202, "");
    assert!(other.get(&bundle).unzipped().iter().any(|file| file.path == "TERMS.txt"));
}
