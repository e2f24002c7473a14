//! Users, and the secrets that stand for them.

use std::fmt;

use jiff::Timestamp;
use serde::Serialize;

use super::sql::{Record, sql};
use super::{Result, Store, now, time};

#[derive(Clone, Debug)]
pub struct User {
    pub id: i64,
    pub name: String,
    pub is_admin: bool,
    pub is_disabled: bool,
    pub quota_megabytes: u32,
}

impl User {
    fn from_row(row: &Record) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            name: row.get("name")?,
            is_admin: row.get("is_admin")?,
            is_disabled: row.get("is_disabled")?,
            quota_megabytes: row.count("quota_megabytes")?,
        })
    }
}

pub struct NewUser<'a> {
    pub name: &'a str,
    pub password_hash: &'a str,
    pub is_admin: bool,
    pub quota_megabytes: u32,
    /// The hash of an invitation that must be valid, and is used up.
    pub invitation: Option<&'a str>,
}

/// Why a user was not added.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    NameTaken,
    NoInvitation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CredentialKind {
    Session,
    Token,
    Invitation,
}

impl fmt::Display for CredentialKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// A token or an invitation, as its maker sees it later.
#[derive(Clone, Debug)]
pub struct Credential {
    pub id: i64,
    pub label: String,
    pub created_at: Timestamp,
}

impl Store {
    pub async fn has_users(&self) -> Result<bool> {
        Ok(sql("SELECT 1 FROM users LIMIT 1").optional(&self.readers).await?.is_some())
    }

    pub async fn add_user(&self, new: &NewUser<'_>) -> Result<std::result::Result<User, Refusal>> {
        let mut transaction = self.begin().await?;
        if let Some(hash) = new.invitation {
            let spend = sql(
                "DELETE FROM credentials WHERE secret_hash = $1 AND kind = 'invitation' AND expires_at > $2",
            );
            if spend.bind(hash).bind(now()).run(&mut transaction).await? == 0 {
                return Ok(Err(Refusal::NoInvitation));
            }
        }
        let insert = sql(
            "INSERT INTO users (name, password_hash, is_admin, quota_megabytes) VALUES ($1, $2, $3, $4)
             ON CONFLICT DO NOTHING RETURNING *",
        );
        let insert = insert
            .bind(new.name)
            .bind(new.password_hash)
            .bind(new.is_admin)
            .bind(new.quota_megabytes);
        let Some(row) = insert.optional(&mut transaction).await? else {
            return Ok(Err(Refusal::NameTaken));
        };
        transaction.commit().await?;
        User::from_row(&row).map(Ok)
    }

    /// A user with the hash of their password.
    pub async fn user_named(&self, name: &str) -> Result<Option<(User, String)>> {
        let row =
            sql("SELECT * FROM users WHERE name = $1").bind(name).optional(&self.readers).await?;
        row.map(|row| Ok((User::from_row(&row)?, row.get("password_hash")?))).transpose()
    }

    pub async fn users(&self) -> Result<Vec<User>> {
        sql("SELECT * FROM users ORDER BY name")
            .all(&self.readers)
            .await?
            .iter()
            .map(User::from_row)
            .collect()
    }

    pub async fn update_user(
        &self,
        id: i64,
        is_disabled: bool,
        quota_megabytes: u32,
    ) -> Result<()> {
        let update = sql("UPDATE users SET is_disabled = $2, quota_megabytes = $3 WHERE id = $1");
        update.bind(id).bind(is_disabled).bind(quota_megabytes).run(&self.writer).await?;
        Ok(())
    }

    /// Also ends the user's sessions, since the old password may be known to someone else.
    pub async fn set_password(&self, id: i64, hash: &str) -> Result<()> {
        let mut transaction = self.begin().await?;
        sql("UPDATE users SET password_hash = $2 WHERE id = $1")
            .bind(id)
            .bind(hash)
            .run(&mut transaction)
            .await?;
        sql("DELETE FROM credentials WHERE user_id = $1 AND kind = 'session'")
            .bind(id)
            .run(&mut transaction)
            .await?;
        transaction.commit().await
    }

    pub async fn add_credential(
        &self,
        user: i64,
        kind: CredentialKind,
        hash: &str,
        label: &str,
        seconds: Option<i64>,
    ) -> Result<()> {
        sql("DELETE FROM credentials WHERE expires_at <= $1").bind(now()).run(&self.writer).await?;
        let insert = sql(
            "INSERT INTO credentials (user_id, kind, secret_hash, label, created_at, expires_at)
             VALUES ($1, $2, $3, $4, $5, $5 + $6)",
        );
        insert
            .bind(user)
            .bind(kind.to_string())
            .bind(hash)
            .bind(label)
            .bind(now())
            .bind(seconds)
            .run(&self.writer)
            .await?;
        Ok(())
    }

    /// The user that a live credential stands for, unless they are disabled.
    pub async fn user_with(&self, kind: CredentialKind, hash: &str) -> Result<Option<User>> {
        let query = sql(
            "SELECT users.* FROM users JOIN credentials ON user_id = users.id
             WHERE kind = $1 AND secret_hash = $2 AND (expires_at IS NULL OR expires_at > $3) AND NOT is_disabled",
        );
        let row =
            query.bind(kind.to_string()).bind(hash).bind(now()).optional(&self.readers).await?;
        row.as_ref().map(User::from_row).transpose()
    }

    pub async fn credentials(&self, user: i64, kind: CredentialKind) -> Result<Vec<Credential>> {
        let query = sql(
            "SELECT id, label, created_at FROM credentials
             WHERE user_id = $1 AND kind = $2 AND (expires_at IS NULL OR expires_at > $3) ORDER BY id",
        );
        let rows = query.bind(user).bind(kind.to_string()).bind(now()).all(&self.readers).await?;
        rows.iter()
            .map(|row| {
                Ok(Credential {
                    id: row.get(0)?,
                    label: row.get(1)?,
                    created_at: time(row.get(2)?)?,
                })
            })
            .collect()
    }

    /// Says whether the user had such a credential.
    pub async fn revoke(&self, user: i64, id: i64) -> Result<bool> {
        let delete =
            sql("DELETE FROM credentials WHERE user_id = $1 AND id = $2").bind(user).bind(id);
        Ok(delete.run(&self.writer).await? > 0)
    }

    pub async fn end_session(&self, hash: &str) -> Result<()> {
        sql("DELETE FROM credentials WHERE secret_hash = $1 AND kind = 'session'")
            .bind(hash)
            .run(&self.writer)
            .await?;
        Ok(())
    }
}
