//! Rate limits and the storage quota. They bind users with accounts, not a server's one local user.

use std::num::NonZero;

use tokio::sync::MutexGuard;

use super::rates::Rate;
use super::{App, AppError, Result};
use crate::base::budget::MEGABYTE;

impl App {
    /// As [`App::writer`], and counts one use against a rate.
    pub(super) fn paced_writer(&self, rate: &Rate) -> Result<Option<i64>> {
        let owner = self.writer()?;
        owner.map_or(Ok(()), |user| rate.take(user.to_string()))?;
        Ok(owner)
    }

    /// As [`App::paced_writer`], for several submissions.
    pub(super) fn pace_submissions(&self, count: usize) -> Result<()> {
        let count = NonZero::new(u32::try_from(count).unwrap_or(u32::MAX));
        let charge =
            |(user, count): (i64, _)| self.limits.submissions.take_many(user.to_string(), count);
        self.writer()?.zip(count).map_or(Ok(()), charge)
    }

    /// Fails unless the actor has room for `bytes`. Keep the result until they are stored.
    pub(super) async fn reserve(&self, bytes: u64) -> Result<Option<MutexGuard<'_, ()>>> {
        let Some(user) = self.actor.user() else {
            return Ok(None);
        };
        let guard = self.limits.storing.lock().await;
        let used = self.store.bytes_used(user.id).await?;
        let megabyte = MEGABYTE as u64;
        if used + bytes > u64::from(user.quota_megabytes) * megabyte {
            return Err(AppError::OverQuota(format!(
                "this needs {} MB, and you use {} of your {} MB; delete some work, or ask an administrator for more",
                bytes.div_ceil(megabyte),
                used.div_ceil(megabyte),
                user.quota_megabytes
            )));
        }
        Ok(Some(guard))
    }
}
