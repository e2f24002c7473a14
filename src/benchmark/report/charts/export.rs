//! A chart's SVG as a file of the format that was asked for.

use std::fmt;
use std::sync::{Arc, LazyLock};

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, Source};
use resvg::usvg::{Options, Tree};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::base::diagnostic::Diagnostic;

/// Over 300 pixels an inch across a page.
const PNG_SCALE: f32 = 2.0;
const MAX_PNG_PIXELS: f32 = 40e6;

/// Embedded, since text without a font would vanish silently. It is about as wide as a browser's.
static FONTS: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut fonts = Database::new();
    for font in [dejavu::sans_condensed::regular(), dejavu::sans_condensed::bold()] {
        fonts.load_font_source(Source::Binary(Arc::new(font)));
    }
    let family = fonts.faces().find_map(|face| Some(face.families.first()?.0.clone()));
    fonts.set_sans_serif_family(family.unwrap_or_default());
    Arc::new(fonts)
});

/// It displays as the ending of a file's name.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema, clap::ValueEnum,
)]
#[serde(rename_all = "lowercase")]
pub enum ChartFormat {
    #[default]
    Svg,
    Pdf,
    Png,
}

impl fmt::Display for ChartFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl ChartFormat {
    pub const ALL: [Self; 3] = [Self::Svg, Self::Pdf, Self::Png];

    pub fn content_type(self) -> &'static str {
        match self {
            Self::Svg => "image/svg+xml",
            Self::Pdf => "application/pdf",
            Self::Png => "image/png",
        }
    }

    pub fn export(self, svg: &str) -> Result<Vec<u8>, Diagnostic> {
        let options = Options { fontdb: FONTS.clone(), ..Options::default() };
        let tree = || Tree::from_str(svg, &options).map_err(|error| error.to_string());
        let bytes = match self {
            Self::Svg => Ok(svg.into()),
            Self::Pdf => tree().and_then(|tree| pdf(&tree)),
            Self::Png => tree().and_then(|tree| png(&tree)),
        };
        bytes
            .map_err(|cause| Diagnostic::new(format!("the chart cannot be made a {self}: {cause}")))
    }
}

fn pdf(tree: &Tree) -> Result<Vec<u8>, String> {
    let page = svg2pdf::PageOptions { dpi: 120.0 };
    let mut pdf = svg2pdf::to_pdf(tree, svg2pdf::ConversionOptions::default(), page)
        .map_err(|error| error.to_string())?;
    // Charts use nothing newer, and pdfLaTeX warns of a later version.
    if pdf.starts_with(b"%PDF-1.7") {
        pdf[7] = b'5';
    }
    Ok(pdf)
}

fn png(tree: &Tree) -> Result<Vec<u8>, String> {
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = PNG_SCALE.min((MAX_PNG_PIXELS / (width * height)).sqrt());
    let mut pixels =
        Pixmap::new((width * scale) as u32, (height * scale) as u32).ok_or("it has no area")?;
    resvg::render(tree, Transform::from_scale(scale, scale), &mut pixels.as_mut());
    pixels.encode_png().map_err(|error| error.to_string())
}
