//! Rate limits and the storage quota. They bind users with accounts, not a server's one local user.

use std::net::IpAddr;
use std::num::NonZero;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, InsufficientCapacity, Quota, RateLimiter};
use tokio::sync::{Mutex, MutexGuard};

use super::{App, AppError, Result};
use crate::base::budget::MEGABYTE;
use crate::base::diagnostic::Diagnostic;

/// Beyond this many keys, those that are back at their full allowance are forgotten.
const MAX_KEYS: usize = 10_000;

pub(super) struct Rate {
    limiter: DefaultKeyedRateLimiter<String>,
    what: &'static str,
}

impl Rate {
    /// `count` at once, and then at that pace.
    fn new(per: fn(NonZero<u32>) -> Quota, count: u32, what: &'static str) -> Self {
        Self {
            limiter: RateLimiter::keyed(per(NonZero::new(count).unwrap_or(NonZero::<u32>::MIN))),
            what,
        }
    }

    fn take(&self, key: String) -> Result<()> {
        self.take_many(key, NonZero::<u32>::MIN)
    }

    /// All of them, or none.
    fn take_many(&self, key: String, count: NonZero<u32>) -> Result<()> {
        if self.limiter.len() > MAX_KEYS {
            self.limiter.retain_recent();
        }
        let verdict =
            self.limiter.check_key_n(&key, count).map_err(|InsufficientCapacity(most)| {
                Diagnostic::new(format!("at most {most} {} fit the limit at once", self.what))
            })?;
        verdict.map_err(|refusal| AppError::TooOften {
            what: self.what,
            seconds: refusal.wait_time_from(self.limiter.clock().now()).as_secs() + 1,
        })
    }
}

pub(super) struct Limits {
    logins_by_name: Rate,
    logins_by_address: Rate,
    pub submissions: Rate,
    pub new_work: Rate,
    /// Held from checking a quota until the work is stored, so that two requests cannot both fit.
    storing: Mutex<()>,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            logins_by_name: Rate::new(Quota::per_minute, 10, "attempts to log in under this name"),
            logins_by_address: Rate::new(
                Quota::per_minute,
                60,
                "attempts to log in or register from this address",
            ),
            submissions: Rate::new(Quota::per_hour, 30, "submissions"),
            new_work: Rate::new(Quota::per_minute, 120, "new experiments, uploads and challenges"),
            storing: Mutex::default(),
        }
    }
}

impl Limits {
    pub fn attempt_from(&self, address: IpAddr) -> Result<()> {
        self.logins_by_address.take(address.to_string())
    }

    pub fn attempt_login(&self, address: IpAddr, name: &str) -> Result<()> {
        self.attempt_from(address)?;
        self.logins_by_name.take(name.chars().take(64).collect())
    }
}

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
        let (used, megabyte) = (self.store.bytes_used(user.id).await?, MEGABYTE as u64);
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
