//! Saving a written program to the library.

use axum::response::{IntoResponse, Response};

use super::Page;
use crate::base::archive::NamedFile;
use crate::benchmark::experiment::{MAX_SPEC_BYTES, check_name};
use crate::benchmark::explorer::{Settings, View};
use crate::models::formats::{Format, ReadOptions};
use crate::server::app::{App, AppError, Lane, Work, read_upload};
use crate::web::body::Limited;
use crate::web::error::Result;
use crate::web::fields::Fields;
use crate::web::pages::form::Form;
use crate::web::pages::work::to_page;

pub(in crate::web::pages) async fn save(
    app: App,
    body: Limited<MAX_SPEC_BYTES>,
) -> Result<Response> {
    let settings = Settings::new(View::Write).with_query(&String::from_utf8_lossy(&body.0))?;
    let fields = Fields::parse(&body.0);
    let code = settings.text("code");
    let saved = async {
        let name = fields.get("name").trim();
        check_name(name)?;
        let options = ReadOptions { format: Some(Format::Program), ..ReadOptions::default() };
        let file = NamedFile::new("the program", code);
        let candidates =
            app.compute_in(Lane::Explorer, move || read_upload(&[file], &options)).await??;
        Ok::<_, AppError>(app.import(candidates, name).await?.swap_remove(0).item?.id)
    };
    match saved.await {
        Ok(id) => Ok(to_page(Work::Library, id).into_response()),
        Err(error) => Page::respond(&app, settings, None, Form::refused(fields, error)?).await,
    }
}
