//! What the documents have besides their states and operations. A verdict must not rest on it unseen.

use super::claims::{Claim, Leftover, Part, Stage};
use super::pair::{Pair, declare};
use super::roles::Specification;
use super::{Request, Result, Side};
use crate::base::diagnostic::Diagnostic;
use crate::formal::logic::Expr;
use crate::formal::zed::{undecorated, unread};

impl Pair {
    /// Z that is switched off alike in both documents is no part of the refactoring.
    pub fn note_unread_text(&mut self, request: &Request) -> Result<()> {
        let documents = self.sides.each_ref().map(|it| &it.specification.document);
        let found = [unread(&documents[0].text)?, unread(&documents[1].text)?];
        for side in Side::BOTH {
            let ours = &found[side as usize];
            let theirs = &found[side.other() as usize];
            let file = &documents[side as usize].file;
            let placed = |place: &Diagnostic| request.relocated(place.clone().in_file(file));
            let missing = ours.missing.iter().map(|place| placed(place).to_string());
            self.unchecked.extend(missing);
            self.is_partly_read[side as usize] = !ours.missing.is_empty();
            for part in &ours.switched_off {
                let place = placed(&part.place);
                if theirs.switched_off.iter().any(|other| other.text == part.text) {
                    self.warnings.push(place.to_string());
                } else {
                    self.is_partly_read[side as usize] |= !part.is_withdrawn;
                    self.unchecked.push(format!(
                        "{place}, and the other document does not have it so; {}",
                        part.advice
                    ));
                }
            }
        }
        self.unchecked.dedup();
        Ok(())
    }

    /// Says so if a side that lacks something may have it in text that is not read.
    pub fn doubt_of_absence(&self, lacks: impl Fn(&Specification) -> bool) -> Option<String> {
        let mut sides = self.sides.iter().zip(self.is_partly_read);
        let (model, _) =
            sides.find(|(model, is_partly)| *is_partly && lacks(&model.specification))?;
        Some(format!("{} may have it in the text that is not read", model.file()))
    }

    /// Whether a schema means the same on both sides by its very words, provided that the state,
    /// the initialisation and the other operations do.
    pub fn is_written_alike(&self, name: &str) -> bool {
        let [ours, theirs] = self.sides.each_ref().map(|it| &it.specification);
        let is_settled = |other: &str| {
            self.retrieve.is_identity
                && (ours.is_state_or_init(other)
                    || self.operations.iter().any(|(compared, _)| compared == other))
        };
        self.means_the_same_components(name)
            && ours.document.writes_alike(&theirs.document, name, is_settled)
    }

    /// Whether all that is compared is written alike, so that no scope can show a difference.
    pub fn is_unchanged(&self) -> bool {
        let [ours, theirs] = self.sides.each_ref().map(|it| &it.specification);
        let operations = self.operations.iter().map(|(name, _)| name);
        let mut compared = operations.chain([&ours.state]).chain(&ours.init);
        self.retrieve.is_identity
            && ours.state == theirs.state
            && ours.init == theirs.init
            && self.deleted_parts.is_empty()
            && self.leftovers.is_empty()
            && ours.document.writes_axioms_alike(&theirs.document)
            && compared.all(|name| ours.document.writes_alike(&theirs.document, name, |_| false))
    }

    /// Under another relation than equality, the same words about the state say something else.
    fn means_the_same_components(&self, name: &str) -> bool {
        self.retrieve.is_identity
            || self.sides.iter().map(|it| &it.specification).all(|side| {
                let mut own = side.document.signature(name).into_iter().flatten();
                own.all(|(component, _)| !side.components.contains_key(undecorated(component)))
            })
    }

    pub fn note_idle_schemas(&mut self, names: Vec<String>) -> Result<()> {
        let (alike, others): (Vec<_>, Vec<_>) =
            names.into_iter().partition(|name| self.is_written_alike(name));
        if !alike.is_empty() {
            let names = alike.join(", ");
            self.warnings.push(format!("without a role, and written alike on both sides: {names}"));
        }
        for name in others {
            let claims = self.equivalence(&name)?;
            self.leftovers.push(Leftover { name, claims });
        }
        Ok(())
    }

    fn equivalence(&mut self, name: &str) -> Result<Option<[Claim; 2]>> {
        let documents = self.sides.each_ref().map(|it| it.specification.document.clone());
        let [Some(signature), Some(other)] = documents.each_ref().map(|it| it.signature(name))
        else {
            return Ok(None);
        };
        if signature != other || !self.means_the_same_components(name) {
            return Ok(None);
        }
        let variables = declare(signature, &mut self.world);
        let values =
            variables.iter().map(|(name, it)| (name.clone(), Expr::Name(it.slot))).collect();
        let mut part = |side: Side| {
            let pred = documents[side as usize].instance(name, &values, &mut self.world);
            pred.map(|pred| Part::new(name, &[&variables], pred))
        };
        let parts = [part(Side::Before)?, part(Side::After)?];
        Ok(Some(Side::BOTH.map(|side| Claim {
            given: vec![self.constants(), Stage::new(&[&variables], &[&parts[side as usize]])],
            then: Stage::new(&[], &[&parts[side.other() as usize]]),
        })))
    }
}
