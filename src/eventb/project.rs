//! The machines and contexts in some files, and which of them a machine needs.

use std::path::Path;

use rossi::{Component, ParseError};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::checking::with_deep_stack;
use crate::archive::{NamedFile, unpack_all};
use crate::budget::MEGABYTE;
use crate::diagnostic::{Diagnostic, grouped, quoted};
use crate::formats::{decode, load, size_text, xml};

/// Of a project's machines and contexts together.
const MAX_BYTES: usize = 16 * MEGABYTE;
const MAX_ZIP_BYTES: usize = 256 * MEGABYTE;
/// The parser builds a chain of operators as a tree of that depth.
const LONGEST_FORMULA: usize = 50_000;

/// Each makes its file be parsed again, so a large file may have fewer.
const MAX_UNLABELLED: usize = 1000;
const MAX_COMPONENTS: usize = 1000;

/// One machine or context, as far as it is known without checking it.
pub(super) struct Part {
    pub name: String,
    pub file: usize,
    pub is_machine: bool,
    pub refines: Option<String>,
    needs: Vec<String>,
    /// The carrier sets and constants that it declares.
    names: [Vec<String>; 2],
}

pub(super) struct Source {
    pub path: String,
    pub text: String,
}

/// Files that cannot be read matter only to the machines that need them.
pub struct Project {
    pub(super) sources: Vec<Source>,
    pub(super) parts: Vec<Part>,
    faults: Vec<Diagnostic>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
pub struct MachineOutline {
    /// It starts with its file's path if another machine has the same name.
    pub name: String,
    pub refines: Option<String>,
    /// The carrier sets that it sees.
    pub sets: Vec<String>,
    pub constants: Vec<String>,
}

fn is_xml(path: &str) -> bool {
    [".bum", ".buc"].iter().any(|end| path.to_lowercase().ends_with(end))
}

/// Whether a file holds Event-B, by its name or by how its text starts.
pub fn is_component(file: &NamedFile) -> bool {
    let starts_so = |text: &str| {
        let text = rossi::comments::mask_comments(text).to_lowercase();
        let is_keyword = |word: &str| ["machine", "context"].contains(&word);
        text.split_whitespace().next().is_some_and(is_keyword)
            && text.split_whitespace().last() == Some("end")
    };
    is_xml(&file.path)
        || file.path.to_lowercase().ends_with(".eventb")
        || (file.bytes.len() <= MAX_BYTES
            && decode(&file.bytes, &mut Vec::new()).is_ok_and(|it| starts_so(&it)))
}

/// A zip; the components in a folder; or a file, first, with those beside it.
fn files_at(path: &Path) -> Result<Vec<NamedFile>, Diagnostic> {
    let named =
        |path: &Path, limit| Ok(NamedFile::new(path.display().to_string(), load(path, limit)?));
    let mut files = Vec::new();
    if !path.is_dir() {
        files.push(named(path, MAX_ZIP_BYTES)?);
        if files[0].is_zip() {
            return Ok(files);
        }
    }
    let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    let entries =
        std::fs::read_dir(if folder.as_os_str().is_empty() { Path::new(".") } else { folder })
            .map_err(|error| {
                Diagnostic::new(format!("cannot read it: {error}")).in_file(folder.display())
            })?;
    let mut paths = Vec::from_iter(entries.flatten().map(|entry| folder.join(entry.file_name())));
    paths.sort();
    for other in paths.iter().filter(|other| *other != path && other.is_file()) {
        let file: Result<_, Diagnostic> =
            match other.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
                Some("bum" | "buc" | "eventb") => named(other, MAX_BYTES),
                Some("txt") => match named(other, MAX_BYTES) {
                    Ok(file) if is_component(&file) => Ok(file),
                    _ => continue,
                },
                _ => continue,
            };
        files.push(file?);
    }
    Ok(files)
}

impl Source {
    /// Call it on a deep stack.
    pub fn components(&self) -> Result<Vec<Component>, Diagnostic> {
        let too_long = || {
            Diagnostic::new(format!("a formula is longer than {} bytes", grouped(LONGEST_FORMULA)))
        };
        let is_tagged = self.text.trim_start().starts_with('<');
        let parsed = if is_xml(&self.path) || is_tagged {
            let checked = xml::walk(&self.text, |_, step| {
                let xml::Step::Open(tag) = step else { return Ok(()) };
                for kind in ["predicate", "assignment", "expression"] {
                    let formula = tag.get(&format!("org.eventb.core.{kind}"))?.unwrap_or_default();
                    (formula.len() <= LONGEST_FORMULA).then_some(()).ok_or_else(too_long)?;
                }
                Ok(())
            });
            // The parser passes over a guard or axiom that has an end tag.
            let is_leaf = |name: &str| {
                let kind = name.strip_prefix("org.eventb.core.");
                kind.is_some_and(|it| it != "event" && !it.ends_with("File"))
            };
            checked
                .and_then(|()| {
                    xml::with_empty_tags(self.text.trim_start_matches('\u{feff}'), is_leaf)
                })
                .and_then(|text| rossi::parse_xml(&text).map_err(|error| unparsed(&error, false)))
                .map(|mut it| {
                    // In Rodin, a file's name is that of its component.
                    let (Component::Machine(rossi::Machine { name, .. })
                    | Component::Context(rossi::Context { name, .. })) = &mut it;
                    self.stem().clone_into(name);
                    vec![it]
                })
        } else {
            let code = rossi::comments::mask_comments(&self.text);
            let is_long =
                |run: &&str| run.split_whitespace().map(str::len).sum::<usize>() > LONGEST_FORMULA;
            match code.split('@').find(is_long) {
                Some(run) => {
                    Err(too_long()
                        .at_offset(&self.text, run.as_ptr().addr() - code.as_ptr().addr()))
                }
                None => rossi::parse_components(&self.text).map_err(|error| unparsed(&error, true)),
            }
        };
        parsed.map_err(|error| error.in_file(&self.path))
    }

    /// Older files in the text notation leave labels out, which the parser insists on.
    fn label_actions(&mut self) {
        for number in 1..=MAX_UNLABELLED.min(4 * MEGABYTE / (1 + self.text.len())) {
            let Err(Diagnostic { message, line: Some(line), column: Some(column), .. }) =
                self.components()
            else {
                return;
            };
            let before: usize = self
                .text
                .split_inclusive('\n')
                .take(line.saturating_sub(1) as usize)
                .map(str::len)
                .sum();
            match self.text[before..].char_indices().nth(column.saturating_sub(1) as usize) {
                Some((offset, _)) if message.ends_with("needs a label") => {
                    self.text.insert_str(before + offset, &format!("@unlabelled{number} "))
                }
                _ => return,
            }
        }
    }

    fn stem(&self) -> &str {
        let name = &self.path[self.folder().len()..];
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    fn folder(&self) -> &str {
        self.path.trim_end_matches(|c| c != '/' && c != '\\')
    }
}

/// The parser's message, without its drawing of the line.
pub(super) fn unparsed(error: &ParseError, has_position: bool) -> Diagnostic {
    let text = error.to_string().replace("Pest parsing error:", "");
    let is_drawing = |line: &&str| {
        line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit()).starts_with('|')
    };
    let lines = text.lines().filter(|line| !is_drawing(line));
    let words = lines
        .map(|line| line.split("-->").next().unwrap_or_default().trim().trim_start_matches("= "));
    let message: String =
        Vec::from_iter(words.filter(|it| !it.is_empty())).join(" ").chars().take(400).collect();
    let mut diagnostic = Diagnostic::new(format!("cannot parse it: {message}"));
    if let Some((line, column)) = error.position().filter(|_| has_position) {
        diagnostic = diagnostic.on_line(line);
        diagnostic.column = u32::try_from(column).ok();
    }
    diagnostic
}

impl Part {
    fn of(component: &Component, file: usize) -> Self {
        let named = |list: &[rossi::NamedElement]| list.iter().map(|it| it.name.clone()).collect();
        let (is_machine, refines, needs, names) = match component {
            Component::Machine(it) => (
                true,
                it.refines.clone(),
                it.refines.iter().chain(&it.sees).cloned().collect(),
                Default::default(),
            ),
            Component::Context(it) => {
                (false, None, it.extends.clone(), [named(&it.sets), named(&it.constants)])
            }
        };
        Self { name: component.name().to_owned(), file, is_machine, refines, needs, names }
    }
}

impl Project {
    /// Zips are unpacked, and files that hold no Event-B are passed over, unless there is only one.
    pub fn read(files: &[NamedFile]) -> Result<Self, Diagnostic> {
        let mut files = unpack_all(files)?;
        if files.iter().any(is_component) || files.len() > 1 {
            files.retain(is_component);
        }
        if files.iter().map(|file| file.bytes.len()).sum::<usize>() > MAX_BYTES {
            return Err(Diagnostic::new(format!(
                "the machines and contexts take more than {}",
                size_text(MAX_BYTES)
            )));
        }
        let mut project = Self { sources: Vec::new(), parts: Vec::new(), faults: Vec::new() };
        with_deep_stack(|| {
            files
                .iter()
                .for_each(|file| _ = project.add(file).map_err(|it| project.faults.push(it)))
        })?;
        if project.parts.len() > MAX_COMPONENTS {
            return Err(Diagnostic::new(format!(
                "there are more than {} machines and contexts",
                grouped(MAX_COMPONENTS)
            )));
        } else if !project.parts.iter().any(|part| part.is_machine) {
            let none = "there is no machine; give a Rodin project with its .bum and .buc files, or the text notation";
            return Err(project.faults.into_iter().next().unwrap_or_else(|| Diagnostic::new(none)));
        }
        Ok(project)
    }

    fn add(&mut self, file: &NamedFile) -> Result<(), Diagnostic> {
        let text =
            decode(&file.bytes, &mut Vec::new()).map_err(|error| error.in_file(&file.path))?;
        let mut source = Source { path: file.path.clone(), text: text.into_owned() };
        let components = source.components().or_else(|_| {
            source.label_actions();
            source.components()
        })?;
        self.parts.extend(components.iter().map(|it| Part::of(it, self.sources.len())));
        self.sources.push(source);
        Ok(())
    }

    /// Why some files could not be read.
    pub fn faults(&self) -> &[Diagnostic] {
        &self.faults
    }

    /// The files that could be read, as UTF-8.
    pub fn files(&self) -> Vec<NamedFile> {
        self.sources.iter().map(|it| NamedFile::new(&it.path, it.text.as_str())).collect()
    }

    fn machine_parts(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.parts.len()).filter(|&part| self.parts[part].is_machine)
    }

    pub(super) fn full_name(&self, part: usize) -> String {
        let Part { name, file, .. } = &self.parts[part];
        match self.machine_parts().filter(|&other| self.parts[other].name == *name).count() {
            1 => name.clone(),
            _ => format!("{}:{name}", self.sources[*file].path),
        }
    }

    fn abstraction(&self, machine: usize) -> Option<usize> {
        self.resolve(self.parts[machine].refines.as_ref()?, machine).ok()
    }

    pub fn machines(&self) -> Vec<MachineOutline> {
        let outline = |machine: usize| {
            let needed = self.needed_by(machine).unwrap_or_default();
            let [sets, constants] = [0, 1].map(|kind| {
                needed.iter().flat_map(|&it| self.parts[it].names[kind].clone()).collect()
            });
            let refines = self.abstraction(machine).map(|it| self.full_name(it));
            MachineOutline { name: self.full_name(machine), refines, sets, constants }
        };
        self.machine_parts().map(outline).collect()
    }

    /// The machine that is meant in one file, or in the whole project: the one of that name, or
    /// else the only one that no other refines.
    pub fn choose(&self, name: Option<&str>, file: Option<&str>) -> Result<String, Diagnostic> {
        if let Some(fault) = self.faults.iter().find(|it| it.file.as_deref() == file) {
            return Err(fault.clone());
        }
        let is_here =
            |part: &usize| file.is_none_or(|it| it == self.sources[self.parts[*part].file].path);
        let here = Vec::from_iter(self.machine_parts().filter(is_here));
        let named = |part: &usize| {
            name.is_some_and(|it| it == self.parts[*part].name || it == self.full_name(*part))
        };
        let is_last =
            |part: &usize| here.iter().all(|&other| self.abstraction(other) != Some(*part));
        let found = match name {
            Some(_) if here.iter().any(named) => Vec::from_iter(here.iter().copied().filter(named)),
            Some(_) => self.machine_parts().filter(named).collect(),
            // The last refinement may be the file that cannot be read.
            None if file.is_none() && !self.faults.is_empty() => return Err(self.faults[0].clone()),
            None => here.iter().copied().filter(is_last).collect(),
        };
        if let [only] = found[..] {
            return Ok(self.full_name(only));
        } else if let Some(fault) = name.and_then(|name| self.fault_of(name)) {
            return Err(fault);
        }
        let names =
            Vec::from_iter(self.machine_parts().take(30).map(|it| self.full_name(it))).join(", ");
        let start = match name {
            Some(name) if found.is_empty() => format!("there is no machine {}; ", quoted(name)),
            None if here.is_empty() => "this file has no machine; ".to_owned(),
            _ => String::new(),
        };
        Err(Diagnostic::new(format!("{start}choose one of {names}")).in_field("machine"))
    }

    /// The machine that `path` stands for, as in [`Project::choose`], with only the files that it needs.
    pub fn at(path: &Path, name: Option<&str>) -> Result<(Self, String), Diagnostic> {
        let (files, shown) = (files_at(path)?, path.display().to_string());
        let placed =
            |error: Diagnostic| if error.file.is_some() { error } else { error.in_file(&shown) };
        let is_one_file = files.first().is_some_and(|first| first.path == shown && !first.is_zip());
        if is_one_file && !is_component(&files[0]) {
            Self::read(&files[..1]).map_err(placed)?;
        }
        let all = Self::read(&files).map_err(placed)?;
        let machine =
            all.find(Some(&all.choose(name, is_one_file.then_some(&shown)).map_err(placed)?))?;
        let needed = std::collections::BTreeSet::from_iter(
            all.needed_by(machine)?.into_iter().map(|it| all.parts[it].file),
        );
        let files = all.files().into_iter().enumerate().filter(|(index, _)| needed.contains(index));
        let project = Self::read(&Vec::from_iter(files.map(|(_, file)| file)))?;
        let name = project.choose(
            Some(&all.parts[machine].name),
            Some(&all.sources[all.parts[machine].file].path),
        )?;
        Ok((project, name))
    }

    pub(super) fn find(&self, name: Option<&str>) -> Result<usize, Diagnostic> {
        let name = self.choose(name, None)?;
        Ok(self.machine_parts().find(|&part| self.full_name(part) == name).unwrap_or_default())
    }

    fn fault_of(&self, name: &str) -> Option<Diagnostic> {
        let is_its = |fault: &&Diagnostic| {
            let path = fault.file.clone().unwrap_or_default();
            !is_xml(&path) || Source { path, text: String::new() }.stem() == name
        };
        self.faults.iter().find(is_its).cloned()
    }

    /// A name means the component in the same file, or else that in the same folder.
    fn resolve(&self, name: &str, user: usize) -> Result<usize, Diagnostic> {
        let home = &self.sources[self.parts[user].file];
        let distance = |part: &usize| {
            let source = &self.sources[self.parts[*part].file];
            (
                source.path != home.path,
                source.folder() != home.folder(),
                is_xml(&source.path) != is_xml(&home.path),
            )
        };
        let mut found =
            Vec::from_iter((0..self.parts.len()).filter(|&it| self.parts[it].name == name));
        found.sort_by_key(distance);
        let cause = match found[..] {
            [first, second, ..] if distance(&first) == distance(&second) => {
                "more than one component has that name"
            }
            [first, ..] => return Ok(first),
            [] => self.fault_of(name).map_or(Ok("no file has it"), Err)?,
        };
        let message = format!("{} needs {}, but {cause}", self.parts[user].name, quoted(name));
        Err(Diagnostic::new(message).in_file(&home.path))
    }

    /// The machine first, and then all that it needs.
    pub(super) fn needed_by(&self, machine: usize) -> Result<Vec<usize>, Diagnostic> {
        let mut needed = vec![machine];
        for next in 0.. {
            let Some(&user) = needed.get(next) else { break };
            for name in &self.parts[user].needs {
                let part = self.resolve(name, user)?;
                needed.extend((!needed.contains(&part)).then_some(part));
            }
        }
        Ok(needed)
    }
}
