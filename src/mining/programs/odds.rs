//! The distribution of a simulation with fixed odds, as a weighted automaton. It has no length bound.

use super::Program;
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{Chances, Dfa, Nfa, StateId, Symbol, Transition, Weighted};
use crate::models::grammar::{Block, BlockId, Structure};

/// For each block, a weight for each branch, or a loop's chance of going on.
pub(super) type BlockOdds = Vec<Vec<f64>>;

/// The bytes of a transition in the list, the automaton and its weights.
const BYTES_PER_TRANSITION: usize = 64;

/// The walks of an automaton. Each state has odds for its edges, and then for stopping if it accepts.
pub(super) fn of_walks(dfa: &Dfa, odds: &BlockOdds) -> Weighted {
    let mut chances = Chances::zeros(dfa);
    chances.starts[0] = 1.0;
    for (state, odds) in dfa.graph().states().zip(odds) {
        let mut shares = shares(odds);
        dfa.graph()
            .edge_numbers(state)
            .zip(&mut shares)
            .for_each(|(at, it)| chances.steps[at] = it);
        chances.stops[state.index()] = shares.next().unwrap_or(0.0);
    }
    Weighted::new(Nfa::clone(dfa), chances, None)
}

/// The runs of a program. There is a state for each place where it emits a label.
pub(super) fn of_runs(
    program: &Program,
    odds: &BlockOdds,
    budget: &Budget,
) -> Result<Weighted, Exhausted> {
    let start = StateId(0);
    let structure = program.structure();
    let mut builder = Builder { structure, odds, budget, states: 1, steps: Vec::new() };
    let mut whole = Part { silent: 0.0, first: Vec::new(), last: vec![(start, 1.0)] };
    let root = builder.part(structure.root())?;
    builder.append(&mut whole, root)?;
    let mut stops = vec![0.0; builder.states];
    whole.last.iter().for_each(|&(state, chance)| stops[state.index()] += chance);
    let accepting = stops.iter().map(|&chance| chance > 0.0).collect();
    let transitions = Vec::from_iter(builder.steps.iter().map(|&(transition, _)| transition));
    let nfa = Nfa::new(program.alphabet().clone(), vec![start], accepting, &transitions);
    let mut chances = Chances { starts: vec![1.0], stops, ..Chances::zeros(&nfa) };
    chances.add_steps(&nfa, builder.steps.into_iter());
    Ok(Weighted::new(nfa, chances, None))
}

fn shares(odds: &[f64]) -> impl Iterator<Item = f64> {
    let total: f64 = odds.iter().sum();
    odds.iter().map(move |weight| weight / total)
}

/// How one use of a block is entered and left.
struct Part {
    /// The chance that it emits nothing.
    silent: f64,
    /// The labels that it may emit first, each with its state and its chance.
    first: Vec<(Symbol, StateId, f64)>,
    /// The states in which it may end, each with the chance that it does so once it is there.
    last: Vec<(StateId, f64)>,
}

impl Part {
    fn silent(chance: f64) -> Self {
        Self { silent: chance, first: Vec::new(), last: Vec::new() }
    }

    fn scale_first(&mut self, factor: f64) {
        self.first.iter_mut().for_each(|(_, _, chance)| *chance *= factor);
        self.first.retain(|&(_, _, chance)| chance > 0.0);
    }

    fn scale_last(&mut self, factor: f64) {
        self.last.iter_mut().for_each(|(_, chance)| *chance *= factor);
        self.last.retain(|&(_, chance)| chance > 0.0);
    }

    /// Adds a branch that is taken with this chance.
    fn add_branch(&mut self, mut branch: Self, chance: f64) {
        branch.scale_first(chance);
        self.silent += chance * branch.silent;
        self.first.extend(branch.first);
        self.last.extend(branch.last);
    }
}

/// Glushkov's construction, with chances in place of truth values.
struct Builder<'a> {
    structure: &'a Structure,
    odds: &'a BlockOdds,
    budget: &'a Budget,
    states: usize,
    steps: Vec<(Transition, f64)>,
}

impl Builder<'_> {
    fn part(&mut self, id: BlockId) -> Result<Part, Exhausted> {
        let odds = &self.odds[id.index()];
        let block = self.structure.block(id);
        match block {
            Block::Event(symbol) => Ok(self.emit(&[*symbol])),
            Block::List(children) => self.followed_by(Part::silent(1.0), children),
            Block::Call { open, close, .. } => self.call(&[*open], block.children(), *close),
            Block::CallWith { opens, close, .. } => {
                self.call(&Vec::from_iter(opens.clone().map(Symbol)), block.children(), *close)
            }
            Block::Alt(_) | Block::Opt(_) => {
                let mut whole = Part::silent(0.0);
                for (index, chance) in shares(odds).enumerate() {
                    // The second branch of an option is to skip its child.
                    let branch = match block.children().get(index) {
                        Some(&child) => self.part(child)?,
                        None => Part::silent(1.0),
                    };
                    whole.add_branch(branch, chance);
                }
                Ok(whole)
            }
            Block::Loop(child) => self.repeat(*child, odds[0]),
        }
    }

    fn call(
        &mut self,
        opens: &[Symbol],
        body: &[BlockId],
        close: Symbol,
    ) -> Result<Part, Exhausted> {
        let opening = self.emit(opens);
        let mut whole = self.followed_by(opening, body)?;
        let closing = self.emit(&[close]);
        self.append(&mut whole, closing)?;
        Ok(whole)
    }

    fn followed_by(&mut self, mut whole: Part, blocks: &[BlockId]) -> Result<Part, Exhausted> {
        for &block in blocks {
            let part = self.part(block)?;
            self.append(&mut whole, part)?;
        }
        Ok(whole)
    }

    fn repeat(&mut self, child: BlockId, going_on: f64) -> Result<Part, Exhausted> {
        let mut whole = self.part(child)?;
        // Any number of rounds may emit nothing, and their chances form a geometric series.
        let silent_rounds = 1.0 / (1.0 - going_on * whole.silent);
        whole.scale_first(silent_rounds * going_on);
        self.connect(&whole.last, &whole.first)?;
        whole.silent = silent_rounds * (1.0 - going_on);
        whole.scale_last(whole.silent);
        Ok(whole)
    }

    /// Each of the symbols is equally likely.
    fn emit(&mut self, symbols: &[Symbol]) -> Part {
        let state = StateId::new(self.states);
        self.states += 1;
        let first = symbols.iter().map(|&symbol| (symbol, state, 1.0 / symbols.len() as f64));
        Part { silent: 0.0, first: first.collect(), last: vec![(state, 1.0)] }
    }

    fn append(&mut self, whole: &mut Part, mut part: Part) -> Result<(), Exhausted> {
        self.connect(&whole.last, &part.first)?;
        part.scale_first(whole.silent);
        whole.first.extend(part.first);
        whole.scale_last(part.silent);
        whole.last.extend(part.last);
        whole.silent *= part.silent;
        Ok(())
    }

    fn connect(
        &mut self,
        last: &[(StateId, f64)],
        first: &[(Symbol, StateId, f64)],
    ) -> Result<(), Exhausted> {
        let added = last.len() * first.len();
        self.budget.spend(1 + last.len() + added)?;
        self.budget.hold(BYTES_PER_TRANSITION * (self.steps.len() + added))?;
        for &(source, leaving) in last {
            for &(symbol, target, entering) in first {
                self.steps.push(((source, symbol, target), leaving * entering));
            }
        }
        Ok(())
    }
}
