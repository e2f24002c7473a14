//! One pair of axes, and what is drawn in their coordinates.

use std::cell::Cell;

use plotters::coord::ranged1d::ValueFormatter;
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use quick_xml::escape::escape;

use super::axis::Axis;
use super::canvas::{Area, Drawn, MUTED, Pixel, style};
use super::dashes::dashes;
use super::estimate::Estimate;
use super::marks::Series;
use super::text::{text_width, widest};

const GRID: RGBColor = RGBColor(226, 230, 236);
/// It lies behind infinite values, which are not on the scale.
const BEYOND_THE_SCALE: RGBColor = RGBColor(240, 242, 246);
/// The height of the labels under a panel.
pub(super) const TICK_ROOM: i32 = 26;
const TICK_LENGTH: i32 = 3;
const WHISKER_WIDTH: u32 = 6;
const MOST_X_LABELS: usize = 13;

pub(super) type Point = (f64, f64);

pub(super) struct Panel<'a, 'b> {
    /// The whole sheet, for what is placed by pixels.
    pub area: &'a Area<'b>,
    pub chart: ChartContext<'b, SVGBackend<'b>, Cartesian2d<Axis, Axis>>,
    /// SVG that plotters cannot write. It goes on top.
    overlay: &'a mut String,
}

/// How many numbers stand beside a panel of this height.
pub(super) fn y_label_count(height: i32) -> usize {
    if height < 200 { 6 } else { 9 }
}

impl<'a, 'b> Panel<'a, 'b> {
    /// The place and the size are those of the data. Labels lie outside.
    pub fn new(
        area: &'a Area<'b>,
        overlay: &'a mut String,
        [x, y]: [&Axis; 2],
        [(left, top), (width, height)]: [Pixel; 2],
    ) -> Result<Self, DrawingAreaErrorKind<std::io::Error>> {
        let beside = 2 * TICK_LENGTH;
        let place = area.clone().shrink((left - beside, top), (width + beside, height + TICK_ROOM));
        let chart = ChartBuilder::on(&place)
            .x_label_area_size(TICK_ROOM)
            .y_label_area_size(beside)
            .build_cartesian_2d(x.clone(), y.clone())?;
        Ok(Self { area, chart, overlay })
    }

    fn axes(&self) -> [&Axis; 2] {
        let coordinates = self.chart.as_coord_spec();
        [coordinates.x_spec(), coordinates.y_spec()]
    }

    pub fn draw_axes(&mut self, has_y_labels: bool) -> Drawn {
        self.shade_infinity()?;
        let [x, y] = self.axes().map(Axis::clone);
        let [(left, top), (right, bottom)] = self.corners();
        let fits = |&count: &usize| {
            let labels = x.labels(count);
            labels.len() as i32 * (widest(&labels) + 8) <= x.finite_length(right - left)
        };
        let x_label_count = (3..=MOST_X_LABELS).rev().find(fits).unwrap_or(3);
        // In a narrow panel, a label that would run into the last is left out.
        let free_from = Cell::new(i32::MIN);
        let x_label = |value: &f64| {
            let label = x.format_ext(value);
            let middle = x.map(value, (left, right));
            if value.is_finite() && middle - text_width(&label) / 2 < free_from.get() {
                return String::new();
            }
            free_from.set(middle + text_width(&label) / 2 + 2);
            label
        };
        let y_label = |value: &f64| if has_y_labels { y.format_ext(value) } else { String::new() };
        // Without a scale there is nothing for a line to mark.
        let line = if x.has_grid || y.has_grid { MUTED.to_rgba() } else { TRANSPARENT };
        let mut mesh = self.chart.configure_mesh();
        if !x.has_grid {
            mesh.disable_x_mesh();
        }
        if !y.has_grid {
            mesh.disable_y_mesh();
        }
        mesh.max_light_lines(0)
            .bold_line_style(GRID)
            .axis_style(line)
            .set_all_tick_mark_size(TICK_LENGTH)
            .label_style(style(&MUTED, HPos::Center))
            .x_labels(x_label_count)
            .y_labels(y_label_count(bottom - top + 1))
            .x_label_formatter(&x_label)
            .y_label_formatter(&y_label)
            .draw()
    }

    fn shade_infinity(&self) -> Drawn {
        let [x, y] = self.axes();
        let [(left, top), (right, bottom)] = self.corners();
        let (x_start, y_start) = self.pixel((x.range.start, y.range.start));
        let (x_end, y_end) = self.pixel((x.range.end, y.range.end));
        let upright = x.infinity.map(|it| if it > 0.0 { [x_end, right] } else { [left, x_start] });
        let level = y.infinity.map(|it| if it > 0.0 { [top, y_end] } else { [y_start, bottom] });
        let bands = [
            upright.map(|[from, to]| [(from, top), (to, bottom)]),
            level.map(|[from, to]| [(left, from), (right, to)]),
        ];
        let draw = |band| self.area.draw(&Rectangle::new(band, BEYOND_THE_SCALE.filled()));
        bands.into_iter().flatten().try_for_each(draw)
    }

    /// The top left and the bottom right.
    pub fn corners(&self) -> [Pixel; 2] {
        let (across, down) = self.chart.plotting_area().get_pixel_range();
        [(across.start, down.start), (across.end - 1, down.end - 1)]
    }

    pub fn pixel(&self, point: Point) -> Pixel {
        self.chart.backend_coord(&point)
    }

    pub fn marker(&self, series: Series, point: Point) -> Drawn {
        series.marker(self.area, self.pixel(point))
    }

    pub fn line(&mut self, points: impl IntoIterator<Item = Point>, style: ShapeStyle) -> Drawn {
        self.chart.draw_series(LineSeries::new(points, style)).map(drop)
    }

    pub fn dashed_line(&self, points: &[Point], colour: RGBColor) -> Drawn {
        let [(left, top), (right, bottom)] = self.corners();
        let within_panel = |point: Point| {
            let (x, y) = self.pixel(point);
            (x.min(right).max(left), y.min(bottom).max(top))
        };
        let lines = points.windows(2);
        let mut all = lines.flat_map(|ends| dashes(within_panel(ends[0]), within_panel(ends[1])));
        all.try_for_each(|dash| self.area.draw(&PathElement::new(dash, colour)))
    }

    /// Draws an estimate at each `x`, and joins neighbours that are finite.
    pub fn curve(&mut self, series: Series, estimates: &[(f64, Estimate)]) -> Drawn {
        for stretch in estimates.split(|(_, estimate)| estimate.value.is_infinite()) {
            self.line(stretch.iter().map(|(x, estimate)| (*x, estimate.value)), series.thin())?;
        }
        for &(x, estimate) in estimates {
            self.upright_interval(series, x, estimate)?;
            self.marker(series, (x, estimate.value))?;
        }
        Ok(())
    }

    pub fn upright_interval(&mut self, series: Series, x: f64, estimate: Estimate) -> Drawn {
        let start = self.chart.y_range().start;
        let Some([low, high]) = self.whisker(series, start, estimate, |y| (x, y))? else {
            return Ok(());
        };
        let bar =
            ErrorBar::new_vertical(x, low, estimate.value, high, series.colour(), WHISKER_WIDTH);
        self.chart.plotting_area().draw(&bar)
    }

    pub fn level_interval(&mut self, series: Series, estimate: Estimate, y: f64) -> Drawn {
        let start = self.chart.x_range().start;
        let Some([low, high]) = self.whisker(series, start, estimate, |x| (x, y))? else {
            return Ok(());
        };
        let bar =
            ErrorBar::new_horizontal(y, low, estimate.value, high, series.colour(), WHISKER_WIDTH);
        self.chart.plotting_area().draw(&bar)
    }

    /// Gives the part of an interval that ends in ticks. A part that goes on beyond the `start` of
    /// its axis must have no tick there, so it is drawn here as a plain line.
    fn whisker(
        &mut self,
        series: Series,
        start: f64,
        estimate: Estimate,
        at: impl Fn(f64) -> Point,
    ) -> Result<Option<[f64; 2]>, DrawingAreaErrorKind<std::io::Error>> {
        let [low, high] = estimate.ends();
        if self.pixel(at(low)) == self.pixel(at(high)) {
            return Ok(None);
        }
        if low >= start {
            return Ok(Some([low, high]));
        }
        self.line([at(low), at(estimate.value)], series.thin())?;
        Ok(Some([estimate.value, high]))
    }

    /// Adds a piece of SVG that shows `hint` under the pointer, and leads to `address`.
    pub fn add_linked(&mut self, shape: &str, hint: &str, address: Option<&str>) {
        let content = format!("<title>{}</title>{shape}", escape(hint));
        *self.overlay += &match address {
            Some(address) => {
                format!("<a href=\"{}\" tabindex=\"-1\">{content}</a>\n", escape(address))
            }
            None => format!("<g>{content}</g>\n"),
        };
    }
}
