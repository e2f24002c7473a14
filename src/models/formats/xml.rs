//! A walk over the elements of an XML document, which never holds the whole tree.

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::entities;
use crate::base::budget::{Cancellation, Exhausted};
use crate::base::diagnostic::{Diagnostic, quoted};

const MAX_DEPTH: usize = 256;

pub(crate) enum Step<'a> {
    Open(&'a Tag<'a>),
    /// With the text since the last tag, trimmed.
    Close(&'a str),
}

pub(crate) struct Tag<'a>(BytesStart<'a>);

impl Tag<'_> {
    pub fn get(&self, name: &str) -> Result<Option<String>, Diagnostic> {
        // The check for repeated attributes is not needed to find one.
        for attribute in self.0.attributes().with_checks(false) {
            let attribute = attribute.map_err(malformed)?;
            if attribute.key.0.eq_ignore_ascii_case(name) {
                let value = attribute.normalized_value(XmlVersion::Implicit1_0);
                return Ok(Some(value.map_err(malformed)?.into()));
            }
        }
        Ok(None)
    }

    pub fn require(&self, name: &str) -> Result<String, Diagnostic> {
        self.get(name)?.ok_or_else(|| {
            Diagnostic::new(format!("this {} has no attribute `{name}`", quoted(self.0.name().0)))
        })
    }
}

fn malformed(cause: impl std::fmt::Display) -> Diagnostic {
    let cause: String = cause.to_string().chars().take(200).collect();
    Diagnostic::new(format!("the XML is damaged: {cause}"))
}

/// The name of the outermost element, if the text starts as XML does.
pub(super) fn root(text: &str) -> Option<String> {
    // The reader would search a whole file of traces for its first tag.
    if !text.trim_start().starts_with('<') {
        return None;
    }
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => {
                return Some(tag.local_name().into_inner().into());
            }
            Event::Text(text) if !text.trim().is_empty() => return None,
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// The same document, with each element that `is_leaf` names written as one empty tag.
pub(crate) fn with_empty_tags(
    text: &str,
    is_leaf: impl Fn(&str) -> bool,
) -> Result<String, Diagnostic> {
    let (mut reader, mut written, mut copied) = (Reader::from_str(text), String::new(), 0);
    loop {
        match reader.read_event().map_err(malformed)? {
            Event::Start(tag) if is_leaf(tag.name().0) => {
                written += &text[copied..reader.buffer_position() as usize - ">".len()];
                written += "/>";
                reader.read_to_end(tag.name()).map_err(malformed)?;
                copied = reader.buffer_position() as usize;
            }
            Event::Eof => return Ok(written + &text[copied..]),
            _ => {}
        }
    }
}

/// Visits each tag with the names of the open elements, its own last. Errors get its place.
pub(crate) fn walk(
    text: &str,
    mut visit: impl FnMut(&[String], Step) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    walk_by_line(text, |path, step, _| visit(path, step))
}

/// As [`walk`], with the line on which each tag starts.
pub(super) fn walk_by_line(
    text: &str,
    mut visit: impl FnMut(&[String], Step, usize) -> Result<(), Diagnostic>,
) -> Result<(), Diagnostic> {
    let (mut line, mut counted) = (1, 0);
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut path, mut content) = (Vec::<String>::new(), String::new());
    let cancellation = Cancellation::default();
    loop {
        if cancellation.is_cancelled() {
            return Err(Diagnostic::new(Exhausted::Cancelled.to_string()));
        }
        let offset = reader.buffer_position() as usize;
        line += text.as_bytes()[counted..offset].iter().filter(|&&byte| byte == b'\n').count();
        counted = offset;
        let here = |error: Diagnostic| error.at_offset(text, offset);
        match reader.read_event().map_err(|error| here(malformed(error)))? {
            Event::Start(_) if path.len() == MAX_DEPTH => {
                return Err(here(Diagnostic::new(format!(
                    "elements nest deeper than {MAX_DEPTH}"
                ))));
            }
            Event::Start(tag) => {
                path.push(tag.local_name().into_inner().to_owned());
                content.clear();
                visit(&path, Step::Open(&Tag(tag)), line).map_err(here)?;
            }
            Event::End(_) => {
                visit(&path, Step::Close(content.trim()), line).map_err(here)?;
                content.clear();
                path.pop();
            }
            Event::Text(text) => content.push_str(&text),
            Event::CData(text) => content.push_str(&text),
            // Entities that the document defines are never expanded, so they cannot blow up.
            Event::GeneralRef(name) => match format!("&{};", &*name) {
                reference if entities::decode(&reference) == reference => {
                    return Err(here(malformed(format_args!("{} is unknown", quoted(&reference)))));
                }
                reference => content.push_str(&entities::decode(&reference)),
            },
            Event::Eof => {
                let Some(name) = path.last() else { return Ok(()) };
                let message = format!("the file ends inside {}; it was cut short", quoted(name));
                return Err(here(Diagnostic::new(message)));
            }
            _ => {}
        }
    }
}
