//! A trace as a sequence diagram.

use askama::Template;

const ROW: usize = 26;
const TOP: usize = 52;
/// Wide enough for most letters at the diagram's size of text.
const LETTER: usize = 8;
const LONGEST_TEXT: usize = 24;

/// An arrow, or a note if it is no call or return.
struct Message {
    text: String,
    /// The lifelines that it leaves and reaches.
    ends: [usize; 2],
    is_return: bool,
    is_note: bool,
}

#[derive(Template)]
#[template(path = "report/sequence.svg", escape = "html")]
struct Sequence {
    objects: Vec<String>,
    messages: Vec<Message>,
    gap: usize,
}

impl Sequence {
    fn x(&self, lifeline: &usize) -> usize {
        self.gap / 2 + lifeline * self.gap
    }

    fn y(&self, row: usize) -> usize {
        TOP + row * ROW
    }

    fn width(&self) -> usize {
        self.x(&self.objects.len()) + 12
    }

    fn lifeline(&mut self, object: &str) -> usize {
        self.objects.iter().position(|known| known == object).unwrap_or_else(|| {
            self.objects.push(object.to_owned());
            self.objects.len() - 1
        })
    }
}

/// An SVG, in which the element of label `n`, counted from 1, has the `data-part` `m` and `n`.
pub fn sequence_diagram(labels: &[String]) -> String {
    let mut diagram = Sequence { objects: Vec::new(), messages: Vec::new(), gap: 0 };
    let mut running = 0;
    for label in labels {
        let parts = label
            .split_once(['>', '<'])
            .and_then(|(caller, rest)| Some((caller, rest.split_once('.')?)));
        let is_return = parts.is_some_and(|(caller, _)| label[caller.len()..].starts_with('<'));
        let mut ends = parts.map_or([running; 2], |(caller, (callee, _))| {
            [caller, callee].map(|it| diagram.lifeline(it))
        });
        if is_return {
            ends.reverse();
        }
        running = ends[1];
        let text = shortened(parts.map_or(label, |(_, (_, method))| method));
        diagram.messages.push(Message { text, ends, is_return, is_note: parts.is_none() });
    }
    if diagram.objects.is_empty() {
        diagram.objects.push("program".to_owned());
    }
    diagram.objects = diagram.objects.iter().map(|object| shortened(object)).collect();
    let texts = diagram.objects.iter().chain(diagram.messages.iter().map(|it| &it.text));
    diagram.gap = 44 + LETTER * texts.map(|text| text.chars().count()).max().unwrap_or(0).max(5);
    diagram.to_string()
}

/// XML cannot hold control characters.
fn shortened(text: &str) -> String {
    let mut shown: String = text.chars().take(LONGEST_TEXT).collect();
    shown.extend(text.chars().nth(LONGEST_TEXT).map(|_| '…'));
    shown.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_object_and_label_is_drawn_and_text_stays_text() {
        let svg =
            sequence_diagram(&["a>b.f", "<x>&\0", "b>b.g", "b<b.g", "a<b.f"].map(String::from));
        let document = roxmltree::Document::parse(&svg).unwrap();
        let texts = document.descendants().filter(|node| node.has_tag_name("text"));
        let texts: Vec<_> = texts.filter_map(|node| node.text()).collect();
        assert_eq!(texts, ["a", "b", "f", "<x>& ", "g", "g", "f"]);
        assert_eq!(
            document.descendants().filter(|node| node.has_attribute("data-part")).count(),
            5
        );
    }
}
