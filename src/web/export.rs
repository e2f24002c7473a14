//! Charts and tables as downloads, in the format that the query asks for.

use std::fmt::Display;

use axum::response::Response;
use serde::Deserialize;
use utoipa::IntoParams;

use super::body::download;
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::report::charts::{ChartFormat, Size};
use crate::benchmark::report::{Grid, TableFormat};

#[derive(Clone, Copy, Debug, Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub(super) struct ChartQuery {
    /// The default is SVG.
    #[param(inline)]
    format: ChartFormat,
    /// The default is the size for the screen.
    #[param(inline)]
    pub size: Size,
}

impl ChartQuery {
    /// Converts a chart to the format that was asked for. This is heavy work.
    pub fn download(self, name: impl Display, svg: &str) -> Result<Response, Diagnostic> {
        let format = self.format;
        Ok(download(&format!("{name}.{format}"), format.content_type(), format.export(svg)?))
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize, IntoParams)]
#[serde(default)]
#[into_params(parameter_in = Query)]
pub(super) struct TableQuery {
    /// The default is CSV.
    #[param(inline)]
    format: TableFormat,
}

impl TableQuery {
    pub fn download(self, name: impl Display, grid: &Grid) -> Response {
        let Self { format } = self;
        download(&format!("{name}.{format}"), format.content_type(), grid.export(format))
    }
}
