//! The layout that all charts share: a heading, a grid of panels with common axes, and keys.

use std::cell::RefCell;

use plotters::coord::Shift;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};
use quick_xml::escape::escape;

use super::Size;
pub(super) use super::axis::Axis;
use super::marks::{Pixel, Series};
use super::text::{CHARACTER_WIDTH, LINE_PITCH, paragraph, text_width, widest, wrapped};
use crate::benchmark::experiment::Plan;

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

pub(super) const INK: RGBColor = RGBColor(33, 41, 52);
pub(super) const MUTED: RGBColor = RGBColor(88, 98, 112);
const GRID: RGBColor = RGBColor(226, 230, 236);

const MARGIN: i32 = 20;
const LINE: i32 = 20;
const TITLE_LINE: i32 = 24;
const PANEL_GAP: i32 = 26;
const PANEL_TITLE: i32 = 28;
const TICK_ROOM: i32 = 26;
const NARROWEST_GRID: i32 = 280;
const BOLD_CHARACTER_WIDTH: i32 = 8;
const TITLE_CHARACTER_WIDTH: i32 = 11;

pub(super) struct Sheet {
    pub title: String,
    /// What a caption would say. It is left out in print.
    pub notes: String,
    /// What the chart would mislead without. They stay in print.
    pub caveats: Vec<String>,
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

/// Where the panels stand, and the text around them in its lines.
struct Layout {
    width: i32,
    columns: usize,
    /// This is the left edge of the first panel.
    left: i32,
    /// From one panel's left edge to the next one's.
    pitch: i32,
    panel_height: i32,
    heading_height: i32,
    row_height: i32,
    height: i32,
    headings: Vec<Vec<String>>,
    y_ticks: Vec<Vec<String>>,
    y_title: Vec<String>,
}

fn most_lines(texts: &[Vec<String>]) -> i32 {
    texts.iter().map(Vec::len).max().unwrap_or(0).max(1) as i32
}

impl Layout {
    fn new(sheet: &Sheet, size: Size) -> Self {
        let ticks = sheet.y.ticks.iter();
        let y_ticks: Vec<_> =
            ticks.map(|(_, text)| wrapped(text, size.room_beside_rows())).collect();
        let widest_tick = y_ticks.iter().map(|lines| widest(lines)).max().unwrap_or(0);
        // An axis without a title has rows of text, which need their height.
        let panel_height = if sheet.y.title.is_empty() {
            sheet.panel_height.max(y_ticks.len() as i32 * (most_lines(&y_ticks) * LINE_PITCH + 4))
        } else {
            size.height(sheet.panel_height)
        };
        let rows = sheet.panels.len().div_ceil(size.columns(sheet.max_columns));
        let columns = sheet.panels.len().div_ceil(rows);
        let y_room = (panel_height + PANEL_TITLE + TICK_ROOM) * rows as i32 / CHARACTER_WIDTH;
        let y_title = wrapped(&sheet.y.title, y_room as usize);
        let y_title_width =
            y_title.len() as i32 * LINE_PITCH + if y_title.is_empty() { 8 } else { 18 };
        let width = size.width().max(widest_tick + NARROWEST_GRID);
        let left = MARGIN + y_title_width + widest_tick;
        let pitch = (width - MARGIN - left + PANEL_GAP) / columns as i32;
        let heading_room = (pitch / BOLD_CHARACTER_WIDTH - 1).max(1) as usize;
        let headings: Vec<_> = sheet.panels.iter().map(|it| wrapped(it, heading_room)).collect();
        let heading_height = PANEL_TITLE + (most_lines(&headings) - 1) * LINE_PITCH;
        let caption_height = if sheet.has_captions { LINE + 6 } else { 0 };
        let row_height = heading_height + panel_height + TICK_ROOM + caption_height;
        Self {
            width,
            columns,
            left,
            pitch,
            panel_height,
            heading_height,
            row_height,
            height: rows as i32 * row_height,
            headings,
            y_ticks,
            y_title,
        }
    }
}

impl Sheet {
    /// The SVG, with `fill` drawing the data of each panel.
    pub fn render(&self, size: Size, fill: impl Fn(usize, &Panel) -> Drawn) -> String {
        let layout = Layout::new(self, size);
        let width = layout.width;
        let caveats = self.caveats.join(" ");
        let (title, notes) = match size {
            Size::Screen => (self.title.as_str(), format!("{} {caveats}", self.notes)),
            Size::Page | Size::Column => ("", caveats),
        };
        let title = wrapped(title, (width / TITLE_CHARACTER_WIDTH) as usize);
        let notes = paragraph(notes.trim(), longest_entry(width));
        let series = Keys::new(&self.series, 6, width);
        let keys = Keys::new(&self.keys, 4, width);
        let notes_top = if title.is_empty() { 12 } else { (title.len() as i32 + 1) * TITLE_LINE };
        let grid_top = notes_top - 2 + notes.len() as i32 * LINE;
        let series_top = grid_top + layout.height + if self.x.title.is_empty() { 4 } else { 36 };
        let keys_top = series_top + series.height + 4;
        let mut svg = String::new();
        let overlay = RefCell::default();
        let pixels = (width as u32, (keys_top + keys.height + 4) as u32);
        let area = SVGBackend::with_string(&mut svg, pixels).into_drawing_area();
        let draw = || {
            area.fill(&WHITE)?;
            let bold =
                ("sans-serif", 21, FontStyle::Bold).into_font().color(&INK).pos(anchor(HPos::Left));
            for (row, line) in (1..).zip(&title) {
                area.draw_text(line, &bold, (MARGIN, row * TITLE_LINE))?;
            }
            let muted = style(&MUTED, HPos::Left);
            draw_down(&area, &notes, &muted, (MARGIN, notes_top))?;
            self.draw_grid(&area, &overlay, &layout, grid_top, &fill)?;
            for (index, ((x, y), name)) in series.entries.iter().enumerate() {
                Series(index).marker(&area, (x + 6, series_top + y))?;
                draw_down(&area, name, &style(&INK, HPos::Left), (x + 18, series_top + y))?;
            }
            for ((x, y), key) in &keys.entries {
                draw_down(&area, key, &muted, (*x, keys_top + y))?;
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

    fn draw_grid(
        &self,
        area: &Area,
        overlay: &RefCell<String>,
        layout: &Layout,
        top: i32,
        fill: &impl Fn(usize, &Panel) -> Drawn,
    ) -> Drawn {
        let bold =
            ("sans-serif", 17, FontStyle::Bold).into_font().color(&INK).pos(anchor(HPos::Center));
        let panel_width = layout.pitch - PANEL_GAP;
        for (index, heading) in layout.headings.iter().enumerate() {
            let column = index % layout.columns;
            let x = layout.left + column as i32 * layout.pitch;
            let y =
                top + (index / layout.columns) as i32 * layout.row_height + layout.heading_height;
            let rise = 12 + (heading.len() as i32 - 1) * LINE_PITCH / 2;
            draw_around(area, heading, &bold, (x + panel_width / 2, y - rise))?;
            let pixels = (x..x + panel_width, y + layout.panel_height..y);
            let coordinates = Cartesian2d::new(self.x.range.clone(), self.y.range.clone(), pixels);
            let panel = Panel { area, coordinates, overlay };
            self.draw_axes(&panel, (column == 0).then_some(&layout.y_ticks))?;
            fill(index, &panel)?;
        }
        let centred = style(&INK, HPos::Center);
        let middle = (layout.left + layout.width - MARGIN) / 2;
        // In a column, a long title that is centred under the panels would leave the sheet.
        let middle = middle.min(layout.width - text_width(&self.x.title) / 2);
        area.draw_text(&self.x.title, &centred, (middle, top + layout.height + 8))?;
        let upright = centred.transform(FontTransform::Rotate270);
        for (place, line) in (0..).zip(&layout.y_title) {
            let at = (MARGIN + 6 + place * LINE_PITCH, top + layout.height / 2);
            area.draw_text(line, &upright, at)?;
        }
        Ok(())
    }

    /// Only the first panel of a row has `y_names`.
    fn draw_axes(&self, panel: &Panel, y_names: Option<&[Vec<String>]>) -> Drawn {
        let area = panel.area;
        let (left, bottom) = panel.pixel(self.x.range.start, self.y.range.start);
        let (right, top) = panel.pixel(self.x.range.end, self.y.range.end);
        for (place, (value, _)) in self.y.ticks.iter().enumerate() {
            let y = panel.pixel(self.x.range.start, *value).1;
            if self.y.has_grid {
                area.draw(&PathElement::new([(left, y), (right, y)], GRID))?;
            }
            if let Some(names) = y_names {
                draw_around(area, &names[place], &style(&MUTED, HPos::Right), (left - 7, y))?;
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

/// Entries side by side, and on new lines as the width demands.
struct Keys {
    /// Each with its place and its lines.
    entries: Vec<(Pixel, Vec<String>)>,
    height: i32,
}

impl Keys {
    /// They stand `gap` characters apart.
    fn new(texts: &[String], gap: i32, width: i32) -> Self {
        let mut keys = Self { entries: Vec::new(), height: 0 };
        let mut x = MARGIN;
        let mut y = 0;
        for text in texts {
            let lines = wrapped(text, longest_entry(width));
            let entry_width = widest(&lines);
            if x > MARGIN && x + entry_width > width - 2 * MARGIN {
                x = MARGIN;
                y = keys.height;
            }
            keys.height = keys.height.max(y + lines.len().max(1) as i32 * LINE);
            keys.entries.push(((x, y), lines));
            x += entry_width + gap * CHARACTER_WIDTH;
        }
        keys
    }
}

/// The first line is at the pixel.
fn draw_down(area: &Area, lines: &[String], style: &TextStyle, (x, y): Pixel) -> Drawn {
    (0..).zip(lines).try_for_each(|(row, line)| area.draw_text(line, style, (x, y + row * LINE)))
}

/// The lines of one name, with their middle at the pixel.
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
    plan.entrants().iter().map(|miner| miner.label.clone()).collect()
}
