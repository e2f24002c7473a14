//! For a terminal. The two outputs stand one above the other, since real ones are long.

use super::wording::{answers, cause, extent, place, rows, state_pair, verdict, word};
use crate::base::diagnostic::counted;
use crate::models::equivalence::{Comparison, Run};

/// Further differences that a terminal shows.
const DIFFERENCES_SHOWN: usize = 10;

/// The verdict, the counterexample step by step, and the differences by cause.
pub fn comparison_text(comparison: &Comparison) -> String {
    let verdict = visible(&verdict(comparison));
    match comparison.equivalent {
        true => verdict,
        false => format!("{verdict}\n\n{}", differences_text(comparison)),
    }
}

/// The same without the verdict, for models that differ.
pub(crate) fn differences_text(comparison: &Comparison) -> String {
    let names = &comparison.names;
    let mut text = format!("{}\n\n{}", run_text(&comparison.run, names), extent(comparison));
    for (number, difference) in (1..).zip(&comparison.differences).take(DIFFERENCES_SHOWN) {
        let input = difference.input.as_ref().map(|input| format!("{input}: ")).unwrap_or_default();
        let (cause, places) = (cause(comparison, difference), counted(difference.count, "place"));
        let [a, b] = answers(comparison, difference);
        let witness = word(&difference.witness).join("  ");
        let place = place(difference);
        let mut lines = vec![(&*names[0], a), (&*names[1], b), ("witness", &*witness)];
        lines.extend(place.as_deref().map(|place| ("part at", place)));
        text += &format!("\n\n{:>4}  {}", format!("#{number}"), visible(&input));
        text += &format!("{}, in {places}{}", visible(&cause), indented(&lines, names));
    }
    if let more @ 1.. = comparison.differences.len().saturating_sub(DIFFERENCES_SHOWN) {
        text += &format!("\n\n--json has {more} more.");
    }
    text
}

/// Each input with both outputs, or with one if they are the same, and the states that it leads to.
fn run_text(run: &Run, names: &[String; 2]) -> String {
    let mut steps = Vec::new();
    for row in rows(run) {
        if row.skipped > 0 {
            steps.push(format!("      ({} left out)", counted(row.skipped, "step")));
        }
        let [a, b] = &row.outputs;
        let mut lines = match a == b && !row.differs {
            true => vec![("both", &**a)],
            false => vec![(&*names[0], &**a), (&*names[1], &**b)],
        };
        let states = row.is_named.then(|| state_pair(&row.states));
        lines.extend(states.as_deref().map(|states| ("now at", states)));
        let mark = if row.differs { "  <- they differ" } else { "" };
        let (number, input) = (row.number, visible(row.input));
        steps.push(format!("{number:>4}  {input}{mark}{}", indented(&lines, names)));
    }
    steps.join("\n")
}

fn indented(lines: &[(&str, &str)], names: &[String; 2]) -> String {
    let width = names.iter().map(|name| name.chars().count()).fold("witness".len(), usize::max);
    let line = |&(title, text): &(&str, &str)| {
        format!("\n        {:width$}  {}", visible(title), visible(text))
    };
    lines.iter().map(line).collect()
}

/// Escapes control characters, so that they neither act on a terminal nor look alike.
pub(crate) fn visible(text: &str) -> String {
    let shown = |c: char| if c.is_control() { c.escape_default().collect() } else { c.to_string() };
    text.chars().map(shown).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_both_ends_and_shows_a_missing_transition() {
        let inputs: Vec<_> = (1..=130).map(|step| format!("in{step}")).collect();
        let outputs = vec!["ok".to_owned(); 130];
        let run = Run::observed(&inputs, [&outputs, &outputs[..129]]);
        let text = run_text(&run, &["old", "rewrite"].map(String::from));
        assert_eq!(text.matches("both     ok").count(), 99);
        assert!(text.contains("in50\n        both     ok\n      (30 steps left out)\n  81  in81"));
        let end = "in130  <- they differ\n        old      ok\n        rewrite  (no transition)";
        assert!(text.ends_with(end), "{text}");
    }
}
