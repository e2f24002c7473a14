//! Real Rodin projects.

use std::fs;

use minerbench::Budget;
use minerbench::internals::cover::{Request, cover, replay_on_machine};
use minerbench::internals::eventb::Project;

use crate::corpus::corpus;
use crate::support::{Workspace, records};

#[test]
#[ignore = "needs MINERBENCH_CORPUS"]
fn the_sizes_are_those_of_the_published_table() {
    let shell = Workspace::new();
    shell.write("b.eventb", super::BEPICOLOMBO);
    let rows = records(&fs::read_to_string(corpus("../figures/cover-sizes.csv")).unwrap());
    assert_eq!(rows.len(), 7);
    for row in rows {
        let path = corpus(&row["machine"]).display().to_string();
        let machine = if path.ends_with(".bum") {
            vec![&*path, "--constant"]
        } else {
            vec!["b.eventb", "--machine", "M0", "--set"]
        };
        let words =
            [&["cover"][..], &machine, &[&row["setting"], "--bound", &row["bound"], "--json"]]
                .concat();
        let result: serde_json::Value =
            serde_json::from_str(&shell.run_words(&words, "").stdout).unwrap();
        assert_eq!(result["states"].to_string(), row["states_with_sink"]);
        assert_eq!(result["feasible_sequences"].to_string(), row["feasible_sequences_with_empty"]);
    }
}

#[test]
#[ignore = "needs MINERBENCH_CORPUS"]
fn each_machine_has_a_cover_whose_tests_replay() {
    let folders = fs::read_dir(corpus("eventb"))
        .unwrap()
        .flat_map(|it| fs::read_dir(it.unwrap().path()).unwrap());
    let machines = Vec::from_iter(
        folders.map(|it| it.unwrap().path()).filter(|it| it.extension().unwrap() == "bum"),
    );
    assert_eq!(machines.len(), 22);
    for path in machines {
        let ((project, machine), mut request, budget) =
            (Project::at(&path, None).unwrap(), Request::default(), Budget::unlimited());
        request.machine = Some(machine);
        let result = cover(&project, &request, None, &budget).unwrap();
        assert!(
            !result.summary.scope.has_more_choices && result.summary.findings.is_empty(),
            "{path:?}"
        );
        let mut names = vec!["conformance"];
        for front in &result.summary.coverage {
            let (ours, greedy) = (&front.optimised[front.recommended], &front.greedy);
            assert!(
                ours.tests <= greedy.tests
                    && ours.total_length <= greedy.total_length
                    && ours.longest <= greedy.longest
            );
            names.extend(front.optimised.iter().chain([greedy]).map(|point| &*point.name));
        }
        for suite in names.into_iter().map(|name| result.suite(&name.parse().unwrap()).unwrap()) {
            assert_eq!(replay_on_machine(&suite, &project, None, &budget).unwrap(), [], "{path:?}");
            let events = std::collections::BTreeSet::from_iter(
                suite.tests.iter().flat_map(|it| &it.run.steps).map(|it| &it.event),
            );
            assert!(
                !suite.name.starts_with("event")
                    || events.len() == result.summary.coverage[2].covered,
                "{path:?}"
            );
        }
    }
}
