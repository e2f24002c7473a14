//! The colours and markers that tell series apart.

use plotters::prelude::*;

use super::canvas::{Area, Drawn, Pixel};

/// Okabe and Ito's palette, which colour-blind readers can tell apart, without its pale yellow;
/// then four more, with which they must go by shape.
const COLOURS: [RGBColor; 12] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
    RGBColor(128, 128, 128),
    RGBColor(106, 48, 160),
    RGBColor(128, 78, 28),
    RGBColor(150, 172, 0),
    RGBColor(196, 0, 66),
];

/// Corners around a centre; none means a circle. Five shapes and twelve colours make 60 pairs.
const SHAPES: [&[Pixel]; 5] = [
    &[],
    &[(-4, -4), (4, -4), (4, 4), (-4, 4)],
    &[(0, -6), (6, 4), (-6, 4)],
    &[(0, -5), (5, 0), (0, 5), (-5, 0)],
    &[(-6, -4), (6, -4), (0, 6)],
];

/// The look of one series. It differs from the others in shape too, so it survives grey print.
#[derive(Clone, Copy, Debug)]
pub(super) struct Series(pub usize);

impl Series {
    /// Gives each name the series of its place.
    pub fn named(names: impl IntoIterator<Item = impl Into<String>>) -> Vec<(Self, String)> {
        (0..).map(Self).zip(names.into_iter().map(Into::into)).collect()
    }

    pub fn colour(self) -> RGBColor {
        COLOURS[self.0 % COLOURS.len()]
    }

    pub fn marker(self, area: &Area, (x, y): Pixel) -> Drawn {
        let style = self.colour().filled();
        match SHAPES[self.0 % SHAPES.len()] {
            [] => area.draw(&Circle::new((x, y), 4, style)),
            corners => area.draw(&Polygon::new(
                corners.iter().map(|(dx, dy)| (x + dx, y + dy)).collect::<Vec<_>>(),
                style,
            )),
        }
    }

    /// The style of a line that joins its markers.
    pub fn thin(self) -> ShapeStyle {
        self.colour().mix(0.7).stroke_width(1)
    }
}
