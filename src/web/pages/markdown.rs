//! Our own Markdown as HTML. Users' text never comes here.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, html};

/// `link` gives the address for the target of each link. Without one, only its text is kept.
pub(super) fn to_html(text: &str, link: impl Fn(&str) -> Option<String>) -> String {
    let mut events: Vec<_> = Parser::new_ext(text, Options::ENABLE_TABLES).collect();
    let mut is_unlinked = false;
    for index in 0..events.len() {
        let [event, rest @ ..] = &mut events[index..] else { break };
        match event {
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                match link(dest_url) {
                    Some(address) => *dest_url = address.into(),
                    None => (is_unlinked, *event) = (true, Event::Text("".into())),
                }
            }
            Event::End(TagEnd::Link | TagEnd::Image) if is_unlinked => {
                (is_unlinked, *event) = (false, Event::Text("".into()));
            }
            Event::Start(Tag::Heading { id, .. }) => *id = Some(anchor(rest).into()),
            _ => {}
        }
    }
    let mut page = String::new();
    html::push_html(&mut page, events.into_iter());
    // What scrolls sideways must be reachable by keyboard.
    page.replace("<table>", "<table tabindex=\"0\">").replace("<pre>", "<pre tabindex=\"0\">")
}

/// As code hosts make it from the heading that `events` start with.
fn anchor(events: &[Event]) -> String {
    let words = events.iter().map_while(|event| match event {
        Event::Text(text) | Event::Code(text) => Some(&**text),
        _ => None,
    });
    let title = String::from_iter(words).to_lowercase().replace(' ', "-");
    title.chars().filter(|&it| it.is_alphanumeric() || it == '-').collect()
}
