//! A program as text for people.

use std::ops::Range;

use super::tokens::spell_event;
use super::{Block, BlockId, Structure};
use crate::models::automata::{Alphabet, Symbol};

/// The program, one block to a line. A reused block is named `#n` where it first appears, and
/// is `reuse #n` afterwards.
pub fn pseudocode(program: &Structure, alphabet: &Alphabet) -> String {
    let spell = |line: &Line| format!("{}{}\n", "  ".repeat(line.depth), line.text);
    lines(program, alphabet).iter().map(spell).collect()
}

/// A line of [`pseudocode`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    pub depth: usize,
    pub text: String,
    /// How many labels it emits in a row. The brace that closes a call emits its return.
    pub labels: usize,
    /// The lines that a `reuse` stands for.
    pub reuses: Option<Range<usize>>,
}

pub fn lines(program: &Structure, alphabet: &Alphabet) -> Vec<Line> {
    let mut printer = Printer {
        program,
        alphabet,
        uses: program.uses(),
        names: vec![None; program.blocks.len()],
        named: 0,
        lines: Vec::new(),
    };
    printer.body(program.root(), 0);
    printer.lines
}

struct Printer<'a> {
    program: &'a Structure,
    alphabet: &'a Alphabet,
    uses: Vec<usize>,
    /// Each with its lines.
    names: Vec<Option<(usize, Range<usize>)>>,
    named: usize,
    lines: Vec<Line>,
}

impl Printer<'_> {
    /// What stands between a pair of braces, where a list needs none of its own.
    fn body(&mut self, id: BlockId, depth: usize) {
        match self.program.block(id) {
            Block::List(children) if self.uses[id.index()] <= 1 => {
                children.iter().for_each(|&child| self.block(child, depth));
            }
            _ => self.block(id, depth),
        }
    }

    fn block(&mut self, id: BlockId, depth: usize) {
        let block = self.program.block(id);
        if let Some((name, lines)) = self.names[id.index()].clone() {
            let text = format!("reuse #{name}");
            self.lines.push(Line { depth, text, labels: 0, reuses: Some(lines) });
        } else if self.uses[id.index()] > 1 && !matches!(block, Block::Event(_)) {
            self.named += 1;
            let (name, first) = (self.named, self.lines.len());
            self.write_out(block, &format!("#{name}: "), depth);
            self.names[id.index()] = Some((name, first..self.lines.len()));
        } else {
            self.write_out(block, "", depth);
        }
    }

    fn write_out(&mut self, block: &Block, name: &str, depth: usize) {
        let head = format!("{name}{}", self.head(block));
        let calls = usize::from(matches!(block, Block::Call { .. } | Block::CallWith { .. }));
        if block.children().is_empty() {
            let events = usize::from(matches!(block, Block::Event(_)));
            return self.line(depth, head, 2 * calls + events);
        }
        self.line(depth, head + " {", calls);
        for (index, &child) in block.children().iter().enumerate() {
            if let Block::List(_) = block {
                self.block(child, depth + 1);
                continue;
            }
            if index > 0 {
                self.line(depth, "} or {".to_owned(), 0);
            }
            self.body(child, depth + 1);
        }
        self.line(depth, "}".to_owned(), calls);
    }

    fn head(&self, block: &Block) -> String {
        match block {
            Block::List(_) => "do".to_owned(),
            Block::Alt(_) => "alt".to_owned(),
            Block::Opt(_) => "opt".to_owned(),
            Block::Loop(_) => "loop".to_owned(),
            Block::Event(event) => spell_event(self.alphabet.label(*event)),
            Block::Call { open, .. } => self.alphabet.label(*open).to_owned(),
            Block::CallWith { opens, .. } => {
                let [first, last] =
                    [opens.start, opens.end - 1].map(|open| self.alphabet.label(Symbol(open)));
                match last.rsplit_once('(') {
                    Some((_, most)) if first != last => {
                        format!("{}..{most}", first.trim_end_matches(')'))
                    }
                    _ => first.to_owned(),
                }
            }
        }
    }

    fn line(&mut self, depth: usize, text: String, labels: usize) {
        self.lines.push(Line { depth, text, labels, reuses: None });
    }
}
