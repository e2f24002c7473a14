//! The layout that all charts share: a heading, a grid of panels with common axes, and keys.

use std::cell::RefCell;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use quick_xml::escape::escape;

use super::Size;
pub(super) use super::axis::Axis;
use super::marks::{Pixel, Series};
use crate::experiment::Plan;

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub(super) const INK: RGBColor = RGBColor(33, 41, 52);
pub(super) const MUTED: RGBColor = RGBColor(88, 98, 112);
const GRID: RGBColor = RGBColor(226, 230, 236);

const MARGIN: i32 = 20;
const LINE: i32 = 20;
/// Text cannot be measured without its font, so this errs on the wide side.
const CHARACTER_WIDTH: i32 = 7;
const PANEL_GAP: i32 = 26;
const PANEL_TITLE: i32 = 28;
const TICK_ROOM: i32 = 26;
const NARROWEST_GRID: i32 = 280;

#[derive(Clone)]
pub(super) struct Sheet {
    pub title: String,
    pub notes: String,
    pub x: Axis,
    pub y: Axis,
    pub panels: Vec<String>,
    pub max_columns: usize,
    pub panel_height: i32,
    /// Under the panels: the name of each series, and then plain entries.
    pub series: Vec<String>,
    pub keys: Vec<String>,
    /// Whether each panel gets room for a line of text under it.
    pub has_captions: bool,
}

/// One panel's place on the sheet.
pub(super) struct Panel<'a, 'b> {
    pub area: &'a Area<'b>,
    coordinates: Cartesian2d<RangedCoordf64, RangedCoordf64>,
    /// SVG that plotters cannot write. It goes on top.
    overlay: &'a RefCell<String>,
}

impl Panel<'_, '_> {
    pub fn pixel(&self, x: f64, y: f64) -> Pixel {
        self.coordinates.translate(&(x, y))
    }

    /// Adds a piece of SVG that shows `hint` under the pointer, and leads to `address`.
    pub fn add_linked(&self, shape: &str, hint: &str, address: Option<&str>) {
        let content = format!("<title>{}</title>{shape}", escape(hint));
        *self.overlay.borrow_mut() += &match address {
            Some(address) => {
                format!("<a href=\"{}\" tabindex=\"-1\">{content}</a>\n", escape(address))
            }
            None => format!("<g>{content}</g>\n"),
        };
    }
}

impl Sheet {
    /// The SVG, with `fill` drawing the data of each panel.
    pub fn render(&self, size: Size, fill: impl Fn(usize, &Panel) -> Drawn) -> String {
        // An axis without a title has rows of text, which need their height.
        let panel_height = if self.y.title.is_empty() {
            self.panel_height
        } else {
            size.height(self.panel_height)
        };
        Self { max_columns: size.columns(self.max_columns), panel_height, ..self.clone() }
            .svg(size, fill)
    }

    fn svg(&self, size: Size, fill: impl Fn(usize, &Panel) -> Drawn) -> String {
        // Long names beside the axis widen the sheet, and do not squeeze the data out.
        let width = size.width().max(self.widest_tick() + NARROWEST_GRID);
        let has_title = size == Size::Screen;
        let sentences = self.notes.split_inclusive(". ").filter(|it| size.shows(it));
        let notes = flow(sentences.flat_map(|it| pieces(it, width)), 0, width);
        let (series, keys) = (flow(&self.series, 6, width), flow(&self.keys, 4, width));
        let notes_top = if has_title { 48 } else { 12 };
        let lines = |entries: &[(Pixel, String)]| entries.last().map_or(0, |((_, y), _)| y + LINE);
        let rows = self.panels.len().div_ceil(self.max_columns);
        let grid_top = notes_top - 2 + lines(&notes);
        let grid_bottom = grid_top + rows as i32 * self.row_height();
        let series_top = grid_bottom + if self.x.title.is_empty() { 4 } else { 36 };
        let keys_top = series_top + lines(&series) + 4;
        let (mut svg, overlay) = (String::new(), RefCell::default());
        let pixels = (width as u32, (keys_top + lines(&keys) + 4) as u32);
        let area = SVGBackend::with_string(&mut svg, pixels).into_drawing_area();
        let draw = || {
            area.fill(&WHITE)?;
            let bold =
                ("sans-serif", 21, FontStyle::Bold).into_font().color(&INK).pos(anchor(HPos::Left));
            if has_title {
                area.draw_text(&self.title, &bold, (MARGIN, 24))?;
            }
            for line in notes.chunk_by(|a, b| a.0.1 == b.0.1) {
                let sentences: Vec<_> = line.iter().map(|(_, text)| text.as_str()).collect();
                area.draw_text(
                    &sentences.concat(),
                    &style(&MUTED, HPos::Left),
                    (MARGIN, notes_top + line[0].0.1),
                )?;
            }
            self.draw_grid(
                &area,
                &overlay,
                grid_top..grid_bottom,
                self.panels.len().div_ceil(rows),
                &fill,
            )?;
            for (index, ((x, y), name)) in series.iter().enumerate() {
                Series(index).marker(&area, (x + 6, series_top + y))?;
                area.draw_text(name, &style(&INK, HPos::Left), (x + 18, series_top + y))?;
            }
            for ((x, y), key) in &keys {
                area.draw_text(key, &style(&MUTED, HPos::Left), (*x, keys_top + y))?;
            }
            area.present()
        };
        draw().expect("drawing into a string cannot fail");
        drop(area);
        let overlay = overlay.into_inner();
        // A screen reader does not reach links inside an image.
        let role = if overlay.contains("<a ") { "group" } else { "img" };
        let opening = format!("<svg role=\"{role}\" aria-label=\"{}\" ", escape(&self.title));
        svg.replacen("<svg ", &opening, 1)
            .replacen("</svg>", &(overlay + "</svg>"), 1)
            // XML cannot hold these two, and a miner's parameters may.
            .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
    }

    fn widest_tick(&self) -> i32 {
        self.y.ticks.iter().map(|(_, text)| text_width(text)).max().unwrap_or(0)
    }

    fn row_height(&self) -> i32 {
        PANEL_TITLE + self.panel_height + TICK_ROOM + if self.has_captions { LINE + 6 } else { 0 }
    }

    fn draw_grid(
        &self,
        area: &Area,
        overlay: &RefCell<String>,
        down: Range<i32>,
        columns: usize,
        fill: &impl Fn(usize, &Panel) -> Drawn,
    ) -> Drawn {
        let left = MARGIN + self.widest_tick() + if self.y.title.is_empty() { 8 } else { 34 };
        let width = area.dim_in_pixel().0 as i32;
        let pitch = (width - MARGIN - left + PANEL_GAP) / columns as i32;
        for (index, title) in self.panels.iter().enumerate() {
            let x = left + (index % columns) as i32 * pitch;
            let y = down.start + (index / columns) as i32 * self.row_height() + PANEL_TITLE;
            let pixels = (x..x + pitch - PANEL_GAP, y + self.panel_height..y);
            let heading = ("sans-serif", 17, FontStyle::Bold)
                .into_font()
                .color(&INK)
                .pos(anchor(HPos::Center));
            let room = (pitch / (CHARACTER_WIDTH + 1)) as usize;
            area.draw_text(
                &shortened(title, room),
                &heading,
                (x + (pitch - PANEL_GAP) / 2, y - 12),
            )?;
            let coordinates = Cartesian2d::new(self.x.range.clone(), self.y.range.clone(), pixels);
            let panel = Panel { area, coordinates, overlay };
            self.draw_axes(&panel, index % columns == 0)?;
            fill(index, &panel)?;
        }
        let centred = style(&INK, HPos::Center);
        area.draw_text(&self.x.title, &centred, ((left + width - MARGIN) / 2, down.end + 8))?;
        let upright = centred.transform(FontTransform::Rotate270);
        area.draw_text(&self.y.title, &upright, (MARGIN + 6, (down.start + down.end) / 2))
    }

    fn draw_axes(&self, panel: &Panel, starts_row: bool) -> Drawn {
        let area = panel.area;
        let (left, bottom) = panel.pixel(self.x.range.start, self.y.range.start);
        let (right, top) = panel.pixel(self.x.range.end, self.y.range.end);
        for (value, text) in &self.y.ticks {
            let y = panel.pixel(self.x.range.start, *value).1;
            if self.y.has_grid {
                area.draw(&PathElement::new([(left, y), (right, y)], GRID))?;
            }
            if starts_row {
                area.draw_text(text, &style(&MUTED, HPos::Right), (left - 7, y))?;
            }
        }
        let mut free_from = i32::MIN;
        for (value, text) in &self.x.ticks {
            let x = panel.pixel(*value, self.y.range.start).0;
            if self.x.has_grid {
                area.draw(&PathElement::new([(x, top), (x, bottom)], GRID))?;
            }
            // In a narrow panel, a label that would run into the last is left out.
            if x - text_width(text) / 2 >= free_from {
                area.draw_text(text, &style(&MUTED, HPos::Center), (x, bottom + 13))?;
                free_from = x + text_width(text) / 2 + 2;
            }
        }
        // Without a scale there is nothing for a line to mark.
        if !self.x.has_grid && !self.y.has_grid {
            return Ok(());
        }
        area.draw(&PathElement::new([(left, top), (left, bottom), (right, bottom)], MUTED))
    }
}

fn longest_entry(width: i32) -> usize {
    (width / (CHARACTER_WIDTH + 1)) as usize
}

/// A sentence whole, or word by word if it is longer than a line.
fn pieces(sentence: &str, width: i32) -> impl Iterator<Item = &str> {
    let is_long = sentence.chars().count() > longest_entry(width);
    sentence.split_inclusive(move |character| is_long && character == ' ')
}

/// Places entries side by side, `gap` characters apart, and on new lines as the width demands.
fn flow(
    entries: impl IntoIterator<Item = impl AsRef<str>>,
    gap: i32,
    width: i32,
) -> Vec<(Pixel, String)> {
    let (mut x, mut y) = (MARGIN, 0);
    let place = |entry: &str| {
        let entry = shortened(entry, longest_entry(width));
        if x > MARGIN && x + text_width(&entry) > width - 2 * MARGIN {
            (x, y) = (MARGIN, y + LINE);
        }
        let placed = (x, y);
        x += text_width(&entry) + gap * CHARACTER_WIDTH;
        (placed, entry)
    };
    let entries: Vec<_> = entries.into_iter().collect();
    entries.iter().map(AsRef::as_ref).map(place).collect()
}

pub(super) fn text_width(text: &str) -> i32 {
    text.chars().count() as i32 * CHARACTER_WIDTH
}

/// Cuts from the middle, since names that differ mostly differ at their ends.
pub(super) fn shortened(text: &str, most: usize) -> String {
    let characters: Vec<char> = text.chars().collect();
    if characters.len() <= most {
        return text.to_owned();
    }
    let (head, tail) = (&characters[..most / 2], &characters[characters.len() - (most - 1) / 2..]);
    head.iter().chain(&['…']).chain(tail).collect()
}

fn anchor(horizontal: HPos) -> Pos {
    Pos::new(horizontal, VPos::Center)
}

pub(super) fn style(colour: &RGBColor, horizontal: HPos) -> TextStyle<'static> {
    ("sans-serif", 16).into_font().color(colour).pos(anchor(horizontal))
}

/// A panel's title. Letters alone would read like the parts of a figure.
pub(super) fn class_titles(plan: &Plan) -> Vec<String> {
    let title =
        |label: &String| if label.len() == 1 { format!("Class {label}") } else { label.clone() };
    plan.classes().iter().map(|class| title(&class.label)).collect()
}

pub(super) fn miner_names(plan: &Plan) -> Vec<String> {
    plan.miners().iter().map(|miner| miner.label.clone()).collect()
}
