//! Comparing learners and oracles.

use serde_json::Value;

use crate::support::{Browser, Server, Workspace};

const SPEC: &str = "classes=['random-mealy:states=8,inputs=3','vending-machine']\nprograms=7\n\
    learners=['kv','lstar']\noracles=['perfect','random-walk:tests=1,length=2','wp:extra_states=2']";

fn names(comparison: &Value) -> Vec<&str> {
    let standings = comparison["miners"].as_array().unwrap();
    standings.iter().map(|standing| standing["miner"].as_str().unwrap()).collect()
}

#[test]
fn oracles_are_ranked_alike_in_the_shell_and_over_rest() {
    let (server, shell) = (Server::start(), Workspace::new());
    shell.write("spec.toml", SPEC);
    shell.ok("run spec.toml --out out");
    server.results(&server.submit(SPEC));
    let printed = shell.json("report out --learner lstar --json --out report");
    assert_eq!(names(&printed), ["wp:extra_states=2", "random-walk:tests=1,length=2"]);
    assert_eq!((&printed["rank"], &printed["learner"]), (&"oracles".into(), &"lstar".into()));
    // With so few tests, lstar is mostly right by luck, and wins nothing by what it saves.
    assert_eq!((&printed["programs"], &printed["pairs"][0]["losses"]), (&8.into(), &0.into()));
    assert!(printed["pairs"][0]["ratio"].as_f64() > Some(2.0));
    assert!(shell.read("report/comparison.html").contains("Comparison of oracles"));
    let served = server.get("/api/v1/comparison?experiments=1&rank=oracles&learner=lstar").json();
    assert_eq!(served["pairs"], printed["pairs"]);

    let advice = shell.json("advise out --rank pairings --json");
    assert!(advice["best"].as_str().unwrap().ends_with(" with wp:extra_states=2"));
    let careless = shell.run("advise out --oracle random-walk:tests=1,length=2");
    assert!(careless.status == 3 && careless.stdout.contains("No learner is best"));
    server.get("/api/v1/advice?experiments=1&strategy=wp:extra_states=2").expect(200, "every run");
    server.get("/api/v1/advice?experiments=1&min_correct=2").expect(422, "at most 1");
    let page = server.get("/compare?experiments=1&rank=oracles").expect(200, "Which oracle should");
    assert!(page.text.contains("charts/head-to-head?experiments=1&#38;rank=oracles"));
}

#[test]
#[ignore = "needs Chromium and chromedriver"]
fn from_an_experiment_to_the_oracle_to_use() {
    let (server, browser) = (Server::start(), Browser::start());
    server.results(&server.submit(SPEC));
    browser.open(&format!("{}/experiments/1", server.url));
    browser.inspect("costs");
    browser.click("#scores a[href^='/compare']");
    browser.wait_for_text("#findings", "8 subjects");
    browser.inspect("compare-learners");
    browser.click("#ranks a[href$=oracles]");
    browser.wait_for_text("h1", "Compare oracles");
    browser.click("[name=learner] [value=lstar]");
    browser.click("#selection button");
    browser.wait_for_text("#findings", "lstar learner");
    browser.inspect("compare-oracles");
    browser.click("a[href^='/advice']");
    browser.wait_for_text("#advice h2", "wp:extra_states=2");
    browser.wait_for_text("#advice", "lstar learner");
    browser.inspect("advice-oracles");
    assert_eq!(browser.console_errors(), [""; 0]);
}

mod corpus {
    use std::process::Command;

    use serde_json::json;

    use super::*;
    use crate::corpus::corpus;

    /// It works out a report's figures from `results.csv` alone, by the rules of the manual.
    const SCIPY: &str = "
import json, sys, numpy, pandas
from scipy import stats
report = json.load(open('report.json'))
names = [standing['miner'] for standing in report['miners']]
runs = pandas.read_csv('out/results.csv')
spent, shares = (runs.pivot_table(it, 'class', sys.argv[1])[names] for it in ('symbols', 'correct'))
costs = spent / shares
counts = shares >= 0.95
leaders = [it for it in names if runs[runs[sys.argv[1]] == it].correct.mean() >= 0.95 and shares[it].min() >= 0.5]
dearest = costs[leaders].where(counts[leaders]).max(axis=1).fillna(0)
raised = pandas.DataFrame({it: costs[it] if it in leaders else costs[it].clip(lower=dearest) for it in names})
ranks = (-1 / raised).where(counts, 1 - shares).rank(axis=1)
common = numpy.isfinite(costs[leaders]).all(axis=1)
pairs = []
for pair in report['pairs']:
    a, b = pair['miner'], pair['rival']
    by_cost = numpy.log(costs[b] / costs[a]).round(12) * ((a in leaders) == (b in leaders))
    leads = by_cost.where(counts[a] & counts[b], 1e9 * numpy.sign(shares[a] - shares[b]))
    side = numpy.sign(leads)
    both = numpy.isfinite(costs[a]) & numpy.isfinite(costs[b])
    logs = numpy.log(costs[a][both] / costs[b][both])
    low, high = numpy.exp(stats.ttest_1samp(logs, 0).confidence_interval())
    pairs.append({
        'wins': int((side > 0).sum()), 'ties': int((side == 0).sum()), 'losses': int((side < 0).sum()),
        'p': stats.wilcoxon(leads).pvalue, 'ratio': numpy.exp(logs.mean()),
        'ratio_interval': {'low': low, 'high': high},
    })
largest = 0
for place, pair in enumerate(sorted(pairs, key=lambda it: it['p'])):
    largest = max(largest, pair['p'] * (len(pairs) - place))
    pair['p_holm'] = min(1, largest)
friedman = stats.friedmanchisquare(*(ranks[it] for it in names))
finite = lambda value: value if numpy.isfinite(value) else None
print(json.dumps({
    'programs': len(costs), 'pairs': pairs,
    'friedman': {'statistic': friedman.statistic, 'p': friedman.pvalue},
    'miners': [
        {'mean': finite(stats.gmean(costs[it][common])), 'mean_rank': ranks[it].mean(), 'share_correct': shares[it].mean()}
        for it in names
    ],
}))
";

    /// Every number that is expected must be in the same place of what was found.
    fn assert_agrees(found: &Value, expected: &Value, place: &str) {
        let within = |key: String, found: &Value, expected: &Value| {
            assert_agrees(found, expected, &format!("{place}/{key}"));
        };
        match expected {
            Value::Object(all) => {
                all.iter().for_each(|(at, it)| within(at.clone(), &found[at], it))
            }
            Value::Array(all) => {
                all.iter().enumerate().for_each(|(at, it)| within(at.to_string(), &found[at], it));
            }
            Value::Number(number) => {
                let (found, expected) = (found.as_f64().unwrap(), number.as_f64().unwrap());
                assert!(
                    (found - expected).abs() <= 1e-7 * expected,
                    "{place}: {found}, {expected}"
                );
            }
            _ => assert_eq!(found, expected, "{place}"),
        }
    }

    /// `ranked` is the column of `results.csv` that names the entrants.
    fn checked_report(folders: &[&str], mut spec: Value, ranked: &str) -> Value {
        let shell = Workspace::new();
        let files =
            folders.iter().flat_map(|it| corpus(&format!("mealy/{it}")).read_dir().unwrap());
        let mut systems = Vec::from_iter(files.map(|file| file.unwrap().path()));
        // It is the same machine as VerneMQ's, which an experiment refuses to count twice.
        systems.retain(|path| !path.ends_with("mosquitto__invalid.dot"));
        systems.sort();
        spec["systems"] = json!(systems);
        shell.write("spec.json", spec.to_string());
        shell.ok("run spec.json --out out");
        let report = shell.json("report out --metric symbols --json");
        shell.write("report.json", report.to_string());
        let mut python = Command::new(std::env::var_os("MINERBENCH_PEERS").unwrap());
        let ran = python.args(["-c", SCIPY, ranked]).current_dir(shell.path("")).output().unwrap();
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
        assert_agrees(&report, &serde_json::from_slice(&ran.stdout).unwrap(), "");
        report
    }

    #[test]
    #[ignore = "needs MINERBENCH_CORPUS and MINERBENCH_PEERS"]
    fn five_learners_are_ranked_on_real_protocols_as_scipy_ranks_them() {
        let learners = ["lstar:classic=1", "lstar", "kv", "ttt", "lsharp"];
        let spec = json!({"programs": 2, "learners": learners, "oracles": ["perfect"]});
        let report = checked_report(&["tcp", "tls", "ssh", "mqtt"], spec, "learner");
        assert_eq!((&report["programs"], &report["unit"]), (&26.into(), &"subject".into()));
        let ranked = names(&report);
        assert_eq!((ranked[0], &ranked[3..]), ("lsharp", &["lstar", "lstar:classic=1"][..]));
        assert_eq!(report["pairs"].as_array().unwrap().len(), 10);
        assert_eq!(report["pairs"][3]["better"], "lsharp");
    }

    #[test]
    #[ignore = "needs MINERBENCH_CORPUS and MINERBENCH_PEERS"]
    fn oracles_that_go_wrong_are_ranked_as_scipy_ranks_them() {
        let oracles = ["random-walk:tests=100", "random-wp:tests=100", "random-wp:tests=3000"];
        let spec = json!({"programs": 3, "learners": ["ttt"], "oracles": oracles});
        let report = checked_report(&["mqtt"], spec, "oracle");
        assert_eq!(names(&report)[0], "random-wp:tests=3000");
        assert_eq!(report["miners"][2]["reliable"], false);
    }
}
