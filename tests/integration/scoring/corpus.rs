//! The public benchmarks give the published figures.

use super::held_out::rows_of;
use crate::corpus::corpus;
use crate::support::Workspace;

#[test]
#[ignore = "needs MINERBENCH_CORPUS"]
fn ktail_has_its_known_f1_on_the_java_classes() {
    let table = |name: &str| {
        let traces = corpus(&format!("traces/dsm/{name}.txt"));
        let reference = corpus(&format!("benchmarks/java-classes/{name}.reference"));
        format!("{{name='{name}', traces={traces:?}, reference={reference:?}}}")
    };
    let tables = ["ArrayList", "LinkedList", "Signature", "Socket", "ZipOutputStream"].map(table);
    let shell = Workspace::new();
    let rest = "miners=['ktail:k=1']\nmeasures=['walk']\nmax_length=50";
    assert_eq!(rows_of(&shell, &format!("systems=[{}]\n{rest}", tables.join(","))).len(), 5);
    let mean = shell.json("report out --json")["miners"][0]["mean"].as_f64().unwrap();
    assert!((mean - 0.57).abs() < 0.005, "{mean}");
    assert!(shell.read("out/report.html").contains("ZipOutputStream"));
    shell.ok("replay out/bundle.zip");
}

#[test]
#[ignore = "needs MINERBENCH_CORPUS"]
fn edsm_ranks_above_accepting_everything_on_the_first_stamina_problem() {
    let shell = Workspace::new();
    let log = corpus("benchmarks/stamina/1.train.gz");
    rows_of(
        &shell,
        &format!("systems=[{log:?}]\nprograms=1\nfolds=5\nminers=['ktail:k=0','edsm']"),
    );
    let advice = shell.json("advise out --json");
    assert_eq!([&advice["best"], &advice["metric"]], ["edsm", "bcr"]);
    assert_eq!(advice["miners"][1]["mean"], 0.0);
}
