//! What the forms of the tools share: the files that they hold, and the items that they offer.

use super::form::Form;
use crate::server::app::{App, Item, Page};
use crate::web::error::Result;
use crate::web::sources::{SideFields, library_id};
use crate::web::upload::Upload;

/// A form lists so many library items, and so many uploaded programs.
pub(super) const MOST_OFFERED: u32 = 500;

/// The field that marks a model which another page has passed on, and which waits for a second file.
pub(super) const CARRIED: &str = "mined";

/// A held upload, as its form shows it.
pub(super) struct Held {
    pub key: String,
    pub upload: Upload,
}

impl Held {
    pub fn file_name(&self, field: &str) -> Option<&str> {
        self.upload.files(field).first().map(|file| file.path.as_str())
    }
}

/// The library items that a form lists.
pub(super) struct OfferedItems {
    pub items: Vec<Item>,
    /// Whether the library has more. The form must then take an item's number too.
    pub has_older: bool,
}

impl OfferedItems {
    /// The newest ones, and any older ones that the form has `chosen`.
    pub async fn new(app: &App, chosen: Vec<i64>) -> Result<Self> {
        let Page { mut items, next } = app.items(None, MOST_OFFERED).await?;
        for id in chosen.into_iter().take(MOST_OFFERED as usize) {
            if !items.iter().any(|item| item.id == id) {
                items.extend(app.item(id).await.ok());
            }
        }
        Ok(Self { items, has_older: next.is_some() })
    }

    pub async fn for_sides(app: &App, form: &Form, sides: &[SideFields]) -> Result<Self> {
        let chosen = sides.iter().filter_map(|side| library_id(form.get(side.system)));
        Self::new(app, chosen.collect()).await
    }

    /// Those that suit one input.
    pub fn only(&self, suits: impl Fn(&Item) -> bool) -> Self {
        let items = self.items.iter().filter(|item| suits(item)).cloned().collect();
        Self { items, has_older: self.has_older }
    }
}
