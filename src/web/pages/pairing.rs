//! The part of the experiment's form that pairs a log with a reference or test traces.
//!
//! A table of a spec is a ticked box among `systems`, whose value is the table's JSON. Three menus
//! make one more.

use askama::Template;

use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::{DataSetTable, SystemEntry};
use crate::models::formats::{ScoredLabels, json};
use crate::server::app::Item;
use crate::web::fields::Fields;
use crate::web::sources::library_id;

/// The field for entries of `systems` that are written out, one to a line.
pub(super) const MORE_SYSTEMS: &str = "systems.more";
const TRACES: &str = "pair.traces";
const REFERENCE: &str = "pair.reference";
const TEST: &str = "pair.test";
const LABELS: &str = "pair.labels";

#[derive(Template)]
#[template(path = "pairing.html")]
pub(super) struct Pairing {
    /// Each has its JSON, and its parts in words.
    tables: Vec<(String, String)>,
    /// There are none unless the library has a log to pair.
    menus: Vec<ItemMenu>,
    is_shared: bool,
}

struct ItemMenu {
    field: &'static str,
    title: &'static str,
    /// Each item has what `systems` calls it, and its name.
    options: Vec<(String, String)>,
    chosen: String,
}

impl Pairing {
    /// `items` are those that the form offers, each with what `systems` calls it.
    pub fn new(fields: &Fields, items: &[(String, Item)]) -> Self {
        let menu = |(field, title, is_log): (_, _, bool)| {
            let fits = |item: &Item| (item.kind() == "traces") == is_log && !item.is_data_set();
            let fitting = items.iter().filter(|(_, item)| fits(item));
            let options = fitting.map(|(entry, item)| (entry.clone(), item.name.clone())).collect();
            ItemMenu { field, title, options, chosen: fields.get(field).to_owned() }
        };
        let menus = [
            (TRACES, "Log to mine", true),
            (REFERENCE, "Its reference", false),
            (TEST, "Its test traces", true),
        ];
        let mut menus = Vec::from(menus.map(menu));
        if menus[0].options.is_empty() {
            menus.clear();
        }
        let table = |text: &str| match entry(text) {
            Ok(SystemEntry::Table(table)) => Some((text.to_owned(), in_words(&table, items))),
            _ => None,
        };
        let tables = fields.all("systems").filter_map(table).collect();
        Self { tables, menus, is_shared: fields.has(LABELS, "shared") }
    }

    pub fn is_in_use(&self) -> bool {
        self.menus.iter().any(|menu| !menu.chosen.is_empty())
    }
}

/// Such as `Files: the log calls.txt, the reference files.dot`.
fn in_words(table: &DataSetTable, items: &[(String, Item)]) -> String {
    let named = |(role, entry): (&str, &Option<String>)| {
        let entry = entry.as_ref()?;
        let item = items.iter().find(|(other, _)| other == entry);
        Some(format!("{role} {}", item.map_or(entry, |(_, item)| &item.name)))
    };
    let parts =
        [("log", &table.traces), ("reference", &table.reference), ("test traces", &table.test)];
    let mut parts = Vec::from_iter(parts.into_iter().filter_map(named));
    parts.extend((!table.labels.is_all()).then(|| "shared labels".to_owned()));
    format!("{}: {}", table.name.as_deref().unwrap_or("Paired"), parts.join(", "))
}

pub(super) fn is_table(text: &str) -> bool {
    text.starts_with('{')
}

/// The library items in the boxes that are ticked, and in the menus.
pub(super) fn named_items(fields: &Fields) -> Vec<i64> {
    let chosen = ["systems", TRACES, REFERENCE, TEST].into_iter().flat_map(|it| fields.all(it));
    let entries = Vec::from_iter(chosen.filter_map(|text| entry(text).ok()));
    entries.iter().flat_map(SystemEntry::files).filter_map(library_id).collect()
}

fn entry(text: &str) -> Result<SystemEntry, Diagnostic> {
    match is_table(text) {
        true => json::parse(text).map_err(|it| Diagnostic::new(it.to_string()).in_field("systems")),
        false => Ok(text.to_owned().into()),
    }
}

/// The entries of the boxes that are ticked, those written out, and then that of the menus.
pub(super) fn systems_in(fields: &Fields) -> Result<Vec<SystemEntry>, Diagnostic> {
    let listed = fields.all("systems").chain(fields.lines(MORE_SYSTEMS));
    let mut systems = listed.map(entry).collect::<Result<Vec<_>, _>>()?;
    let chosen = |field| Some(fields.get(field).to_owned()).filter(|entry| !entry.is_empty());
    let labels = match fields.has(LABELS, "shared") {
        true => ScoredLabels::Shared,
        false => ScoredLabels::All,
    };
    let [traces, reference, test] = [TRACES, REFERENCE, TEST].map(chosen);
    let table = DataSetTable { traces, reference, test, labels, ..DataSetTable::default() };
    if table.traces.is_some() {
        systems.push(SystemEntry::Table(Box::new(table)));
    } else if table != DataSetTable::default() {
        let message = "choose the log to mine, or clear the other settings of the pair";
        return Err(Diagnostic::new(message).in_field("systems"));
    }
    Ok(systems)
}
