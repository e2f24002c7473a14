mod learners;

use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Browser, FILE_PROTOCOL, Server, Workspace, records};

const CHARTS: [&str; 5] =
    ["critical-difference", "heat-map", "learning-curves", "head-to-head", "time-quality"];
/// It is markup, a formula and TeX at once.
const ODD_NAME: &str = r#"=<b>&\bye{%_^~$#é中"--[x]"#;

fn spec(classes: &str, traces: &str, miners: &str) -> String {
    format!("classes=[{classes}]\nprograms=8\ntraces=[{traces}]\nminers=[{miners}]")
}

/// Without what differs between runs.
fn numbers(mut comparison: Value) -> Value {
    comparison["warnings"].take();
    for miner in comparison["miners"].as_array_mut().unwrap() {
        miner["cpu_seconds"].take();
    }
    comparison
}

#[test]
fn experiments_put_together_compare_like_one_over_rest_and_in_the_shell() {
    let (server, shell) = (Server::start(), Workspace::new());
    let specs = [
        spec("'B','D'", "20,5", "'ktail:k=1','ktail:k=3','pta'"),
        spec("'B','D'", "20,5", "'ktail:k=1','ktail:k=3'"),
        spec("'D','B'", "5,20", "'pta','ktail'"),
        spec("'B','D'", "20,5", "'pta'") + "\nseed=2",
    ];
    for (number, spec) in (1..).zip(&specs) {
        server.results(&server.submit(spec));
        shell.write("spec.toml", spec);
        shell.ok(&format!("run spec.toml --out {number}"));
    }
    let get = |query: &str| server.get(&format!("/api/v1/comparison?{query}"));
    let (whole, joined) =
        (get("experiments=1&traces=5").json(), get("experiments=2,3&traces=5").json());
    assert!(joined["warnings"][0].as_str().unwrap().ends_with("experiment 3 agree with those."));
    assert_eq!(numbers(joined), numbers(whole.clone()));
    assert_eq!(numbers(shell.json("report 2 3/bundle.zip --traces 5 --json")), numbers(whole));

    let of_d = get("experiments=2&experiments=3&class=D&metric=recall").json();
    let rows = records(&shell.read("1/results.csv"));
    for miner in of_d["miners"].as_array().unwrap() {
        let own = rows.iter().filter(|row| {
            [&row["class"], &row["traces"]] == ["D", "20"] && miner["miner"] == row["miner"]
        });
        let mean = own.map(|row| row["recall"].parse::<f64>().unwrap()).sum::<f64>() / 8.0;
        assert_eq!(miner["mean"], mean);
    }
    let advice = server.get("/api/v1/advice?experiments=2,3&class=D&weight=0&traces=50").json();
    assert_eq!([&advice["best"], &advice["traces"]], [&of_d["miners"][0]["miner"], &json!(20)]);
    assert_eq!(
        shell.json("advise 1 --class D --weight 0 --traces 50 --json")["findings"],
        advice["findings"]
    );
    assert_eq!(shell.run("advise 1 --traces 4").status, 3);

    for (query, message) in [
        ("experiments=1,4", "experiment 1 and experiment 4 cannot be put together"),
        ("experiments=1&class=G", "class: there are no results for `G`; choose from B, D"),
        ("experiments=x", "must be ids"),
        ("", "choose at least one"),
    ] {
        get(query).expect(422, message);
    }
    get("experiments=1&failures=hide").expect(422, "failures");
    server.get("/compare?experiments=1,4").expect(422, "not on the same instances");
    server.get("/advice?experiments=1&weight=2").expect(422, "must be from 0 to 1");
    let refused = shell.run("report 1 4");
    assert!(refused.status == 2 && refused.stderr.contains("`seed` is 1 in one and 2"));
}

#[test]
fn every_chart_downloads_in_every_format_and_names_stay_text() {
    let server = Server::start();
    server.upload(
        "/api/v1/library",
        &[("name", ODD_NAME.as_bytes()), ("files:a.dot", FILE_PROTOCOL.as_bytes())],
    );
    server
        .results(&server.submit(
            &(spec("", "3,9", "'ktail','pta'") + "\nsystems=['library:1']\nmax_length=12"),
        ));
    let compared = CHARTS.map(|chart| format!("comparison/charts/{chart}?experiments=1&"));
    let own = [
        "charts/f1",
        "charts/precision-recall",
        "charts/distribution",
        "charts/size",
        "trials/0/chart",
    ]
    .map(|chart| format!("experiments/1/{chart}?"));
    for address in compared.iter().chain(&own) {
        let get =
            |format: &str| server.get(&format!("/api/v1/{address}format={format}")).expect(200, "");
        let svg = get("svg").text;
        assert!(
            roxmltree::Document::parse(&svg)
                .unwrap()
                .descendants()
                .all(|node| !node.has_tag_name("b"))
        );
        assert!(get("pdf").bytes.starts_with(b"%PDF"));
    }
    for address in [&compared[0], &own[4]] {
        let png = server.get(&format!("/api/v1/{address}format=png"));
        assert!(
            png.bytes.starts_with(b"\x89PNG")
                && png.header("content-disposition").ends_with(".png\"")
        );
    }
    let held = server.upload(
        "/score",
        &[("reference:a", FILE_PROTOCOL.as_bytes()), ("model:b", FILE_PROTOCOL.as_bytes())],
    );
    server
        .get(&held.header("location").replace("/score", "/score/chart"))
        .expect(200, "Scores by trace length");
    for page in ["/compare", "/advice", "/api/v1/comparison/report.html"] {
        assert!(
            !server.get(&format!("{page}?experiments=1")).expect(200, "bye{").text.contains("<b>")
        );
    }
    server.get("/api/v1/comparison/tables/classes?experiments=1").expect(200, "Miner,\"'=<b>");
    server.get("/api/v1/experiments/1/table").expect(200, "\n\"'=<b>");
}

#[test]
fn folds_of_a_log_get_no_tests_and_stay_out_of_those_on_classes() {
    let shell = Workspace::new();
    shell.write("log.txt", "a b\na b b\na b b b\na c\na c c\na b c\na c b\na\n");
    shell.write(
        "spec.toml",
        spec("'B'", "5", "'ktail:k=1','ktail:k=2','pta'") + "\nsystems=['log.txt']",
    );
    shell.ok("run spec.toml --out out");
    assert_eq!(shell.json("report out --metric recall --json")["programs"], 8);
    let log = shell.json("report out --class log.txt --json");
    assert_eq!([&log["metric"], &log["programs"]], [&json!("compression"), &json!(8)]);
    let pair = &log["pairs"][0];
    let tests = [
        &log["friedman"],
        &log["critical_difference"],
        &log["miners"][0]["interval"],
        &pair["p"],
        &pair["better"],
    ];
    assert!(tests.iter().all(|value| value.is_null()), "{log}");
    assert!(shell.ok("advise out --class log.txt").contains("not independent"));
}

#[test]
fn an_experiments_own_table_counts_failures_as_the_comparison_does() {
    let server = Server::start();
    // The limit is too small for the prefix trees of most programs.
    let spec = "classes=['G']\nprograms=6\ntraces=[2000]\nminers=['ktail:k=0','pta']\n[limits]\nmegabytes=1";
    server.results(&server.submit(spec));
    let means = ["", "failures=omit"].map(|query| {
        let cell =
            &server.get(&format!("/api/v1/experiments/1/summary?{query}")).json()["cells"][1];
        assert!((1..6).contains(&cell["failed"].as_u64().unwrap()), "{cell}");
        let compared = server.get(&format!("/api/v1/comparison?experiments=1&{query}")).json();
        let miners = compared["miners"].as_array().unwrap();
        let pta = miners.iter().find(|miner| miner["miner"] == "pta").unwrap();
        let mean = cell["f1"].as_f64().unwrap();
        assert!((mean - pta["mean"].as_f64().unwrap()).abs() < 1e-12);
        mean
    });
    assert!(means[0] < means[1]);
    let shell = Workspace::new();
    shell.write("spec.toml", spec);
    shell.ok("run spec.toml --out out --failures omit");
    assert_eq!(records(&shell.read("out/summary.csv"))[1]["f1"].parse(), Ok(means[1]));
    server.get("/experiments/1").expect(200, "Counted as 0:");
    server.get("/experiments/1?failures=omit").expect(200, "summary.csv?failures=omit");
}

mod corpus {
    use super::*;
    use crate::corpus::corpus;

    const SCIPY: &str = "
import json, pandas, scipy.stats
means = pandas.read_csv('out/results.csv').fillna({'f1': 0}).pivot_table('f1', 'class', 'miner')
# Two automata with one language may differ in the last digit, which is a tie.
leads = (means['alergia'] - means['ktail:k=1']).round(12)
print(json.dumps([len(means), scipy.stats.wilcoxon(leads).pvalue]))
";

    #[test]
    #[ignore = "needs MINERBENCH_CORPUS and MINERBENCH_PEERS"]
    fn rounds_on_real_automata_are_pooled_as_scipy_pools_their_means() {
        let shell = Workspace::new();
        let files = corpus("fsa/pradel").read_dir().unwrap().map(|file| file.unwrap().path());
        let systems = Vec::from_iter(files);
        let spec = json!({"systems": systems, "programs": 3, "miners": ["alergia", "ktail:k=1"]});
        shell.write("spec.json", spec.to_string());
        shell.ok("run spec.json --out out");
        let mut python = Command::new(std::env::var_os("MINERBENCH_PEERS").unwrap());
        let printed = python.args(["-c", SCIPY]).current_dir(shell.path("")).output().unwrap();
        let (subjects, p): (u64, f64) = serde_json::from_slice(&printed.stdout).unwrap();
        let report = shell.json("report out --json");
        assert_eq!((report["programs"].as_u64(), subjects), (Some(13), 13));
        assert!((report["pairs"][0]["p"].as_f64().unwrap() - p).abs() < 1e-9);
        assert!(report["pairs"][0]["better"].is_null());
    }
}

#[test]
#[ignore = "needs pdflatex"]
fn exported_latex_compiles_alone_and_inside_a_paper() {
    let shell = Workspace::new();
    shell.write(ODD_NAME, FILE_PROTOCOL);
    let miners: Vec<_> = (0..12).map(|k| format!("'ktail:k={k}'")).collect();
    shell.write(
        "spec.toml",
        spec("'B'", "5", &miners.join(",")) + &format!("\nsystems=['{ODD_NAME}']\nmax_length=12"),
    );
    shell.ok("run spec.toml --out .out");
    shell.ok("report .out --out .out");
    let tables = ["scores", "ranking", "classes", "pairs", "failures"];
    shell.ok("report .out --metric recall --out .out/recall");
    shell.write(
        "learners.toml",
        "classes=['code-lock']\nprograms=2\nlearners=['kv']\noracles=['bounded:length=1']",
    );
    shell.ok("run learners.toml --out .out/learners");
    let all = tables.iter().chain(&["recall/ranking", "learners/scores"]);
    let inputs = String::from_iter(all.map(|table| format!("\\input{{{table}}}\n")));
    let paper = format!(
        r"\documentclass[twocolumn]{{article}}\usepackage{{graphicx}}\begin{{document}}{inputs}\ref{{tab:ranking}}\typeout{{The paper goes on}}\end{{document}}"
    );
    shell.write(".out/paper.tex", paper);
    // LaTeX finds labels only in a second pass.
    for (pass, file) in tables.into_iter().chain(["paper"; 2]).enumerate() {
        let mut latex = Command::new("pdflatex");
        latex
            .args(["-halt-on-error", "-interaction=nonstopmode", file])
            .current_dir(shell.path(".out"));
        let log = String::from_utf8_lossy(&latex.output().unwrap().stdout).into_owned();
        assert!(log.contains("Output written") && !log.contains("Float too large"), "{log}");
        assert_eq!(log.contains("The paper goes on"), file == "paper");
        assert!(!log.contains("multiply"), "{log}");
        assert_eq!(log.contains("undefined references"), pass == tables.len(), "{log}");
    }
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn from_two_experiments_to_a_comparison_a_trial_advice_and_a_replay() {
    let (server, browser) = (Server::start(), Browser::start());
    for miners in ["'ktail:k=1','ktail:k=3'", "'ktail:k=2','pta'"] {
        server.results(&server.submit(&spec("'B','D','G'", "20,5", miners)));
    }
    browser.open(&format!("{}/experiments", server.url));
    browser.click("a[href='/compare']");
    browser.click("[name=experiments][value='1']");
    browser.click("[name=experiments][value='2']");
    browser.inspect("compare-choose");
    browser.click("#choose button");
    browser.wait_for_text("#findings", "24 programs of all classes");
    browser.inspect("compare");
    browser.click("[name=class] [value=D]");
    browser.click("#selection button");
    browser.wait_for_text("#findings", "8 programs of D");
    browser.click("#chart-head-to-head svg a:last-of-type circle");
    browser.wait_for("[data-side=reference] svg .node");

    browser.open(&format!("{}/compare?experiments=1,2&class=D", server.url));
    browser.click("a[href^='/advice']");
    browser.fill("#traces", "10");
    browser.click("form.menus button");
    browser.wait_for_text("#advice", "Nothing was measured with 10 traces");
    browser.inspect("advice");

    browser.open(&format!("{}/experiments/2", server.url));
    browser.click("a[href$='bundle.zip']");
    let bundle = browser.downloaded("experiment-2-bundle.zip");
    browser.open(&format!("{}/replays", server.url));
    browser.choose_file("#files", &bundle);
    browser.inspect("replay");
    browser.click("form.panel button");
    browser.wait_for_text("#verdict", "the same numbers");
    browser.inspect("replayed");
    assert_eq!(browser.console_errors(), [""; 0]);
}
