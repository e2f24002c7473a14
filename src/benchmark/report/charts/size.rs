//! What a chart is laid out for.

use serde::Deserialize;
use utoipa::ToSchema;

/// In print, a chart has no title, and of its notes only the caveats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, ToSchema, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
#[schema(as = ChartSize)]
pub enum Size {
    /// With its title and notes
    #[default]
    Screen,
    /// For the whole width of a paper's page
    Page,
    /// For one of two columns
    Column,
}

impl Size {
    /// The widths are in pixels. In print they give text of about 8 points.
    pub(super) fn width(self) -> i32 {
        match self {
            Self::Screen => 1120,
            Self::Page => 820,
            Self::Column => 420,
        }
    }

    /// For a panel whose height is not set by rows of text.
    pub(super) fn height(self, on_screen: i32) -> i32 {
        match self {
            Self::Screen => on_screen,
            Self::Page => on_screen * 7 / 10,
            Self::Column => on_screen / 2,
        }
    }

    pub(super) fn columns(self, on_screen: usize) -> usize {
        (on_screen * self.width() as usize).div_ceil(Self::Screen.width() as usize)
    }

    /// The characters in a line of the name beside a row.
    pub(super) fn room_beside_rows(self) -> usize {
        match self {
            Self::Screen => 48,
            Self::Page => 30,
            Self::Column => 20,
        }
    }
}
