//! The inputs and outputs of one system, as a learner's or an oracle's program reads and writes them.

use rustc_hash::FxHashMap;

use super::process::Process;
use super::words::{NONE, word};
use crate::base::diagnostic::quoted;
use crate::learning::{LearnError, Output, Outputs, Teacher};
use crate::models::automata::Symbol;

const GREETING: &str = "minerbench 1\n";

/// The words that a program has been told.
pub(super) struct Vocabulary {
    input_words: Vec<String>,
    inputs: FxHashMap<String, Symbol>,
    labels: Outputs,
    output_words: FxHashMap<Output, String>,
    outputs: FxHashMap<String, Output>,
}

impl Vocabulary {
    pub fn new(teacher: &Teacher) -> Self {
        let input_words: Vec<_> =
            teacher.inputs().labels().take(teacher.width()).map(word).collect();
        let mut vocabulary = Self {
            inputs: input_words.iter().cloned().zip((0..).map(Symbol)).collect(),
            input_words,
            labels: teacher.outputs().clone(),
            output_words: FxHashMap::default(),
            outputs: FxHashMap::default(),
        };
        vocabulary.reveal(Output::NONE);
        vocabulary
    }

    pub fn width(&self) -> usize {
        self.input_words.len()
    }

    pub fn input_word(&self, input: Symbol) -> &str {
        &self.input_words[input.index()]
    }

    /// Sends the version of the protocol, and the inputs.
    pub fn greet(&self, process: &mut Process) -> Result<(), LearnError> {
        process.send(GREETING)?;
        self.send_inputs(process, "inputs", (0..self.width() as u32).map(Symbol))
    }

    /// Sends a line of `head` and these inputs.
    pub fn send_inputs(
        &self,
        process: &mut Process,
        head: &str,
        inputs: impl IntoIterator<Item = Symbol>,
    ) -> Result<(), LearnError> {
        process.send(head)?;
        for input in inputs {
            process.send(" ")?;
            process.send(self.input_word(input))?;
        }
        process.send("\n")
    }

    /// The word for an output, which hypotheses may have from now on.
    pub fn reveal(&mut self, output: Output) -> &str {
        self.output_words.entry(output).or_insert_with(|| {
            let word = self.labels.label(output).map_or(NONE.to_owned(), |label| word(&label));
            self.outputs.insert(word.clone(), output);
            word
        })
    }

    pub fn input(&self, word: &str) -> Result<Symbol, String> {
        (self.inputs.get(word).copied())
            .ok_or_else(|| format!("there is no input {}", quoted(word)))
    }

    pub fn inputs(&self, words: &[&str]) -> Result<Vec<Symbol>, String> {
        words.iter().map(|word| self.input(word)).collect()
    }

    pub fn output(&self, word: &str) -> Result<Output, String> {
        (self.outputs.get(word).copied())
            .ok_or_else(|| format!("no query has been answered with {}", quoted(word)))
    }
}
