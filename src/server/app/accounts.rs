//! Registering, logging in, and API tokens.

use std::net::IpAddr;

use super::administration::{Registration, add_user, issue};
use super::secrets::{hash_password, is_password};
use super::{Actor, App, AppError, Credential, CredentialKind, Lane, Result, User};
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::{check_name, content_hash};

impl App {
    /// The same server, acting for whoever has this session or token, if anyone does.
    pub async fn identified_by(&self, kind: CredentialKind, secret: &str) -> Result<Option<Self>> {
        self.with_credential(kind, &content_hash(secret)).await
    }

    async fn with_credential(&self, kind: CredentialKind, hash: &str) -> Result<Option<Self>> {
        let user = self.store.user_with(kind, hash).await?;
        let credential = Some((kind, hash.into()));
        Ok(user.map(|user| Self { actor: Actor::User(user), credential, ..self.clone() }))
    }

    /// The same server, acting for whoever the actor is by now. A session may have ended, or
    /// another process may have added the first user, which turns accounts on.
    pub async fn refreshed(&self) -> Result<Self> {
        if let Some((kind, hash)) = &self.credential {
            return self.with_credential(*kind, hash).await?.ok_or(AppError::LoginNeeded);
        }
        if self.awaits_first_user && self.store.has_users().await? {
            return Ok(Self { actor: Actor::Visitor, awaits_first_user: false, ..self.clone() });
        }
        Ok(self.clone())
    }

    pub fn require_accounts(&self) -> Result<()> {
        let missing = || {
            AppError::NotFound("this server has no accounts; --accounts turns them on".to_owned())
        };
        self.actor.has_accounts().then_some(()).ok_or_else(missing)
    }

    pub fn user(&self) -> Result<&User> {
        self.require_accounts()?;
        self.actor.user().ok_or(AppError::LoginNeeded)
    }

    /// Gives the secret of a new session.
    pub async fn log_in(&self, address: IpAddr, name: &str, password: &str) -> Result<String> {
        let user = self.check_password(address, name, password).await?;
        let user = user.ok_or_else(|| {
            Diagnostic::new("the name or the password is wrong").in_field("password")
        })?;
        if user.is_disabled {
            return Err(AppError::Forbidden(
                "an administrator has disabled this account".to_owned(),
            ));
        }
        issue(&self.store, &user, CredentialKind::Session, "").await
    }

    async fn check_password(
        &self,
        address: IpAddr,
        name: &str,
        password: &str,
    ) -> Result<Option<User>> {
        self.require_accounts()?;
        let name = name.trim().to_lowercase();
        let password = password.to_owned();
        self.limits.attempt_login(address, &name)?;
        let (user, hash) = self.store.user_named(&name).await?.unzip();
        let is_right = self
            .compute_in(Lane::Passwords, move || is_password(&password, hash.as_deref()))
            .await?;
        Ok(user.filter(|_| is_right))
    }

    pub async fn log_out(&self, session: &str) -> Result<()> {
        Ok(self.store.end_session(&content_hash(session)).await?)
    }

    /// Makes an account, and gives the secret of its first session.
    pub async fn register(
        &self,
        address: IpAddr,
        name: &str,
        password: &str,
        invitation: &str,
    ) -> Result<String> {
        self.require_accounts()?;
        self.limits.attempt_from(address)?;
        let invitation = match self.registration().await? {
            Registration::Closed => {
                return Err(AppError::Forbidden(
                    "registration is closed; ask an administrator for an account".to_owned(),
                ));
            }
            Registration::Invited => Some(content_hash(invitation.trim())),
            Registration::Open => None,
        };
        let password = password.to_owned();
        let hash = self.compute_in(Lane::Passwords, move || hash_password(&password)).await??;
        let user = add_user(&self.store, name, &hash, false, invitation.as_deref()).await?;
        issue(&self.store, &user, CredentialKind::Session, "").await
    }

    /// Ends all of the user's sessions, and gives the secret of a new one.
    pub async fn change_password(
        &self,
        address: IpAddr,
        current: &str,
        new: &str,
    ) -> Result<String> {
        let user = self.check_password(address, &self.user()?.name, current).await?;
        let user = user.ok_or_else(|| {
            Diagnostic::new("that is not your current password").in_field("current")
        })?;
        let new = new.to_owned();
        self.store
            .set_password(
                user.id,
                &self.compute_in(Lane::Passwords, move || hash_password(&new)).await??,
            )
            .await?;
        issue(&self.store, &user, CredentialKind::Session, "").await
    }

    /// Gives the token, which cannot be seen again.
    pub async fn create_token(&self, name: &str) -> Result<String> {
        let user = self.user()?;
        check_name(name)?;
        issue(&self.store, user, CredentialKind::Token, name).await
    }

    pub async fn credentials(&self, kind: CredentialKind) -> Result<Vec<Credential>> {
        Ok(self.store.credentials(self.user()?.id, kind).await?)
    }

    /// Revokes one of the user's own tokens or invitations.
    pub async fn revoke(&self, id: i64) -> Result<()> {
        let missing = || AppError::NotFound(format!("you have no token or invitation {id}"));
        self.store.revoke(self.user()?.id, id).await?.then_some(()).ok_or_else(missing)
    }

    pub async fn bytes_used(&self) -> Result<u64> {
        Ok(self.store.bytes_used(self.user()?.id).await?)
    }
}
