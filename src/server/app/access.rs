//! Who may see and change what.
//!
//! Work is its owner's alone until it is published; even an administrator does not see it.
//! Administrators look after work that has no owner, and may withdraw published work.

use serde::Serialize;
use utoipa::ToSchema;

use super::{App, AppError, CoverJob, Experiment, Item, Refactoring, Result, UploadedMiner};
use crate::server::store::{JobId, JobKind, Ownership, Stored, Work};

/// A part of a list.
#[derive(Debug, Serialize, ToSchema)]
pub struct Page<T> {
    pub items: Vec<T>,
    /// The `cursor` of the next page, or null on the last.
    pub next: Option<u64>,
}

impl<T> Page<T> {
    /// From up to one item more than `limit`, which only shows that there is a next page.
    pub(super) fn cut(mut items: Vec<T>, limit: u32, cursor_after: impl FnOnce(&T) -> u64) -> Self {
        let has_more = items.len() > limit as usize;
        items.truncate(limit as usize);
        Self { next: items.last().filter(|_| has_more).map(cursor_after), items }
    }

    pub fn map<U>(self, convert: impl FnMut(T) -> U) -> Page<U> {
        Page { items: self.items.into_iter().map(convert).collect(), next: self.next }
    }
}

/// The ids of a page lie below this.
pub(super) fn id_bound(cursor: Option<u64>) -> i64 {
    cursor.and_then(|cursor| i64::try_from(cursor).ok()).unwrap_or(i64::MAX)
}

/// Private work is answered like work that does not exist, so that its ids tell nothing.
pub(super) fn not_found(work: Work, id: i64) -> AppError {
    AppError::NotFound(format!("there is no {} {id}; it may be deleted, or private", work.noun()))
}

impl App {
    /// The owner of what the actor makes, if they may make anything.
    pub fn writer(&self) -> Result<Option<i64>> {
        self.actor
            .may_write()
            .then(|| self.actor.user().map(|user| user.id))
            .ok_or(AppError::LoginNeeded)
    }

    pub(super) async fn visible<T: Stored>(&self, id: i64) -> Result<T> {
        let may_see =
            |found: &T| found.ownership().published || self.actor.scope().owns(found.ownership());
        self.store.find(id).await?.filter(may_see).ok_or_else(|| not_found(T::WORK, id))
    }

    /// Newest first.
    pub(super) async fn listed<T: Stored>(
        &self,
        cursor: Option<u64>,
        limit: u32,
    ) -> Result<Page<T>> {
        let items = self.store.newest(self.actor.scope(), id_bound(cursor), limit + 1).await?;
        Ok(Page::cut(items, limit, |last: &T| last.id() as u64))
    }

    /// The name of a piece of work, if the actor may change it.
    pub async fn changeable(&self, work: Work, id: i64) -> Result<String> {
        Ok(self.to_change(work, id).await?.0)
    }

    /// The name and ownership of a piece of work of any kind, if the actor may see it.
    pub(super) async fn visible_work(&self, work: Work, id: i64) -> Result<(String, Ownership)> {
        fn parts(found: impl Stored) -> (String, Ownership) {
            (found.name().to_owned(), found.ownership().clone())
        }
        Ok(match work {
            Work::Experiments => parts(self.visible::<Experiment>(id).await?),
            Work::Library => parts(self.visible::<Item>(id).await?),
            Work::Miners => parts(self.visible::<UploadedMiner>(id).await?),
            Work::Covers => parts(self.visible::<CoverJob>(id).await?),
            Work::Refactorings => parts(self.visible::<Refactoring>(id).await?),
            Work::Challenges => parts(self.challenge(id).await?),
            Work::Submissions => parts(self.submission(id).await?.0),
        })
    }

    /// As [`App::changeable`], with whose it is.
    pub(super) async fn to_change(&self, work: Work, id: i64) -> Result<(String, Ownership)> {
        self.writer()?;
        let (name, ownership) = self.visible_work(work, id).await?;
        if work == Work::Submissions && self.submission(id).await?.0.is_baseline {
            return Err(AppError::Forbidden("a baseline is part of its challenge".to_owned()));
        }
        let forbidden =
            || AppError::Forbidden(format!("only its owner can change this {}", work.noun()));
        self.actor.may_change(&ownership).then_some((name, ownership)).ok_or_else(forbidden)
    }

    /// If an administrator deletes another's work, that withdraws it too.
    pub async fn delete(&self, work: Work, id: i64) -> Result<()> {
        let (name, ownership) = self.to_change(work, id).await?;
        if work == Work::Submissions {
            self.require_before_deadline(&self.submission(id).await?.0).await?;
        }
        self.withdraw_unless_own(work, id, &name, &ownership).await?;
        if let Some(kind) = JobKind::of(work) {
            self.stop(JobId::new(kind, id)).await?;
        }
        self.store.delete(work, id).await?;
        // Jobs may have gone with it, as a challenge's submissions do.
        self.jobs.wake();
        if work == Work::Miners {
            self.stop_lost_programs().await?;
        }
        Ok(())
    }
}
