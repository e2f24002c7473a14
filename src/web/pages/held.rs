//! What the forms of the tools share: the files that they hold, and the items that they offer.

use super::form::Form;
use super::spec_form::ITEMS_OFFERED;
use crate::server::app::{App, Item};
use crate::web::error::Result;
use crate::web::sources::{SideFields, library_id};
use crate::web::upload::Upload;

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

/// The newest library items, and any older one that the form has chosen.
pub(super) async fn offered_items(
    app: &App,
    form: &Form,
    sides: &[SideFields],
) -> Result<Vec<Item>> {
    let mut items = app.items(None, ITEMS_OFFERED).await?.items;
    for side in sides {
        if let Some(id) = library_id(form.get(side.system))
            && !items.iter().any(|item| item.id == id)
        {
            items.extend(app.item(id).await.ok());
        }
    }
    Ok(items)
}
