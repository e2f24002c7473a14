//! Reading pseudocode. `docs/files.md` has its grammar.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::tokens::{Token, Tokens};
use super::{Block, BlockId, Extent, MAX_BLOCKS, MAX_NESTING, Structure};
use crate::base::diagnostic::{Diagnostic, grouped, quoted};
use crate::models::automata::Alphabet;

const MAX_LABELS: usize = 100_000;

/// A program that someone wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Written {
    text: Arc<str>,
    structure: Structure,
    alphabet: Arc<Alphabet>,
}

impl Written {
    /// Blocks and labels are numbered as the generator numbers them.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let mut tokens = Tokens::new(text);
        let mut parser = Parser {
            text,
            ahead: tokens.read()?,
            tokens,
            structure: Structure::default(),
            extents: Vec::new(),
            alphabet: Alphabet::default(),
            values: value_counts(text),
            names: HashMap::new(),
        };
        let steps = parser.steps(1)?;
        if parser.ahead.0 == Token::Close {
            return Err(parser.error(parser.ahead.1, "this `}` closes nothing"));
        } else if parser.sequence(steps, 0)?.is_none() {
            return Err(parser.error(0, "a program needs a step, such as `user>shop.buy`"));
        }
        let Parser { mut structure, alphabet, .. } = parser;
        structure.symbols = alphabet.len();
        Ok(Self { text: text.into(), structure, alphabet: Arc::new(alphabet) })
    }

    /// Whether a text starts as only a program does. A bare list of steps could be traces.
    pub fn is_likely(text: &str) -> bool {
        let (mut tokens, mut before) = (Tokens::new(text), Token::End);
        for _ in 0..MAX_BLOCKS {
            let Ok((token, _)) = tokens.read() else { break };
            match (&before, &token) {
                (Token::Keyword(_) | Token::Call { .. }, Token::Open)
                | (Token::Keyword("reuse"), Token::Name(_)) => return true,
                (_, Token::Open | Token::Close | Token::Name(_) | Token::End) => break,
                _ => before = token,
            }
        }
        false
    }

    /// As it was written, with its comments.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn structure(&self) -> &Structure {
        &self.structure
    }

    pub fn alphabet(&self) -> &Arc<Alphabet> {
        &self.alphabet
    }
}

/// For each call with an argument, one more than its highest value. The labels of one call must
/// be numbered in a row, so they are all made when it first appears.
fn value_counts(text: &str) -> HashMap<&str, u32> {
    let (mut tokens, mut counts) = (Tokens::new(text), HashMap::new());
    while let Ok((token, _)) = tokens.read()
        && token != Token::End
        && counts.len() <= MAX_LABELS
    {
        if let Token::Call { signature, values: Some(values) } = token {
            let count = counts.entry(signature).or_default();
            *count = values.end.max(*count);
        }
    }
    counts
}

struct Parser<'a> {
    text: &'a str,
    tokens: Tokens<'a>,
    ahead: (Token<'a>, usize),
    structure: Structure,
    extents: Vec<Extent>,
    alphabet: Alphabet,
    values: HashMap<&'a str, u32>,
    /// `None` while the named block is being read.
    names: HashMap<&'a str, Option<BlockId>>,
}

type Parsed<T> = Result<T, Diagnostic>;

impl<'a> Parser<'a> {
    fn advance(&mut self) -> Parsed<(Token<'a>, usize)> {
        Ok(std::mem::replace(&mut self.ahead, self.tokens.read()?))
    }

    fn error(&self, offset: usize, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at_offset(self.text, offset)
    }

    fn steps(&mut self, depth: usize) -> Parsed<Vec<BlockId>> {
        let mut steps = Vec::new();
        while !matches!(self.ahead.0, Token::Close | Token::End) {
            if steps.len() == MAX_BLOCKS || depth > MAX_NESTING {
                return Err(self.too_large(self.ahead.1));
            }
            steps.push(self.named_step(depth)?);
        }
        Ok(steps)
    }

    fn named_step(&mut self, depth: usize) -> Parsed<BlockId> {
        let (Token::Naming(name), at) = self.ahead else { return self.step(depth) };
        self.advance()?;
        if self.names.insert(name, None).is_some() {
            return Err(self.error(at, format!("two blocks are named {}", shown(name))));
        }
        let id = self.step(depth)?;
        self.names.insert(name, Some(id));
        Ok(id)
    }

    fn step(&mut self, depth: usize) -> Parsed<BlockId> {
        let (token, at) = self.advance()?;
        let block = match token {
            Token::Keyword("reuse") => return self.reused(at),
            Token::Keyword("do") => return self.filled_body("do", depth),
            Token::Keyword("opt") => Block::Opt(self.filled_body("opt", depth)?),
            Token::Keyword("loop") => Block::Loop(self.filled_body("loop", depth)?),
            Token::Keyword("alt") => self.choice(at, depth)?,
            Token::Call { signature, values } => self.call(signature, values, at, depth)?,
            Token::Event(label) if self.ahead.0 == Token::Open => {
                let message = format!(
                    "{} cannot have a body; only `alt`, `opt`, `loop`, `do` and a call such as \
                     `caller>callee.method` can",
                    quoted(&label)
                );
                return Err(self.error(at, message));
            }
            Token::Event(label) => Block::Event(self.alphabet.intern(&label)),
            other => return Err(self.error(at, misplaced(&other))),
        };
        self.add(block, at)
    }

    fn reused(&mut self, at: usize) -> Parsed<BlockId> {
        let (Token::Name(name), name_at) = self.advance()? else {
            return Err(self.error(at, "`reuse` needs the name of a block, as in `reuse #1`"));
        };
        let cause = match self.names.get(name) {
            Some(&Some(id)) => return Ok(id),
            Some(None) => "cannot be used inside itself",
            None => "names no earlier block; put the name and a colon before one",
        };
        Err(self.error(name_at, format!("{} {cause}", shown(name))))
    }

    fn choice(&mut self, at: usize, depth: usize) -> Parsed<Block> {
        let mut branches = vec![self.filled_body("alt", depth)?];
        while self.ahead.0 == Token::Keyword("or") {
            self.advance()?;
            branches.push(self.filled_body("or", depth)?);
        }
        if branches.len() == 1 {
            return Err(self.error(at, "`alt` needs a second branch: `alt { … } or { … }`"));
        }
        Ok(Block::Alt(branches))
    }

    fn call(
        &mut self,
        signature: &str,
        values: Option<Range<u32>>,
        at: usize,
        depth: usize,
    ) -> Parsed<Block> {
        let open = self.alphabet.intern(signature);
        let close = self.alphabet.intern(&signature.replacen('>', "<", 1));
        let opens = values.map(|values| self.value_symbols(signature, values, at)).transpose()?;
        let body = if self.ahead.0 == Token::Open { self.body(depth)? } else { None };
        Ok(match opens {
            Some(opens) => Block::CallWith { opens, body, close },
            None => Block::Call { open, body, close },
        })
    }

    fn value_symbols(
        &mut self,
        signature: &str,
        values: Range<u32>,
        at: usize,
    ) -> Parsed<Range<u32>> {
        let count = self.values.get(signature).copied().unwrap_or(values.end);
        let labels = (0..count).map(|value| format!("{signature}({value})"));
        let symbols: Vec<u32> = labels.map(|label| self.alphabet.intern(&label).0).collect();
        if !symbols.is_sorted_by(|a, b| a + 1 == *b) {
            return Err(self.error(at, "an earlier event has a label of this call; rename it"));
        }
        Ok(symbols[0] + values.start..symbols[0] + values.end)
    }

    fn filled_body(&mut self, keyword: &str, depth: usize) -> Parsed<BlockId> {
        let at = self.ahead.1;
        if self.ahead.0 != Token::Open {
            return Err(self.error(at, format!("expected `{{` after `{keyword}`")));
        }
        let hint =
            if matches!(keyword, "alt" | "or") { "; `opt` makes a step optional" } else { "" };
        let empty = format!("`{keyword}` needs a step between its braces{hint}");
        self.body(depth)?.ok_or_else(|| self.error(at, empty))
    }

    /// Reads from an opening brace to its closing one.
    fn body(&mut self, depth: usize) -> Parsed<Option<BlockId>> {
        let (_, at) = self.advance()?;
        let steps = self.steps(depth + 1)?;
        if self.advance()?.0 != Token::Close {
            return Err(self.error(at, "this `{` is never closed"));
        }
        self.sequence(steps, at)
    }

    fn sequence(&mut self, steps: Vec<BlockId>, at: usize) -> Parsed<Option<BlockId>> {
        match steps[..] {
            [] | [_] => Ok(steps.first().copied()),
            _ => self.add(Block::List(steps), at).map(Some),
        }
    }

    fn add(&mut self, block: Block, at: usize) -> Parsed<BlockId> {
        let extent = Extent::of(&block, &self.extents);
        self.extents.push(extent);
        if !extent.is_allowed() || self.extents.len() > MAX_BLOCKS {
            return Err(self.too_large(at));
        } else if self.alphabet.len() > MAX_LABELS {
            let limit = grouped(MAX_LABELS);
            return Err(self.error(at, format!("a program may have {limit} labels at most")));
        }
        Ok(self.structure.push(block))
    }

    fn too_large(&self, at: usize) -> Diagnostic {
        let message = format!(
            "with reused blocks written out, a program may have {} blocks, nested {MAX_NESTING} deep",
            grouped(MAX_BLOCKS)
        );
        self.error(at, message)
    }
}

fn shown(name: &str) -> String {
    quoted(&format!("#{name}"))
}

fn misplaced(token: &Token) -> String {
    match token {
        Token::Keyword(_) => "`or` belongs after a branch of `alt`".to_owned(),
        Token::Open => "this `{` belongs to nothing; write `do {` to group steps".to_owned(),
        Token::Name(name) => {
            format!("{} needs `reuse` before it, or a colon to name a block", shown(name))
        }
        _ => "a name needs a step after it".to_owned(),
    }
}
