//! What a post has to tell its sender, held for a while.
//!
//! The post answers with a redirect to a page that shows it, so reloading does nothing twice.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use serde::Deserialize;

use crate::formal::cover::Mismatch;
use crate::server::app::{App, new_secret};
use crate::server::mutex::locked;
use crate::web::error::Result;

/// The pages that show a secret say how long this is.
const LIFETIME: Duration = Duration::from_secs(5 * 60);
const MOST_HELD: usize = 200;

#[derive(Clone)]
pub(super) enum News {
    Token(String),
    PasswordChanged,
    /// It has the link to register with.
    Invitation(String),
    Replayed(Replayed),
}

/// What a cover's suite did on a system.
#[derive(Clone)]
pub(super) struct Replayed {
    pub verdict: String,
    pub warnings: Vec<String>,
    pub failure_count: usize,
    pub first_failures: Vec<Mismatch>,
}

/// Names some news in an address.
#[derive(Deserialize)]
pub(super) struct NewsQuery {
    #[serde(default)]
    pub news: String,
}

struct Held {
    key: String,
    owner: Option<i64>,
    since: Instant,
    news: News,
}

#[derive(Clone, Default)]
pub(super) struct RecentNews(Arc<Mutex<VecDeque<Held>>>);

impl RecentNews {
    fn held(&self) -> MutexGuard<'_, VecDeque<Held>> {
        let mut held = locked(&self.0);
        held.retain(|it| it.since.elapsed() < LIFETIME);
        held
    }

    /// Gives the key under which the actor finds it.
    pub fn hold(&self, app: &App, news: News) -> Result<String> {
        let key = new_secret()?;
        let owner = app.writer()?;
        let mut held = self.held();
        if held.len() == MOST_HELD {
            held.pop_front();
        }
        held.push_back(Held { key: key.clone(), owner, since: Instant::now(), news });
        Ok(key)
    }

    /// The actor's own news with this key, unless it is too old.
    pub fn get(&self, app: &App, key: &str) -> Option<News> {
        let owner = app.writer().ok()?;
        self.held().iter().find(|it| it.key == key && it.owner == owner).map(|it| it.news.clone())
    }
}
