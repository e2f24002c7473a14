//! Specifications as systems of the library.

use super::{App, AppError, Candidate, Item, Result};
use crate::base::budget::Budget;
use crate::benchmark::experiment::Limits;
use crate::models::automata::Nfa;
use crate::models::formats::{self, Content, Inspection, ReadOptions, Target};
use crate::server::store::NewItem;

/// Someone is waiting for the answer.
pub(super) const WHILE_WAITING: Limits = Limits { seconds: 30.0, megabytes: 512 };

impl App {
    /// `unfold` gives an automaton, and words for what it has.
    pub(super) async fn add_system(
        &self,
        name: &str,
        notation: &str,
        unfold: impl FnOnce(&Budget) -> Result<(Nfa, String)> + Send + 'static,
    ) -> Result<Item> {
        self.writer()?;
        let path = name.to_owned();
        let name = format!("{} ({notation})", String::from_iter(name.chars().take(150)));
        let make = move || {
            let (automaton, meaning) = unfold(&WHILE_WAITING.start())?;
            let json = formats::write(&Content::Fsa(automaton), Target::Json)?;
            let mut reading = formats::read(json.as_bytes(), &ReadOptions::default())?;
            reading.warnings.push(format!("it has {meaning}"));
            Ok::<_, AppError>(NewItem { name, inspection: Inspection::of(&reading), json })
        };
        let candidate = Candidate { path, item: Ok(self.compute(make).await??) };
        Ok(self.import(vec![candidate], "").await?.remove(0).item?)
    }
}
