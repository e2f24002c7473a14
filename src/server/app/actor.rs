//! Who is asking, and whose work that lets them reach.

use super::User;
use crate::server::store::{Ownership, Scope};

/// Who is asking.
#[derive(Clone, Debug)]
pub enum Actor {
    /// The one user of a server without accounts.
    Local,
    Visitor,
    User(User),
}

impl Actor {
    pub fn user(&self) -> Option<&User> {
        if let Self::User(user) = self { Some(user) } else { None }
    }

    pub fn has_accounts(&self) -> bool {
        !matches!(self, Self::Local)
    }

    pub fn may_write(&self) -> bool {
        !matches!(self, Self::Visitor)
    }

    pub fn owns(&self, ownership: &Ownership) -> bool {
        self.scope().owns(ownership)
    }

    pub fn may_change(&self, ownership: &Ownership) -> bool {
        self.scope().owns(ownership)
            || (ownership.published && self.user().is_some_and(|user| user.is_admin))
    }

    pub(super) fn scope(&self) -> Scope {
        match self {
            Self::Local => Scope { everyone: true, ..Scope::default() },
            Self::Visitor => Scope::default(),
            Self::User(user) => scope_of(user),
        }
    }
}

pub(super) fn scope_of(user: &User) -> Scope {
    Scope { everyone: false, user: Some(user.id), ownerless: user.is_admin }
}
