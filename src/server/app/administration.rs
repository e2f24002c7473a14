//! What administrators do, in the browser or from the server's shell.

use std::fmt;

use clap::ValueEnum;
use serde::Serialize;

use super::secrets::{hash_password, new_secret};
use super::{App, AppError, CredentialKind, Result, User, Withdrawal};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::benchmark::experiment::{check_name, content_hash};
use crate::server::store::{Location, NewUser, Refusal, Store};

const DEFAULT_QUOTA_MEGABYTES: u32 = 1024;
const MAX_CREDENTIALS: usize = 100;
const REGISTRATION_SETTING: &str = "registration";
const DAY: i64 = 24 * 60 * 60;
pub const SESSION_SECONDS: i64 = 30 * DAY;
const INVITATION_SECONDS: i64 = 14 * DAY;

/// Who may make an account.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Registration {
    /// No one; accounts are made from the shell
    Closed,
    /// Those with an invitation from an administrator
    #[default]
    Invited,
    /// Anyone
    Open,
}

impl fmt::Display for Registration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

pub(super) async fn add_user(
    store: &Store,
    name: &str,
    password_hash: &str,
    is_admin: bool,
    invitation: Option<&str>,
) -> Result<User> {
    let name = &name.trim().to_lowercase();
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "._-".contains(c);
    if !(2..=32).contains(&name.len())
        || !name.starts_with(|c: char| c.is_ascii_alphanumeric())
        || !name.chars().all(is_plain)
    {
        let message = "must be 2 to 32 letters, digits, dots, hyphens or underscores, and start with a letter or digit";
        return Err(Diagnostic::new(message).in_field("name").into());
    }
    let new = NewUser {
        name,
        password_hash,
        is_admin,
        quota_megabytes: DEFAULT_QUOTA_MEGABYTES,
        invitation,
    };
    Ok(store.add_user(&new).await?.map_err(|refusal| match refusal {
        Refusal::NameTaken => {
            Diagnostic::new(format!("{} is taken", quoted(name))).in_field("name")
        }
        Refusal::NoInvitation => {
            Diagnostic::new("it is unknown, used or expired; ask an administrator for one")
                .in_field("invitation")
        }
    })?)
}

/// Makes a credential and gives its secret, of which only the hash is kept.
pub(super) async fn issue(
    store: &Store,
    user: &User,
    kind: CredentialKind,
    label: &str,
) -> Result<String> {
    let seconds = match kind {
        CredentialKind::Session => Some(SESSION_SECONDS),
        CredentialKind::Invitation => Some(INVITATION_SECONDS),
        CredentialKind::Token => None,
    };
    if kind != CredentialKind::Session
        && store.credentials(user.id, kind).await?.len() >= MAX_CREDENTIALS
    {
        return Err(AppError::Conflict(format!(
            "you have {MAX_CREDENTIALS} {kind}s, which is the limit; revoke one"
        )));
    }
    let secret = new_secret()?;
    store.add_credential(user.id, kind, &content_hash(&secret), label, seconds).await?;
    Ok(secret)
}

impl App {
    fn administrator(&self) -> Result<&User> {
        Some(self.user()?)
            .filter(|user| user.is_admin)
            .ok_or_else(|| AppError::Forbidden("only an administrator can do this".to_owned()))
    }

    pub async fn registration(&self) -> Result<Registration> {
        let setting = self.store.setting(REGISTRATION_SETTING).await?;
        Ok(setting.and_then(|name| Registration::from_str(&name, false).ok()).unwrap_or_default())
    }

    pub async fn set_registration(&self, policy: &str) -> Result<()> {
        self.administrator()?;
        let policy = Registration::from_str(policy, false)
            .map_err(|error| Diagnostic::new(error).in_field("registration"))?;
        Shell(self.store.clone()).set_registration(policy).await
    }

    /// Gives the code of a new invitation, which serves once. `name` says who it is for.
    pub async fn invite(&self, name: &str) -> Result<String> {
        let administrator = self.administrator()?;
        check_name(name)?;
        issue(&self.store, administrator, CredentialKind::Invitation, name).await
    }

    pub async fn users(&self) -> Result<Vec<(User, u64)>> {
        self.administrator()?;
        Shell(self.store.clone()).users().await
    }

    pub async fn update_user(
        &self,
        id: i64,
        is_disabled: bool,
        quota_megabytes: u32,
    ) -> Result<()> {
        if self.administrator()?.id == id && is_disabled {
            return Err(AppError::Conflict("you cannot disable your own account".to_owned()));
        }
        Ok(self.store.update_user(id, is_disabled, quota_megabytes).await?)
    }

    /// Newest first.
    pub async fn withdrawals(&self) -> Result<Vec<Withdrawal>> {
        self.administrator()?;
        Ok(self.store.withdrawals().await?)
    }

    /// Lets the work's owner publish it again.
    pub async fn lift_withdrawal(&self, id: i64) -> Result<()> {
        self.administrator()?;
        let missing = || AppError::NotFound(format!("there is no withdrawal {id}"));
        self.store.lift_withdrawal(id).await?.then_some(()).ok_or_else(missing)
    }

    pub async fn has_administrator(&self) -> Result<bool> {
        Ok(self.store.users().await?.iter().any(|user| user.is_admin))
    }
}

/// The powers of whoever can open the store. They work while the server runs.
pub struct Shell(Store);

impl Shell {
    pub async fn open(location: &Location) -> Result<Self> {
        Ok(Self(Store::open_shared(location).await?))
    }

    pub async fn add_user(&self, name: &str, password: &str, is_admin: bool) -> Result<User> {
        add_user(&self.0, name, &hash_password(password)?, is_admin, None).await
    }

    pub async fn user(&self, name: &str) -> Result<User> {
        let found = self.0.user_named(&name.to_lowercase()).await?;
        found
            .map(|(user, _)| user)
            .ok_or_else(|| AppError::NotFound(format!("there is no user {}", quoted(name))))
    }

    pub async fn set_password(&self, user: &User, password: &str) -> Result<()> {
        Ok(self.0.set_password(user.id, &hash_password(password)?).await?)
    }

    pub async fn create_token(&self, user: &User) -> Result<String> {
        issue(&self.0, user, CredentialKind::Token, "made in the shell").await
    }

    pub async fn set_registration(&self, policy: Registration) -> Result<()> {
        Ok(self.0.set_setting(REGISTRATION_SETTING, &policy.to_string()).await?)
    }

    /// Each with the bytes that they use.
    pub async fn users(&self) -> Result<Vec<(User, u64)>> {
        let mut users = Vec::new();
        for user in self.0.users().await? {
            let bytes = self.0.bytes_used(user.id).await?;
            users.push((user, bytes));
        }
        Ok(users)
    }
}
