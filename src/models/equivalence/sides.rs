//! Two models in one form: deterministic Mealy machines that share their alphabets.

use std::sync::Arc;

use super::groups::{Group, Reason};
use super::joint::{Joint, VERDICTS};
use super::{Cause, CompareError, Difference, Kind, Model, Observation, Options, Run, Side, Step};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::models::automata::{Alphabet, Mealy, MealyEdge, StateId, Symbol};

const INPUTS_NAMED: usize = 5;

pub(super) struct Sides {
    pub kind: Kind,
    pub machines: [Mealy; 2],
    /// The outputs before any input, unless these are Mealy machines.
    pub start: Option<[Symbol; 2]>,
    pub own_inputs: [Vec<String>; 2],
    /// For each input, the model that does not have it.
    unknown_to: Vec<Option<Side>>,
    /// For automata, how far each state is from acceptance.
    to_accept: Option<[Vec<Option<u32>>; 2]>,
}

impl<'a> Model<'a> {
    pub(crate) fn kind(self) -> Kind {
        match self {
            Self::Fsa(_) => Kind::Fsa,
            Self::Mealy(_) => Kind::Mealy,
            Self::Moore(_) => Kind::Moore,
        }
    }

    pub(crate) fn inputs(self) -> &'a Alphabet {
        match self {
            Self::Fsa(nfa) => nfa.alphabet(),
            Self::Mealy(mealy) => mealy.inputs(),
            Self::Moore(moore) => moore.inputs(),
        }
    }

    pub(crate) fn outputs(self) -> Option<&'a Alphabet> {
        match self {
            Self::Fsa(_) => None,
            Self::Mealy(mealy) => Some(mealy.outputs()),
            Self::Moore(moore) => Some(moore.outputs()),
        }
    }
}

impl Sides {
    pub fn new(
        models: [Model; 2],
        options: &Options,
        warnings: &mut Vec<String>,
        budget: &Budget,
    ) -> Result<Self, CompareError> {
        let kind = common_kind(models.map(Model::kind), &options.names)?;
        let known = models.map(Model::inputs);
        let lacking = |label: &str| {
            [Side::A, Side::B].into_iter().find(|side| known[side.index()].symbol(label).is_none())
        };
        let own_inputs = known.map(|inputs| {
            inputs.labels().filter(|label| lacking(label).is_some()).map(String::from).collect()
        });
        let all_inputs = known.iter().flat_map(|inputs| inputs.labels());
        let inputs: Arc<Alphabet> = Arc::new(
            all_inputs.filter(|label| !options.shared_inputs || lacking(label).is_none()).collect(),
        );
        if options.shared_inputs && inputs.is_empty() {
            let [a, b] = &options.names;
            let message = format!("{a} and {b} share no input, so nothing is left to compare");
            return Err(Diagnostic::new(message).into());
        }
        warnings.extend(alphabet_warnings(&own_inputs, kind, options));
        let outputs: Arc<Alphabet> = Arc::new(match kind {
            Kind::Fsa => VERDICTS.into_iter().collect(),
            Kind::Mealy | Kind::Moore => {
                models.iter().filter_map(|m| m.outputs()).flat_map(Alphabet::labels).collect()
            }
        });
        let joint = Joint { inputs: &inputs, outputs: &outputs };
        let a = joint.convert(models[0], options, Side::A, budget)?;
        let b = joint.convert(models[1], options, Side::B, budget)?;
        Ok(Self {
            kind,
            machines: [a.machine, b.machine],
            start: a.start.zip(b.start).map(Into::into),
            own_inputs,
            unknown_to: inputs.labels().map(lacking).collect(),
            to_accept: a.to_accept.zip(b.to_accept).map(Into::into),
        })
    }

    pub fn bytes(&self) -> usize {
        let bytes = |machine: &Mealy| 12 * (machine.transition_count() + machine.state_count());
        self.machines.iter().map(bytes).sum()
    }

    pub fn input(&self, symbol: Symbol) -> &str {
        self.machines[0].inputs().label(symbol)
    }

    fn output(&self, symbol: Symbol) -> &str {
        self.machines[0].outputs().label(symbol)
    }

    /// How many more inputs it takes to show that only `side` has reached `state`. An automaton
    /// must go on to accept, whereas a machine has answered already.
    pub fn distance_to_show(&self, side: usize, state: StateId) -> usize {
        self.to_accept.as_ref().and_then(|all| all[side][state.index()]).unwrap_or(0) as usize
    }

    /// Those inputs.
    pub fn way_to_show(&self, side: usize, mut state: StateId) -> impl Iterator<Item = Symbol> {
        std::iter::from_fn(move || {
            let closer = self.distance_to_show(side, state).checked_sub(1)?;
            let edges = self.machines[side].edges(state);
            let edge = edges.iter().find(|e| self.distance_to_show(side, e.target) == closer)?;
            state = edge.target;
            Some(edge.input)
        })
    }

    /// Each input, with the edge that each machine takes for it.
    fn edges_on(&self, word: &[Symbol]) -> impl Iterator<Item = (Symbol, [Option<MealyEdge>; 2])> {
        let mut states = self.machines.each_ref().map(|machine| Some(machine.initial()));
        word.iter().map(move |&input| {
            let edges = [0, 1].map(|side| self.machines[side].step(states[side]?, input));
            states = edges.map(|edge| Some(edge?.target));
            (input, edges)
        })
    }

    /// The size of the run on a word.
    pub fn run_bytes(&self, word: &[Symbol]) -> usize {
        let bytes = |(input, edges): (Symbol, [Option<MealyEdge>; 2])| {
            let outputs = edges.iter().flatten().map(|edge| self.output(edge.output).len());
            size_of::<Step>() + 2 * self.input(input).len() + outputs.sum::<usize>()
        };
        self.edges_on(word).map(bytes).sum()
    }

    fn run(&self, word: &[Symbol]) -> Run {
        let when_stuck = (self.kind == Kind::Fsa).then_some(VERDICTS[0]);
        let step = |(input, edges): (Symbol, [Option<MealyEdge>; 2])| Step {
            input: self.input(input).to_owned(),
            seen: Observation::new(
                edges.map(|e| e.map(|e| self.output(e.output)).or(when_stuck).map(String::from)),
                edges.map(|edge| Some(edge?.target.0)),
            ),
        };
        let start = self.start.map(|outputs| {
            Observation::new(
                outputs.map(|output| Some(self.output(output).to_owned())),
                self.machines.each_ref().map(|machine| Some(machine.initial().0)),
            )
        });
        Run { start, steps: self.edges_on(word).map(step).collect() }
    }

    pub fn difference(&self, group: &Group, word: &[Symbol]) -> Difference {
        let (cause, lacking) = match group.reason {
            Reason::Start => (Cause::Start, None),
            Reason::Outputs(..) => (Cause::Output, None),
            Reason::Missing(input, side) if self.unknown_to[input.index()].is_some() => {
                (Cause::UnknownInput, Some(side))
            }
            Reason::Missing(_, side) => (Cause::MissingTransition, Some(side)),
        };
        Difference {
            cause,
            input: group.reason.input().map(|input| self.input(input).to_owned()),
            outputs: group.outputs.map(|output| Some(self.output(output?).to_owned())),
            lacking,
            count: group.count,
            witness: self.machines[0].inputs().spell(word),
            named: None,
            run: self.run(word),
        }
    }
}

fn common_kind(kinds: [Kind; 2], [a, b]: &[String; 2]) -> Result<Kind, Diagnostic> {
    if kinds[0] == kinds[1] {
        return Ok(kinds[0]);
    }
    let [first, second] = kinds.map(|kind| match kind {
        Kind::Fsa => "an automaton without outputs",
        Kind::Mealy => "a Mealy machine",
        Kind::Moore => "a Moore machine",
    });
    let way_out = if kinds.contains(&Kind::Fsa) {
        "the machine's reading option `kind` to `fsa` to take each `input / output` as one label"
    } else {
        "the Moore machine's reading option `kind` to `mealy` to leave out its first output"
    };
    Err(Diagnostic::new(format!("{a} is {first} and {b} is {second}; set {way_out}")))
}

fn alphabet_warnings(own_inputs: &[Vec<String>; 2], kind: Kind, options: &Options) -> Vec<String> {
    let warning = |side: usize| {
        let (own, name, other) =
            (&own_inputs[side], &options.names[side], &options.names[1 - side]);
        let named: Vec<_> = own.iter().take(INPUTS_NAMED).map(|label| quoted(label)).collect();
        let more = if own.len() > named.len() { ", …" } else { "" };
        let effect = match (options.shared_inputs, kind) {
            (true, _) => "the verdict is about the shared ones only".to_owned(),
            (false, Kind::Fsa) => format!("{other} rejects every word that has one"),
            (false, _) => format!("{other} counts as having no transition for such an input"),
        };
        let inputs = counted(own.len(), "input");
        format!("{name} has {inputs} that {other} lacks ({}{more}); {effect}", named.join(", "))
    };
    (0..2).filter(|&side| !own_inputs[side].is_empty()).map(warning).collect()
}
