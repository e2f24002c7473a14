//! Routes for the library of automata and traces.

use axum::Json;
use axum::http::StatusCode;
use axum::response::Response;
use serde::Serialize;
use serde_json::Value;
use utoipa::ToSchema;

use super::forms::{DataSetForm, ImportForm, checked};
use super::work;
use crate::models::formats::{Inspection, Target};
use crate::server::app::{App, Imported, Item, Lane, Ownership, Page, Work, read_upload};
use crate::web::body::download;
use crate::web::error::Result;
use crate::web::extract::{Path, Query};
use crate::web::query::PageQuery;
use crate::web::sources::library_entry;
use crate::web::upload::data_set::files_in;
use crate::web::upload::{FILES, Upload};

#[derive(Serialize, ToSchema)]
#[schema(as = LibraryItem)]
pub(super) struct ItemBody {
    id: i64,
    name: String,
    /// What a spec's `systems` call it.
    system: String,
    /// What was found in the file that was uploaded.
    #[schema(value_type = Inspection)]
    inspection: Value,
    #[serde(flatten)]
    ownership: Ownership,
    #[schema(format = DateTime)]
    created_at: String,
}

impl From<Item> for ItemBody {
    fn from(Item { id, name, inspection, ownership, created_at, .. }: Item) -> Self {
        Self {
            id,
            name,
            system: library_entry(id),
            inspection,
            ownership,
            created_at: created_at.to_string(),
        }
    }
}

/// What became of one file: it has an item or an error.
#[derive(Serialize, ToSchema)]
pub(super) struct ImportedFile {
    path: String,
    item: Option<ItemBody>,
    error: Option<String>,
}

#[derive(Serialize, ToSchema)]
pub(super) struct ImportReport {
    files: Vec<ImportedFile>,
}

/// Add files to the library
///
/// Those that can be read are saved, and each gets a report. If none can, that is an error.
#[utoipa::path(
    post, path = "/library", tag = "library",
    request_body(content = ImportForm, content_type = "multipart/form-data"),
    responses((status = 201, description = "A report on each file", body = ImportReport)),
)]
pub(super) async fn import(app: App, upload: Upload) -> Result<(StatusCode, Json<ImportReport>)> {
    let upload = checked::<ImportForm>(upload)?;
    let name = upload.fields.get("name").trim().to_owned();
    let candidates = app
        .compute_in(Lane::Files, move || read_upload(upload.files(FILES), &upload.options("")?))
        .await??;
    let report = |Imported { path, item }| ImportedFile {
        path,
        error: item.as_ref().err().map(ToString::to_string),
        item: item.ok().map(ItemBody::from),
    };
    Ok((
        StatusCode::CREATED,
        Json(ImportReport {
            files: app.import(candidates, &name).await?.into_iter().map(report).collect(),
        }),
    ))
}

/// Add a data set to the library
///
/// Its files become one item. Reading options for models apply to the reference, and the others to
/// the traces and the test traces. The item's inspection says what was assumed.
#[utoipa::path(
    post, path = "/library/data-sets", tag = "library",
    request_body(content = DataSetForm, content_type = "multipart/form-data"),
    responses((status = 201, description = "The item", body = ItemBody)),
)]
pub(super) async fn add_data_set(app: App, upload: Upload) -> Result<(StatusCode, Json<ItemBody>)> {
    let upload = checked::<DataSetForm>(upload)?;
    let item = app.add_data_set(files_in(&upload)?, upload.fields.get("name").trim()).await?;
    Ok((StatusCode::CREATED, Json(item.into())))
}

/// List the library, newest first
#[utoipa::path(get, path = "/library", tag = "library", params(PageQuery), responses((status = 200, description = "A page of items", body = Page<ItemBody>)))]
pub(super) async fn list_items(
    app: App,
    Query(query): Query<PageQuery>,
) -> Result<Json<Page<ItemBody>>> {
    Ok(Json(app.items(query.cursor, query.limit()?).await?.map(ItemBody::from)))
}

/// Get an item
#[utoipa::path(get, path = "/library/{id}", tag = "library", responses((status = 200, description = "The item", body = ItemBody)))]
pub(super) async fn get_item(app: App, Path(id): Path<i64>) -> Result<Json<ItemBody>> {
    Ok(Json(app.item(id).await?.into()))
}

/// Delete an item; experiments and challenges that use it keep their copy
#[utoipa::path(delete, path = "/library/{id}", tag = "library", responses((status = 204, description = "It is gone")))]
pub(super) async fn delete_item(app: App, Path(id): Path<i64>) -> Result<StatusCode> {
    work::delete(&app, Work::Library, id).await
}

/// Download an item in a format
///
/// In JSON, a data set has all its parts.
#[utoipa::path(
    get, path = "/library/{id}/as/{format}", tag = "library",
    responses((status = 200, description = "The file", body = String, content_type = "text/plain")),
)]
pub(super) async fn export_item(
    app: App,
    Path((id, format)): Path<(i64, Target)>,
) -> Result<Response> {
    let item = app.item(id).await?;
    let app = app.holding_turn(Lane::of_item(&item)).await?;
    let reading = app.reading(&item, None).await??;
    let text = app.compute(move || reading.write(format)).await??;
    let name = format!("{}.{}", item.name, format.extension());
    Ok(download(&name, "text/plain; charset=utf-8", text))
}
