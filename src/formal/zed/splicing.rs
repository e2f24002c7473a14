//! Putting the text of included files in their places, and finding the way back for an error.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde::{Deserialize, Serialize};

use super::Result;
use super::inclusions::{Inclusion, inclusions};
use super::layout::{Layout, MAX_BYTES, begins_z};
use crate::base::diagnostic::Diagnostic;

const MAX_INCLUSIONS: usize = 200;
const MAX_DEPTH: usize = 20;

static END_OF_INPUT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?m)^[ \t]*\\endinput\b").expect("it is well formed"));

/// Gives the name and the text of the file at a path, if there is one.
pub type Finder<'a> = dyn FnMut(&str) -> Result<Option<(String, String)>> + 'a;

/// Where a run of lines of a spliced text comes from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// The first line of the run in the spliced text.
    start: u32,
    /// None for the document itself.
    pub file: Option<String>,
    line: u32,
    /// The first line lacks so many characters at its start.
    skipped: u32,
}

/// Points an error in the spliced text of `document` at the file that the user can edit.
pub fn relocated(mut error: Diagnostic, document: &str, origins: &[Origin]) -> Diagnostic {
    let line = error.line.filter(|_| error.file.as_deref() == Some(document));
    let Some(line) = line else { return error };
    let Some(origin) = origins.iter().rfind(|it| it.start <= line) else { return error };
    error.line = Some(origin.line + line - origin.start);
    if line == origin.start {
        error.column = error.column.map(|column| column + origin.skipped);
    }
    match &origin.file {
        Some(file) => error.in_file(format!("{file} (in {document})")),
        None => error,
    }
}

/// The text with each included file that is found. The commands for the others stay.
pub fn spliced(document: &str, text: &str, find: &mut Finder) -> Result<(String, Vec<Origin>)> {
    let mut splicer =
        Splicer { document, find, text: String::new(), origins: Vec::new(), inclusions: 0 };
    splicer.add_file(None, text, "", 0)?;
    if splicer.inclusions == 0 {
        return Ok((text.to_owned(), Vec::new()));
    }
    Ok((splicer.text, splicer.origins))
}

/// What follows the end of an included file is switched off, and what follows the file is not.
fn with_its_end_closed(mut text: String) -> String {
    let Ok(layout) = Layout::of(&text) else { return text };
    let is_whole = layout.surroundings.contains(r"\begin{document}");
    let last = layout.switched_off.last().filter(|it| is_whole && it.end == text.len());
    let end_of_document = last.and_then(|it| Some(text[..it.start].rfind(r"\end")?..it.start));
    let end_of_input =
        END_OF_INPUT.find(&layout.prose).map(|it| it.end() - r"\endinput".len()..it.end());
    if let Some(end) =
        end_of_input.or(end_of_document.filter(|it| text[it.clone()].ends_with("{document}")))
    {
        text.replace_range(end.clone(), &format!("{:1$}", r"\iffalse", end.len()));
        text += "\n\\fi";
    }
    text
}

struct Splicer<'a, 'f> {
    document: &'a str,
    find: &'a mut Finder<'f>,
    text: String,
    origins: Vec<Origin>,
    inclusions: usize,
}

impl Splicer<'_, '_> {
    /// `folder` is where an `\import` has said that the file's own inclusions are.
    fn add_file(
        &mut self,
        file: Option<&str>,
        text: &str,
        folder: &str,
        depth: usize,
    ) -> Result<()> {
        // A fault in the layout is reported when the whole text is read.
        let found = Layout::of(text).map(|layout| inclusions(&layout)).unwrap_or_default();
        let mut from = 0;
        for inclusion in found {
            let Some((path, name, part)) = self.look_up(&inclusion, folder)? else { continue };
            self.add_run(file, text, from..inclusion.span.start);
            self.inclusions += 1;
            if let Some(cause) = self.excess(depth, part.len()) {
                let error = Diagnostic::new(cause).at_offset(text, inclusion.span.start);
                return Err(error.in_file(file.unwrap_or(self.document)));
            }
            let own = Path::new(&path).parent().and_then(Path::to_str).unwrap_or_default();
            let folder = if inclusion.has_own_folder { own } else { folder };
            self.add_file(Some(&name), &with_its_end_closed(part), folder, depth + 1)?;
            from = inclusion.span.end;
        }
        self.add_run(file, text, from..text.len());
        Ok(())
    }

    fn excess(&self, depth: usize, more_bytes: usize) -> Option<String> {
        if depth == MAX_DEPTH {
            Some(format!("files may be included {MAX_DEPTH} deep; does this one include itself?"))
        } else if self.inclusions > MAX_INCLUSIONS {
            Some(format!("a specification may include {MAX_INCLUSIONS} files at most"))
        } else {
            let cause = "with the files that it includes, a specification may have 1 MB at most";
            (self.text.len() + more_bytes > MAX_BYTES).then(|| cause.to_owned())
        }
    }

    /// The path, the name and the text of the file that is to take the command's place.
    fn look_up(
        &mut self,
        inclusion: &Inclusion,
        folder: &str,
    ) -> Result<Option<(String, String, String)>> {
        let Some(written) = &inclusion.path else { return Ok(None) };
        for folder in [folder, ""] {
            for ending in [".tex", ""] {
                let path =
                    Path::new(folder).join(format!("{written}{ending}")).display().to_string();
                let found = (self.find)(&path);
                // A figure's file is mostly a picture or data, and may be large.
                if inclusion.is_in_a_float && found.is_err() {
                    return Ok(None);
                } else if let Some((name, text)) = found? {
                    let counts = !inclusion.is_in_a_float || begins_z(&text);
                    return Ok(counts.then_some((path, name, text)));
                }
            }
        }
        Ok(None)
    }

    fn add_run(&mut self, file: Option<&str>, text: &str, run: std::ops::Range<usize>) {
        let place = Diagnostic::default().at_offset(text, run.start);
        self.origins.push(Origin {
            start: self.text.matches('\n').count() as u32 + 1,
            file: file.map(String::from),
            line: place.line.unwrap_or(1),
            skipped: place.column.unwrap_or(1).saturating_sub(2),
        });
        // The rest of a line must not count as the start of one, as it would for a `%%`.
        if run.start > 0 {
            self.text.push('~');
        }
        self.text += &text[run];
        self.text.push('\n');
    }
}
