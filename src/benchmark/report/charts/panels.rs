//! A grid of panels with common axes, and the text that names them.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::canvas::{Area, Drawn, INK, LINE, MARGIN, MUTED, bold, draw_around, draw_down, style};
use super::panel::{Panel, TICK_ROOM, y_label_count};
use super::size::Size;
use super::text::{CHARACTER_WIDTH, LINE_PITCH, widest, wrapped};

const GAP: i32 = 26;
const HEADING_HEIGHT: i32 = 28;
const NARROWEST_GRID: i32 = 280;
const BOLD_CHARACTER_WIDTH: i32 = 8;

pub(super) struct Panels {
    pub x: Axis,
    pub y: Axis,
    /// There is a panel for each, and at least one.
    pub headings: Vec<String>,
    pub max_columns: usize,
    /// The height of a panel on a screen.
    pub height: i32,
    /// Whether each panel gets room for a line of text under it.
    pub has_captions: bool,
}

impl Panels {
    pub fn single(x: Axis, y: Axis, height: i32) -> Self {
        Self { x, y, headings: vec![String::new()], max_columns: 1, height, has_captions: false }
    }
}

/// Where the panels stand, and the text around them in its lines.
pub(super) struct Arrangement<'a> {
    panels: &'a Panels,
    /// The width of the sheet.
    pub width: i32,
    columns: usize,
    /// The left edge of the first panel.
    left: i32,
    /// The distance from one panel's left edge to the next one's.
    pitch: i32,
    panel_height: i32,
    heading_height: i32,
    row_height: i32,
    grid_height: i32,
    headings: Vec<Vec<String>>,
    /// It is empty if the upright axis has numbers.
    row_names: Vec<Vec<String>>,
    x_title: Vec<String>,
    y_title: Vec<String>,
}

fn most_lines(texts: &[Vec<String>]) -> i32 {
    texts.iter().map(Vec::len).max().unwrap_or(0).max(1) as i32
}

impl<'a> Arrangement<'a> {
    pub fn new(panels: &'a Panels, size: Size) -> Self {
        let names = panels.y.names().unwrap_or_default().iter();
        let row_names = Vec::from_iter(names.map(|it| wrapped(&it.1, size.room_beside_rows())));
        let (panel_height, widest_label) = if panels.y.names().is_some() {
            let needed = row_names.len() as i32 * (most_lines(&row_names) * LINE_PITCH + 4);
            (panels.height.max(needed), widest(&row_names.concat()))
        } else {
            let height = size.height(panels.height);
            (height, widest(&panels.y.labels(y_label_count(height))))
        };
        let rows = panels.headings.len().div_ceil(size.columns(panels.max_columns));
        let columns = panels.headings.len().div_ceil(rows);
        let y_room = (panel_height + HEADING_HEIGHT + TICK_ROOM) * rows as i32 / CHARACTER_WIDTH;
        let y_title = wrapped(&panels.y.title, y_room as usize);
        let y_title_width =
            y_title.len() as i32 * LINE_PITCH + if y_title.is_empty() { 8 } else { 18 };
        let width = size.width().max(widest_label + NARROWEST_GRID);
        let left = MARGIN + y_title_width + widest_label;
        let pitch = (width - MARGIN - left + GAP) / columns as i32;
        let heading_room = (pitch / BOLD_CHARACTER_WIDTH - 1).max(1) as usize;
        let headings = Vec::from_iter(panels.headings.iter().map(|it| wrapped(it, heading_room)));
        let heading_height = HEADING_HEIGHT + (most_lines(&headings) - 1) * LINE_PITCH;
        let caption_height = if panels.has_captions { LINE + 6 } else { 0 };
        let row_height = heading_height + panel_height + TICK_ROOM + caption_height;
        Self {
            panels,
            width,
            columns,
            left,
            pitch,
            panel_height,
            heading_height,
            row_height,
            grid_height: rows as i32 * row_height,
            headings,
            row_names,
            x_title: wrapped(&panels.x.title, (width / CHARACTER_WIDTH) as usize),
            y_title,
        }
    }

    pub fn height(&self) -> i32 {
        let title_lines = self.x_title.len() as i32;
        self.grid_height + title_lines * LINE + if title_lines == 0 { 4 } else { 16 }
    }

    /// `fill` draws the data of each panel.
    pub fn draw(
        &self,
        area: &Area,
        overlay: &mut String,
        top: i32,
        fill: impl Fn(usize, &mut Panel) -> Drawn,
    ) -> Drawn {
        let Panels { x, y, .. } = self.panels;
        let size = (self.pitch - GAP, self.panel_height);
        for (index, heading) in self.headings.iter().enumerate() {
            let column = (index % self.columns) as i32;
            let row = (index / self.columns) as i32;
            let left = self.left + column * self.pitch;
            let top = top + row * self.row_height + self.heading_height;
            let rise = 12 + (heading.len() as i32 - 1) * LINE_PITCH / 2;
            draw_around(area, heading, &bold(17, HPos::Center), (left + size.0 / 2, top - rise))?;
            let mut panel = Panel::new(area, overlay, [x, y], [(left, top), size])?;
            panel.draw_axes(column == 0 && y.names().is_none())?;
            if column == 0 {
                self.draw_row_names(&panel)?;
            }
            fill(index, &mut panel)?;
        }
        self.draw_titles(area, top)
    }

    fn draw_row_names(&self, panel: &Panel) -> Drawn {
        let Panels { x, y, .. } = self.panels;
        for ((place, _), name) in y.names().unwrap_or_default().iter().zip(&self.row_names) {
            let middle = panel.pixel((x.range.start, *place)).1;
            draw_around(panel.area, name, &style(&MUTED, HPos::Right), (self.left - 7, middle))?;
        }
        Ok(())
    }

    fn draw_titles(&self, area: &Area, top: i32) -> Drawn {
        let centred = style(&INK, HPos::Center);
        let middle = (self.left + self.width - MARGIN) / 2;
        // In a column, a long title that is centred under the panels would leave the sheet.
        let middle = middle.min(self.width - widest(&self.x_title) / 2);
        draw_down(area, &self.x_title, &centred, (middle, top + self.grid_height + 8))?;
        let upright = centred.transform(FontTransform::Rotate270);
        for (place, line) in (0..).zip(&self.y_title) {
            let at = (MARGIN + 6 + place * LINE_PITCH, top + self.grid_height / 2);
            area.draw_text(line, &upright, at)?;
        }
        Ok(())
    }
}
