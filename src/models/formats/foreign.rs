//! Formats that are not read. Nearly any text would pass for traces, so they are refused by name.

use super::text::uncommented_lines;

/// A format of automata that its first words give away.
pub(super) fn model_format(text: &str) -> Option<&'static str> {
    let mut lines = uncommented_lines(text).map(|(_, line)| line);
    let first = lines.next()?;
    let mut words = first.split_whitespace();
    let (word, next_word) = (words.next()?, words.next());
    let is_section = |name: &&str| word.split('-').next() == Some(*name);
    let is_state = first.starts_with('[') && first.ends_with(']');
    match (word, next_word) {
        _ if ["@NFA", "@DFA", "@AFA", "@NFT", "@NTA"].iter().any(is_section) => {
            Some("an automaton of Mata, VATA or FAdo")
        }
        _ if word.starts_with("HOA:") => Some("an automaton in the Hanoi format"),
        ("Ops", _) if text.contains("\nTransitions") => Some("an automaton in Timbuk"),
        ("(START)", Some("|-")) => Some("an automaton of Grail"),
        _ if is_state && lines.any(|line| line.contains("]->[")) => Some("an automaton in BA"),
        ("@startuml", _) => Some("a PlantUML diagram"),
        ("stateDiagram" | "stateDiagram-v2", None)
        | ("graph" | "flowchart", Some("LR" | "RL" | "TB" | "TD" | "BT")) => {
            Some("a Mermaid diagram")
        }
        ("MODULE", Some("main")) => Some("a model in SMV"),
        ("never", Some("{")) => Some("a never claim in Promela"),
        ("sort" | "act" | "proc", _) if text.contains("\ninit ") && text.contains(';') => {
            Some("an mCRL2 process")
        }
        _ => None,
    }
}

/// Any other format. A table may start in the same way, so this is asked last.
pub(super) fn other_format(text: &str) -> Option<&'static str> {
    let (_, first) = uncommented_lines(text).next()?;
    match first.split_whitespace().next()? {
        "dfa" | "mealy" if text.contains('{') => Some("AutomataLib's TAF"),
        ".i" | ".model" | ".start_kiss" => Some("KISS2 or BLIF"),
        "<?xml" => Some("damaged XML"),
        _ if first.starts_with('{') => Some("JSON with comments or unquoted keys"),
        _ if first.starts_with("```") => Some("a file inside a Markdown fence"),
        "[" => Some("a JSON list"),
        word if ["[[", "[{", "[\""].iter().any(|s| word.starts_with(s)) => Some("a JSON list"),
        _ => None,
    }
}
