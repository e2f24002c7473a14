//! DOT's tokens.

use crate::base::diagnostic::{Diagnostic, quoted};

/// A name or value, as it stands in the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Id<'a> {
    Bare(&'a str),
    /// It runs from the first quote to the last. It may be several strings joined by `+`.
    Quoted(&'a str),
    /// The outer angle brackets are left out.
    Html(&'a str),
}

impl Id<'_> {
    pub fn len(self) -> usize {
        let (Self::Bare(text) | Self::Quoted(text) | Self::Html(text)) = self;
        text.len()
    }

    pub fn is_keyword(self, keyword: &str) -> bool {
        matches!(self, Self::Bare(word) if word.eq_ignore_ascii_case(keyword))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    Id(Id<'a>),
    Arrow,
    UndirectedEdge,
    Punctuation(u8),
    End,
}

/// Looks one token ahead.
pub(super) struct Lexer<'a> {
    text: &'a str,
    pub token: Token<'a>,
    /// Where `token` starts.
    pub start: usize,
    end: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Result<Self, Diagnostic> {
        let mut lexer = Self { text, token: Token::End, start: 0, end: 0 };
        lexer.advance()?;
        Ok(lexer)
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(message).at_offset(self.text, self.start)
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        self.error(match self.token {
            Token::End => format!("expected {what}, but the file ends"),
            _ => format!("expected {what}, but found {}", quoted(&self.text[self.start..self.end])),
        })
    }

    /// Moves past the next token if it is this punctuation.
    pub fn take(&mut self, punctuation: u8) -> Result<bool, Diagnostic> {
        let found = self.token == Token::Punctuation(punctuation);
        if found {
            self.advance()?;
        }
        Ok(found)
    }

    pub fn advance(&mut self) -> Result<(), Diagnostic> {
        self.start = self.past_blanks(self.end)?;
        let rest = &self.text[self.start..];
        let (token, length) = match rest.as_bytes() {
            [] => (Token::End, 0),
            [b'-', b'>', ..] => (Token::Arrow, 2),
            [b'-', b'-', ..] => (Token::UndirectedEdge, 2),
            [mark @ (b'{' | b'}' | b'[' | b']' | b';' | b',' | b'=' | b':'), ..] => {
                (Token::Punctuation(*mark), 1)
            }
            [b'"', ..] => {
                let length = self.strings_end()? - self.start;
                (Token::Id(Id::Quoted(&rest[..length])), length)
            }
            [b'<', ..] => {
                let length =
                    html_length(rest).ok_or_else(|| self.error("this `<` is never closed"))?;
                (Token::Id(Id::Html(&rest[1..length - 1])), length)
            }
            [first, others @ ..] if is_bare(*first) || *first == b'-' => {
                let length = 1 + others.iter().take_while(|&&byte| is_bare(byte)).count();
                (Token::Id(Id::Bare(&rest[..length])), length)
            }
            _ => {
                let found = quoted(&rest[..1]);
                return Err(self.error(format!("{found} may only stand inside double quotes")));
            }
        };
        self.token = token;
        self.end = self.start + length;
        Ok(())
    }

    fn past_blanks(&self, mut offset: usize) -> Result<usize, Diagnostic> {
        loop {
            let rest = self.text[offset..].trim_start();
            offset = self.text.len() - rest.len();
            offset += match rest.as_bytes() {
                [b'#', ..] | [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
                [b'/', b'*', ..] => {
                    let unclosed = || {
                        Diagnostic::new("this comment is never closed").at_offset(self.text, offset)
                    };
                    rest[2..].find("*/").ok_or_else(unclosed)? + 4
                }
                _ => return Ok(offset),
            };
        }
    }

    fn strings_end(&self) -> Result<usize, Diagnostic> {
        let mut end = self.start;
        loop {
            end += string_length(&self.text[end..])
                .ok_or_else(|| self.error("this `\"` is never closed"))?;
            let after_plus = self.text[end..].trim_start().strip_prefix('+').map(str::trim_start);
            match after_plus.filter(|rest| rest.starts_with('"')) {
                Some(rest) => end = self.text.len() - rest.len(),
                None => return Ok(end),
            }
        }
    }
}

fn is_bare(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | 0x80..)
}

fn string_length(text: &str) -> Option<usize> {
    let mut offset = 1;
    loop {
        match text.as_bytes().get(offset)? {
            b'"' => return Some(offset + 1),
            b'\\' => offset += 2,
            _ => offset += 1,
        }
    }
}

fn html_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let closing = text.bytes().position(|byte| {
        depth += i64::from(byte == b'<') - i64::from(byte == b'>');
        depth == 0
    });
    closing.map(|offset| offset + 1)
}
