//! A model as a Mermaid state diagram, for Markdown pages. It is not read back.

use crate::models::automata::Moore;
use crate::models::formats::Content;

/// `None` for traces.
pub(crate) fn write(content: &Content) -> Option<String> {
    if let Content::Moore(moore) = content {
        return Some(of_moore(moore));
    }
    let graph = content.drawable()?;
    let mut text = String::from("stateDiagram-v2\n");
    text.extend(graph.initial().iter().map(|state| format!("  [*] --> s{}\n", state.0)));
    for (source, symbol, target) in graph.transitions() {
        let label = escaped(graph.alphabet().label(symbol));
        text += &format!("  s{} --> s{}: {label}\n", source.0, target.0);
    }
    if let Content::Fsa(nfa) = content {
        text.extend(nfa.accepting_states().map(|state| format!("  s{} --> [*]\n", state.0)));
    }
    Some(text)
}

fn of_moore(moore: &Moore) -> String {
    let mut text = format!("stateDiagram-v2\n  [*] --> s{}\n", moore.initial().0);
    for state in moore.graph().states() {
        let output = escaped(moore.outputs().label(moore.output(state)));
        text += &format!("  s{0}: s{0} / {output}\n", state.0);
    }
    for (source, input, target) in moore.graph().transitions() {
        let label = escaped(moore.inputs().label(input));
        text += &format!("  s{} --> s{}: {label}\n", source.0, target.0);
    }
    text
}

/// Mermaid takes a label for Markdown and HTML, and looks in it for statements such as
/// `direction LR`. So all but letters, digits and a few signs become codes.
fn escaped(label: &str) -> String {
    let hides_statement = label.to_lowercase().contains("direction");
    let spell = |character: char| match character {
        '/' | '.' | ',' | '(' | ')' => character.to_string(),
        ' ' if !hides_statement => character.to_string(),
        _ if character.is_alphanumeric() => character.to_string(),
        _ => format!("#{};", u32::from(character)),
    };
    if label.trim().is_empty() { "#32;".to_owned() } else { label.chars().map(spell).collect() }
}
