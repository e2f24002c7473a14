//! The library, and one item of it.

use askama::Template;
use askama_web::WebTemplate;

use super::data_set_parts::DataSetView;
use super::drawing::{Focus, Glimpse};
use super::wording;
use crate::benchmark::explorer::MAX_CODE_BYTES;
use crate::models::grammar::Written;
use crate::server::app::{App, Item, Lane, Page};
use crate::web::error::Result;
use crate::web::extract::{Path, Query};
use crate::web::query::PageQuery;

const PER_PAGE: u32 = 50;

#[derive(Template, WebTemplate)]
#[template(path = "library.html")]
pub(super) struct Library {
    page: Page<Item>,
    cursor: Option<u64>,
}

pub(super) async fn list(app: App, Query(query): Query<PageQuery>) -> Result<Library> {
    Ok(Library { page: app.items(query.cursor, PER_PAGE).await?, cursor: query.cursor })
}

#[derive(Template, WebTemplate)]
#[template(path = "item.html")]
pub(super) struct ItemPage {
    item: Item,
    glimpse: Glimpse,
    program: Option<Written>,
    /// A data set shows these in the place of the glimpse.
    data_set: Option<DataSetView>,
}

impl ItemPage {
    /// Where a program opens in the explorer, unless it is too long for that.
    fn explorer_address(&self) -> Option<String> {
        let code = self.program.as_ref()?.text();
        let spelled: String = form_urlencoded::byte_serialize(code.as_bytes()).collect();
        (code.len() <= MAX_CODE_BYTES)
            .then(|| format!("/explore/program?length=100&code={spelled}"))
    }
}

pub(super) async fn show(
    app: App,
    Path(id): Path<i64>,
    Query(focus): Query<Focus>,
) -> Result<ItemPage> {
    let item = app.item(id).await?;
    let app = app.holding_turn(Lane::of_item(&item)).await?;
    let reading = app.reading(&item, None).await??;
    let page = move || ItemPage {
        glimpse: Glimpse::of(&reading.content, focus),
        data_set: item.is_data_set().then(|| DataSetView::of(&reading, focus)).flatten(),
        program: reading.program,
        item,
    };
    Ok(app.compute(page).await?)
}
