//! Between one list of a spec and its part of the form.
//!
//! A group such as `miners` has a box for each kind, a field `miners.ktail.k` that lists values
//! for each parameter, and a field `miners.more` for entries written out, one to a line.

use super::spec_offers::{Offer, uploaded_offers};
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::{Description, Notation, Parameter, descriptions, spelled_out};
use crate::benchmark::experiment::Machines;
use crate::learning::{CONDITIONS, LEARNERS, ORACLES};
use crate::mining::miners::MINERS;
use crate::mining::programs::{PRESETS, SAMPLING_PARAMETERS, STAMINA, STRATEGIES};
use crate::mining::scoring;
use crate::processes::external::Role;
use crate::server::app::UploadedMiner;
use crate::web::fields::{Fields, list};

/// More than any list of a spec may have.
const MAX_COMBINATIONS: usize = 100;

pub(super) struct Group {
    pub field: &'static str,
    pub kinds: Vec<Offer>,
    /// Each of these has one field, whose values all entries get.
    shared: &'static [Parameter],
}

/// Classes, strategies, miners and measures; or classes, oracles, learners and measures.
pub(super) fn groups(
    uploaded: &[UploadedMiner],
    is_own: fn(&UploadedMiner) -> bool,
    has_learners: bool,
) -> [Group; 4] {
    let programs = PRESETS.iter().map(|preset| Description::new(preset.name, preset.summary));
    let programs = Vec::from_iter(programs.chain([STAMINA]));
    let machines = Vec::from_iter(Machines::descriptions());
    let classes = if has_learners { [machines, programs] } else { [programs, machines] };
    let [means, entrants] = match has_learners {
        true => [("oracles", descriptions(ORACLES)), ("learners", descriptions(LEARNERS))],
        false => [("strategies", descriptions(STRATEGIES)), ("miners", descriptions(MINERS))],
    };
    let mut groups = [
        ("classes", classes.concat()),
        means,
        entrants,
        ("measures", descriptions(scoring::measures_of_specs())),
    ]
    .map(|(field, kinds): (_, Vec<Description>)| Group {
        field,
        kinds: kinds.into_iter().map(Offer::from).collect(),
        shared: &[],
    });
    groups[1].shared = if has_learners { CONDITIONS } else { SAMPLING_PARAMETERS };
    if has_learners {
        groups[1].kinds.extend(uploaded_offers(uploaded, is_own, Role::Oracle));
    }
    let role = if has_learners { Role::Learner } else { Role::Miner };
    groups[2].kinds.extend(uploaded_offers(uploaded, is_own, role));
    groups
}

/// The entry with one more setting.
fn with_setting(entry: &str, key: &str, value: &str) -> String {
    format!("{entry}{}{key}={value}", if entry.contains(':') { ',' } else { ':' })
}

fn name_in(entry: &str) -> &str {
    Notation::parse(entry).map_or(entry, |notation| notation.name)
}

fn setting_in<'a>(entry: &'a str, wanted: &str) -> Option<&'a str> {
    let settings = Notation::parse(entry).ok()?.settings;
    settings.into_iter().find_map(|(key, value)| (key == wanted).then_some(value))
}

fn without_setting(entry: &str, unwanted: &str) -> String {
    let Ok(Notation { name, settings }) = Notation::parse(entry) else { return entry.to_owned() };
    spelled_out(name, settings.into_iter().filter(|&(key, _)| key != unwanted))
}

impl Group {
    pub fn key(&self, kind: &str, parameter: &str) -> String {
        format!("{}.{kind}.{parameter}", self.field)
    }

    pub fn more_key(&self) -> String {
        format!("{}.more", self.field)
    }

    /// The box that a name in a spec stands for now.
    pub fn kind_called(&self, name: &str) -> Option<&Offer> {
        self.kinds.iter().find(|kind| kind.name == name || kind.entry == name)
    }

    /// The entries that the form says. Results name and order entries as their spec does, so those
    /// that are among the `copied` ones keep their spelling and their place.
    pub fn read(&self, fields: &Fields, copied: &[String]) -> Result<Vec<String>, Diagnostic> {
        let mut entries = self.entries_in(fields)?;
        let mut untouched = Fields::default();
        self.write(copied, &mut untouched);
        if self.entries_in(&untouched).is_ok_and(|shown| shown == entries) {
            return Ok(copied.to_vec());
        }
        for entry in &mut entries {
            let meaning = self.meaning(entry);
            if let Some(spelling) = copied.iter().find(|other| self.meaning(other) == meaning) {
                entry.clone_from(spelling);
            }
        }
        entries.sort_by_cached_key(|entry| {
            let name = self.full_name(name_in(entry));
            let place = copied.iter().position(|other| self.full_name(name_in(other)) == name);
            place.unwrap_or(copied.len())
        });
        Ok(entries)
    }

    fn full_name<'a>(&'a self, name: &'a str) -> &'a str {
        self.kind_called(name).map_or(name, |kind| &kind.name)
    }

    /// A spelling that entries share if they differ only in spaces, order and stated defaults.
    fn meaning(&self, entry: &str) -> String {
        let Ok(Notation { name, mut settings }) = Notation::parse(entry) else {
            return entry.to_owned();
        };
        let own = self.kind_called(name).map_or(&[][..], |kind| &kind.parameters);
        settings.retain(|&(key, value)| {
            !own.iter().any(|it| it.name == key && it.default == value)
                && !self.shared.iter().any(|it| it.name == key && it.spelled_default() == value)
        });
        settings.sort_unstable();
        spelled_out(self.full_name(name), settings)
    }

    fn entries_in(&self, fields: &Fields) -> Result<Vec<String>, Diagnostic> {
        let mut entries = Vec::new();
        for kind in self.kinds.iter().filter(|kind| fields.has(self.field, &kind.name)) {
            entries.extend(self.entries_of_box(kind, fields)?);
        }
        // A box whose miner has been deleted meanwhile must give an error, and not just vanish.
        let is_unknown = |name: &&str| !self.kinds.iter().any(|kind| kind.name == *name);
        entries.extend(fields.all(self.field).filter(is_unknown).map(String::from));
        entries.extend(fields.lines(&self.more_key()).map(String::from));
        for parameter in self.shared {
            let values = list(parameter.name, fields.get(parameter.name))?.join("|");
            if !values.is_empty() && values != parameter.spelled_default() {
                entries.iter_mut().for_each(|it| *it = with_setting(it, parameter.name, &values));
            }
        }
        Ok(entries)
    }

    /// Every combination of the values that a box has for its parameters.
    fn entries_of_box(&self, kind: &Offer, fields: &Fields) -> Result<Vec<String>, Diagnostic> {
        let mut entries = vec![kind.entry.clone()];
        for parameter in &kind.parameters {
            let values = list(self.field, fields.get(&self.key(&kind.name, &parameter.name)))?;
            if entries.len() * values.len() > MAX_COMBINATIONS {
                let message = format!("{} has too many values", kind.name);
                return Err(Diagnostic::new(message).in_field(self.field));
            }
            // Names stay short in tables and charts, but a reader expects to see KTail's k.
            let is_implied = ["miners", "learners"].contains(&self.field)
                && values == [parameter.default.as_str()]
                && parameter.name != "k";
            if !values.is_empty() && !is_implied {
                let with_each = |entry: &String| {
                    Vec::from_iter(values.iter().map(|it| with_setting(entry, &parameter.name, it)))
                };
                entries = entries.iter().flat_map(with_each).collect();
            }
        }
        Ok(entries)
    }

    /// Ticks a box for as many entries as boxes can say, and writes out the rest.
    pub fn write(&self, entries: &[String], fields: &mut Fields) {
        let mut rest = entries.to_vec();
        for parameter in self.shared {
            let values = Vec::from_iter(entries.iter().map(|it| setting_in(it, parameter.name)));
            if let [Some(first), ..] = values[..]
                && values.iter().all(|&value| value == Some(first))
            {
                fields.add(parameter.name, first.replace('|', ", "));
                rest.iter_mut().for_each(|entry| *entry = without_setting(entry, parameter.name));
            }
        }
        for kind in &self.kinds {
            let is_own = |entry: &&String| self.full_name(name_in(entry)) == kind.name;
            let own = Vec::from_iter(rest.iter().filter(is_own).cloned());
            let fits = |&count: &usize| self.can_say(kind, &own[..count]);
            let ticked = &own[..(1..=own.len()).rev().find(fits).unwrap_or(0)];
            self.tick(kind, ticked, fields);
            rest.retain(|entry| !ticked.contains(entry));
        }
        fields.add(self.more_key(), rest.join("\n"));
    }

    /// Whether a box can stand for just these entries, in this order.
    fn can_say(&self, kind: &Offer, entries: &[String]) -> bool {
        let mut fields = Fields::default();
        self.tick(kind, entries, &mut fields);
        let meanings = |all: &[String]| Vec::from_iter(all.iter().map(|it| self.meaning(it)));
        self.entries_of_box(kind, &fields).is_ok_and(|said| meanings(&said) == meanings(entries))
    }

    /// Without entries, the box stays clear, and its parameters have their defaults.
    fn tick(&self, kind: &Offer, entries: &[String], fields: &mut Fields) {
        if !entries.is_empty() {
            fields.add(self.field, &kind.name);
        }
        for parameter in &kind.parameters {
            let mut values = Vec::new();
            for entry in entries {
                let value = setting_in(entry, &parameter.name).unwrap_or(&parameter.default);
                values.extend((!values.contains(&value)).then_some(value));
            }
            let text =
                if values.is_empty() { parameter.default.clone() } else { values.join(", ") };
            fields.add(self.key(&kind.name, &parameter.name), text);
        }
    }
}
