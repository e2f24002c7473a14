//! The preview of a program of one's own.

use askama::Template;

use super::parts::drawing;
use crate::base::budget::Budget;
use crate::benchmark::explorer::{self, Settings, Specimen};
use crate::benchmark::report::Marks;
use crate::web::pages::drawing::Drawing;
use crate::web::pages::wording;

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
