//! How often users may log in, submit and create work.

use std::net::IpAddr;
use std::num::NonZero;

use governor::clock::Clock;
use governor::{DefaultKeyedRateLimiter, InsufficientCapacity, Quota, RateLimiter};
use tokio::sync::Mutex;

use super::{AppError, Result};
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

    pub fn take(&self, key: String) -> Result<()> {
        self.take_many(key, NonZero::<u32>::MIN)
    }

    /// All of them, or none.
    pub fn take_many(&self, key: String, count: NonZero<u32>) -> Result<()> {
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
    pub storing: Mutex<()>,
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
        // One household or machine has a whole network of IPv6 addresses.
        let place = match address.to_canonical() {
            IpAddr::V4(address) => address.to_string(),
            IpAddr::V6(address) => format!("{:x?}", &address.segments()[..4]),
        };
        self.logins_by_address.take(place)
    }

    pub fn attempt_login(&self, address: IpAddr, name: &str) -> Result<()> {
        self.attempt_from(address)?;
        self.logins_by_name.take(name.chars().take(64).collect())
    }
}
