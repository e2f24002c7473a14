//! The instances of a running system, with their cache.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::cache::Cache;
use super::instance::Instance;
use super::options::Options;
use super::protocol::{Connection, Greeting};
use super::{Address, Meter, Method};
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, grouped, quoted};
use crate::learning::{
    BlackBox, LearnError, MAX_INPUTS, MachineKind, Node, Outputs, Reference, Session, Teacher,
};
use crate::models::automata::Alphabet;

pub const MAX_INSTANCES: usize = 256;
const MAX_TIMEOUT: Duration = Duration::from_secs(86_400);

pub struct LiveSystem {
    greeting: Greeting,
    /// Each with the number of checkpoints to use.
    connections: Vec<(Connection, usize)>,
    cache: Option<Box<Cache>>,
    meter: Meter,
}

impl LiveSystem {
    /// Opens all instances, which must name one system. An error does not give the address away.
    pub fn connect(address: &Address, options: &Options) -> Result<Self, Diagnostic> {
        let count = address.0.len().saturating_mul(options.instances);
        if !(1..=MAX_INSTANCES).contains(&count) {
            let message = format!("a system has 1 to {MAX_INSTANCES} instances, not {count}");
            return Err(Diagnostic::new(message));
        }
        let options = Options { timeout: options.timeout.min(MAX_TIMEOUT), ..*options };
        let refuse = |index: usize, cause: String| match count {
            1 => Diagnostic::new(cause),
            _ => Diagnostic::new(format!("instance {} of {count}: {cause}", index + 1)),
        };
        // All are started before any is greeted, so that slow ones start side by side.
        let endpoints = address.0.iter().cycle().take(count).enumerate();
        let opened = endpoints.map(|(index, endpoint)| {
            Connection::open(endpoint, &options).map_err(|cause| refuse(index, cause))
        });
        let opened: Vec<_> = opened.collect::<Result<_, _>>()?;
        let mut first = None;
        let mut connections = Vec::new();
        for (index, mut connection) in opened.into_iter().enumerate() {
            let greeting = connection.greet();
            let greeting = greeting.map_err(|c| refuse(index, format!("`hello` failed: {c}")))?;
            if !greeting.is_of_same_system(first.get_or_insert_with(|| greeting.clone())) {
                let cause = "its name or its inputs are not those of instance 1";
                return Err(refuse(index, format!("{cause}; it is {}", quoted(&greeting.name))));
            }
            connections.push((connection, greeting.checkpoints * usize::from(options.checkpoints)));
        }
        let greeting = first.unwrap_or_default();
        let meter = Meter::default();
        Ok(Self { greeting, connections, cache: None, meter })
    }

    /// Keeps its queries in a file, and takes those that are there as answered.
    pub fn cached_in(mut self, path: &Path) -> Result<Self, Diagnostic> {
        self.cache = Some(Box::new(Cache::open(path, self.name(), self.inputs())?));
        Ok(self)
    }

    /// The system's name, as its adapter gives it.
    pub fn name(&self) -> &str {
        &self.greeting.name
    }

    pub fn inputs(&self) -> &Alphabet {
        &self.greeting.inputs
    }

    /// What to send for an input that has parameters: `spelled` if the adapter knows or takes
    /// that, and else its `name` alone.
    pub fn input_with(&mut self, name: &str, spelled: &str) -> Result<String, Diagnostic> {
        let Greeting { inputs, takes_parameters, .. } = &mut self.greeting;
        if *takes_parameters && inputs.symbol(name).is_some() && !spelled.contains(char::is_control)
        {
            inputs.intern(spelled);
        }
        let found = [spelled, name].into_iter().find(|label| inputs.symbol(label).is_some());
        let refusal = || Diagnostic::new(format!("the system has no input {}", quoted(name)));
        match found.ok_or_else(refusal)? {
            _ if inputs.len() > MAX_INPUTS => Err(Diagnostic::new(format!(
                "the tests have more than {} different inputs",
                grouped(MAX_INPUTS)
            ))),
            label => Ok(label.to_owned()),
        }
    }

    pub fn takes_parameters(&self) -> bool {
        self.greeting.takes_parameters
    }

    pub fn meter(&self) -> Meter {
        self.meter.clone()
    }

    pub fn kind(&self) -> MachineKind {
        let first_output = self.greeting.first_output.clone();
        first_output.map_or(MachineKind::Mealy, |first_output| MachineKind::Moore { first_output })
    }

    /// A teacher through which the caller can ask queries of its own.
    pub fn into_teacher(mut self, budget: &Budget) -> Result<Teacher<'_>, LearnError> {
        let system = self.black_box(self.inputs().clone(), Outputs::default())?;
        let mut teacher = Teacher::guarded(system, budget);
        self.attach_cache(&mut teacher)?;
        Ok(teacher)
    }

    /// Runs tests side by side, and gives the outputs of each. `None` is a missing transition.
    /// A test is run again to confirm its outputs, unless `passes` says of its index and its
    /// outputs that they are right.
    pub fn replay(
        self,
        tests: &[Vec<impl AsRef<str>>],
        budget: &Budget,
        passes: impl Fn(usize, &[Option<String>]) -> bool,
    ) -> Result<Vec<Vec<Option<String>>>, LearnError> {
        let symbol = |input: &str| {
            let unknown = || format!("the system has no input {}", quoted(input));
            self.inputs().symbol(input).ok_or_else(|| LearnError::Unavailable(unknown()))
        };
        let words = tests.iter().map(|test| test.iter().map(|i| symbol(i.as_ref())).collect());
        let words: Vec<Vec<_>> = words.collect::<Result<_, _>>()?;
        self.into_teacher(budget)?.despite_mends(|teacher| {
            let ends = teacher.ask_all(words.iter().map(|it| (Node::ROOT, it.iter().copied())))?;
            let mut all_answers = Vec::new();
            for (index, end) in ends.into_iter().enumerate() {
                let outputs = teacher.tree().outputs(end).into_iter();
                let answers = Vec::from_iter(outputs.map(|it| teacher.outputs().label(it)));
                if !passes(index, &answers) {
                    teacher.ask_surely(&words[index])?;
                }
                all_answers.push(answers);
            }
            Ok(all_answers)
        })
    }

    /// `inputs` are its own, in any order. The session takes over the connections.
    pub(super) fn session<'a>(
        &mut self,
        inputs: Alphabet,
        method: &Method,
        budget: &'a Budget,
    ) -> Result<Session<'a>, LearnError> {
        let system = self.black_box(inputs, Outputs::default())?;
        self.session_on(system, method, budget)
    }

    /// A session whose report holds each hypothesis against a model of the system.
    pub fn judged_session<'a>(
        mut self,
        model: &'a Reference,
        method: &Method,
        budget: &'a Budget,
    ) -> Result<Session<'a>, LearnError> {
        let BlackBox { inputs, outputs, .. } = model.black_box(0);
        let has_its_inputs = inputs.len() == self.inputs().len()
            && !inputs.translation_to(self.inputs()).contains(&None);
        if !has_its_inputs || *model.kind() != self.kind() {
            let cause = "the system's inputs or its first output have changed";
            return Err(LearnError::Unavailable(cause.to_owned()));
        }
        let system = self.black_box((*inputs).clone(), outputs)?;
        Ok(self.session_on(system, method, budget)?.judged_by(model))
    }

    fn session_on<'a>(
        &mut self,
        system: BlackBox,
        method: &Method,
        budget: &'a Budget,
    ) -> Result<Session<'a>, LearnError> {
        let Method { learner, oracle, seed } = method.clone();
        oracle.conditions.check_none()?;
        let mut session = Session::new(system, learner, oracle, seed, budget).of_kind(self.kind());
        self.attach_cache(session.teacher())?;
        Ok(session)
    }

    pub(super) fn black_box(
        &mut self,
        inputs: Alphabet,
        outputs: Outputs,
    ) -> Result<BlackBox, LearnError> {
        if self.connections.is_empty() {
            return Err(LearnError::Unavailable("a live system serves one session".to_owned()));
        }
        let inputs = Arc::new(inputs);
        let instances = self.connections.drain(..).map(|(connection, slots)| {
            let inputs = inputs.clone();
            let outputs = outputs.clone();
            Box::new(Instance::new(connection, slots, inputs, outputs, self.meter.clone())) as _
        });
        Ok(BlackBox { instances: instances.collect(), inputs, outputs })
    }

    fn attach_cache(&mut self, teacher: &mut Teacher) -> Result<(), LearnError> {
        let recalled = self.cache.take().map_or(Ok(0), |cache| cache.attach(teacher))?;
        self.meter.count(|traffic| traffic.recalled = recalled);
        Ok(())
    }
}
