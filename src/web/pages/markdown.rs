//! Our own Markdown as HTML. Users' text never comes here.

use pulldown_cmark::{Event, Options, Parser, Tag, html};

/// `link` gives the address for each link's target.
pub(super) fn to_html(text: &str, link: impl Fn(&str) -> String) -> String {
    let mut events: Vec<_> = Parser::new_ext(text, Options::ENABLE_TABLES).collect();
    for index in 0..events.len() {
        match &mut events[index..] {
            [Event::Start(Tag::Link { dest_url, .. }), ..] => *dest_url = link(dest_url).into(),
            [Event::Start(Tag::Heading { id, .. }), Event::Text(title), ..] => {
                *id = Some(title.to_lowercase().replace(' ', "-").into());
            }
            _ => {}
        }
    }
    let mut page = String::new();
    html::push_html(&mut page, events.into_iter());
    page
}
