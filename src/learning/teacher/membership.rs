//! Counting the queries to a DFA as the literature does.
//!
//! A membership query asks about one whole word, and tells nothing of its prefixes. It costs one
//! reset and the word's symbols, and no word is paid for twice.

use crate::learning::{Cost, Node, Output, Tree};

pub(super) struct Membership {
    /// The words that have been asked about, each with the question at its end.
    asked: Tree,
}

impl Membership {
    pub fn new(inputs: usize) -> Self {
        Self { asked: Tree::new(inputs) }
    }

    pub fn bytes(&self) -> usize {
        self.asked.bytes()
    }

    /// What the answer at a new node costs. The last input of the tree's width is the question.
    pub fn charge(&mut self, tree: &Tree, node: Node) -> Cost {
        let question = tree.input(node);
        if question.index() + 1 != tree.width {
            return Cost::default();
        }
        let mut word = tree.word(node);
        word.retain(|&input| input != question);
        let known = self.asked.node_count();
        let inputs = word.iter().chain([&question]);
        inputs.fold(Node::ROOT, |at, &input| self.asked.extend(at, input, Output::NONE));
        match self.asked.node_count() > known {
            true => Cost { resets: 1, symbols: word.len() as u64 },
            false => Cost::default(),
        }
    }
}
