//! The learners beside published costs and AALpy's speed, and on a very large machine.
//!
//! `MINERBENCH_PEERS=python MINERBENCH_CORPUS=folder cargo bench --bench learning [-- PART]`
//!
//! The parts are `perfect`, `default`, `aalpy` and `printer`. The published costs are read from
//! `figures/active-learning.csv` beside the folder.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use minerbench::Seed;
use minerbench::internals::budget::{Budget, MEGABYTE};
use minerbench::internals::formats::{self, Content, ReadOptions};
use minerbench::internals::learning::{
    DEFAULT_LEARNER, DEFAULT_ORACLE, Reference, Report, Session, choose_learner, choose_oracle,
};
use serde::Deserialize;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SEEDS: u64 = 50;
const FEWEST_CORRECT: usize = 48;
/// Each learner, and how many times as fast as AALpy's it must be on each TCP server.
const SPEED_TARGETS: [(&str, f64); 3] = [("lsharp", 50.0), ("lstar", 10.0), ("kv", 10.0)];

/// Prints the CPU seconds of learning alone, at AALpy's defaults. Quick runs get five tries.
const AALPY: &str = "
import sys, time
from aalpy import AutomatonSUL, PerfectKnowledgeEqOracle, load_automaton_from_file
from aalpy.learning_algs import run_KV, run_Lsharp, run_Lstar
learn = {'lsharp': run_Lsharp, 'lstar': run_Lstar, 'kv': run_KV}[sys.argv[1]]
machine, times = load_automaton_from_file(sys.argv[2], 'mealy'), []
inputs = machine.get_input_alphabet()
while len(times) < 5 and sum(times) < 3:
    sul, start = AutomatonSUL(machine), time.process_time()
    model = learn(inputs, sul, PerfectKnowledgeEqOracle(inputs, sul, machine), 'mealy', print_level=0)
    times.append(time.process_time() - start)
    assert len(model.states) == len(machine.states)
print(min(times))
";

#[derive(Deserialize)]
struct Published {
    model: PathBuf,
    best_perfect_oracle_symbols: Option<f64>,
    best_with_testing_symbols: Option<f64>,
}

impl Published {
    fn is_of(&self, protocol: &str) -> bool {
        self.model.iter().any(|folder| folder == protocol)
    }

    fn name(&self) -> impl std::fmt::Display {
        self.model.file_stem().unwrap_or_default().display()
    }
}

fn reference(path: &Path) -> Result<Reference> {
    let content = formats::read(&fs::read(path)?, &ReadOptions::default())?.content;
    let Content::Mealy(mealy) = content else { return Err("not a Mealy machine".into()) };
    Ok(Reference::new(&mealy)?)
}

/// The report, the CPU seconds and the megabytes of tables.
fn learn(
    reference: &Reference,
    [learner, oracle]: [&str; 2],
    seed: u64,
) -> Result<(Report, f64, usize)> {
    let (learner, oracle) = (choose_learner(learner)?.value, choose_oracle(oracle)?.value);
    let budget = Budget::unlimited();
    let mut session = Session::simulated(reference, learner, oracle, Seed::new(seed), &budget);
    session.learn()?;
    Ok((session.report(), budget.cpu_time().as_secs_f64(), budget.peak_memory() / MEGABYTE))
}

fn against(ours: f64, best: Option<f64>) -> String {
    best.map_or(String::new(), |best| format!(", {:.2} of the best published {best}", ours / best))
}

fn perfect(row: &Published) -> Result<bool> {
    let (reference, mut line, mut symbols) = (reference(&row.model)?, row.name().to_string(), 0.0);
    for learner in ["lstar:classic=1", "lstar", "kv", "ttt", "lsharp"] {
        symbols = learn(&reference, [learner, "perfect"], 1)?.0.learning.symbols as f64;
        line += &format!("; {learner} {symbols}");
    }
    println!("{line}{}", against(symbols, row.best_perfect_oracle_symbols));
    let best = row.best_perfect_oracle_symbols.filter(|_| row.is_of("ssh") || row.is_of("tcp"));
    Ok(best.is_none_or(|best| symbols <= 1.1 * best))
}

fn default(row: &Published) -> Result<bool> {
    let (reference, mut until_correct, mut total) = (reference(&row.model)?, Vec::new(), 0);
    for seed in 1..=SEEDS {
        let (report, ..) = learn(&reference, [DEFAULT_LEARNER, DEFAULT_ORACLE], seed)?;
        until_correct.extend(report.symbols_until_correct);
        total += (report.learning + report.testing).symbols;
    }
    let (correct, best) = (until_correct.len(), row.best_with_testing_symbols);
    let mean = until_correct.iter().sum::<u64>() as f64 / correct as f64;
    let (name, total, ratio) = (row.name(), total / SEEDS, against(mean, best));
    println!(
        "{name}: {correct} of {SEEDS} right; {total} symbols in all, {mean:.0} until correct{ratio}"
    );
    Ok(correct >= FEWEST_CORRECT && best.is_none_or(|best| mean <= best))
}

fn aalpy(row: &Published) -> Result<bool> {
    let python =
        env::var("MINERBENCH_PEERS").or(Err("MINERBENCH_PEERS must name a Python with AALpy"))?;
    let (reference, copy, mut is_met) =
        (reference(&row.model)?, tempfile::NamedTempFile::new()?, true);
    // AALpy cannot read the originals.
    fs::write(&copy, plain_dot(&reference))?;
    for (learner, target) in SPEED_TARGETS {
        let times = (0..5).map(|_| Ok(learn(&reference, [learner, "perfect"], 1)?.1));
        let ours = times.collect::<Result<Vec<_>>>()?.into_iter().fold(f64::INFINITY, f64::min);
        let mut peer = Command::new(&python);
        let output =
            peer.args(["-c", AALPY, learner]).arg(copy.path()).stderr(Stdio::inherit()).output()?;
        let theirs: f64 =
            String::from_utf8(output.stdout)?.trim().parse().or(Err("AALpy failed"))?;
        let (name, ratio) = (row.name(), theirs / ours);
        println!(
            "{name}, {learner}: {ours:.4} CPU s against {theirs:.3}, {ratio:.0} times as fast (target {target})"
        );
        is_met &= ratio >= target;
    }
    Ok(is_met)
}

fn plain_dot(reference: &Reference) -> String {
    let (machine, outputs) = (reference.machine(), reference.black_box(1).outputs);
    let (mut states, mut edges) = (String::new(), String::new());
    for state in 0..machine.state_count() {
        states += &format!("s{state} [label=\"s{state}\"];\n");
        for input in machine.inputs() {
            let (target, output) = machine.step(state, input);
            let output = outputs.shown(output).replace(|c: char| !c.is_alphanumeric(), "_");
            edges += &format!("s{state} -> s{target} [label=\"i{}/{output}\"];\n", input.0);
        }
    }
    format!("digraph g {{\n{states}{edges}__start0 -> s0;\n}}\n")
}

fn printer(corpus: &Path) -> Result<bool> {
    let reference = reference(&corpus.join("mealy/fsmlib/Mealy_3410_esm.fsm"))?;
    let mut is_met = true;
    for learner in ["ttt", "kv"] {
        let (report, seconds, megabytes) = learn(&reference, [learner, "perfect"], 1)?;
        let (states, symbols) = (report.states, report.learning.symbols);
        println!(
            "printer, {learner}: {states} states, {symbols} symbols, {seconds:.1} CPU s, {megabytes} MB of tables"
        );
        is_met &= report.correct == Some(true) && seconds < 120.0 && megabytes < 4096;
    }
    Ok(is_met)
}

fn main() -> Result<()> {
    let corpus = env::var("MINERBENCH_CORPUS")
        .or(Err("MINERBENCH_CORPUS must name the folder of real files"))?;
    let corpus = Path::new(&corpus);
    let mut rows: Vec<Published> =
        csv::Reader::from_path(corpus.join("../figures/active-learning.csv"))?
            .deserialize()
            .collect::<std::result::Result<_, _>>()?;
    rows.iter_mut().for_each(|row| row.model = corpus.join(&row.model));
    let parts: Vec<_> = env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let is_chosen = |part: &str| parts.is_empty() || parts.iter().any(|chosen| chosen == part);
    let mut is_met = true;
    for (part, measure) in
        [("perfect", perfect as fn(&_) -> _), ("default", default), ("aalpy", aalpy)]
    {
        for row in
            rows.iter().filter(|row| is_chosen(part) && (part != "aalpy" || row.is_of("tcp")))
        {
            is_met &= measure(row)?;
        }
    }
    is_met &= !is_chosen("printer") || printer(corpus)?;
    if is_met { Ok(()) } else { Err("a target was missed".into()) }
}
