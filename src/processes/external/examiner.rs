//! The teacher's side of the protocol in `docs/own-oracles.md`.
//!
//! The program only chooses inputs. The answers are compared with the hypothesis here, so it can
//! neither make a counterexample up nor keep one back.

use super::process::Process;
use super::program::seed_text;
use super::vocabulary::Vocabulary;
use crate::base::budget::Exhausted;
use crate::base::random::Seed;
use crate::learning::{
    Assurance, LearnError, Machine, Node, Output, State, Survey, Teacher, Tester, Tree, Verdict,
};
use crate::models::automata::Symbol;

type Result<T = (), E = LearnError> = std::result::Result<T, E>;

/// A program as a [`Tester`].
pub(super) struct Examiner<'a> {
    process: Process<'a>,
    vocabulary: Vocabulary,
    is_awaiting_hypothesis: bool,
}

enum Request {
    Test(Vec<Symbol>),
    Step(Vec<Symbol>),
    Done,
}

impl<'a> Examiner<'a> {
    pub fn open(mut process: Process<'a>, teacher: &Teacher) -> Result<Self> {
        let vocabulary = Vocabulary::new(teacher);
        vocabulary.greet(&mut process)?;
        Ok(Self { process, vocabulary, is_awaiting_hypothesis: true })
    }

    fn send_hypothesis(&mut self, hypothesis: &Machine, teacher: &Teacher, seed: Seed) -> Result {
        let states = hypothesis.state_count();
        self.process.send(&format!("hypothesis {states} {}\n", seed_text(seed)))?;
        for source in 0..states {
            teacher.budget().spend(hypothesis.width())?;
            for input in hypothesis.inputs() {
                let (target, output) = hypothesis.step(source, input);
                let output = self.vocabulary.reveal(output).to_owned();
                let input = self.vocabulary.input_word(input);
                self.process.send(&format!("{source} {input} {output} {target}\n"))?;
            }
        }
        self.process.send("end\n")
    }

    fn read_request(&mut self, is_in_test: bool) -> Result<Request> {
        self.process.read(|words| match words {
            ["test", inputs @ ..] => self.vocabulary.inputs(inputs).map(Request::Test),
            ["step", inputs @ ..] if is_in_test => {
                self.vocabulary.inputs(inputs).map(Request::Step)
            }
            ["step", ..] => Err("`step` goes on from a `test`, and none is open".to_owned()),
            ["done"] => Ok(Request::Done),
            _ => Err(
                "expected `test`, `step` or `done`; anything else belongs on the standard error"
                    .to_owned(),
            ),
        })
    }

    fn answer(&mut self, head: &str, outputs: &[Output]) -> Result {
        self.process.send(head)?;
        for &output in outputs {
            self.process.send(" ")?;
            self.process.send(self.vocabulary.reveal(output))?;
        }
        self.process.send("\n")
    }

    /// Runs the program's tests until one fails, or it has no more.
    fn run_tests(&mut self, hypothesis: &Machine, teacher: &mut Teacher) -> Result<Verdict> {
        let mut request = self.read_request(false)?;
        let mut passed = 0;
        while let Request::Test(inputs) | Request::Step(inputs) = request {
            let mut test = Test::new(self, hypothesis, inputs);
            teacher.survey(&mut test)?;
            match test.ending.expect("a survey runs its test to the end") {
                Ending::Failed(node) => {
                    self.skip_the_rest()?;
                    return Ok(Verdict::Refuted(teacher.tree().word(node)));
                }
                Ending::Passed { at, next } => {
                    passed += u64::from(at != Node::ROOT);
                    request = next;
                }
            }
        }
        Ok(Verdict::Accepted(Assurance::Tested { tests: passed }))
    }

    /// Tests that were written ahead of a failure cost nothing, as a built-in oracle never runs them.
    fn skip_the_rest(&mut self) -> Result {
        while !matches!(self.read_request(true)?, Request::Done) {
            self.process.send("skipped\n")?;
        }
        Ok(())
    }
}

impl Tester for Examiner<'_> {
    fn test(&mut self, hypothesis: &Machine, teacher: &mut Teacher, seed: Seed) -> Result<Verdict> {
        self.is_awaiting_hypothesis = false;
        let sent = self.send_hypothesis(hypothesis, teacher, seed);
        let verdict = sent.and_then(|()| self.run_tests(hypothesis, teacher));
        self.is_awaiting_hypothesis = verdict.is_ok();
        verdict.map_err(|error| match error {
            // These limits are shared with the learner, who would otherwise seem to be at fault.
            LearnError::Exhausted(reason @ (Exhausted::Time | Exhausted::Memory)) => {
                LearnError::Stopped(reason, "the oracle's tests were running".to_owned())
            }
            other => other,
        })
    }
}

impl Drop for Examiner<'_> {
    fn drop(&mut self) {
        if self.is_awaiting_hypothesis {
            self.process.dismiss();
        }
    }
}

/// A `test` and its `step`s, which the teacher counts as one adaptive query.
struct Test<'e, 'a> {
    examiner: &'e mut Examiner<'a>,
    hypothesis: &'e Machine,
    state: State,
    /// What is left of the current line's inputs.
    inputs: std::vec::IntoIter<Symbol>,
    /// The system's answers to the others.
    outputs: Vec<Output>,
    is_started: bool,
    ending: Option<Ending>,
}

enum Ending {
    /// The output of this node is not the hypothesis's.
    Failed(Node),
    /// It came to `at`, and the request `next` ended it.
    Passed { at: Node, next: Request },
}

impl<'e, 'a> Test<'e, 'a> {
    fn new(examiner: &'e mut Examiner<'a>, hypothesis: &'e Machine, inputs: Vec<Symbol>) -> Self {
        Self {
            examiner,
            hypothesis,
            state: 0,
            inputs: inputs.into_iter(),
            outputs: Vec::new(),
            is_started: false,
            ending: None,
        }
    }
}

impl Survey for Test<'_, '_> {
    type Query = ();

    fn start(&mut self, _: &Tree) -> Result<Option<(Node, ())>> {
        let is_new = !std::mem::replace(&mut self.is_started, true);
        Ok(is_new.then_some((Node::ROOT, ())))
    }

    fn next(&mut self, tree: &Tree, (): &mut (), at: Node) -> Result<Option<Symbol>> {
        if at != Node::ROOT {
            let (target, expected) = self.hypothesis.step(self.state, tree.input(at));
            self.state = target;
            self.outputs.push(tree.output(at));
            if tree.output(at) != expected {
                self.examiner.answer("failed", &self.outputs)?;
                self.ending = Some(Ending::Failed(at));
                return Ok(None);
            }
        }
        loop {
            if let Some(input) = self.inputs.next() {
                return Ok(Some(input));
            }
            self.examiner.answer("passed", &self.outputs)?;
            self.outputs.clear();
            match self.examiner.read_request(true)? {
                Request::Step(inputs) => self.inputs = inputs.into_iter(),
                next => {
                    self.ending = Some(Ending::Passed { at, next });
                    return Ok(None);
                }
            }
        }
    }

    fn finish(&mut self, (): (), _: Node) {}
}
