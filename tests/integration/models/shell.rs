use std::fs;

use minerbench::internals::archive::{NamedFile, unpack_all};

use crate::support::{Workspace, records};

const SPEC: &str = "classes = ['D', 'G']\nprograms = 2\ntraces = [8]\nminers = ['ktail:k=2']";

#[test]
fn models_mined_from_the_traces_get_the_scores_of_their_miner() {
    let shell = Workspace::new();
    shell.write("spec.toml", SPEC);
    shell.ok("traces spec.toml --out kit");
    assert!(shell.run("traces spec.toml --out kit").stderr.contains("has instances.csv already"));
    for number in 1..=4 {
        let name = format!("instance-{number}");
        shell
            .ok(&format!("mine kit/traces/{name}.txt --miner ktail:k=2 --out home/dot/{name}.dot"));
    }
    shell.write("home/notes.txt", "not a model");
    let finished = shell.run("run spec.toml --uploaded mine=home --out out");
    assert!(finished.status == 0 && finished.stderr.contains("`notes.txt`"), "{}", finished.stderr);
    let rows = records(&shell.read("out/results.csv"));
    assert_eq!(rows.len(), 8);
    for pair in rows.chunks(2) {
        assert_eq!([&pair[1]["miner"], &pair[1]["f1"]], ["mine", &pair[0]["f1"]]);
    }
    for file in ["out/report.html", "out/scores.tex"] {
        assert!(shell.read(file).contains("mine were made elsewhere"), "{file}");
    }
    shell.ok("report out --out comparison");
    assert!(shell.read("comparison/comparison.html").contains("mine were made elsewhere"));
    shell.ok("replay out");
    shell.ok("run out/spec.toml --uploaded mine=home --out again");

    fs::remove_file(shell.path("home/dot/instance-1.dot")).unwrap();
    for (command, cause) in [
        ("run spec.toml --uploaded mine=home --out out", "whose uploaded models differ"),
        ("run out/spec.toml --uploaded mine=home --out other", "has other models"),
        ("run spec.toml --uploaded mine=nowhere --out other", "nowhere: cannot read it"),
    ] {
        let refused = shell.run(command);
        assert!(refused.status == 2 && refused.stderr.contains(cause), "{}", refused.stderr);
    }
}

#[test]
fn run_writes_its_models_and_leaves_none_of_an_earlier_run() {
    let shell = Workspace::new();
    shell.write("spec.toml", SPEC);
    shell.ok("run spec.toml --out out --models");
    shell.ok("traces spec.toml --out kit");
    shell.ok("mine kit/traces/instance-4.txt --miner ktail:k=2 --out mined.dot");
    shell.ok("compare mined.dot out/trial-models/trial-3.json");
    let bundle = NamedFile::new("bundle.zip", fs::read(shell.path("out/bundle.zip")).unwrap());
    let files = unpack_all(&[bundle]).unwrap();
    assert_eq!(files.iter().filter(|file| file.path.starts_with("models/")).count(), 4);

    shell.write("out/trial-models/mine.txt", "");
    shell.ok("run spec.toml --out out");
    let left = fs::read_dir(shell.path("out/trial-models")).unwrap();
    assert_eq!(Vec::from_iter(left.map(|entry| entry.unwrap().file_name())), ["mine.txt"]);
}
