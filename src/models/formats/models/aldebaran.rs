//! The Aldebaran format of CADP and mCRL2: a header, then `(source, "label", target)` a line.
//!
//! It has labelled transitions and nothing else. We write acceptance and Moore outputs as loops
//! with reserved labels, and read them back.

use super::split_answer;
use crate::base::diagnostic::{Diagnostic, counted, quoted};
use crate::models::automata::{Graph, Nfa, StateId};
use crate::models::formats::draft::{Draft, NamedModel};
use crate::models::formats::text::numbered_lines;
use crate::models::formats::{Content, ModelKind, ReadOptions, entities};

const ACCEPT: &str = "<accept>";
const OUTPUT: &str = "<output> ";
/// CADP and mCRL2 call the internal step so.
const INTERNAL: [&str; 2] = ["i", "tau"];

pub(crate) fn is_aldebaran(text: &str) -> bool {
    text.trim_start().strip_prefix("des").is_some_and(|rest| rest.trim_start().starts_with('('))
}

pub(crate) fn read(
    text: &str,
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    let (number, header) = numbered_lines(text).next().unwrap_or((1, ""));
    let (initial, transitions, states) = (header.strip_prefix("des").and_then(triple))
        .and_then(|(initial, middle, states)| Some((initial, middle.parse().ok()?, states)))
        .ok_or_else(|| {
            Diagnostic::new("expected `des (initial state, transitions, states)`").on_line(number)
        })?;
    let mut draft = Draft::default();
    // States without transitions keep their numbers, unless the count is beyond belief.
    let numbered = if states <= text.len() { states } else { 0 };
    for state in 0..numbered {
        draft.new_state(state.to_string())?;
    }
    let state = |draft: &mut Draft, number: usize| {
        if number < numbered { Ok(StateId::new(number)) } else { draft.state(number.to_string()) }
    };
    draft.marked = vec![state(&mut draft, initial)?];
    let mut rows = Vec::new();
    for (number, line) in numbered_lines(text).skip(1) {
        let (source, label, target) = triple(line).ok_or_else(|| {
            let message = format!("expected `(state, label, state)`, but found {}", quoted(line));
            Diagnostic::new(message).on_line(number)
        })?;
        let label = label.strip_prefix('"').and_then(|l| l.strip_suffix('"')).unwrap_or(label);
        rows.push((state(&mut draft, source)?, label, state(&mut draft, target)?));
    }
    for (declared, found, noun) in
        [(transitions, rows.len(), "transition"), (states, draft.states().len(), "state")]
    {
        if declared != found {
            let declared = counted(declared, noun);
            warnings.push(format!("the header says {declared}, but the file has {found}"));
        }
    }
    let kind = options.kind.unwrap_or_else(|| guess_kind(&rows, warnings));
    match kind {
        ModelKind::Fsa => fsa(draft, &rows, options, warnings),
        ModelKind::Mealy => mealy(draft, &rows, options, warnings),
        ModelKind::Moore => moore(draft, &rows, options, warnings),
    }
}

type Row<'a> = (StateId, &'a str, StateId);

/// The middle may have commas and quotes of its own, so the ends are cut off it.
fn triple(text: &str) -> Option<(usize, &str, usize)> {
    let (first, rest) = text.trim().strip_prefix('(')?.strip_suffix(')')?.split_once(',')?;
    let (middle, last) = rest.rsplit_once(',')?;
    Some((first.trim().parse().ok()?, middle.trim(), last.trim().parse().ok()?))
}

fn guess_kind(rows: &[Row], warnings: &mut Vec<String>) -> ModelKind {
    if rows.iter().any(|(source, label, target)| source == target && label.starts_with(OUTPUT)) {
        ModelKind::Moore
    } else if !rows.is_empty() && rows.iter().all(|(_, label, _)| label.contains(" / ")) {
        warnings.push(
            "every label has the form `input / output`, so this was read as a Mealy machine; \
             set the option `kind` to `fsa` to keep the labels whole"
                .to_owned(),
        );
        ModelKind::Mealy
    } else {
        ModelKind::Fsa
    }
}

fn fsa(
    mut draft: Draft,
    rows: &[Row],
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    let hides_internal = options.hide.as_deref() != Some(ReadOptions::NONE);
    let mut internal = None;
    for &(source, label, target) in rows {
        if label == ACCEPT && source == target {
            draft.accepting.push(source);
        } else if hides_internal && INTERNAL.contains(&label) {
            internal = Some(label);
            draft.connect(source, None, target)?;
        } else {
            let symbol = draft.labels.intern(&entities::decode(label));
            draft.connect(source, Some(symbol), target)?;
        }
    }
    if let Some(label) = internal {
        warnings.push(format!(
            "`{label}` was read as an internal step; set the option `hide` to `none` if it is a label"
        ));
    }
    if draft.accepting.is_empty() {
        draft.accept_all("Aldebaran does not mark accepting states", options, warnings);
    }
    draft.into_fsa(options, warnings)
}

fn mealy(
    mut draft: Draft,
    rows: &[Row],
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    for &(source, label, target) in rows {
        let (input, output) = (label.split_once(" / ").or_else(|| split_answer(label)))
            .ok_or_else(|| Diagnostic::new(format!("{} is not `input / output`", quoted(label))))?;
        let answer = draft.input_output(&entities::decode(input), &entities::decode(output));
        draft.answer(source, answer, target)?;
    }
    draft.into_mealy(options, warnings)
}

fn moore(
    mut draft: Draft,
    rows: &[Row],
    options: &ReadOptions,
    warnings: &mut Vec<String>,
) -> Result<NamedModel, Diagnostic> {
    let mut loops = vec![Vec::new(); draft.states().len()];
    for &(source, label, target) in rows {
        if let Some(output) = label.strip_prefix(OUTPUT).filter(|_| source == target) {
            loops[source.index()].push(draft.outputs.intern(&entities::decode(output)));
        } else {
            let symbol = draft.labels.intern(&entities::decode(label));
            draft.connect(source, Some(symbol), target)?;
        }
    }
    if let Some(state) = draft.states().find(|state| loops[state.index()].len() != 1) {
        let state = draft.name(state);
        return Err(Diagnostic::new(format!("state {state} needs exactly one loop `{OUTPUT}…`")));
    }
    draft.into_moore(loops.concat(), options, warnings)
}

/// `None` for traces.
pub(crate) fn write(content: &Content) -> Option<String> {
    let mut file = Lines::default();
    let (initial, states) = match content {
        Content::Fsa(nfa) => file.automaton(nfa),
        Content::Mealy(mealy) => {
            let steps = mealy.to_nfa_spelled(|i, o| format!("{} / {}", escaped(i), escaped(o)));
            file.graph(steps.graph(), &steps.alphabet().labels().collect::<Vec<_>>());
            (mealy.initial(), mealy.state_count())
        }
        Content::Moore(moore) => {
            file.graph(moore.graph(), &moore.inputs().labels().map(escaped).collect::<Vec<_>>());
            for state in moore.graph().states() {
                let output = escaped(moore.outputs().label(moore.output(state)));
                file.add(state, &format!("{OUTPUT}{output}"), state);
            }
            (moore.initial(), moore.graph().state_count())
        }
        Content::Traces(_) => return None,
    };
    Some(format!("des ({},{},{states})\n{}", initial.0, file.count, file.text))
}

/// What other tools will find in the file that the model did not have.
pub(crate) fn additions(content: &Content) -> Vec<String> {
    let mut notes = Vec::new();
    match content {
        Content::Fsa(nfa) => {
            if !all_accept(nfa) {
                notes.push(format!(
                    "Aldebaran has no accepting states, so each is marked by a loop `{ACCEPT}`"
                ));
            }
            if nfa.initial().len() != 1 {
                notes.push("Aldebaran has one initial state, so a new one was added".to_owned());
            }
        }
        Content::Moore(_) => {
            notes.push(format!("Aldebaran has no outputs, so each is a loop `{OUTPUT}…`"));
        }
        Content::Mealy(_) | Content::Traces(_) => {}
    }
    notes
}

fn all_accept(nfa: &Nfa) -> bool {
    !nfa.initial().is_empty() && nfa.accepting_states().count() == nfa.state_count()
}

fn escaped(label: &str) -> String {
    let is_reserved = label == ACCEPT || label.starts_with(OUTPUT);
    let could_split = format!(" {label} ").contains(" / ");
    // mCRL2 takes a label as a multi-action: it sorts the parts between bars, and refuses a bar at
    // the end or a bracket that closes nothing.
    let has_loose_bracket = !brackets_match(label);
    entities::encode(label, |c| match c {
        '<' => is_reserved,
        'i' | 't' => INTERNAL.contains(&label),
        '/' => could_split,
        '(' | ')' => has_loose_bracket,
        _ => matches!(c, '"' | '\n' | '|'),
    })
}

fn brackets_match(label: &str) -> bool {
    let depth = label.chars().try_fold(0usize, |depth, character| match character {
        '(' => Some(depth + 1),
        ')' => depth.checked_sub(1),
        _ => Some(depth),
    });
    depth == Some(0)
}

#[derive(Default)]
struct Lines {
    text: String,
    count: usize,
}

impl Lines {
    fn add(&mut self, source: StateId, label: &str, target: StateId) {
        self.text += &format!("({},\"{label}\",{})\n", source.0, target.0);
        self.count += 1;
    }

    fn graph(&mut self, graph: &Graph, labels: &[impl AsRef<str>]) {
        for (source, symbol, target) in graph.transitions() {
            self.add(source, labels[symbol.index()].as_ref(), target);
        }
    }

    /// Gives the initial state and the number of states.
    fn automaton(&mut self, nfa: &Nfa) -> (StateId, usize) {
        let labels: Vec<_> = nfa.alphabet().labels().map(escaped).collect();
        self.graph(nfa.graph(), &labels);
        let (mut states, mut accepting) =
            (nfa.state_count(), Vec::from_iter(nfa.accepting_states()));
        let mut new_state = || {
            states += 1;
            StateId::new(states - 1)
        };
        let initial = if let &[only] = nfa.initial() {
            only
        } else {
            let (start, mut edges) = (new_state(), Vec::new());
            nfa.graph().collect_edges(nfa.initial(), &mut edges);
            edges
                .iter()
                .for_each(|edge| self.add(start, &labels[edge.symbol.index()], edge.target));
            accepting.extend(nfa.any_accepting(nfa.initial()).then_some(start));
            start
        };
        if !all_accept(nfa) {
            // With no loop at all, the file would say that every state accepts.
            if accepting.is_empty() {
                accepting.push(new_state());
            }
            accepting.into_iter().for_each(|state| self.add(state, ACCEPT, state));
        }
        (initial, states)
    }
}
