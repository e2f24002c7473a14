//! `minerbench user`

use std::io::{self, IsTerminal};

use clap::{Args, Subcommand};

use super::Result;
use super::output::print;
use super::service::{StoreFlags, block_on};
use crate::base::budget::MEGABYTE;
use crate::base::diagnostic::Diagnostic;
use crate::server::app::{self, AppError, Registration, Shell};

#[derive(Args)]
#[command(mut_arg("data", |arg| arg.global(true)), mut_arg("database", |arg| arg.global(true)))]
pub(super) struct User {
    #[command(flatten)]
    store: StoreFlags,
    #[command(subcommand)]
    action: Action,
}

#[derive(Subcommand)]
enum Action {
    /// Make an account; the password is asked for, or read from standard input
    Add {
        name: String,
        /// Make it an administrator's
        #[arg(long)]
        admin: bool,
    },
    /// Give an account a new password
    Password { name: String },
    /// Print a new API token for an account
    Token { name: String },
    /// List the accounts
    List,
    /// Decide who may make an account in the browser
    Registration { policy: Registration },
}

impl User {
    pub fn execute(self) -> Result {
        let report = block_on(self.act())?.map_err(|error| match error {
            AppError::Invalid(diagnostic) => diagnostic,
            AppError::Store(error) => self.store.refusal(error),
            other => Diagnostic::new(other.to_string()),
        })?;
        Ok(print(report)?)
    }

    async fn act(&self) -> app::Result<String> {
        let location = match self.action {
            Action::Add { .. } => self.store.location()?,
            _ => {
                let location = self.store.existing_location()?;
                location.check_has_data().await?;
                location
            }
        };
        let shell = Shell::open(&location).await?;
        Ok(match &self.action {
            Action::Add { name, admin } => {
                let user = shell.add_user(name, &password()?, *admin).await?;
                format!("Made the {} {} in {location}", role(&user), user.name)
            }
            Action::Password { name } => {
                shell.set_password(&shell.user(name).await?, &password()?).await?;
                format!("Changed the password of {name}, and ended their sessions")
            }
            Action::Token { name } => shell.create_token(&shell.user(name).await?).await?,
            Action::List => {
                let line = |(user, bytes): &(app::User, u64)| {
                    let used = bytes.div_ceil(MEGABYTE as u64);
                    format!(
                        "{:32} {:14} {used} of {} MB",
                        user.name,
                        role(user),
                        user.quota_megabytes
                    )
                };
                shell.users().await?.iter().map(line).collect::<Vec<_>>().join("\n")
            }
            Action::Registration { policy } => {
                shell.set_registration(*policy).await?;
                format!("Registration is now {policy}")
            }
        })
    }
}

fn role(user: &app::User) -> &'static str {
    match user {
        app::User { is_disabled: true, .. } => "disabled user",
        app::User { is_admin: true, .. } => "administrator",
        _ => "user",
    }
}

/// Reads a password. It is never a flag, which other users of the machine could see.
fn password() -> std::result::Result<String, Diagnostic> {
    let unreadable =
        |error: io::Error| Diagnostic::new(format!("cannot read the password: {error}"));
    if !io::stdin().is_terminal() {
        return io::stdin().lines().next().unwrap_or(Ok(String::new())).map_err(unreadable);
    }
    let password = rpassword::prompt_password("Password: ").map_err(unreadable)?;
    let is_repeated =
        rpassword::prompt_password("The same again: ").map_err(unreadable)? == password;
    is_repeated.then_some(password).ok_or_else(|| Diagnostic::new("the two passwords differ"))
}
