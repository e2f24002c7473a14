//! The machines and contexts in some files, and which of them a machine needs.

use rossi::Component;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::source::{ComponentFile, MAX_BYTES, is_component, is_xml};
use super::stack::with_deep_stack;
use crate::base::archive::{NamedFile, unpack_all};
use crate::base::diagnostic::{Diagnostic, grouped, quoted};
use crate::models::formats::size_text;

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

/// Files that cannot be read matter only to the machines that need them.
pub struct Project {
    pub(super) sources: Vec<ComponentFile>,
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
        let mut source = ComponentFile::read(file)?;
        let components = source.adapted_components()?;
        self.parts.extend(components.iter().map(|it| Part::of(it, self.sources.len())));
        self.sources.push(source);
        Ok(())
    }

    /// Why some files could not be read.
    pub fn faults(&self) -> &[Diagnostic] {
        &self.faults
    }

    /// A warning for each file whose encoding was assumed.
    pub fn assumptions(&self) -> impl Iterator<Item = String> {
        self.sources.iter().filter_map(ComponentFile::warning)
    }

    /// The faults and the assumptions, as a user is told of them.
    pub fn warnings(&self) -> Vec<String> {
        self.faults().iter().map(ToString::to_string).chain(self.assumptions()).collect()
    }

    /// The files that could be read.
    pub fn files(&self) -> Vec<NamedFile> {
        self.sources.iter().map(ComponentFile::to_file).collect()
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

    pub(super) fn find(&self, name: Option<&str>) -> Result<usize, Diagnostic> {
        let name = self.choose(name, None)?;
        Ok(self.machine_parts().find(|&part| self.full_name(part) == name).unwrap_or_default())
    }

    fn fault_of(&self, name: &str) -> Option<Diagnostic> {
        let is_its = |fault: &&Diagnostic| {
            let path = fault.file.clone().unwrap_or_default();
            !is_xml(&path)
                || ComponentFile { path, text: String::new(), assumption: None }.stem() == name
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
