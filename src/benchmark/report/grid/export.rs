//! Tables as files.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Grid, Value, latex};
use crate::base::spreadsheet::as_text;

/// It displays as the ending of a file's name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum TableFormat {
    #[default]
    Csv,
    Tex,
}

impl TableFormat {
    pub const ALL: [Self; 2] = [Self::Csv, Self::Tex];

    pub fn content_type(self) -> &'static str {
        match self {
            Self::Csv => "text/csv; charset=utf-8",
            Self::Tex => "application/x-tex",
        }
    }
}

impl fmt::Display for TableFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Grid {
    pub fn export(&self, format: TableFormat) -> Vec<u8> {
        match format {
            TableFormat::Csv => self.csv.as_deref().unwrap_or(self).csv(),
            TableFormat::Tex => latex::write(self).into_bytes(),
        }
    }

    fn csv(&self) -> Vec<u8> {
        const INFALLIBLE: &str = "rows of one length can be written to memory";
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(self.columns.iter().map(|name| as_text(name))).expect(INFALLIBLE);
        for row in &self.rows {
            writer.write_record(row.iter().map(Value::in_full)).expect(INFALLIBLE);
        }
        writer.into_inner().expect(INFALLIBLE)
    }
}
