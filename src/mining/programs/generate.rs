//! Drawing a program of a class.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Program;
use super::admission::admits;
use super::arguments::{Case, cases};
use super::class::{Class, KINDS};
use crate::base::budget::{Budget, Exhausted};
use crate::base::random::{Seed, Stream};
use crate::models::automata::{Alphabet, Symbol};
use crate::models::grammar::{Block, BlockId, Extent, MAX_BLOCKS, Structure};

/// The search for one program ends after this many candidates, or this many blocks in all.
const MAX_CANDIDATES: u64 = 10_000;
const MAX_BLOCKS_DRAWN: usize = 5_000_000;

/// Why there is no program, or there are no traces.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// No candidate had a trace that was short enough.
    #[error(
        "none of {candidates} programs drawn from this class was small enough for traces of at \
         most {max_length} labels; lower `list`, `loop`, `max_children` or `max_depth`, or raise \
         `max_length`"
    )]
    #[non_exhaustive]
    NoProgram {
        /// How many were tried.
        candidates: u64,
        /// The bound on a trace's length.
        max_length: usize,
    },
    /// The class has random automata, and no programs.
    #[error("this class has automata, not programs")]
    NoPrograms,
    /// No run of the program was short enough.
    #[error("{tries} runs in a row were longer than {max_length} labels")]
    #[non_exhaustive]
    NoTrace {
        /// How many were made.
        tries: usize,
        /// The bound on a trace's length.
        max_length: usize,
    },
    /// The budget ran out.
    #[error(transparent)]
    Exhausted(#[from] Exhausted),
}

/// The program that a seed, a class and an index name: the first candidate to pass admission.
pub fn generate(
    class: &Class,
    seed: Seed,
    index: u32,
    budget: &Budget,
) -> Result<Program, GenerateError> {
    if class.random_automata.is_some() {
        return Err(GenerateError::NoPrograms);
    }
    let program_seed = class.program_seed(seed, index);
    let mut candidates = 0;
    let mut blocks_drawn = 0;
    while candidates < MAX_CANDIDATES && blocks_drawn < MAX_BLOCKS_DRAWN {
        let seed = program_seed.numbered(candidates);
        let mut builder = Builder::new(class, seed.stream());
        let root = builder.build(Kind::List, 0, 1);
        candidates += 1;
        blocks_drawn += builder.drawn;
        budget.spend(builder.drawn)?;
        if root.is_some() && admits(&builder.structure, class, seed, budget)? {
            return Ok(Program {
                alphabet: Arc::new(builder.alphabet()),
                structure: builder.structure,
                max_length: class.max_length,
                seed,
            });
        }
    }
    let max_length = class.max_length;
    Err(GenerateError::NoProgram { candidates, max_length })
}

#[derive(Clone, Copy)]
enum Kind {
    List,
    Alt,
    Opt,
    Loop,
    Call,
    BareCall,
}

/// The kinds of new block, in the order of a class's probabilities. Reuse comes after them.
const NEW_KINDS: [Kind; KINDS - 1] = [Kind::List, Kind::Alt, Kind::Opt, Kind::Loop, Kind::Call];

/// Caller, callee and method.
type Signature = [usize; 3];

/// Builds one candidate. Its methods give `None` once the candidate is too large.
struct Builder<'a> {
    class: &'a Class,
    stream: Stream,
    structure: Structure,
    extents: Vec<Extent>,
    /// The finished blocks of each object, once for each time they were chosen.
    pools: Vec<Vec<BlockId>>,
    /// See [`Builder::symbols`].
    openings: FxHashMap<(Signature, bool), u32>,
    drawn: usize,
}

impl<'a> Builder<'a> {
    fn new(class: &'a Class, stream: Stream) -> Self {
        Self {
            class,
            stream,
            structure: Structure::default(),
            extents: Vec::new(),
            pools: vec![Vec::new(); class.objects],
            openings: FxHashMap::default(),
            drawn: 0,
        }
    }

    fn choose(&mut self, object: usize, depth: usize) -> Option<BlockId> {
        self.drawn += 1;
        if self.drawn > MAX_BLOCKS {
            return None;
        }
        let pool = &self.pools[object];
        let id = if depth >= self.class.max_depth {
            self.build(Kind::BareCall, object, depth)?
        } else {
            // Leaving reuse out is the same as drawing again until something else comes.
            let possible = if pool.is_empty() { KINDS - 1 } else { KINDS };
            let weights = self.class.probabilities[..possible].iter().copied();
            match NEW_KINDS.get(self.stream.weighted(weights)) {
                Some(&kind) => self.build(kind, object, depth)?,
                None => pool[self.stream.below(pool.len())],
            }
        };
        self.pools[object].push(id);
        Some(id)
    }

    fn build(&mut self, kind: Kind, object: usize, depth: usize) -> Option<BlockId> {
        let block = match kind {
            Kind::List => {
                let count = (1 + self.stream.below(self.class.max_children)).max(2);
                Block::List(self.children(count, object, depth)?)
            }
            Kind::Alt => {
                let mut count = 2;
                while self.stream.chance(self.class.more_branches) {
                    count += 1;
                }
                Block::Alt(self.children(count, object, depth)?)
            }
            Kind::Opt => Block::Opt(self.choose(object, depth + 1)?),
            Kind::Loop => Block::Loop(self.choose(object, depth + 1)?),
            Kind::Call | Kind::BareCall => {
                let callee = self.stream.below(self.class.objects);
                let method = self.stream.below(self.class.methods);
                let signature = [object, callee, method];
                let open = Symbol(self.symbols(signature, false));
                let has_body =
                    matches!(kind, Kind::Call) && self.stream.chance(self.class.call_body);
                let body = if has_body { Some(self.choose(callee, depth + 1)?) } else { None };
                let close = Symbol(open.0 + 1);
                // A class without arguments draws nothing for them.
                if self.class.arguments > 0.0 && self.stream.chance(self.class.arguments) {
                    return self.call_with_argument(signature, body, close);
                }
                Block::Call { open, body, close }
            }
        };
        self.add(block)
    }

    fn add(&mut self, block: Block) -> Option<BlockId> {
        let extent = Extent::of(&block, &self.extents);
        self.extents.push(extent);
        let id = self.structure.push(block);
        extent.is_allowed().then_some(id)
    }

    /// The first of a call's two symbols, or of those for its argument's values.
    fn symbols(&mut self, signature: Signature, has_argument: bool) -> u32 {
        *self.openings.entry((signature, has_argument)).or_insert_with(|| {
            let first = self.structure.symbols;
            self.structure.symbols += if has_argument { self.class.values } else { 2 };
            first as u32
        })
    }

    /// An Alt, with a call for each branch that the argument decides.
    fn call_with_argument(
        &mut self,
        signature: Signature,
        body: Option<BlockId>,
        close: Symbol,
    ) -> Option<BlockId> {
        let first = self.symbols(signature, true);
        let mut calls = Vec::new();
        for Case { values, steps } in
            cases(&self.structure, body, self.class.values as u32, &mut self.stream)
        {
            let body = if steps.len() > 1 {
                Some(self.add(Block::List(steps))?)
            } else {
                steps.first().copied()
            };
            calls.push(self.add(Block::CallWith {
                opens: first + values.start..first + values.end,
                body,
                close,
            })?);
        }
        if let [only] = calls[..] { Some(only) } else { self.add(Block::Alt(calls)) }
    }

    fn children(&mut self, count: usize, object: usize, depth: usize) -> Option<Vec<BlockId>> {
        (0..count).map(|_| self.choose(object, depth + 1)).collect()
    }

    fn alphabet(&self) -> Alphabet {
        let mut calls: Vec<_> = self.openings.iter().collect();
        calls.sort_unstable_by_key(|&(_, open)| open);
        let labels =
            calls.into_iter().flat_map(|(&([caller, callee, method], has_argument), _)| {
                let label = |direction| format!("o{caller}{direction}o{callee}.m{method}");
                match has_argument {
                    true => (0..self.class.values)
                        .map(|value| format!("{}({value})", label('>')))
                        .collect(),
                    false => vec![label('>'), label('<')],
                }
            });
        labels.collect()
    }
}
