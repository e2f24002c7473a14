//! Boolean gates as clauses of a SAT solver. Equal gates are made once, and constants fold.

use batsat::{Callbacks, Lit, Solver, SolverInterface, SolverOpts, lbool};
use rustc_hash::FxHashMap;

use crate::base::budget::{Budget, Exhausted};

struct Watch<'b>(&'b Budget);

impl Callbacks for Watch<'_> {
    fn stop(&self) -> bool {
        self.0.spend(100).is_err()
    }
}

pub(super) struct Circuit<'b> {
    solver: Solver<Watch<'b>>,
    gates: FxHashMap<Vec<Lit>, Lit>,
    pub yes: Lit,
    inputs: usize,
    budget: &'b Budget,
}

impl<'b> Circuit<'b> {
    pub fn new(budget: &'b Budget) -> Self {
        let mut solver = Solver::new(SolverOpts::default(), Watch(budget));
        let yes = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![yes]);
        Self { solver, gates: FxHashMap::default(), yes, inputs: 0, budget }
    }

    /// The solver tries it false first.
    pub fn fresh(&mut self) -> Lit {
        Lit::new(self.solver.new_var_default(), true)
    }

    pub fn require(&mut self, any: &[Lit]) {
        self.solver.add_clause_reuse(&mut any.to_vec());
    }

    pub fn all(&mut self, inputs: impl IntoIterator<Item = Lit>) -> Lit {
        let mut inputs = Vec::from_iter(inputs.into_iter().filter(|&it| it != self.yes));
        inputs.sort_unstable();
        inputs.dedup();
        match inputs[..] {
            [] => return self.yes,
            [only] => return only,
            _ if inputs.contains(&!self.yes)
                || inputs.windows(2).any(|pair| pair[0] == !pair[1]) =>
            {
                return !self.yes;
            }
            _ => {}
        }
        if let Some(&gate) = self.gates.get(&inputs) {
            return gate;
        }
        let gate = self.fresh();
        inputs.iter().for_each(|&input| self.require(&[!gate, input]));
        self.require(&Vec::from_iter(inputs.iter().map(|&it| !it).chain([gate])));
        self.inputs += inputs.len();
        self.gates.insert(inputs, gate);
        gate
    }

    pub fn any(&mut self, inputs: impl IntoIterator<Item = Lit>) -> Lit {
        !self.all(inputs.into_iter().map(|it| !it))
    }

    pub fn same(&mut self, left: Lit, right: Lit) -> Lit {
        let ways = [self.all([left, right]), self.all([!left, !right])];
        self.any(ways)
    }

    /// Whether at least one is true, and whether at least two are.
    pub fn one_and_two(&mut self, inputs: impl IntoIterator<Item = Lit>) -> [Lit; 2] {
        inputs.into_iter().fold([!self.yes; 2], |[one, two], input| {
            let again = self.all([one, input]);
            [self.any([one, input]), self.any([two, again])]
        })
    }

    pub fn spend(&self, steps: usize) -> Result<(), Exhausted> {
        self.budget.spend(steps).and(self.budget.hold(200 * self.gates.len() + 60 * self.inputs))
    }

    pub fn is_satisfiable(&mut self, assumed: &[Lit]) -> Result<bool, Exhausted> {
        match self.solver.solve_limited(assumed) {
            answer if answer == lbool::UNDEF => {
                Err(self.budget.check().err().unwrap_or(Exhausted::Time))
            }
            answer => Ok(answer == lbool::TRUE),
        }
    }

    /// Whether a literal is true in the last solution.
    pub fn is_true(&self, literal: Lit) -> bool {
        self.solver.value_lit(literal) == lbool::TRUE
    }
}
