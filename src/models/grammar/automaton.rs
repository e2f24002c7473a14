//! The automaton that accepts exactly a program's traces.

use std::sync::Arc;

use super::{Block, BlockId, Structure};
use crate::base::budget::{Budget, Exhausted};
use crate::models::automata::{
    Alphabet, Dfa, Nfa, StateId, Symbol, Transition, determinise, minimise,
};

const MAX_STATES: usize = 1_000_000;

pub fn to_minimal_dfa(
    structure: &Structure,
    alphabet: &Arc<Alphabet>,
    budget: &Budget,
) -> Result<Dfa, Exhausted> {
    minimise(&determinise(&to_nfa(structure, alphabet, budget)?, MAX_STATES, budget)?, budget)
}

/// After the start, it has a state for each label of the program in the order of its text, with
/// reused blocks written out.
pub fn to_nfa(
    structure: &Structure,
    alphabet: &Arc<Alphabet>,
    budget: &Budget,
) -> Result<Nfa, Exhausted> {
    let start = StateId(0);
    let mut builder = Builder { structure, budget, states: 1, transitions: Vec::new() };
    let whole = builder.fragment(structure.root())?;
    builder.connect(&[start], &whole.first)?;
    let mut accepting = vec![false; builder.states];
    accepting[start.index()] = whole.may_be_empty;
    whole.last.iter().for_each(|state| accepting[state.index()] = true);
    Ok(Nfa::new(alphabet.clone(), vec![start], accepting, &builder.transitions))
}

/// Glushkov's construction: a state for each place where the program emits a label.
struct Builder<'a> {
    structure: &'a Structure,
    budget: &'a Budget,
    states: usize,
    transitions: Vec<Transition>,
}

/// How the automaton of one use of a block is entered and left.
struct Fragment {
    may_be_empty: bool,
    first: Vec<(Symbol, StateId)>,
    last: Vec<StateId>,
}

impl Fragment {
    fn empty(may_be_empty: bool) -> Self {
        Self { may_be_empty, first: Vec::new(), last: Vec::new() }
    }
}

impl Builder<'_> {
    fn fragment(&mut self, id: BlockId) -> Result<Fragment, Exhausted> {
        let block = self.structure.block(id);
        let mut whole = match block {
            Block::Alt(_) => Fragment::empty(false),
            Block::Call { open, .. } | Block::Event(open) => self.emit([*open]),
            Block::CallWith { opens, .. } => self.emit(opens.clone().map(Symbol)),
            Block::List(_) | Block::Opt(_) | Block::Loop(_) => Fragment::empty(true),
        };
        for &child in block.children() {
            let part = self.fragment(child)?;
            if let Block::List(_) | Block::Call { .. } | Block::CallWith { .. } = block {
                self.append(&mut whole, part)?;
            } else {
                whole.may_be_empty |= part.may_be_empty;
                whole.first.extend(part.first);
                whole.last.extend(part.last);
            }
        }
        match block {
            Block::Loop(_) => self.connect(&whole.last, &whole.first)?,
            Block::Call { close, .. } | Block::CallWith { close, .. } => {
                let close = self.emit([*close]);
                self.append(&mut whole, close)?;
            }
            Block::List(_) | Block::Alt(_) | Block::Opt(_) | Block::Event(_) => {}
        }
        Ok(whole)
    }

    fn emit(&mut self, symbols: impl IntoIterator<Item = Symbol>) -> Fragment {
        let state = StateId::new(self.states);
        self.states += 1;
        Fragment {
            may_be_empty: false,
            first: symbols.into_iter().map(|symbol| (symbol, state)).collect(),
            last: vec![state],
        }
    }

    fn append(&mut self, whole: &mut Fragment, part: Fragment) -> Result<(), Exhausted> {
        self.connect(&whole.last, &part.first)?;
        if whole.may_be_empty {
            whole.first.extend(part.first);
        }
        if !part.may_be_empty {
            whole.last.clear();
        }
        whole.last.extend(part.last);
        whole.may_be_empty &= part.may_be_empty;
        Ok(())
    }

    fn connect(
        &mut self,
        sources: &[StateId],
        entries: &[(Symbol, StateId)],
    ) -> Result<(), Exhausted> {
        let added = sources.len() * entries.len();
        self.budget.spend(1 + added)?;
        self.budget.hold(20 * (self.transitions.len() + added))?;
        for &source in sources {
            self.transitions
                .extend(entries.iter().map(|&(symbol, target)| (source, symbol, target)));
        }
        Ok(())
    }
}
