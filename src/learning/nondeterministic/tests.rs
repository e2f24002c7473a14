use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::{Session, Settings, Simulation};
use crate::base::budget::{Budget, Cancellation, Exhausted};
use crate::base::random::{Seed, Stream};
use crate::learning::{BlackBox, Cost, LearnError, Output, Outputs, Sul, random_machine};
use crate::models::automata::{Alphabet, Mealy, MealyEdge, StateId, Symbol};

/// A source, input, output and target.
type Row = [usize; 4];

fn numbered(prefix: &str, count: usize) -> Arc<Alphabet> {
    Arc::new((0..count).map(|number| format!("{prefix}{number}")).collect())
}

fn machine([states, inputs, outputs]: [usize; 3], rows: &[Row]) -> Mealy {
    let transition = |&[source, input, output, target]: &Row| {
        let (input, output) = (Symbol(input as u32), Symbol(output as u32));
        (StateId::new(source), MealyEdge { input, output, target: StateId::new(target) })
    };
    let transitions = rows.iter().map(transition).collect();
    Mealy::new(numbered("i", inputs), numbered("o", outputs), states, StateId(0), transitions)
}

/// Each possible output of each state and input is there with a chance of 0.4. Unless the machine
/// may be partial, one of them is there for certain.
fn random_observable(seed: u64, may_be_partial: bool) -> Mealy {
    let mut stream = Seed::new(seed).stream();
    let size @ [states, inputs, outputs] =
        [1 + stream.below(15), 2 + stream.below(2), 2 + stream.below(2)];
    let mut rows = Vec::new();
    for (state, input) in (0..states).flat_map(|state| (0..inputs).map(move |i| (state, i))) {
        let certain = (!may_be_partial).then(|| stream.below(outputs));
        for output in 0..outputs {
            if certain == Some(output) || stream.chance(0.4) {
                rows.push([state, input, output, stream.below(states)]);
            }
        }
    }
    machine(size, &rows)
}

/// Whether two states of observable machines have the same traces, without the module's own code.
fn are_alike(machines: [&Mealy; 2], start: [StateId; 2]) -> bool {
    let steps = |mealy: &Mealy, state| -> BTreeSet<_> {
        let spelled = |edge: &MealyEdge| {
            (edge.input, mealy.outputs().label(edge.output).to_owned(), edge.target)
        };
        mealy.edges(state).iter().map(spelled).collect()
    };
    let (mut open, mut seen) = (vec![start], BTreeSet::new());
    while let Some(pair) = open.pop() {
        let [ours, theirs] = [0, 1].map(|side| steps(machines[side], pair[side]));
        if ours.iter().map(|s| (s.0, &s.1)).ne(theirs.iter().map(|s| (s.0, &s.1))) {
            return false;
        }
        let targets = ours.iter().zip(&theirs).map(|(a, b)| [a.2, b.2]);
        open.extend(targets.filter(|&pair| seen.insert(pair)));
    }
    true
}

fn assert_exact_and_minimal(model: &Mealy, truth: &Mealy) {
    assert!(are_alike([model, truth], [model.initial(), truth.initial()]));
    for state in model.states() {
        let twins = model.states().filter(|&other| are_alike([model; 2], [state, other]));
        assert_eq!(twins.count(), 1);
    }
}

fn assert_learned(truth: &Mealy, seed: u64) -> Mealy {
    let (simulation, budget) = (Simulation::new(truth).unwrap(), Budget::unlimited());
    let mut session =
        Session::simulated(&simulation, Settings::default(), Seed::new(seed), &budget);
    session.learn().unwrap();
    let (model, report) = (session.model(), session.report());
    assert_eq!((report.correct, report.states), (Some(true), model.state_count()), "seed {seed}");
    assert!(report.symbols_until_correct.unwrap() < (report.learning + report.testing).symbols);
    assert_exact_and_minimal(&model, truth);
    model
}

/// A system whose state is a number, and which counts its own resets and steps.
struct Scripted<F> {
    answer: F,
    state: usize,
    stream: Stream,
    outputs: Outputs,
    sent: Arc<[AtomicU64; 2]>,
}

/// Changes the state, and gives the number of the output.
trait Answer: FnMut(&mut usize, Symbol, &mut Stream) -> Result<usize, String> + Send + 'static {}

impl<F> Answer for F where
    F: FnMut(&mut usize, Symbol, &mut Stream) -> Result<usize, String> + Send + 'static
{
}

impl<F: Answer> Sul for Scripted<F> {
    fn reset(&mut self) -> Result<(), String> {
        self.sent[0].fetch_add(1, Relaxed);
        self.state = 0;
        Ok(())
    }

    fn step(&mut self, input: Symbol) -> Result<Output, String> {
        self.sent[1].fetch_add(1, Relaxed);
        let number = (self.answer)(&mut self.state, input, &mut self.stream)?;
        Ok(self.outputs.intern(&format!("o{number}")))
    }
}

/// Also checks that the report counts what the system was sent, whether learning fails or not.
fn learn_scripted(
    inputs: usize,
    settings: Settings,
    budget: &Budget,
    answer: impl Answer,
) -> Result<Mealy, LearnError> {
    let (outputs, sent) = (Outputs::default(), Arc::<[AtomicU64; 2]>::default());
    let stream = Seed::new(1).stream();
    let sul = Scripted { answer, state: 0, stream, outputs: outputs.clone(), sent: sent.clone() };
    let system =
        BlackBox { inputs: numbered("i", inputs), outputs, instances: vec![Box::new(sul)] };
    let mut session = Session::new(system, settings, Seed::new(2), budget);
    let result = session.learn();
    let report = session.report();
    let sent = Cost { resets: sent[0].load(Relaxed), symbols: sent[1].load(Relaxed) };
    assert_eq!((report.learning + report.testing, report.correct), (sent, None));
    assert_eq!(report.assurance, result.clone().ok());
    result.map(|_| session.model())
}

fn failure(settings: Settings, budget: &Budget, answer: impl Answer) -> LearnError {
    learn_scripted(1, settings, budget, answer).unwrap_err()
}

/// Pushes or pops at random, and tells the depth that it pops from.
fn unbounded_stack(depth: &mut usize, _: Symbol, stream: &mut Stream) -> Result<usize, String> {
    let is_push = *depth == 0 || stream.chance(0.5);
    *depth = if is_push { *depth + 1 } else { *depth - 1 };
    Ok(if is_push { 0 } else { *depth + 1 })
}

#[test]
fn random_machines_come_out_exact_and_minimal() {
    (0..10).for_each(|seed| _ = assert_learned(&random_observable(seed, seed % 2 == 1), seed));
}

#[test]
fn a_deterministic_system_comes_out_deterministic() {
    for seed in 0..5 {
        let truth = random_machine([10, 2, 2], Seed::new(seed), &Budget::unlimited()).unwrap();
        assert!(assert_learned(&truth, seed).is_deterministic());
    }
}

#[test]
fn unequal_chances_are_enough() {
    for seed in 10..14 {
        let truth = random_observable(seed, false);
        let played = truth.clone();
        let answer = move |state: &mut usize, input, stream: &mut Stream| {
            let edges = played.edges(StateId::new(*state)).iter().filter(|e| e.input == input);
            let edges: Vec<_> = edges.collect();
            // Every edge but the last has a chance of an eighth.
            let edge = edges[stream.below(8).min(edges.len() - 1)];
            *state = edge.target.index();
            Ok(edge.output.index())
        };
        let inputs = truth.inputs().len();
        let model = learn_scripted(inputs, Settings::default(), &Budget::unlimited(), answer);
        assert_exact_and_minimal(&model.unwrap(), &truth);
    }
}

#[test]
fn states_that_differ_only_in_their_chances_are_one() {
    let answer = |state: &mut usize, _, stream: &mut Stream| {
        *state = 1 - *state;
        Ok(usize::from(stream.chance([0.2, 0.8][*state])))
    };
    let model = learn_scripted(1, Settings::default(), &Budget::unlimited(), answer).unwrap();
    assert_exact_and_minimal(&model, &machine([1, 1, 2], &[[0, 0, 0, 0], [0, 0, 1, 0]]));
}

#[test]
fn a_smaller_chance_finds_a_rare_output() {
    let settings = Settings { smallest_chance: 0.01, effort: 0.1, ..Settings::default() };
    let answer = |_: &mut usize, _, stream: &mut Stream| Ok(usize::from(stream.chance(0.01)));
    let model = learn_scripted(1, settings, &Budget::unlimited(), answer).unwrap();
    assert_eq!((model.state_count(), model.transition_count()), (1, 2));
}

/// A ring whose states toss a coin, but for the last, which has the one output `last`.
fn ring(states: usize, last: usize) -> Mealy {
    let tosses = (1..states).flat_map(|next| [0, 1].map(|side| [next - 1, 0, side, next]));
    machine([states, 1, 3], &tosses.chain([[states - 1, 0, last, 0]]).collect::<Vec<_>>())
}

#[test]
fn a_state_is_found_though_its_traces_hardly_recur() {
    assert_eq!(assert_learned(&ring(12, 2), 1).state_count(), 12);
}

#[test]
fn a_state_is_found_that_only_lacks_an_output() {
    assert_eq!(assert_learned(&ring(5, 0), 1).state_count(), 5);
}

#[test]
fn a_system_without_a_finite_model_ends_with_an_error() {
    let settings = Settings { max_symbols: 20_000, ..Settings::default() };
    let error = failure(settings, &Budget::unlimited(), unbounded_stack).to_string();
    assert!(error.starts_with("no model was found within 20,000 symbols;"), "{error}");
    let small = Budget::new(std::time::Duration::MAX, 10_000);
    assert_eq!(failure(settings, &small, unbounded_stack), Exhausted::Memory.into());
}

#[test]
fn outputs_that_never_repeat_are_refused_at_once() {
    let answer = |_: &mut usize, _, stream: &mut Stream| Ok(stream.below(1 << 30));
    let error = failure(Settings::default(), &Budget::unlimited(), answer).to_string();
    assert!(error.starts_with("the system gave 11 different outputs after one trace"), "{error}");
}

#[test]
fn a_fault_is_reported_with_its_query() {
    let answer = |steps: &mut usize, _, _: &mut Stream| {
        *steps += 1;
        if *steps == 3 { Err("it hung".to_owned()) } else { Ok(0) }
    };
    let expected = LearnError::System { cause: "it hung".into(), query: vec!["i0".into(); 3] };
    assert_eq!(failure(Settings::default(), &Budget::unlimited(), answer), expected);
}

#[test]
fn nothing_is_sent_after_a_cancellation() {
    let cancellation = Cancellation::default();
    let budget = Budget::unlimited().cancelled_by(&cancellation);
    let answer = move |_: &mut usize, _, _: &mut Stream| {
        assert!(!cancellation.is_cancelled());
        cancellation.cancel();
        Ok(0)
    };
    assert_eq!(failure(Settings::default(), &budget, answer), Exhausted::Cancelled.into());
}

#[test]
fn a_machine_that_is_not_observable_is_refused() {
    let mealy = machine([2, 2, 3], &[[0, 0, 0, 1], [1, 1, 2, 0], [1, 1, 2, 1]]);
    let error = Simulation::new(&mealy).unwrap_err().to_string();
    assert!(error.contains("state number 1") && error.contains("i1") && error.contains("o2"));
    assert!(Simulation::new(&ring(301, 0)).unwrap_err().to_string().contains("at most 300"));
}

#[test]
fn equivalence_compares_traces_by_their_labels() {
    let coin = Simulation::new(&machine([1, 1, 2], &[[0, 0, 0, 0], [0, 0, 1, 0]])).unwrap();
    let equals = |model: &Mealy| coin.is_equivalent(model, &Budget::unlimited()).unwrap();
    // This one guesses its next output a step ahead, so it is not observable.
    let guesses = [[0, 0, 0, 1], [0, 0, 0, 2], [0, 0, 1, 0], [1, 0, 0, 0], [2, 0, 1, 0]];
    assert!(equals(&machine([3, 2, 3], &guesses)));
    assert!(!equals(&machine([3, 1, 2], &guesses[1..])));
    assert!(!equals(&ring(20, 0)));
    assert!(!equals(&machine([1, 2, 2], &[[0, 0, 0, 0], [0, 0, 1, 0], [0, 1, 0, 0]])));
}
