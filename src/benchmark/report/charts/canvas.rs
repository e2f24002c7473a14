//! What charts are drawn on, and how text is written there.

use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::text::LINE_PITCH;

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;
pub(super) type Pixel = (i32, i32);

pub(super) const INK: RGBColor = RGBColor(33, 41, 52);
pub(super) const MUTED: RGBColor = RGBColor(88, 98, 112);

/// The free space on each side of a sheet.
pub(super) const MARGIN: i32 = 20;
/// The height of a line of notes.
pub(super) const LINE: i32 = 20;

pub(super) fn style(colour: &RGBColor, side: HPos) -> TextStyle<'static> {
    ("sans-serif", 16).into_font().color(colour).pos(Pos::new(side, VPos::Center))
}

pub(super) fn bold(size: i32, side: HPos) -> TextStyle<'static> {
    ("sans-serif", size, FontStyle::Bold).into_font().color(&INK).pos(Pos::new(side, VPos::Center))
}

/// Writes lines of notes, with the first at the pixel.
pub(super) fn draw_down(area: &Area, lines: &[String], style: &TextStyle, (x, y): Pixel) -> Drawn {
    (0..).zip(lines).try_for_each(|(row, line)| area.draw_text(line, style, (x, y + row * LINE)))
}

/// Writes the lines of one name, with their middle at the pixel.
pub(super) fn draw_around(
    area: &Area,
    lines: &[String],
    style: &TextStyle,
    (x, y): Pixel,
) -> Drawn {
    let top = y - (lines.len() as i32 - 1) * LINE_PITCH / 2;
    let draw =
        |(row, line): (i32, &String)| area.draw_text(line, style, (x, top + row * LINE_PITCH));
    (0..).zip(lines).try_for_each(draw)
}
