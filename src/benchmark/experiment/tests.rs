use std::convert::Infallible;
use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::*;
use crate::base::budget::{Budget, Cancellation};
use crate::base::random::Seed;
use crate::mining::findings::Findings;
use crate::mining::miners::{MineError, Miner, choose};
use crate::models::automata::{Nfa, TraceSet};

const SPEC: &str = r#"
classes = ["B", "G"]
programs = 6
strategies = ["uniform", "state-vector:x=0.2"]
traces = [5, 20]
miners = ["ktail:k=2", "pta"]
measures = ["length", "walk", "sampled:samples=20"]
"#;

fn plan(text: &str) -> Plan {
    Plan::new(Spec::parse(text).unwrap()).unwrap()
}

/// Every row, without the one figure that differs between runs.
fn rows(plan: &Plan, threads: usize) -> Vec<Row> {
    all_rows(plan, threads).into_iter().map(|row| Row { cpu_seconds: None, ..row }).collect()
}

#[test]
fn rows_depend_on_neither_threads_nor_chunks() {
    let plan = plan(SPEC);
    let one_thread = rows(&plan, 1);
    assert_eq!(one_thread.len(), 2 * 6 * 2 * 2 * 2 * 3);
    assert_eq!(one_thread, rows(&plan, 3));
    let singly = (0..plan.trial_count())
        .flat_map(|n| run_chunk(&plan, n..n + 1, &Cancellation::default()).unwrap().rows);
    assert_eq!(one_thread, singly.map(|row| Row { cpu_seconds: None, ..row }).collect::<Vec<_>>());
}

#[test]
fn a_trial_scores_the_same_in_any_experiment() {
    let large = plan(SPEC);
    let small = plan(
        r#"{"classes": ["mine:like=G"], "programs": 6, "strategies": ["state-vector"], "traces": [20],
            "miners": ["ktail:k=2"], "measures": ["sampled:samples=20"]}"#,
    );
    let setting = Setting { class: 1, evidence: 1, traces: 1, entrant: 0 };
    let shared = rows(&large, 1)
        .into_iter()
        .filter(|row| large.trial(row.trial).setting == setting && row.measure == 2);
    let results: Vec<_> = rows(&small, 1).into_iter().map(|row| row.result).collect();
    assert_eq!(shared.map(|row| row.result).collect::<Vec<_>>(), results);
}

#[test]
fn the_complete_spec_reads_back_and_scores_the_same() {
    let short = plan("classes = ['x:like=E,max_depth=4']\nprograms = 3\nminers = ['ktail']");
    let complete = plan(&short.to_toml());
    assert_eq!(complete.spec().miners, ["ktail:k=3"]);
    assert_eq!(complete.spec(), &complete.complete_spec());
    assert_eq!(rows(&short, 1), rows(&complete, 1));
}

#[test]
fn a_rebuilt_trial_is_the_one_that_was_scored() {
    let plan = plan(SPEC);
    for row in rows(&plan, 1).iter().filter(|row| row.measure == 0) {
        let rebuilt = rebuild(&plan, row, ModelSource::of(&plan, row, None)).unwrap();
        assert_eq!(row.states, Some(rebuilt.attempt.unwrap().model.state_count() as u64));
        let by_length = rebuilt.examination.unwrap().explanation.unwrap().by_length.unwrap();
        let recalls: Vec<f64> = by_length.iter().filter_map(|score| score.recall).collect();
        assert_eq!(
            row.value(&crate::mining::scoring::RECALL),
            Some(recalls.iter().sum::<f64>() / recalls.len() as f64)
        );
    }
}

#[derive(Debug)]
struct Misbehaving(fn(&Budget) -> Result<Nfa, MineError>);

impl Miner for Misbehaving {
    fn mine(&self, _: &TraceSet, _: Seed, budget: &Budget) -> Result<Nfa, MineError> {
        self.0(budget)
    }
}

#[test]
fn a_failing_miner_gives_rows_and_harms_no_other() {
    let spin = Misbehaving(|budget| {
        loop {
            budget.spend(1)?;
        }
    });
    let hog = Misbehaving(|budget| Err(budget.hold(2 << 20).unwrap_err().into()));
    let crash = Misbehaving(|_| panic!("on purpose"));
    for (miner, outcome) in
        [(spin, Outcome::TimedOut), (hog, Outcome::OutOfMemory), (crash, Outcome::Crashed)]
    {
        let mut plan = plan(
            "classes=['A']\nprograms=2\nminers=['ktail','pta']\nlimits={seconds=0.1,megabytes=1}",
        );
        plan.replace_entrant(0, Entrant::Miner(Arc::new(miner)));
        let outcomes: Vec<_> = rows(&plan, 1).iter().map(Row::outcome).collect();
        assert_eq!(outcomes, [outcome, Outcome::Scored, outcome, Outcome::Scored]);
    }
}

/// It counts its runs, and says which one this is.
#[derive(Debug, Default)]
struct Talkative(AtomicUsize);

impl Miner for Talkative {
    fn mine(&self, traces: &TraceSet, seed: Seed, budget: &Budget) -> Result<Nfa, MineError> {
        Ok(self.findings(traces, seed, budget)?.model)
    }

    fn findings(
        &self,
        traces: &TraceSet,
        seed: Seed,
        budget: &Budget,
    ) -> Result<Findings, MineError> {
        let run = 1 + self.0.fetch_add(1, Ordering::Relaxed);
        let mut found = choose("pta").unwrap().value.findings(traces, seed, budget)?;
        found.notes.push(format!("This is run {run}."));
        found.pseudocode = Some(format!("run{run}"));
        Ok(found)
    }
}

#[test]
fn notes_and_pseudocode_come_from_the_run_that_made_the_model() {
    let mut plan = plan("classes=['A']\nprograms=1\nminers=['pta']");
    let miner = Arc::new(Talkative::default());
    plan.replace_entrant(0, Entrant::Miner(miner.clone()));
    let mut trials = Vec::new();
    let Ok(()) = run_from(&plan, 0, Keep::All, NonZero::<usize>::MIN, |progress| {
        trials.extend(progress.rows.into_iter().zip(progress.models));
        Ok::<_, Infallible>(())
    });
    let (row, kept) = trials.remove(0);
    for (kept, run) in [(Some(kept), 1), (None, 2)] {
        let rebuilt = rebuild(&plan, &row, ModelSource::of(&plan, &row, kept)).unwrap();
        let attempt = rebuilt.attempt.unwrap();
        assert_eq!(attempt.notes, [format!("This is run {run}.")]);
        assert_eq!(attempt.pseudocode, Some(format!("run{run}")));
        assert_eq!(miner.0.load(Ordering::Relaxed), run);
    }
}

#[test]
fn a_class_with_no_program_is_refused_or_gives_failed_rows() {
    let text = "classes = ['A', 'huge:list=1']\nprograms = 1\nminers = ['pta']";
    let error = plan(text).probed().unwrap_err();
    assert_eq!(error.field.as_deref(), Some("classes[1]"));
    assert_eq!(rows(&plan(text), 1)[1].outcome(), Outcome::NoInput);
}

#[test]
fn a_cancelled_chunk_gives_no_rows() {
    let cancellation = Cancellation::default();
    cancellation.cancel();
    assert!(run_chunk(&plan(SPEC), 0..5, &cancellation).is_none());
}

#[test]
fn mistakes_name_their_field() {
    let valid = "classes = ['A']\nminers = ['pta']\n";
    for (text, message) in [
        (format!("{valid}progams = 3"), "line 3, column 1: progams: unknown field `progams`"),
        (
            format!("{valid}traces = 100"),
            "line 3, column 10: traces: invalid type: integer `100`, expected a list",
        ),
        (format!("{valid}programs = 0"), "programs: must be from 1 to 1,000,000, not 0"),
        (valid.replace("'A'", "'A', 'copy:like=A'"), "classes[1]: it is the same as `A`"),
        (format!("{valid}traces = [5, 5]"), "traces[1]: `5` repeats `5`"),
        (format!("{valid}limits.seconds = nan"), "limits.seconds: must be from 0.001"),
        (format!("{valid}version = 2"), "version: this build reads version 1, not 2"),
        (
            format!("{valid}programs = 1000000\ntraces = [1,2,3,4,5,6,7,8,9,10,11]"),
            "programs: this makes 11,000,000 trials",
        ),
        ("classes = ['A']".to_owned(), "miners: give at least one"),
        (
            "classes = ['A']\nminers = ['ktail', 'ktail:k=3']".to_owned(),
            "miners[1]: `ktail:k=3` repeats `ktail`",
        ),
        ("classes = [".to_owned(), "line 1, column 12: "),
        ("{\"classes\":\n [\"A\", 2]}".to_owned(), "line 2, column 8: classes[1]: invalid type"),
        ("{} {}".to_owned(), "line 1, column 4: trailing characters"),
    ] {
        let error = Spec::parse(&text).and_then(Plan::new).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn the_examples_have_the_sizes_of_the_paper() {
    let trials =
        |slug| Plan::new(Example::find(slug).unwrap().spec().unwrap()).unwrap().trial_count();
    assert_eq!(
        ["quick-tour", "care-table-2", "care-figure-1"].map(trials),
        [3780, 56_000, 147_000]
    );
}
