//! Names of events, machines and contexts that are no identifiers.
//!
//! To Rodin an event's name is a label, and a component's is that of its file, so either may be
//! any text. The parser takes only identifiers. It is given a disguise for each other name, which
//! spells the name out and so can be taken off without a table.

use std::borrow::Cow;
use std::fmt::Write;
use std::ops::Range;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use rossi::Component;

/// The words of the text notation that names follow, and those that may stand before them.
const BEFORE_NAMES: [&str; 6] = ["machine", "context", "event", "refines", "extends", "sees"];
const BEFORE_EVENT: [&str; 4] = ["events", "ordinary", "convergent", "anticipated"];
const AFTER_NAMES: &str = "any where when with witness then begin end status sets constants axioms \
                           theorems variables invariants variant";

static DISGUISE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("__spelled((?:_[0-9a-f]{1,6})+)__").expect("it is a pattern"));

/// `None` if the parser takes the name as it is, or if it is no name at all.
fn disguise(name: &str) -> Option<String> {
    let name = name.trim();
    let is_sound = !name.is_empty() && !name.contains(char::is_control);
    (is_sound && !rossi::names::is_valid_component_name(name)).then(|| {
        let mut spelled = "__spelled".to_owned();
        name.chars().for_each(|character| _ = write!(spelled, "_{:x}", u32::from(character)));
        spelled + "__"
    })
}

/// The text with the names in place of their disguises.
pub(super) fn revealed(text: &str) -> Cow<'_, str> {
    DISGUISE.replace_all(text, |found: &Captures| {
        let character = |code| char::from_u32(u32::from_str_radix(code, 16).ok()?);
        String::from_iter(found[1].split('_').filter_map(character))
    })
}

pub(super) fn reveal_names(component: &mut Component) {
    names_in(component).into_iter().for_each(|name| *name = revealed(name).into_owned());
}

/// The component in the text notation. The printer too takes only identifiers.
pub(super) fn printed(component: &Component) -> String {
    let mut component = component.clone();
    for name in names_in(&mut component) {
        *name = disguise(name).unwrap_or_else(|| name.clone());
    }
    revealed(&rossi::to_string(&component)).into_owned()
}

fn names_in(component: &mut Component) -> Vec<&mut String> {
    match component {
        Component::Context(it) => [&mut it.name].into_iter().chain(&mut it.extends).collect(),
        Component::Machine(it) => {
            let events = it.events.iter_mut().flat_map(|event| {
                event.refines.iter_mut().map(|it| &mut it.name).chain([&mut event.name])
            });
            events.chain([&mut it.name]).chain(&mut it.refines).chain(&mut it.sees).collect()
        }
    }
}

/// Rodin's XML with the names disguised. It must be well formed.
pub(super) fn disguised_xml(text: &str) -> String {
    let mut reader = quick_xml::Reader::from_str(text);
    let mut disguises = Vec::new();
    loop {
        use quick_xml::events::Event::{Empty, Eof, Start};
        let tag = match reader.read_event() {
            Ok(Start(tag) | Empty(tag)) => tag,
            Ok(Eof) | Err(_) => return replaced(text, disguises),
            Ok(_) => continue,
        };
        let key = match unprefixed(tag.name().0) {
            "event" => "label",
            "refinesEvent" | "refinesMachine" | "seesContext" | "extendsContext" => "target",
            _ => continue,
        };
        let found = tag.attributes().map_while(Result::ok).find(|it| unprefixed(it.key.0) == key);
        if let Some(attribute) = found
            && let Ok(name) = attribute.normalized_value(quick_xml::XmlVersion::Implicit1_0)
        {
            disguises.extend(disguise(&name).map(|it| (range_of(&attribute.value, text), it)));
        }
    }
}

fn unprefixed(name: &str) -> &str {
    name.strip_prefix("org.eventb.core.").unwrap_or(name)
}

/// The text notation with the names disguised. They are sought in lines that start with a keyword.
pub(super) fn disguised_text(text: &str) -> String {
    let code = rossi::comments::mask_comments(text);
    let mut disguises = Vec::new();
    for line in code.lines() {
        let mut are_names_next = false;
        for word in line.split_whitespace() {
            let is_word = |keyword: &str| keyword.eq_ignore_ascii_case(word);
            // A formula may start with a variable called `event`, and a comma is only a slip.
            let is_name = word.contains(char::is_alphanumeric) && !word.contains([',', '@']);
            if BEFORE_NAMES.into_iter().any(is_word) {
                are_names_next = true;
            } else if BEFORE_EVENT.into_iter().any(is_word) {
                are_names_next = false;
            } else if are_names_next && is_name && !AFTER_NAMES.split(' ').any(is_word) {
                disguises.extend(disguise(word).map(|it| (range_of(word, &code), it)));
            } else {
                break;
            }
        }
    }
    replaced(text, disguises)
}

/// `part` must be a slice of `whole`.
fn range_of(part: &str, whole: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

/// The ranges must ascend.
fn replaced(text: &str, replacements: Vec<(Range<usize>, String)>) -> String {
    let mut result = String::new();
    let mut copied = 0;
    for (range, replacement) in replacements {
        result += &text[copied..range.start];
        result += &replacement;
        copied = range.end;
    }
    result + &text[copied..]
}
