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

#[test]
#[ignore = "needs MINERBENCH_CORPUS"]
fn a_real_log_of_few_variants_is_not_best_mined_by_remembering_it() {
    let shell = Workspace::new();
    let log = corpus("traces/csv/roadtraffic100traces.csv");
    rows_of(
        &shell,
        &format!("systems=[{log:?}]\nprograms=10\nminers=['pta','ktail:k=0..1','alergia']"),
    );
    let best = shell.json("advise out --json")["best"].take();
    assert!(best == "alergia" || best == "ktail:k=1", "{best}");
}
