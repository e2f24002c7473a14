use super::{ModelSource, rebuild};
use crate::base::budget::Budget;
use crate::base::random::Seed;
use crate::benchmark::experiment::{Outcome, Plan, Row, Spec, Supplied, all_rows};
use crate::learning::{Reference, Session, choose_learner, choose_oracle};
use crate::mining::scoring::F1;
use crate::models::automata::testing::nfa;
use crate::models::automata::{as_automaton, as_machine, determinise, minimise};
use crate::models::formats::{self, Content, Target};

fn plan(text: &str) -> Plan {
    Plan::new(Spec::parse(text).unwrap()).unwrap()
}

fn timeless(plan: &Plan, threads: usize) -> Vec<Row> {
    all_rows(plan, threads).into_iter().map(|row| Row { cpu_seconds: None, ..row }).collect()
}

fn supplied(content: &Content) -> Vec<Supplied> {
    vec![Supplied::from_json("mine", &formats::write(content, Target::Json).unwrap()).unwrap()]
}

#[test]
fn a_run_depends_on_neither_threads_nor_the_rest_of_the_spec() {
    let all = plan(
        "classes=['random-mealy:states=9','C:max_depth=3,max_children=3']\nprograms=2\nlearners=['kv','ttt']\n\
         oracles=['perfect','random-wp:tests=50']",
    );
    let rows = timeless(&all, 1);
    assert_eq!(rows, timeless(&all, 3));
    let one = plan(
        "classes=['C:max_depth=3,max_children=3']\nprograms=2\nlearners=['ttt']\noracles=['random-wp:tests=50']",
    );
    let runs =
        |rows: &[Row]| rows.iter().map(|row| row.learned.clone().unwrap()).collect::<Vec<_>>();
    assert_eq!(runs(&timeless(&one, 1)), runs(&[rows[7].clone(), rows[15].clone()]));
}

#[test]
fn a_row_has_the_costs_of_a_session_of_its_own() {
    let plan = plan("classes=['code-lock']\nprograms=1\nlearners=['lstar']\noracles=['perfect']");
    let row = all_rows(&plan, 1).remove(0);
    let machine =
        crate::benchmark::experiment::MACHINES.iter().find(|it| it.name == "code-lock").unwrap();
    let (reference, budget) = (Reference::new(&machine.mealy()).unwrap(), Budget::unlimited());
    let (learner, oracle) = (choose_learner("lstar").unwrap(), choose_oracle("perfect").unwrap());
    let mut session =
        Session::simulated(&reference, learner.value, oracle.value, Seed::new(9), &budget);
    session.learn().unwrap();
    let (run, report) = (row.learned.unwrap(), session.report());
    assert_eq!((run.correct, run.learning, run.testing.symbols), (true, report.learning, 0));
    assert_eq!(run.progress.last().unwrap().states, report.states as u64);
    assert_eq!((row.states, row.result.unwrap().value(&F1)), (row.reference_states, None));
}

#[test]
fn a_program_that_is_learned_right_scores_one_and_a_wrong_model_does_not() {
    let plan = plan(
        "classes=['G:max_depth=3,max_children=3']\nprograms=6\nlearners=['lsharp']\n\
         oracles=['perfect','random-walk:tests=3']\nmeasures=['length','trace']",
    );
    let rows = all_rows(&plan, 2);
    assert_eq!(rows.len(), 24);
    for row in &rows {
        let (correct, f1) = (row.learned.as_ref().unwrap().correct, row.value(&F1));
        assert!(correct || plan.trial(row.trial).setting.evidence == 1);
        assert!(!correct || f1 == Some(1.0));
        let again =
            rebuild(&plan, row, ModelSource::of(&plan, row, None)).unwrap().examination.unwrap();
        assert_eq!(again.difference.is_some_and(|it| !it.equivalent), !correct);
    }
    assert!(rows.iter().any(|row| row.value(&F1) == Some(0.0)));
}

#[test]
fn an_automaton_comes_back_from_its_black_box_with_the_empty_trace_and_any_label() {
    let budget = Budget::unlimited();
    let minimal = |nfa| minimise(&determinise(&nfa, 99, &budget).unwrap(), &budget).unwrap();
    let dfa = minimal(nfa(&[(0, "(end)", 1), (1, "ok", 2), (2, "(end)", 0), (2, "a", 2)], &[0, 2]));
    let back = as_automaton(&as_machine(&dfa));
    let models = [&*dfa, &back].map(crate::models::equivalence::Model::Fsa);
    assert!(
        crate::models::equivalence::compare(models, &Default::default(), &budget)
            .unwrap()
            .equivalent
    );
}

#[test]
fn a_run_past_its_limit_is_a_result() {
    let plan = plan(
        "classes=['random-mealy:states=300']\nprograms=1\nlearners=['lstar']\n\
         oracles=['w:extra_states=5']\nlimits={megabytes=1}",
    );
    let row = all_rows(&plan, 1).remove(0);
    assert_eq!((row.outcome(), row.reference_states), (Outcome::OutOfMemory, Some(300)));
    assert!(row.learned.is_none());
    assert!(rebuild(&plan, &row, ModelSource::of(&plan, &row, None)).unwrap().attempt.is_err());
}

#[test]
fn the_complete_spec_names_the_default_oracle_and_reads_back() {
    let text = plan("classes=['random-mealy']\nlearners=['ttt']").to_toml();
    assert!(text.contains("guided:effort=100") && !text.contains("traces"), "{text}");
    assert_eq!(plan(&text).to_toml(), text);
}

#[test]
fn mistakes_are_named() {
    for (text, message) in [
        (
            "classes=['A']\nlearners=['ttt']\nminers=['pta']",
            "miners: an experiment with `learners`",
        ),
        ("classes=['A']\nlearners=['ttt']\ntraces=[5]", "traces: an experiment with `learners`"),
        ("classes=['A']\noracles=['w']", "learners: give at least one"),
        ("classes=['A']\nlearners=['pta']", "learners[0]: there is no learner `pta`"),
        ("classes=['A']\nlearners=['kv']\noracles=['w','v']", "oracles[1]: there is no oracle `v`"),
        ("classes=['random']\nlearners=['kv']", "learners also take random-mealy"),
        ("classes=['random-mealy:states=0']\nlearners=['kv']", "`states` must be"),
        ("classes=['random']\nminers=['pta']", "miners also take random-mealy"),
    ] {
        let error = Plan::new(Spec::parse(text).unwrap()).unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn machines_suit_all_entrants_and_logs_only_miners() {
    let with = |key: &str, content: &Content| {
        let spec = Spec::parse(&format!("systems=['mine']\nprograms=1\n{key}")).unwrap();
        Plan::with_systems(spec, supplied(content))
    };
    let machine = Content::Mealy(crate::benchmark::experiment::MACHINES[0].mealy());
    let log = formats::read(b"a b\nb a\n", &Default::default()).unwrap().content;
    assert!(with("miners=['pta']", &machine).unwrap().has_language(0));
    assert!(with("learners=['kv']", &log).unwrap_err().message.contains("this is a log"));
    let rows = all_rows(&with("learners=['kv']\noracles=['perfect']", &machine).unwrap(), 1);
    assert!(rows[0].learned.as_ref().unwrap().correct);
}
