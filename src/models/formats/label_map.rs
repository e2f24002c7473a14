//! Renaming labels, where two files spell one event differently.

use std::sync::Arc;

use super::Content;
use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::models::automata::{
    Alphabet, Graph, Mealy, MealyEdge, Moore, Nfa, Symbol, TraceSet, Transition, Weighted, Words,
};
use crate::models::equivalence::Model;

pub(super) const ARROW: &str = "=>";

/// New names for labels. Those that it does not list keep theirs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LabelMap {
    from: Alphabet,
    to: Vec<String>,
}

impl LabelMap {
    /// Reads one `from => to` a line. A side in double quotes is a JSON string.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        let mut map = Self::default();
        for (number, line) in super::text::numbered_lines(text) {
            // Real labels start with `#`, so only a line with no arrow can be a comment.
            if line.starts_with('#') && !line.contains(ARROW) {
                continue;
            }
            let fault = |message: String| Diagnostic::new(message).on_line(number);
            let (from, to) = entry(line).ok_or_else(|| {
                fault(format!("expected `from {ARROW} to`, but found {}", quoted(line)))
            })?;
            match map.to.get(map.from.intern(&from).index()) {
                None => map.to.push(to),
                Some(earlier) if *earlier == to => {}
                Some(earlier) => {
                    let (from, earlier) = (quoted(&from), quoted(earlier));
                    return Err(fault(format!("{from} is mapped to {earlier} already")));
                }
            }
        }
        Ok(map)
    }

    /// No label may come twice on the left.
    pub(super) fn from_pairs<'a>(pairs: impl Iterator<Item = (&'a str, String)>) -> Self {
        let (from, to): (Vec<_>, _) = pairs.unzip();
        Self { from: from.into_iter().collect(), to }
    }

    /// The labels that it renames.
    pub(super) fn sources(&self) -> &Alphabet {
        &self.from
    }

    /// The automaton with its labels renamed. Several labels may become one.
    pub fn apply(&self, nfa: &Nfa, warnings: &mut Vec<String>) -> Nfa {
        self.note_unused(&[nfa.alphabet()], "the model does", warnings);
        self.rename(nfa)
    }

    pub(super) fn rename(&self, nfa: &Nfa) -> Nfa {
        let (alphabet, renamed) = self.renamed(nfa.alphabet());
        nfa.with_transitions(alphabet, &relabelled(nfa.graph(), &renamed))
    }

    /// The weights of labels that become one are added up.
    pub fn rename_weighted(&self, weighted: &Weighted) -> Weighted {
        let (alphabet, renamed) = self.renamed(weighted.nfa().alphabet());
        weighted.relabelled(alphabet, &renamed)
    }

    /// As [`LabelMap::apply`]. A machine has both its inputs and its outputs renamed.
    pub fn apply_to_model(&self, model: Model, warnings: &mut Vec<String>) -> Content {
        let mut rename = |inputs: &Alphabet, outputs: &Alphabet| {
            self.note_unused(&[inputs, outputs], "the model does", warnings);
            (self.renamed(inputs), self.renamed(outputs))
        };
        match model {
            Model::Fsa(nfa) => Content::Fsa(self.apply(nfa, warnings)),
            Model::Mealy(mealy) => {
                let ((inputs, input), (outputs, output)) = rename(mealy.inputs(), mealy.outputs());
                let edges = mealy.transitions().map(|(source, edge)| {
                    let (input, output) = (input[edge.input.index()], output[edge.output.index()]);
                    (source, MealyEdge { input, output, ..edge })
                });
                let (states, initial) = (mealy.state_count(), mealy.initial());
                Content::Mealy(Mealy::new(inputs, outputs, states, initial, edges.collect()))
            }
            Model::Moore(moore) => {
                let ((inputs, input), (outputs, output)) = rename(moore.inputs(), moore.outputs());
                let shown = moore.graph().states().map(|state| output[moore.output(state).index()]);
                let edges = relabelled(moore.graph(), &input);
                Content::Moore(Moore::new(
                    inputs,
                    outputs,
                    moore.initial(),
                    shown.collect(),
                    &edges,
                ))
            }
        }
    }

    /// As [`LabelMap::apply`], for sets of traces that belong together.
    pub(crate) fn apply_to_traces(&self, sets: Vec<&mut TraceSet>, warnings: &mut Vec<String>) {
        let alphabets = Vec::from_iter(sets.iter().map(|set| &*set.alphabet));
        self.note_unused(&alphabets, "the traces do", warnings);
        for set in sets {
            let (alphabet, renamed) = self.renamed(&set.alphabet);
            let rename = |words: &Words| {
                let mut all = Words::default();
                words.iter().for_each(|word| all.push(word.iter().map(|it| renamed[it.index()])));
                all
            };
            *set = TraceSet {
                alphabet,
                positive: rename(&set.positive),
                negative: rename(&set.negative),
            };
        }
    }

    /// `owner_does` is such as `the model does`.
    fn note_unused(&self, alphabets: &[&Alphabet], owner_does: &str, warnings: &mut Vec<String>) {
        let is_unused = |label: &&str| alphabets.iter().all(|known| known.symbol(label).is_none());
        let mut unused = self.from.labels().filter(is_unused);
        if let Some(first) = unused.next() {
            warnings.push(format!(
                "the label map renames {} that {owner_does} not have, such as {}",
                counted(1 + unused.count(), "label"),
                quoted(first)
            ));
        }
    }

    /// The new alphabet, and the new symbol for each old one.
    fn renamed(&self, old: &Alphabet) -> (Arc<Alphabet>, Vec<Symbol>) {
        let mut alphabet = Alphabet::default();
        let renamed = (old.labels())
            .map(|label| self.from.symbol(label).map_or(label, |entry| &self.to[entry.index()]))
            .map(|label| alphabet.intern(label))
            .collect();
        (Arc::new(alphabet), renamed)
    }
}

fn relabelled(graph: &Graph, renamed: &[Symbol]) -> Vec<Transition> {
    graph.transitions().map(|(from, symbol, to)| (from, renamed[symbol.index()], to)).collect()
}

fn entry(line: &str) -> Option<(String, String)> {
    let mut strings = serde_json::Deserializer::from_str(line).into_iter::<String>();
    let (from, to) = match line.starts_with('"').then(|| strings.next()).flatten() {
        Some(from) => (from.ok()?, line[strings.byte_offset()..].trim().strip_prefix(ARROW)?),
        None => {
            let (from, to) = line.split_once(ARROW).filter(|(from, _)| !from.is_empty())?;
            (from.trim().to_owned(), to)
        }
    };
    match to.trim() {
        to if to.starts_with('"') => Some((from, serde_json::from_str(to).ok()?)),
        to if to.is_empty() || to.contains(ARROW) => None,
        to => Some((from, to.to_owned())),
    }
}

pub(super) fn spelled(label: &str) -> String {
    let is_plain = label.trim() == label
        && !(label.is_empty() || label.starts_with('"') || label.contains(ARROW))
        && !label.contains(char::is_control);
    if is_plain { label.to_owned() } else { serde_json::Value::from(label).to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::models::automata::testing::nfa;

    #[test]
    fn labels_are_renamed_at_once_and_may_merge() {
        let map = LabelMap::parse("# swap\na => b\n\nb=>a\n\"c => d\" => \"a\"\nz => y").unwrap();
        let mut warnings = Vec::new();
        let model = nfa(&[(0, "a", 1), (1, "b", 2), (1, "c => d", 2), (2, "e", 0)], &[2]);
        let expected = nfa(&[(0, "b", 1), (1, "a", 2), (2, "e", 0)], &[2]);
        assert_eq!(map.apply(&model, &mut warnings), expected);
        assert!(warnings[0].ends_with("1 label that the model does not have, such as `z`"));
        assert_eq!(LabelMap::parse("").unwrap().apply(&model, &mut warnings), model);
    }

    #[test]
    fn faulty_entries_name_their_line() {
        for text in ["a => b\na => c", "\na -> b", "\n=> b", "\na =>", "\na => b => c"] {
            assert_eq!(LabelMap::parse(text).unwrap_err().line, Some(2), "{text}");
        }
    }
}
