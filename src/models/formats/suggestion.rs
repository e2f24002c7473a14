//! Guessing a label map. A person checks the guess, so it is never applied unasked.

use std::collections::{HashMap, HashSet};

use super::LabelMap;
use super::label_map::{ARROW, spelled};
use crate::base::diagnostic::quoted;
use crate::models::automata::Alphabet;

/// An ambiguous label is shown with this many candidates. More would not help anyone choose.
const CANDIDATES_NAMED: usize = 5;

/// What a label such as `java.net.Socket.isClosed()` names, in lower case and without signs.
struct Call {
    /// The last part, as `isclosed`. A constructor has the name of its class.
    name: String,
    /// The part before that, as `socket`. It is empty if there is none.
    class: String,
}

impl Call {
    fn new(label: &str) -> Self {
        let call = label.split(['(', '[']).next().unwrap_or_default().replace("::", ".");
        let call = match call.rsplit_once(':') {
            Some((call, result)) if ["true", "false"].contains(&&*result.to_lowercase()) => call,
            _ => &call,
        };
        let plain = |part: &str| part.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let mut parts = call.rsplit(['.', '#']).map(str::trim);
        let last = parts.next().unwrap_or_default();
        let class = plain(parts.next().unwrap_or_default());
        Self { name: if last == "<init>" { class.clone() } else { plain(last) }, class }
    }
}

/// A label, with the class that it names.
type Candidate<'a> = (&'a str, String);

impl LabelMap {
    /// A map from each label that `to` lacks to the label there that names the same thing, but for
    /// case, package or brackets.
    ///
    /// Of several such labels it takes the one of the same class, or else the one of a class that
    /// the clear matches are in. If that leaves a choice, a comment says so.
    pub fn suggest(from: &Alphabet, to: &Alphabet) -> String {
        let mut namesakes: HashMap<String, Vec<Candidate>> = HashMap::new();
        for label in to.labels() {
            let Call { name, class } = Call::new(label);
            namesakes.entry(name).or_default().push((label, class));
        }
        namesakes.remove("");
        let mut classes_in_use = HashSet::new();
        let mut unmatched = Vec::new();
        for label in from.labels() {
            let call = Call::new(label);
            let Some(candidates) = namesakes.get(&call.name) else { continue };
            if to.symbol(label).is_some() {
                classes_in_use.insert(call.class);
                continue;
            }
            if let [(_, class)] = &candidates[..] {
                classes_in_use.insert(class.clone());
            }
            unmatched.push((label, call.class, candidates));
        }
        let line = |(label, class, candidates): &(&str, String, &Vec<Candidate>)| {
            let choice = only(candidates, |_| true)
                .or_else(|| only(candidates, |other| other == class))
                .or_else(|| only(candidates, |other| classes_in_use.contains(other)));
            match choice {
                Some(choice) => format!("{} {ARROW} {}\n", spelled(label), spelled(choice)),
                None => open_choice(label, candidates),
            }
        };
        unmatched.iter().map(line).collect()
    }
}

/// The label whose class fits, if there is just one among a few.
fn only<'a>(candidates: &[Candidate<'a>], fits: impl Fn(&String) -> bool) -> Option<&'a str> {
    // Each label of one file may meet each of the other's here, so the search must stay short.
    const MOST_SEARCHED: usize = 100;
    if candidates.len() > MOST_SEARCHED {
        return None;
    }
    let mut fitting = candidates.iter().filter(|(_, class)| fits(class));
    let (label, _) = fitting.next()?;
    fitting.next().is_none().then_some(label)
}

fn open_choice(label: &str, candidates: &[Candidate]) -> String {
    let named = candidates.iter().take(CANDIDATES_NAMED).map(|(label, _)| quoted(label));
    let more = if candidates.len() > CANDIDATES_NAMED { " or others" } else { "" };
    let choices = Vec::from_iter(named).join(" or ");
    // With an arrow in it, the line would be read as an entry.
    format!("# {} could be {choices}{more}; add a line for it.\n", quoted(label))
        .replace(ARROW, "= >")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn suggested(from: &[&str], to: &[&str]) -> String {
        let text = LabelMap::suggest(&from.iter().collect(), &to.iter().collect());
        LabelMap::parse(&text).unwrap();
        text
    }

    #[test]
    fn clear_matches_are_suggested_and_open_choices_are_named() {
        let from = ["Door", "isOpen:TRUE", " SHUT\n", "knock", "same", "other"];
        let to = ["#1.x.Door.<init>()", "x.Door.isOpen()", "shut", "a.knock", "b=>.knock", "same"];
        assert_eq!(
            suggested(&from, &to),
            "Door => #1.x.Door.<init>()\nisOpen:TRUE => x.Door.isOpen()\n\" SHUT\\n\" => shut\n\
             # `knock` could be `a.knock` or `b= >.knock`; add a line for it.\n"
        );
    }

    #[test]
    fn the_class_settles_a_name_that_two_classes_have() {
        let to = ["x.Bag.add()", "x.Bag.drop()", "x.Cursor.next()", "x.Cursor.drop()"];
        assert_eq!(suggested(&["add", "drop"], &to), "add => x.Bag.add()\ndrop => x.Bag.drop()\n");
        assert!(suggested(&["add", "Cursor::drop"], &to).ends_with("=> x.Cursor.drop()\n"));
        assert!(suggested(&["add", "next", "drop"], &to).contains("# `drop` could be"));
    }
}
