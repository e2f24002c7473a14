//! Logs of free text, one event a line, taken apart by regular expressions as in Synoptic.

use std::collections::HashMap;
use std::time::Duration;

use regex::Regex;

use super::log_pattern::{Parts, Pattern, compile};
use super::numbered_lines;
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, counted};
use crate::models::automata::{Alphabet, Symbol, TraceSet, Words, checked_step_label};
use crate::models::formats::footprint::{Footprint, LogCounts};
use crate::models::formats::origins::Origins;
use crate::models::formats::{ReadOptions, size_text};

// Matching takes time in proportion to both the expression and the text, and users choose both.
const MAX_PATTERNS: usize = 32;
const MAX_LINE_BYTES: usize = 32 * 1024;
const MAX_TIME: Duration = Duration::from_secs(60);

/// The separator that stands for blank lines, which no expression may match.
const BLANK: &str = "blank";

/// A line of dashes is no trace, so it must stand between traces.
fn is_rule(line: &str) -> bool {
    line.len() > 1 && (line.bytes().all(|b| b == b'-') || line.bytes().all(|b| b == b'='))
}

pub(crate) fn has_rules(text: &str) -> bool {
    numbered_lines(text).any(|(_, line)| is_rule(line))
}

fn patterns(options: &ReadOptions) -> Result<Vec<Pattern>, Diagnostic> {
    let text = options.pattern.as_deref().unwrap_or(".+");
    let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
    if !(1..=MAX_PATTERNS).contains(&lines.len()) {
        let message = format!("give from 1 to {MAX_PATTERNS} expressions that are not empty");
        return Err(Diagnostic::new(message).in_field("pattern"));
    }
    lines.into_iter().map(|line| Pattern::new(line, options)).collect()
}

enum Separator {
    Rules,
    Blank,
    Matching(Regex),
}

impl Separator {
    fn new(options: &ReadOptions) -> Result<Self, Diagnostic> {
        Ok(match options.separator.as_deref() {
            None => Self::Rules,
            Some(BLANK) => Self::Blank,
            Some(text) => {
                // Alone first, so that errors quote what the user wrote.
                compile(text, "separator")?;
                Self::Matching(compile(&format!("^(?:{text})$"), "separator")?)
            }
        })
    }

    fn matches(&self, line: &str) -> bool {
        match self {
            Self::Rules => is_rule(line),
            Self::Blank => line.is_empty(),
            Self::Matching(regex) => regex.is_match(line),
        }
    }
}

pub(crate) fn read(
    text: &str,
    options: &ReadOptions,
    footprint: &Footprint,
    origins: &mut Origins,
    warnings: &mut Vec<String>,
) -> Result<TraceSet, Diagnostic> {
    let patterns = patterns(options)?;
    let separator = Separator::new(options)?;
    let budget = Budget::new(MAX_TIME, usize::MAX);
    let mut alphabet = Alphabet::default();
    let mut traces = Vec::<Vec<Symbol>>::new();
    // A separator ends every case, so each is known by its name and its part of the file.
    let (mut cases, mut part) = (HashMap::new(), 0usize);
    let mut unmatched = None;
    for (number, line) in (1..).zip(text.lines()) {
        let fault = |message: String| Diagnostic::new(message).on_line(number);
        if line.len() > MAX_LINE_BYTES {
            return Err(fault(format!("the line is longer than {}", size_text(MAX_LINE_BYTES))));
        }
        if separator.matches(line.trim()) {
            part += 1;
            continue;
        } else if line.trim().is_empty() {
            continue;
        }
        // An event is only a symbol here, which takes less than its line.
        let counts = LogCounts { cases: cases.len(), events: 0, times: 0, labels: alphabet.len() };
        footprint.check_log(counts)?;
        let mut found = None;
        for pattern in &patterns {
            budget.spend(line.len() * MAX_PATTERNS).map_err(|_| {
                fault(format!("matching has taken {} s; simplify the pattern", MAX_TIME.as_secs()))
            })?;
            found = found.or_else(|| pattern.split(line));
        }
        match found {
            None => unmatched.get_or_insert((number, 0)).1 += 1,
            Some(parts) if parts.activity.is_empty() => {
                return Err(fault("the pattern gives an empty label here".to_owned()));
            }
            Some(Parts { case, activity, output }) => {
                let step = output.map(|output| checked_step_label(&activity, &output));
                let step = step.transpose().map_err(|error| error.on_line(number))?;
                let index = *cases.entry((part, case)).or_insert_with_key(|(_, case)| {
                    origins.positive.add_case(case);
                    origins.positive.add_line(number);
                    traces.push(Vec::new());
                    traces.len() - 1
                });
                traces[index].push(alphabet.intern(step.as_deref().unwrap_or(&activity)));
            }
        }
    }
    if traces.is_empty() {
        return Err(Diagnostic::new("no line of the log matches").in_field("pattern"));
    }
    if let Some((first, count)) = unmatched {
        let lines = counted(count, "line");
        warnings.push(format!("skipped {lines} that no pattern matches, from line {first} on"));
    }
    if options.separator.is_some() && part == 0 {
        warnings.push("the option `separator` has no effect, since no line matches it".to_owned());
    }
    if matches!(separator, Separator::Rules) && part > 0 {
        warnings.push(
            "lines such as `--` were taken to separate traces, with one event a line between \
             them; set the option `separator`, or the option `format` to `lines`, if not"
                .to_owned(),
        );
    } else if part == 0 && patterns.iter().all(|pattern| !pattern.has_case()) {
        warnings.push(
            "the whole log is one trace; set the option `separator`, or the option `case` \
             to a group of the pattern, to split it"
                .to_owned(),
        );
    }
    let mut words = Words::default();
    traces.into_iter().for_each(|trace| words.push(trace));
    Ok(TraceSet::observed(words, &alphabet))
}
