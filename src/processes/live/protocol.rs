//! The requests that an adapter gets, and the answers that it may give.

use std::io::ErrorKind;
use std::time::{Duration, Instant};

use super::Options;
use super::address::Endpoint;
use super::link::{self, Link};
use crate::base::diagnostic::{grouped, quoted};
use crate::learning::MAX_INPUTS;
use crate::models::automata::Alphabet;

const VERSION: u32 = 1;
/// How much of an adapter's own error is shown.
const LONGEST_ERROR: usize = 500;

/// What an adapter says of its system.
#[derive(Clone, Debug, Default)]
pub(super) struct Greeting {
    pub name: String,
    pub inputs: Alphabet,
    /// How many it can hold at once.
    pub checkpoints: usize,
    /// Whether an input may come with values, as in `pay(coin = 2)`.
    pub takes_parameters: bool,
    /// Only a Moore machine has an output before any input.
    pub first_output: Option<String>,
}

impl Greeting {
    pub fn is_of_same_system(&self, other: &Self) -> bool {
        self.name == other.name
            && self.first_output == other.first_output
            && self.inputs.len() == other.inputs.len()
            && !self.inputs.translation_to(&other.inputs).contains(&None)
    }
}

/// An error is its cause in words.
pub(super) struct Connection {
    link: Box<dyn Link>,
    timeout: Duration,
    end: Option<Instant>,
    /// After a fault, a late answer could be taken for that of the next request.
    fault: Option<String>,
}

impl Connection {
    pub fn open(endpoint: &Endpoint, options: &Options) -> Result<Self, String> {
        let Options { timeout, end, .. } = *options;
        Ok(Self { link: link::open(endpoint, deadline(timeout, end))?, timeout, end, fault: None })
    }

    pub fn greet(&mut self) -> Result<Greeting, String> {
        let mut greeting = Greeting::default();
        let mut has_checkpoints = false;
        let first = self.exchange(&format!("hello {VERSION}\n"))?;
        match split(&first) {
            ("system", name) if !name.is_empty() => name.clone_into(&mut greeting.name),
            _ => return Err(self.unexpected(&first, "`system NAME`")),
        }
        loop {
            let line = self.exchange("")?;
            match split(&line) {
                ("input", label) if greeting.inputs.symbol(label).is_some() => {
                    return Err(format!("the adapter names the input {} twice", quoted(label)));
                }
                ("input", _) if greeting.inputs.len() == MAX_INPUTS => {
                    return Err(format!("a system has at most {} inputs", grouped(MAX_INPUTS)));
                }
                ("input", label) if !label.is_empty() => _ = greeting.inputs.intern(label),
                ("checkpoints", count) if !std::mem::replace(&mut has_checkpoints, true) => {
                    let count = count.parse();
                    greeting.checkpoints =
                        count.map_err(|_| self.unexpected(&line, "`checkpoints NUMBER`"))?;
                }
                ("initial", output) if greeting.first_output.is_none() => {
                    greeting.first_output = Some(output.to_owned());
                }
                ("parameters", "") => greeting.takes_parameters = true,
                ("ready", "") if !greeting.inputs.is_empty() => return Ok(greeting),
                _ => return Err(self.unexpected(&line, "`input LABEL`, and at last `ready`")),
            }
        }
    }

    /// `None` if the system has no transition.
    pub fn step(&mut self, input: &str) -> Result<Option<String>, String> {
        let line = self.exchange(&format!("step {input}\n"))?;
        match split(&line) {
            ("output", label) => Ok(Some(label.to_owned())),
            ("none", "") => Ok(None),
            _ => Err(self.unexpected(&line, "`output TEXT` or `none`")),
        }
    }

    pub fn reset(&mut self) -> Result<(), String> {
        self.order("reset")
    }

    pub fn save(&mut self, slot: usize) -> Result<(), String> {
        self.order(&format!("save {slot}"))
    }

    pub fn restore(&mut self, slot: usize) -> Result<(), String> {
        self.order(&format!("restore {slot}"))
    }

    fn order(&mut self, request: &str) -> Result<(), String> {
        let answer = self.exchange(&format!("{request}\n"));
        answer
            .and_then(
                |line| if line == "ok" { Ok(()) } else { Err(self.unexpected(&line, "`ok`")) },
            )
            .map_err(|cause| format!("`{request}` failed: {cause}"))
    }

    fn exchange(&mut self, request: &str) -> Result<String, String> {
        if let Some(fault) = &self.fault {
            return Err(fault.clone());
        }
        let deadline = deadline(self.timeout, self.end);
        self.link.exchange(request, deadline).map_err(|error| {
            let cause = match error.kind() {
                ErrorKind::TimedOut | ErrorKind::WouldBlock if Some(deadline) == self.end => {
                    "the time for this run is up".to_owned()
                }
                ErrorKind::TimedOut | ErrorKind::WouldBlock => {
                    let hint = if request.starts_with("hello") {
                        "; does it flush each line?"
                    } else {
                        ""
                    };
                    format!("the adapter gave no answer in {} s{hint}", self.timeout.as_secs_f64())
                }
                ErrorKind::InvalidData => format!("the adapter sent {error}"),
                _ => format!("the connection was lost ({error})"),
            };
            self.fault.insert(cause).clone()
        })
    }

    fn unexpected(&mut self, line: &str, expected: &str) -> String {
        let cause = match split(line) {
            ("error", text) => {
                let text: String = text.chars().take(LONGEST_ERROR).collect();
                format!("the adapter reports an error ({})", text.replace(char::is_control, " "))
            }
            _ => format!("the adapter sent {} instead of {expected}", quoted(line)),
        };
        self.fault.insert(cause).clone()
    }
}

fn deadline(timeout: Duration, end: Option<Instant>) -> Instant {
    let deadline = Instant::now() + timeout;
    end.map_or(deadline, |end| end.min(deadline))
}

/// The first word, and all that follows the space after it.
fn split(line: &str) -> (&str, &str) {
    line.split_once(' ').unwrap_or((line, ""))
}
