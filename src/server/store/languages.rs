//! Which pieces of work hold which users' automata. A language is a hash of the traces that an
//! automaton accepts, so it is the same in any format and under any names of states.

use super::sql::{Transaction, sql};
use super::{Item, Result, Store, Stored, Work};

/// Stands for the languages of a challenge that was stored before they were kept.
pub(super) const UNKNOWN_LANGUAGE: &str = "unknown";

impl Store {
    pub async fn languages(&self, work: Work, id: i64) -> Result<Vec<String>> {
        let query = sql(
            "SELECT language FROM languages WHERE work = $1 AND work_id = $2 ORDER BY language",
        );
        let rows = query.bind(work.to_string()).bind(id).all(&self.readers).await?;
        rows.iter().map(|row| row.get(0)).collect()
    }

    /// Adds to those that are known of a piece of work.
    pub async fn add_languages(&self, work: Work, id: i64, languages: &[String]) -> Result<()> {
        let mut transaction = self.begin().await?;
        insert_languages(&mut transaction, work, id, languages).await?;
        let known = sql("DELETE FROM languages WHERE work = $1 AND work_id = $2 AND language = $3");
        known.bind(work.to_string()).bind(id).bind(UNKNOWN_LANGUAGE).run(&mut transaction).await?;
        transaction.commit().await
    }

    /// Everyone's work of one kind that is known to hold a language, oldest first.
    pub async fn holders<T: Stored>(&self, language: &str) -> Result<Vec<T>> {
        let query = T::WORK.select().push(
            "id IN (SELECT work_id FROM languages WHERE work = ? AND language = ?) ORDER BY id",
        );
        self.list(query.bind(T::WORK.to_string()).bind(language)).await
    }

    pub async fn published_items_of_unknown_language(&self) -> Result<Vec<Item>> {
        let unknown =
            "is_public AND id NOT IN (SELECT work_id FROM languages WHERE work = 'library')";
        self.list(Work::Library.select().push(unknown)).await
    }
}

pub(super) async fn insert_languages(
    transaction: &mut Transaction,
    work: Work,
    id: i64,
    languages: &[String],
) -> Result<()> {
    for language in languages {
        let insert = sql(
            "INSERT INTO languages (work, work_id, language) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
        );
        insert.bind(work.to_string()).bind(id).bind(language).run(&mut *transaction).await?;
    }
    Ok(())
}
