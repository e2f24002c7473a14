//! Publishing work with the inputs that its owner names, and taking it back.

use std::fmt;

use super::references::{CONTENT_MARK, languages_of};
use super::{App, AppError, Experiment, Item, Ownership, Result, UploadedMiner, Work};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::server::store::Stored;

/// An input that stays private unless its owner names it.
pub struct PrivateInput {
    pub key: InputKey,
    pub name: String,
}

/// It displays as what a request calls the input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputKey {
    Item(i64),
    Miner(i64),
    /// The project of a cover, or the documents of a refactoring.
    Sources,
    /// The models of a submission.
    Models,
}

impl fmt::Display for InputKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Item(id) => write!(f, "library:{id}"),
            Self::Miner(id) => write!(f, "miner:{id}"),
            Self::Sources => f.write_str("sources"),
            Self::Models => f.write_str("models"),
        }
    }
}

impl InputKey {
    fn as_work(self) -> Option<(Work, i64)> {
        match self {
            Self::Item(id) => Some((Work::Library, id)),
            Self::Miner(id) => Some((Work::Miners, id)),
            Self::Sources | Self::Models => None,
        }
    }
}

/// One of the inputs of a piece of work, by the copies of it that the actor may see.
struct Input {
    key: InputKey,
    name: String,
    is_published: bool,
}

impl Input {
    fn among<T: Stored>(copies: &[T], key: fn(i64) -> InputKey) -> Option<Self> {
        let copy = copies.iter().min_by_key(|copy| !copy.ownership().published)?;
        let is_published = copy.ownership().published;
        Some(Self { key: key(copy.id()), name: copy.name().to_owned(), is_published })
    }
}

impl App {
    /// The inputs that the actor could publish with a piece of their work.
    pub async fn private_inputs(&self, work: Work, id: i64) -> Result<Vec<PrivateInput>> {
        self.owned_name(work, id).await?;
        let private = self.inputs(work, id).await?.into_iter().filter(|it| !it.is_published);
        Ok(private.map(|Input { key, name, .. }| PrivateInput { key, name }).collect())
    }

    async fn inputs(&self, work: Work, id: i64) -> Result<Vec<Input>> {
        let scope = self.actor.scope();
        let mut inputs = Vec::new();
        match work {
            Work::Experiments => {
                let experiment = self.experiment(id).await?;
                inputs = self.items_of_experiment(&experiment).await?;
                for miner in &experiment.miners {
                    let miners: Vec<UploadedMiner> =
                        self.store.miners_with_package(&miner.version.hash, scope).await?;
                    inputs.extend(Input::among(&miners, InputKey::Miner));
                }
            }
            Work::Challenges if !self.challenge(id).await?.rules.hidden => {
                inputs = self.items_of_challenge(id).await?;
            }
            Work::Covers | Work::Refactorings => {
                let name = if work == Work::Covers { "Its project" } else { "Its documents" };
                let is_published = self.store.has_published_sources(work, id).await?;
                inputs.push(Input { key: InputKey::Sources, name: name.to_owned(), is_published });
            }
            Work::Submissions => {
                let is_published = self.store.has_published_sources(work, id).await?;
                let name = "Its models".to_owned();
                inputs.push(Input { key: InputKey::Models, name, is_published });
            }
            Work::Challenges | Work::Library | Work::Miners => {}
        }
        Ok(inputs)
    }

    /// A table has an input for each of its items. Several tables may share one.
    async fn items_of_experiment(&self, experiment: &Experiment) -> Result<Vec<Input>> {
        let mut inputs: Vec<Input> = Vec::new();
        for system in &experiment.systems {
            let parts = self.hashes_of_parts(system, experiment).await?;
            let parts = Option::<Vec<String>>::from_iter(parts).filter(|all| !all.is_empty());
            for hash in parts.unwrap_or_else(|| vec![system.hash.clone()]) {
                let items = self.store.items_with_content(&hash, self.actor.scope()).await?;
                let input = Input::among(&items, InputKey::Item);
                let input = input.filter(|new| inputs.iter().all(|known| known.key != new.key));
                inputs.extend(input);
            }
        }
        Ok(inputs)
    }

    /// The items that hold an open challenge's languages. A data set shows more than one of them, so
    /// it is taken only if the challenge names it, or no other item will do.
    async fn items_of_challenge(&self, id: i64) -> Result<Vec<Input>> {
        let mut languages = self.store.languages(Work::Challenges, id).await?;
        languages.sort_by_key(|language| !language.starts_with(CONTENT_MARK));
        let mut inputs: Vec<Input> = Vec::new();
        for language in languages {
            let mut items = self.items_showing(&language).await?;
            let is_listed = |item: &Item| inputs.iter().any(|it| it.key == InputKey::Item(item.id));
            if !items.iter().any(is_listed) {
                items.sort_by_key(Item::is_data_set);
                inputs.extend(Input::among(&items, InputKey::Item));
            }
        }
        Ok(inputs)
    }

    /// The name of a piece of work, if it is the actor's own.
    pub async fn owned_name(&self, work: Work, id: i64) -> Result<String> {
        let (name, ownership) = self.to_change(work, id).await?;
        let forbidden =
            || AppError::Forbidden(format!("only its owner can publish this {}", work.noun()));
        self.actor.owns(&ownership).then_some(name).ok_or_else(forbidden)
    }

    /// Publishes a piece of work, and the inputs whose keys are in `with`. If one of them cannot
    /// be published, none is.
    pub async fn publish(&self, work: Work, id: i64, with: &[&str]) -> Result<()> {
        self.owned_name(work, id).await?;
        let keys = self.named_inputs(work, id, with).await?;
        let has_sources = keys.iter().any(|key| key.as_work().is_none());
        let mut pieces = vec![(work, id)];
        pieces.extend(keys.iter().filter_map(|key| key.as_work()));
        for &(_, id) in pieces.iter().filter(|(work, _)| *work == Work::Library) {
            languages_of(&self.store, &self.item(id).await?).await?;
        }
        let _turn = self.disclosing.lock().await;
        for &(work, id) in &pieces {
            self.require_publishable(work, id, has_sources).await?;
        }
        Ok(self.store.publish(&pieces, has_sources).await?)
    }

    /// The inputs that `with` names, except those that are published already.
    async fn named_inputs(&self, work: Work, id: i64, with: &[&str]) -> Result<Vec<InputKey>> {
        let inputs = self.inputs(work, id).await?;
        let mut keys = Vec::new();
        for &named in with {
            let Some(input) = inputs.iter().find(|input| input.key.to_string() == named) else {
                let known = Vec::from_iter(inputs.iter().map(|input| input.key.to_string()));
                let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
                let message = format!(
                    "{} is no input that can be published with it; it has {known}",
                    quoted(named)
                );
                return Err(Diagnostic::new(message).in_field("with").into());
            };
            keys.extend((!input.is_published).then_some(input.key));
        }
        Ok(keys)
    }

    async fn require_publishable(&self, work: Work, id: i64, has_sources: bool) -> Result<()> {
        let (name, ownership) = self.to_change(work, id).await?;
        if ownership.withdrawn {
            return Err(AppError::Forbidden(format!(
                "an administrator has withdrawn {}, and only an administrator can lift that",
                quoted(&name)
            )));
        }
        let shows_automata = match work {
            Work::Library | Work::Covers | Work::Challenges => true,
            Work::Refactorings => has_sources,
            // These show an automaton only while a library item does.
            Work::Experiments | Work::Submissions | Work::Miners => false,
        };
        if shows_automata {
            self.require_no_hidden_reference(work, id, &name).await?;
        }
        Ok(())
    }

    /// If an administrator does it to another's work, that is a withdrawal.
    pub async fn unpublish(&self, work: Work, id: i64) -> Result<()> {
        let (name, ownership) = self.to_change(work, id).await?;
        self.withdraw_unless_own(work, id, &name, &ownership).await?;
        self.store.unpublish(work, id).await?;
        if work == Work::Miners {
            self.stop_lost_programs().await?;
        }
        Ok(())
    }

    pub(super) async fn withdraw_unless_own(
        &self,
        work: Work,
        id: i64,
        name: &str,
        ownership: &Ownership,
    ) -> Result<()> {
        if !self.actor.owns(ownership) {
            let _turn = self.disclosing.lock().await;
            self.store.withdraw(work, id, name).await?;
        }
        Ok(())
    }
}
