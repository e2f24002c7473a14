//! Passwords and random secrets.

use argon2::Argon2;
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use rand::TryRng;
use rand::rngs::SysRng;

use super::{AppError, Result};
use crate::base::diagnostic::Diagnostic;

const PASSWORD_LENGTHS: std::ops::RangeInclusive<usize> = 8..=256;

pub(super) fn random_bytes() -> Result<[u8; 32]> {
    let mut bytes = [0; 32];
    SysRng.try_fill_bytes(&mut bytes).map_err(|error| AppError::Internal(error.to_string()))?;
    Ok(bytes)
}

/// 256 random bits in hexadecimal. With that many, a fast hash is enough to store one by.
pub fn new_secret() -> Result<String> {
    Ok(random_bytes()?.iter().map(|byte| format!("{byte:02x}")).collect())
}

pub(super) fn hash_password(password: &str) -> Result<String> {
    if !PASSWORD_LENGTHS.contains(&password.chars().count()) {
        let message = format!(
            "must have {} to {} characters",
            PASSWORD_LENGTHS.start(),
            PASSWORD_LENGTHS.end()
        );
        return Err(Diagnostic::new(message).in_field("password").into());
    }
    let hash = Argon2::default().hash_password(password.as_bytes());
    Ok(hash.map_err(|error| AppError::Internal(error.to_string()))?.to_string())
}

/// Takes as long without a hash, so that the time does not show whether a user exists.
pub(super) fn is_password(password: &str, hash: Option<&str>) -> bool {
    match hash.and_then(|hash| PasswordHash::new(hash).ok()) {
        Some(hash) => Argon2::default().verify_password(password.as_bytes(), &hash).is_ok(),
        None => {
            std::hint::black_box(hash_password("no such user").ok());
            false
        }
    }
}
