//! The learners on real machines, and beside published costs.

mod corpus {
    use std::fs;

    use minerbench::Budget;
    use minerbench::Mealy;
    use minerbench::Seed;
    use minerbench::internals::formats::{self, Content, ReadOptions};
    use minerbench::internals::learning::{
        DEFAULT_LEARNER, DEFAULT_ORACLE, Reference, Report, Session, choose_learner, choose_oracle,
    };

    use crate::corpus::corpus;
    use crate::support::{Record, records};

    fn machine(path: &str) -> Option<Mealy> {
        match formats::read(&fs::read(corpus(path)).unwrap(), &ReadOptions::default()).ok()?.content
        {
            Content::Mealy(mealy) => Some(mealy).filter(Mealy::is_deterministic),
            _ => None,
        }
    }

    fn learn(system: &Mealy, [learner, oracle]: [&str; 2]) -> (Report, Mealy) {
        let (reference, budget) = (Reference::new(system).unwrap(), Budget::unlimited());
        let (learner, oracle) = (choose_learner(learner).unwrap(), choose_oracle(oracle).unwrap());
        let mut session =
            Session::simulated(&reference, learner.value, oracle.value, Seed::new(1), &budget);
        session.learn().unwrap();
        (session.report(), session.model())
    }

    /// Walks both machines together, and so does not rely on the session's own verdict.
    fn is_equivalent(model: &Mealy, system: &Mealy) -> bool {
        let (mut seen, mut open) =
            (std::collections::HashSet::new(), vec![(model.initial(), system.initial())]);
        while let Some((ours, theirs)) = open.pop() {
            let (ours, theirs) = (model.edges(ours), system.edges(theirs));
            let answers = ours.iter().map(|edge| (edge.input, model.outputs().label(edge.output)));
            if answers
                .ne(theirs.iter().map(|edge| (edge.input, system.outputs().label(edge.output))))
            {
                return false;
            }
            open.extend(
                ours.iter()
                    .zip(theirs)
                    .map(|(a, b)| (a.target, b.target))
                    .filter(|&pair| seen.insert(pair)),
            );
        }
        true
    }

    #[test]
    #[ignore = "needs MINERBENCH_CORPUS"]
    fn each_learner_learns_each_machine_of_up_to_200_states() {
        let mut facts = csv::ReaderBuilder::new()
            .delimiter(b'\t')
            .quoting(false)
            .from_path(corpus("FACTS.tsv"))
            .unwrap();
        let mut learned = 0;
        for fact in facts
            .deserialize::<Record>()
            .map(Result::unwrap)
            .filter(|fact| fact["kind"].contains("Mealy"))
        {
            let Some(system) = machine(&fact["file"]).filter(|system| system.state_count() <= 200)
            else {
                continue;
            };
            let minimal = fact["minimal_states"].parse().unwrap_or_else(|_| {
                Reference::new(&system)
                    .unwrap()
                    .machine()
                    .minimised(&Budget::unlimited())
                    .unwrap()
                    .state_count()
            });
            for learner in ["lstar", "lstar:classic=1", "kv", "ttt", "lsharp", "cover"] {
                let (report, model) = learn(&system, [learner, "perfect"]);
                assert_eq!(
                    (report.states, report.correct),
                    (minimal, Some(true)),
                    "{learner} on {}",
                    fact["file"]
                );
                assert!(is_equivalent(&model, &system), "{learner} on {}", fact["file"]);
            }
            learned += 1;
        }
        assert!(learned >= 75, "only {learned} machines");
    }

    #[test]
    #[ignore = "needs MINERBENCH_CORPUS"]
    fn costs_are_near_the_published_ones_and_the_default_is_right() {
        for row in records(&fs::read_to_string(corpus("../figures/active-learning.csv")).unwrap()) {
            let system = machine(&row["model"]).unwrap();
            for (learner, column) in
                [("lstar", "lstar_rs_symbols"), ("lsharp", "best_perfect_oracle_symbols")]
            {
                let Ok(published) = row[column].parse::<f64>() else { continue };
                let ratio =
                    learn(&system, [learner, "perfect"]).0.learning.symbols as f64 / published;
                assert!((0.75..1.1).contains(&ratio), "{learner} on {}: {ratio}", row["model"]);
            }
            assert!(
                is_equivalent(&learn(&system, [DEFAULT_LEARNER, DEFAULT_ORACLE]).1, &system),
                "{}",
                row["model"]
            );
        }
    }
}
