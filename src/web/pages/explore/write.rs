//! A program of one's own: its preview, and saving it to the library.

use askama::Template;
use axum::response::{IntoResponse, Response};

use super::Page;
use super::parts::drawing;
use crate::base::archive::NamedFile;
use crate::base::budget::Budget;
use crate::benchmark::experiment::{MAX_SPEC_BYTES, check_name};
use crate::benchmark::explorer::{self, Settings, Specimen, View};
use crate::benchmark::report::Marks;
use crate::models::formats::{Format, ReadOptions};
use crate::server::app::{App, AppError, Work, read_upload};
use crate::web::body::Limited;
use crate::web::error::Result;
use crate::web::fields::Fields;
use crate::web::pages::drawing::Drawing;
use crate::web::pages::form::Form;
use crate::web::pages::wording;
use crate::web::pages::work::to_page;

#[derive(Template)]
#[template(path = "explore/preview.html")]
struct Preview {
    reference: Drawing,
}

pub(super) fn render(
    specimen: &Specimen,
    settings: &Settings,
    _: &Budget,
) -> explorer::Result<String> {
    let reference = drawing(
        ["reference", "Reference"],
        &specimen.system.reference,
        &Marks::default(),
        &[],
        settings,
    );
    Ok(Preview { reference }.to_string())
}

pub(in crate::web::pages) async fn save(
    app: App,
    body: Limited<MAX_SPEC_BYTES>,
) -> Result<Response> {
    let settings = Settings::new(View::Write).with_query(&String::from_utf8_lossy(&body.0))?;
    let (fields, code) = (Fields::parse(&body.0), settings.text("code"));
    let saved = async {
        let name = fields.get("name").trim();
        check_name(name)?;
        let options = ReadOptions { format: Some(Format::Program), ..ReadOptions::default() };
        let file = NamedFile::new("the program", code);
        let candidates = app.compute(move || read_upload(&[file], &options)).await??;
        Ok::<_, AppError>(app.import(candidates, name).await?.swap_remove(0).item?.id)
    };
    match saved.await {
        Ok(id) => Ok(to_page(Work::Library, id).into_response()),
        Err(error) => Page::respond(&app, settings, None, Form::refused(fields, error)?).await,
    }
}
