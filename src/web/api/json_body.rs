//! A request's body as JSON.

use serde::de::DeserializeOwned;

use super::Warnings;
use crate::models::formats::{decode, json};
use crate::web::error::Result;

/// A guess at its encoding becomes one of the answer's warnings.
pub(super) fn read<T: DeserializeOwned>(body: &[u8], warnings: &Warnings) -> Result<T> {
    Ok(json::parse(&decode(body)?.reporting(|warning| warnings.add(warning)))?)
}
