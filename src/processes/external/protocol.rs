//! The teacher's side of the protocol in `docs/own-learners.md`.

use super::process::Process;
use super::vocabulary::Vocabulary;
use crate::base::diagnostic::{grouped, quoted};
use crate::learning::{LearnError, Learner, Machine, Node, State, Survey, Teacher, Tree};
use crate::models::automata::Symbol;

const MAX_TRANSITIONS: usize = 20_000_000;
/// A transition is held in the hypothesis being read, in the one before it, and in the session's
/// copy, and it has a mark.
const BYTES_A_TRANSITION: usize = 3 * 8 + 1;

type Result<T = (), E = LearnError> = std::result::Result<T, E>;

/// A program as a [`Learner`].
pub(super) struct Dialogue<'a> {
    process: Process<'a>,
    vocabulary: Vocabulary,
    last: Option<Machine>,
    is_awaiting_verdict: bool,
}

impl<'a> Dialogue<'a> {
    pub fn open(mut process: Process<'a>, teacher: &Teacher) -> Result<Self> {
        let vocabulary = Vocabulary::new(teacher);
        vocabulary.greet(&mut process)?;
        Ok(Self { process, vocabulary, last: None, is_awaiting_verdict: false })
    }

    /// Reads the next line, and ends the learner if `parse` gives a cause.
    fn read<T>(
        &mut self,
        parse: impl FnOnce(&Vocabulary, &[&str]) -> Result<T, String>,
    ) -> Result<T> {
        self.process.read(|words| parse(&self.vocabulary, words))
    }

    fn read_request(&mut self, is_in_query: bool) -> Result<Request> {
        self.read(|vocabulary, words| match words {
            ["query", inputs @ ..] => vocabulary.inputs(inputs).map(Request::Query),
            ["step", inputs @ ..] if is_in_query => vocabulary.inputs(inputs).map(Request::Step),
            ["step", ..] => Err("`step` goes on from a `query`, and none is open".to_owned()),
            ["hypothesis", rest @ ..] => {
                state_count(rest, vocabulary.width()).map(Request::Hypothesis)
            }
            _ => Err("expected `query`, `step` or `hypothesis`; anything else belongs on the standard error".to_owned()),
        })
    }

    fn read_machine(&mut self, states: usize) -> Result<Machine> {
        let width = self.vocabulary.width();
        let mut machine = Machine::new(width, states);
        let mut is_set = vec![false; states * width];
        let last = self.last.take();
        let mut take = |vocabulary: &Vocabulary, words: &[&str]| match *words {
            [source, input_word, output, target] => {
                let source = state(source, states)?;
                let input = vocabulary.input(input_word)?;
                if std::mem::replace(&mut is_set[source * width + input.index()], true) {
                    let input = quoted(input_word);
                    return Err(format!("state {source} already has a transition for {input}"));
                }
                machine.set(source, input, state(target, states)?, vocabulary.output(output)?);
                Ok(true)
            }
            ["end"] => match is_set.iter().position(|is_set| !is_set) {
                Some(cell) => Err(format!(
                    "state {} has no transition for {}",
                    cell / width,
                    quoted(vocabulary.input_word(Symbol((cell % width) as u32)))
                )),
                None if last.as_ref() == Some(&machine) => {
                    Err("the counterexample has not changed the hypothesis".to_owned())
                }
                None => Ok(false),
            },
            _ => Err("expected `SOURCE INPUT OUTPUT TARGET`, or `end`".to_owned()),
        };
        while self.read(&mut take)? {}
        Ok(machine)
    }
}

impl Learner for Dialogue<'_> {
    fn hypothesis(&mut self, teacher: &mut Teacher) -> Result<&Machine> {
        let mut request = self.read_request(false)?;
        let states = loop {
            match request {
                Request::Hypothesis(states) => break states,
                Request::Query(inputs) | Request::Step(inputs) => {
                    let mut query = Query { dialogue: self, first: Some(inputs), after: None };
                    teacher.survey(&mut query)?;
                    request = query.after.expect("a query ends at the next request");
                }
            }
        };
        teacher.hold(states * teacher.width() * BYTES_A_TRANSITION)?;
        let machine = self.read_machine(states)?;
        self.is_awaiting_verdict = true;
        Ok(self.last.insert(machine))
    }

    fn refine(&mut self, _: &mut Teacher, counterexample: &[Symbol]) -> Result {
        self.is_awaiting_verdict = false;
        let inputs = counterexample.iter().copied();
        self.vocabulary.send_inputs(&mut self.process, "counterexample", inputs)
    }
}

impl Drop for Dialogue<'_> {
    fn drop(&mut self) {
        if self.is_awaiting_verdict {
            self.process.dismiss();
        }
    }
}

enum Request {
    Query(Vec<Symbol>),
    Step(Vec<Symbol>),
    /// A hypothesis with this number of states follows.
    Hypothesis(usize),
}

/// A `query` and its `step`s, which the teacher counts as one adaptive query.
struct Query<'d, 'a> {
    dialogue: &'d mut Dialogue<'a>,
    first: Option<Vec<Symbol>>,
    /// The request that ended it.
    after: Option<Request>,
}

/// What is left of one line's inputs.
struct Line {
    inputs: std::vec::IntoIter<Symbol>,
    is_begun: bool,
}

impl From<Vec<Symbol>> for Line {
    fn from(inputs: Vec<Symbol>) -> Self {
        Self { inputs: inputs.into_iter(), is_begun: false }
    }
}

impl Survey for Query<'_, '_> {
    type Query = Line;

    fn start(&mut self, _: &Tree) -> Result<Option<(Node, Line)>> {
        Ok(self.first.take().map(|inputs| (Node::ROOT, inputs.into())))
    }

    fn next(&mut self, tree: &Tree, line: &mut Line, at: Node) -> Result<Option<Symbol>> {
        loop {
            let Dialogue { process, vocabulary, .. } = &mut *self.dialogue;
            if std::mem::replace(&mut line.is_begun, true) {
                process.send(" ")?;
                process.send(vocabulary.reveal(tree.output(at)))?;
            } else {
                process.send("outputs")?;
            }
            if let Some(input) = line.inputs.next() {
                return Ok(Some(input));
            }
            process.send("\n")?;
            match self.dialogue.read_request(true)? {
                Request::Step(inputs) => *line = inputs.into(),
                other => {
                    self.after = Some(other);
                    return Ok(None);
                }
            }
        }
    }

    fn finish(&mut self, _: Line, _: Node) {}
}

fn state_count(words: &[&str], width: usize) -> Result<usize, String> {
    let most = MAX_TRANSITIONS / width.max(1);
    let count = if let [count] = words { count.parse().ok() } else { None };
    count.filter(|count| (1..=most).contains(count)).ok_or_else(|| {
        format!("`hypothesis` takes the number of states, from 1 to {}", grouped(most))
    })
}

fn state(word: &str, states: usize) -> Result<State, String> {
    word.parse().ok().filter(|&state| state < states).ok_or_else(|| {
        format!("a state is a number from 0 to {}, not {}", states - 1, quoted(word))
    })
}
