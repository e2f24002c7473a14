//! Formats for models, apart from DOT and our own JSON.

pub(super) mod aldebaran;
pub(super) mod arrows;
pub(super) mod dice;
pub(super) mod flexfringe;
pub(super) mod fsmlib;
pub(super) mod graphml;
pub(super) mod jflap;
pub(super) mod mcrl2;
pub(super) mod mermaid;
pub(super) mod pautomac;

use crate::base::diagnostic::quoted;
pub(super) use crate::models::automata::{is_unclear_split, split_answer};

/// How drawings spell a transition that reads nothing.
pub(super) const EMPTY_LABELS: &[&str] = &[
    "",
    "ε",
    "ϵ",
    "ɛ",
    "Ɛ",
    "𝜀",
    "𝜖",
    "λ",
    "𝜆",
    "<eps>",
    "@epsilon",
    r"\epsilon",
    r"\lambda",
    r"\varepsilon",
    r"$\epsilon$",
    r"$\varepsilon$",
    r"$\lambda$",
];

/// Warns of the first label whose split is unclear.
pub(super) fn note_unclear_split<'a>(
    mut labels: impl Iterator<Item = &'a str>,
    warnings: &mut Vec<String>,
) {
    if let Some((label, (input, output))) =
        labels.find(|label| is_unclear_split(label)).and_then(|l| Some((l, split_answer(l)?)))
    {
        warnings.push(format!(
            "{} was split into the input {} and the output {}; write ` / ` once to split \
             elsewhere, or set the option `kind` to `fsa` to keep labels whole",
            quoted(label),
            quoted(input),
            quoted(output)
        ));
    }
}
