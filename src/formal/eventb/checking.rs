//! Checking a machine with all that it needs.

use std::collections::HashMap;

use rossi_build::{ProjectComponent, Severity};
use sha2::{Digest, Sha256};

use super::Project;
use super::building::Builder;
use super::lowering::Lowering;
use super::model::Model;
use super::names::printed;
use super::stack::with_deep_stack;
use crate::base::diagnostic::{Diagnostic, counted};

type Result<T> = std::result::Result<T, Diagnostic>;

/// The constants in `fixed` will be given values, and so must keep their names.
pub(super) fn model(project: &Project, machine: usize, fixed: &[&str]) -> Result<Model> {
    with_deep_stack(|| {
        let mut components = Vec::new();
        let mut sources = HashMap::new();
        let mut digest = Sha256::new();
        let mut needed = Vec::from_iter(
            project.needed_by(machine)?.into_iter().map(|part| &project.parts[part]),
        );
        needed.sort_by_key(|part| part.file);
        for parts in needed.chunk_by(|a, b| a.file == b.file) {
            let source = &project.sources[parts[0].file];
            components.extend(
                source
                    .components()?
                    .into_iter()
                    .filter(|it| parts.iter().any(|part| part.name == it.name())),
            );
            sources.extend(parts.iter().map(|part| (part.name.as_str(), source)));
        }
        components.sort_by(|a, b| a.name().cmp(b.name()));
        components.iter().for_each(|component| digest.update(printed(component)));
        let components = components
            .into_iter()
            .map(|it| ProjectComponent::from_parsed(it.name().to_owned(), it, None))
            .collect();
        let (result, checked) =
            rossi_build::check_with_model(&rossi_build::Project::new("project", components));
        let mut builder = Builder {
            sources,
            checked: &checked,
            lowering: Lowering::default(),
            variables: Vec::new(),
            warnings: Vec::new(),
        };
        let errors =
            Vec::from_iter(result.diagnostics.iter().filter(|it| it.severity == Severity::Error));
        if let [first, others @ ..] = &errors[..] {
            // The name of a component may have dots, as the origin has between its parts.
            let is_owner =
                |name: &&str| format!("{}.", first.origin).starts_with(&format!("{name}."));
            let owner = builder.sources.keys().copied().filter(is_owner).max_by_key(|it| it.len());
            let mut error = builder.position(owner.unwrap_or_default(), first.span);
            error.message = format!("{}: {}", first.origin, first.message);
            if !others.is_empty() {
                error.message += &format!(" (and {})", counted(others.len(), "more error"));
            }
            return Err(error);
        }
        let found = checked.machines.get(&project.parts[machine].name);
        let mut model = builder
            .model(found.ok_or_else(|| Diagnostic::new("the machine cannot be checked"))?, fixed)?;
        model
            .warnings
            .extend(result.diagnostics.iter().map(|it| format!("{}: {}", it.origin, it.message)));
        model.warnings.extend(project.assumptions());
        Ok(Model { name: project.full_name(machine), digest: digest.finalize().into(), ..model })
    })?
}
