//! Keeps the references of hidden challenges from being published, in whichever order the two
//! are tried. An automaton is known by its language, so a copy in another format counts too.
//! A data set holds the language of each of its parts, and its test traces count as a reference.
//!
//! Only a challenge's owner is held back. To refuse anyone else would tell them that they have
//! found the reference.

use std::collections::HashSet;
use std::sync::{Arc, LazyLock};

use regex::Regex;
use tokio::sync::Semaphore;

use super::listed_systems::ListedSystem;
use super::{App, AppError, Challenge, CoverJob, Item, Refactoring, Result, Work};
use crate::base::archive::NamedFile;
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::benchmark::challenge::Instance;
use crate::benchmark::experiment::{Limits, content_hash};
use crate::models::automata::{Nfa, canonical_text};
use crate::models::formats::{self, DataSetFiles, ModelKind, ReadOptions};
use crate::server::store::{Store, Stored};

/// No larger automaton can be a reference.
const MAX_STATES: usize = 1_000_000;
/// It stands before an item's hash, among the languages of a challenge that hands that item out.
pub(super) const CONTENT_MARK: &str = "content:";
/// It stands before the language of traces that a hidden challenge gives its entrants.
const HANDOUT_MARK: &str = "handout:";
/// Working out a language may take as much as a trial does, so few are worked out at once.
static READING: LazyLock<Arc<Semaphore>> = LazyLock::new(|| Arc::new(Semaphore::new(2)));

/// It is not cancelled with its request, since a language that was cut short would be another.
async fn in_turn<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    let permit = READING.clone().acquire_owned().await;
    let work = move || {
        let result = work();
        drop(permit);
        result
    };
    Ok(tokio::task::spawn_blocking(work).await?)
}

/// A machine with outputs counts as the automaton that it can be read as.
fn automaton_in(json: &str) -> Option<Nfa> {
    let options = ReadOptions { kind: Some(ModelKind::Fsa), ..ReadOptions::default() };
    let reading = formats::read(json.as_bytes(), &options).ok()?.into_fsa().ok()?;
    Some(formats::with_spaced_steps(&reading.content))
}

/// What cannot be a reference, such as a log, is known by its text.
fn language_in(json: &str) -> String {
    let canonical = |nfa| canonical_text(&nfa, MAX_STATES, &Limits::default().start()).ok();
    content_hash(automaton_in(json).and_then(canonical).as_deref().unwrap_or(json))
}

/// The languages of those parts of a data set that `choose` gives.
async fn languages_of_parts(
    json: String,
    choose: fn(DataSetFiles) -> Vec<Option<NamedFile>>,
) -> Result<Vec<String>> {
    let work = move || {
        let files = choose(DataSetFiles::of_document(&json)?).into_iter().flatten();
        Ok(files.map(|file| language_in(&String::from_utf8_lossy(&file.bytes))).collect())
    };
    in_turn(work).await?
}

/// All that an item shows. They are worked out when they are first needed, and then kept.
pub(super) async fn languages_of(store: &Store, item: &Item) -> Result<Vec<String>> {
    let known = store.languages(Work::Library, item.id).await?;
    if !known.is_empty() {
        return Ok(known);
    }
    let json = store.content(&item.hash).await?.unwrap_or_default();
    let languages = match item.is_data_set() {
        true => languages_of_parts(json, |it| vec![it.traces, it.reference, it.test]).await?,
        false => vec![in_turn(move || language_in(&json)).await?],
    };
    store.add_languages(Work::Library, item.id, &languages).await?;
    Ok(languages)
}

/// A language that a challenge holds, with the name of the item that it came from.
pub(super) struct HeldLanguage {
    pub language: String,
    item_name: String,
}

/// The items that models of a system are scored on. Traces that are only mined are no secret.
fn scoring_items(system: &ListedSystem) -> Vec<&Item> {
    match system {
        ListedSystem::Table(table) if table.reference.is_some() || table.test.is_some() => {
            table.reference.iter().chain(&table.test).collect()
        }
        _ => system.items(),
    }
}

/// The item that has a system's given traces, if it has any.
fn mined_item(system: &ListedSystem) -> Option<&Item> {
    let item = match system {
        ListedSystem::Item(item) => Some(&**item),
        ListedSystem::Table(table) => table.traces.as_ref(),
        ListedSystem::Problem(_) => None,
    };
    item.filter(|item| item.kind() == "traces")
}

async fn learn_published_languages(store: &Store) -> Result<()> {
    for item in store.published_items_of_unknown_language().await? {
        languages_of(store, &item).await?;
    }
    Ok(())
}

/// Finds the users' automata in the challenges that release 0.1 stored. If the owner of a hidden
/// one has published its reference, that item becomes private.
pub(super) async fn learn_languages_of_challenges(store: &Store) -> Result<()> {
    for challenge in store.challenges_of_unknown_languages().await? {
        let mut languages = Vec::new();
        let mut classes = HashSet::new();
        for (position, instance) in challenge.rules.instances.iter().enumerate() {
            if classes.insert(&instance.class) {
                let reference = store.material(challenge.id, position).await?.reference;
                let json = reference.unwrap_or_default().to_string();
                languages.extend(language_if_supplied(store, instance, json).await?);
            }
        }
        if !languages.is_empty() {
            learn_published_languages(store).await?;
        }
        for language in languages.iter().filter(|_| challenge.rules.hidden) {
            for Item { id, ownership, .. } in store.holders(language).await? {
                if ownership.published && ownership.owner_id == challenge.ownership.owner_id {
                    store.unpublish(Work::Library, id).await?;
                    tracing::warn!(
                        "library item {id} was made private, as a hidden reference of challenge {}",
                        challenge.id
                    );
                }
            }
        }
        store.add_languages(Work::Challenges, challenge.id, &languages).await?;
    }
    Ok(())
}

/// Release 0.1 did not keep where a reference came from. One counts as generated only if it has
/// the generator's labels, and is not named like a file or after a library item that holds it.
async fn language_if_supplied(
    store: &Store,
    Instance { class, .. }: &Instance,
    json: String,
) -> Result<Option<String>> {
    static GENERATED_LABEL: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(o\d+[<>]o\d+\.m\d+(\(\d+\))?|a\d+)$").expect("the pattern is valid")
    });
    let read = move || {
        let is_generated =
            |nfa: Nfa| nfa.alphabet().labels().all(|it| GENERATED_LABEL.is_match(it));
        (language_in(&json), automaton_in(&json).is_some_and(is_generated))
    };
    let (language, has_generated_labels) = in_turn(read).await?;
    let is_file_name = class.contains('.') && !class.contains('=');
    let mut is_supplied = !has_generated_labels || is_file_name || class.starts_with("system-");
    for item in store.items_named(class).await? {
        is_supplied |= languages_of(store, &item).await?.contains(&language);
    }
    Ok(is_supplied.then_some(language))
}

impl App {
    /// What a hidden challenge on these systems keeps from everyone.
    pub(super) async fn languages_to_hide(
        &self,
        systems: &[ListedSystem],
    ) -> Result<Vec<HeldLanguage>> {
        let mut held = Vec::new();
        for item in systems.iter().flat_map(scoring_items) {
            let languages = match item.is_data_set() {
                true => {
                    languages_of_parts(self.json_of(item).await?, |it| vec![it.reference, it.test])
                        .await?
                }
                false => languages_of(&self.store, item).await?,
            };
            let named = |language| HeldLanguage { language, item_name: item.name.clone() };
            held.extend(languages.into_iter().map(named));
        }
        Ok(held)
    }

    /// The marks of the given traces that a hidden challenge hands out. A log alone is both handed
    /// out and hidden, since another challenge would hold out another fold of it.
    pub(super) async fn handout_marks(&self, systems: &[ListedSystem]) -> Result<Vec<String>> {
        let mut languages = Vec::new();
        for item in systems.iter().filter_map(mined_item) {
            languages.extend(match item.is_data_set() {
                true => languages_of_parts(self.json_of(item).await?, |it| vec![it.traces]).await?,
                false => languages_of(&self.store, item).await?,
            });
        }
        Ok(languages.iter().map(|language| format!("{HANDOUT_MARK}{language}")).collect())
    }

    /// What an open challenge on these systems hands out. A data set goes out whole, with any
    /// weights and solution, so an item with the same language does not stand for one of its items.
    pub(super) async fn languages_to_show(&self, systems: &[ListedSystem]) -> Result<Vec<String>> {
        let mut languages = Vec::new();
        for items in systems.iter().map(ListedSystem::items) {
            let has_given_traces = items.iter().any(|item| item.kind() == "traces");
            for item in items {
                languages.extend(languages_of(&self.store, item).await?);
                languages.extend(has_given_traces.then(|| format!("{CONTENT_MARK}{}", item.hash)));
            }
        }
        Ok(languages)
    }

    /// The items that the actor may see, and that hold one of a challenge's languages.
    pub(super) async fn items_showing(&self, language: &str) -> Result<Vec<Item>> {
        let scope = self.actor.scope();
        if let Some(hash) = language.strip_prefix(CONTENT_MARK) {
            return Ok(self.store.items_with_content(hash, scope).await?);
        }
        let mut items = self.store.holders::<Item>(language).await?;
        items.retain(|item| item.ownership.published || scope.owns(&item.ownership));
        Ok(items)
    }

    /// Fails if publishing a piece of work would show a hidden reference of the actor's.
    pub(super) async fn require_no_hidden_reference(
        &self,
        work: Work,
        id: i64,
        name: &str,
    ) -> Result<()> {
        let is_hidden = work == Work::Challenges && self.challenge(id).await?.rules.hidden;
        // Of all that a hidden challenge holds, it shows only what it hands out.
        let mark = if is_hidden { HANDOUT_MARK } else { "" };
        let held = self.store.languages(work, id).await?;
        for language in held.iter().filter_map(|language| language.strip_prefix(mark)) {
            let mut challenges = self.store.holders::<Challenge>(language).await?;
            challenges.retain(|other| !is_hidden || other.id != id);
            let is_hiding = |it: &&Challenge| it.rules.hidden && self.actor.owns(&it.ownership);
            if let Some(challenge) = challenges.iter().find(is_hiding) {
                return Err(AppError::Conflict(format!(
                    "{} would show a hidden reference of challenge {}, so it cannot be published while that exists",
                    quoted(name),
                    challenge.id
                )));
            }
        }
        Ok(())
    }

    /// Fails if published work shows something that a new challenge is to hide.
    pub(super) async fn require_unpublished(&self, to_hide: &[HeldLanguage]) -> Result<()> {
        if !to_hide.is_empty() {
            learn_published_languages(&self.store).await?;
        }
        for HeldLanguage { language, item_name } in to_hide {
            if let Some((work, id)) = self.work_that_shows(language).await? {
                let message = format!(
                    "{} is published as {} {id}, so it cannot be a hidden reference; make that \
                     private, or give entrants the references with `\"hidden\": false`",
                    quoted(item_name),
                    work.noun()
                );
                return Err(Diagnostic::new(message).in_field("systems").into());
            }
        }
        Ok(())
    }

    async fn work_that_shows(&self, language: &str) -> Result<Option<(Work, i64)>> {
        let items = self.store.holders::<Item>(language).await?;
        let published = items.iter().filter(|item| item.ownership.published);
        let mut found = Vec::from_iter(published.map(|item| (Work::Library, item.id)));
        for challenge in self.own_published_holders::<Challenge>(language).await? {
            found.extend((!challenge.rules.hidden).then_some((Work::Challenges, challenge.id)));
        }
        let handed_out = format!("{HANDOUT_MARK}{language}");
        for challenge in self.own_published_holders::<Challenge>(&handed_out).await? {
            found.push((Work::Challenges, challenge.id));
        }
        for cover in self.own_published_holders::<CoverJob>(language).await? {
            found.push((Work::Covers, cover.id));
        }
        for job in self.own_published_holders::<Refactoring>(language).await? {
            let has_sources = self.store.has_published_sources(Work::Refactorings, job.id).await?;
            found.extend(has_sources.then_some((Work::Refactorings, job.id)));
        }
        Ok(found.first().copied())
    }

    async fn own_published_holders<T: Stored>(&self, language: &str) -> Result<Vec<T>> {
        let mut holders = self.store.holders::<T>(language).await?;
        holders.retain(|it| it.ownership().published && self.actor.owns(it.ownership()));
        Ok(holders)
    }

    /// Notes that a library item was made from a cover or a refactoring, which so holds it too.
    pub(super) async fn note_made_from<T: Stored>(&self, item: &Item, job: &T) -> Result<()> {
        let languages = languages_of(&self.store, item).await?;
        Ok(self.store.add_languages(T::WORK, job.id(), &languages).await?)
    }
}
