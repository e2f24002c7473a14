//! A whole chart as SVG: its title and notes, then its panels, then its keys.

use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use quick_xml::escape::escape;

use super::canvas::{Drawn, INK, LINE, MARGIN, MUTED, Pixel, bold, draw_down, style};
use super::marks::Series;
use super::panel::Panel;
use super::panels::{Arrangement, Panels};
use super::size::Size;
use super::text::{CHARACTER_WIDTH, paragraph, widest, wrapped};
use crate::benchmark::report::prose::plain;

const TITLE_LINE: i32 = 24;
const TITLE_CHARACTER_WIDTH: i32 = 11;

pub(super) struct Sheet {
    pub title: String,
    /// What a caption would say. It is left out in print.
    pub notes: String,
    /// What the chart would mislead without. They stay in print.
    pub caveats: Vec<String>,
    pub panels: Panels,
    /// The names that stand under the panels, each beside its marker.
    pub series: Vec<(Series, String)>,
    /// Plain entries under those.
    pub keys: Vec<String>,
}

impl Sheet {
    /// The SVG, with `fill` drawing the data of each panel.
    pub fn render(&self, size: Size, fill: impl Fn(usize, &mut Panel) -> Drawn) -> String {
        let panels = Arrangement::new(&self.panels, size);
        let width = panels.width;
        let caveats = self.caveats.join(" ");
        let (title, notes) = match size {
            Size::Screen => (self.title.as_str(), format!("{} {caveats}", self.notes)),
            Size::Page | Size::Column => ("", caveats),
        };
        let title = wrapped(title, (width / TITLE_CHARACTER_WIDTH) as usize);
        let notes = paragraph(&plain(notes.trim()), longest_entry(width));
        let names = Keys::new(self.series.iter().map(|(_, name)| name), 6, width);
        let keys = Keys::new(self.keys.iter(), 4, width);
        let notes_top = if title.is_empty() { 12 } else { (title.len() as i32 + 1) * TITLE_LINE };
        let panels_top = notes_top - 2 + notes.len() as i32 * LINE;
        let names_top = panels_top + panels.height();
        let keys_top = names_top + names.height + 4;
        let mut svg = String::new();
        let mut overlay = String::new();
        let pixels = (width as u32, (keys_top + keys.height + 4) as u32);
        let area = SVGBackend::with_string(&mut svg, pixels).into_drawing_area();
        let mut draw = || {
            area.fill(&WHITE)?;
            for (row, line) in (1..).zip(&title) {
                area.draw_text(line, &bold(21, HPos::Left), (MARGIN, row * TITLE_LINE))?;
            }
            let muted = style(&MUTED, HPos::Left);
            draw_down(&area, &notes, &muted, (MARGIN, notes_top))?;
            panels.draw(&area, &mut overlay, panels_top, &fill)?;
            for ((series, _), ((x, y), name)) in self.series.iter().zip(&names.entries) {
                series.marker(&area, (x + 6, names_top + y))?;
                draw_down(&area, name, &style(&INK, HPos::Left), (x + 18, names_top + y))?;
            }
            for ((x, y), key) in &keys.entries {
                draw_down(&area, key, &muted, (*x, keys_top + y))?;
            }
            area.present()
        };
        draw().expect("drawing into a string cannot fail");
        drop(area);
        // A screen reader does not reach links inside an image.
        let role = if overlay.contains("<a ") { "group" } else { "img" };
        let opening = format!("<svg role=\"{role}\" aria-label=\"{}\" ", escape(&self.title));
        svg.replacen("<svg ", &opening, 1)
            .replacen("</svg>", &(overlay + "</svg>"), 1)
            // XML cannot hold these two, and a miner's parameters may.
            .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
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
    fn new<'a>(texts: impl Iterator<Item = &'a String>, gap: i32, width: i32) -> Self {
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
