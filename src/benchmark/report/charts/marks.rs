//! Colours, markers and whiskers.

use plotters::prelude::*;

use super::sheet::{Area, Drawn};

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
    &[(0, -5), (5, 4), (-5, 4)],
    &[(0, -5), (5, 0), (0, 5), (-5, 0)],
    &[(-5, -4), (5, -4), (0, 5)],
];

pub(super) type Pixel = (i32, i32);

/// The look of one series. It differs from the others in shape too, so it survives grey print.
#[derive(Clone, Copy, Debug)]
pub(super) struct Series(pub usize);

impl Series {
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

    pub fn line(self, area: &Area, points: Vec<Pixel>) -> Drawn {
        area.draw(&PathElement::new(points, self.colour().mix(0.7).stroke_width(1)))
    }

    /// A line with a marker at each point.
    pub fn curve(self, area: &Area, points: Vec<Pixel>) -> Drawn {
        self.line(area, points.clone())?;
        points.into_iter().try_for_each(|point| self.marker(area, point))
    }

    /// An upright or level interval, with a tick at each end.
    pub fn whisker(self, area: &Area, from: Pixel, to: Pixel) -> Drawn {
        if from == to {
            return Ok(());
        }
        let (dx, dy) = if from.0 == to.0 { (3, 0) } else { (0, 3) };
        let tick = |(x, y): Pixel| [(x, y), (x - dx, y - dy), (x + dx, y + dy), (x, y)];
        area.draw(&PathElement::new([tick(from), tick(to)].concat(), self.colour().stroke_width(1)))
    }
}
