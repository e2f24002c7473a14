//! Columns of dates and times, as people and programs spell them. They serve only to order events.
//!
//! A whole column has one [`Format`]. Only the time of day may be spelled differently from row to
//! row, because programs leave out seconds, fractions and offsets that are zero.

use jiff::civil::{DateTime, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::tz::Offset;

use crate::base::diagnostic::{Diagnostic, quoted};
use crate::models::formats::DateOrder::{self, DayFirst, MonthFirst, YearFirst};
use crate::models::formats::ReadOptions;

const SECOND: i128 = 1_000_000_000;
pub(super) const HOUR: i128 = 3600 * SECOND;
/// Stands in where a log leaves the year out, since it has every day.
const LEAP_YEAR: i16 = 2000;

/// A way to write a column. A list of `strptime` patterns holds the spellings of one format.
#[derive(Clone, Copy)]
enum Format {
    /// A count of anything.
    Number,
    /// A time on no day in particular.
    Clock,
    /// A date that can be read in one way only.
    Date(&'static [&'static str]),
    /// A date of three numbers, which another order may fit too.
    Ordered(DateOrder, &'static str),
    /// A date as in system logs.
    Yearless(&'static [&'static str]),
    /// A day and a month as numbers, which the other order may fit too.
    OrderedYearless(DateOrder, &'static str),
}

/// Of those that fit a column, the first is taken. September is often shortened to `Sept`.
const FORMATS: &[Format] = &[
    Format::Number,
    Format::Clock,
    Format::Date(&["%Y-%m-%d"]),
    Format::Date(&["%Y/%m/%d"]),
    Format::Date(&["%Y.%m.%d.", "%Y.%m.%d"]),
    Format::Date(&["%Y%m%d"]),
    Format::Ordered(DayFirst, "%d/%m/%Y"),
    Format::Ordered(DayFirst, "%d.%m.%Y"),
    Format::Ordered(DayFirst, "%d-%m-%Y"),
    Format::Ordered(DayFirst, "%d/%m/%y"),
    Format::Ordered(DayFirst, "%d.%m.%y"),
    Format::Ordered(DayFirst, "%d-%m-%y"),
    Format::Ordered(MonthFirst, "%m/%d/%Y"),
    Format::Ordered(MonthFirst, "%m.%d.%Y"),
    Format::Ordered(MonthFirst, "%m-%d-%Y"),
    Format::Ordered(MonthFirst, "%m/%d/%y"),
    Format::Ordered(MonthFirst, "%m.%d.%y"),
    Format::Ordered(MonthFirst, "%m-%d-%y"),
    Format::Ordered(YearFirst, "%y/%m/%d"),
    Format::Ordered(YearFirst, "%y.%m.%d"),
    Format::Ordered(YearFirst, "%y-%m-%d"),
    Format::Ordered(YearFirst, "%y%m%d"),
    Format::Ordered(DayFirst, "%d%m%y"),
    Format::Ordered(MonthFirst, "%m%d%y"),
    Format::Date(&["%d %b %Y", "%d %B %Y", "%d %bT %Y", "%d %b, %Y", "%d %B, %Y"]),
    Format::Date(&["%d. %b %Y", "%d. %B %Y"]),
    Format::Date(&["%dTH %B %Y", "%dST %B %Y", "%dND %B %Y", "%dRD %B %Y"]),
    Format::Date(&["%d-%b-%Y", "%d-%B-%Y", "%d-%bT-%Y"]),
    Format::Date(&["%d/%b/%Y"]),
    Format::Date(&["%d %b %y"]),
    Format::Date(&["%d-%b-%y", "%d-%bT-%y"]),
    Format::Date(&["%d/%b/%y"]),
    Format::Date(&["%Y-%b-%d"]),
    Format::Date(&["%Y %b %d", "%Y %B %d"]),
    Format::Date(&["%b %d, %Y", "%B %d, %Y", "%b. %d, %Y", "%bT %d, %Y", "%bT. %d, %Y"]),
    Format::Date(&["%b %d %Y", "%B %d %Y"]),
    Format::Date(&["%b-%d-%Y"]),
    Format::Date(&["%B %dTH, %Y", "%B %dST, %Y", "%B %dND, %Y", "%B %dRD, %Y"]),
    Format::Date(&["%B %dTH %Y", "%B %dST %Y", "%B %dND %Y", "%B %dRD %Y"]),
    // Its year follows the time of day.
    Format::Date(&["%b %d"]),
    Format::Yearless(&["%b %d", "%B %d"]),
    Format::Yearless(&["%d %b", "%d %B"]),
    Format::Yearless(&["%d-%b"]),
    Format::OrderedYearless(MonthFirst, "%m-%d"),
    Format::OrderedYearless(MonthFirst, "%m.%d"),
    Format::OrderedYearless(MonthFirst, "%m/%d"),
    Format::OrderedYearless(DayFirst, "%d-%m"),
    Format::OrderedYearless(DayFirst, "%d.%m"),
    Format::OrderedYearless(DayFirst, "%d/%m"),
];

/// Without separators, only six digits tell which of them belong together.
const SIX_DIGITS: &[&str] = &["%y%m%d", "%d%m%y", "%m%d%y", "%H%M%S%.f"];

const WEEKDAYS: &[&str] = &["%A", "%a"];

/// The first that fits is taken, so none comes after one that fits its start.
const CLOCKS: &[&str] = &[
    "%I:%M:%S%.f %p",
    "%I:%M:%S,%f %p",
    "%I:%M %p",
    "%H:%M:%S,%f",
    "%H:%M:%S%.f",
    "%H:%M",
    "%I.%M.%S%.f %p",
    "%I.%M.%S,%f %p",
    "%I.%M %p",
    "%H.%M.%S,%f",
    "%H.%M.%S%.f",
    "%H.%M",
];
/// Times without colons, which are known by the `T` before them or by their six digits.
const COMPACT_CLOCKS: &[&str] = &["T%H%M%S%.f", "T%H%M", "%H%M%S%.f"];

/// What may follow the time of day, once `Z`, `UTC` or `GMT` is taken away.
const ENDINGS: &[&str] = &[
    "",
    " %:::z",
    " %z",
    " %Q",
    " %z %Q",
    " %:::z %Q",
    " %:::z[%Q]",
    "[%Q]",
    " %z %Y",
    " %Y",
    " %Y %z",
    " %Q %Y",
];

/// What a time says about its time zone.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Zone {
    Unstated,
    /// It gives its offset, and so has been moved to UTC.
    Known,
    /// Names such as `CST` stand for several offsets, so the time is left as it is.
    Named(Box<str>),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Timestamp {
    /// What to sort by, in nanoseconds or billionths.
    pub key: i128,
    /// `None` if there is no time of day.
    pub zone: Option<Zone>,
}

/// The text of a time, and the line that it is on.
pub(super) struct TimeCell {
    pub text: Box<str>,
    pub line: usize,
}

/// The times of a column, read in one format.
pub(super) struct Timeline {
    format: Format,
    /// One for each cell.
    pub times: Vec<Timestamp>,
}

impl Timeline {
    /// The column in each format that fits it. There is at least one, and there are several only
    /// if the order of day, month and year is unclear.
    pub fn all(cells: &[TimeCell], options: &ReadOptions) -> Result<Vec<Self>, Diagnostic> {
        if let Some(pattern) = &options.time_format {
            return Ok(vec![Self::in_own_format(cells, pattern)?]);
        }
        let chosen = options.dates;
        let mut fitting = Vec::new();
        let mut most_read = 0;
        for &format in FORMATS.iter().filter(|format| format.agrees_with(chosen)) {
            let times = Vec::from_iter(cells.iter().map_while(|cell| format.read(&cell.text)));
            most_read = most_read.max(times.len());
            if times.len() == cells.len() {
                fitting.push(Self { format, times });
                if !matches!(format, Format::Ordered(..) | Format::OrderedYearless(..)) {
                    break;
                }
            }
        }
        if fitting.is_empty() {
            return Err(misfit(&cells[most_read], &cells[0], chosen));
        }
        Ok(fitting)
    }

    /// The column as a user's `strptime` pattern reads it.
    fn in_own_format(cells: &[TimeCell], pattern: &str) -> Result<Self, Diagnostic> {
        check_pattern(pattern, cells)
            .map_err(|cause| Diagnostic::new(cause).in_field("time_format"))?;
        let mut timeline = Self { format: Format::Number, times: Vec::new() };
        for cell in cells {
            let (format, time) = read_as(pattern, &cell.text).map_err(|cause| {
                let message = format!(
                    "{} does not fit the option `time_format`: {cause}",
                    quoted(&cell.text)
                );
                Diagnostic::new(message).on_line(cell.line)
            })?;
            timeline.format = format;
            timeline.times.push(time);
        }
        Ok(timeline)
    }

    /// Whether it has times, whose format leaves no doubt about the day and the month.
    pub fn has_one_order(&self) -> bool {
        let has_choice = matches!(self.format, Format::Ordered(..) | Format::OrderedYearless(..));
        !self.times.is_empty() && !has_choice
    }

    /// Whether it surely has dates. Numbers, durations and versions can be read as times too.
    pub fn is_dated(&self) -> bool {
        match self.format {
            Format::Number | Format::Clock => false,
            Format::Date(_) => true,
            Format::Ordered(_, pattern) if pattern.contains("%Y") => true,
            _ => self.times.iter().all(|time| time.zone.is_some()),
        }
    }

    /// What its times lack, and the period after which they therefore start again.
    pub fn cycle(&self) -> Option<(&'static str, i128)> {
        match self.format {
            Format::Clock => Some(("date", 24 * HOUR)),
            Format::Yearless(_) | Format::OrderedYearless(..) => Some(("year", 366 * 24 * HOUR)),
            _ => None,
        }
    }
}

/// Fails if times that are read so could come out in the wrong order.
fn check_pattern(pattern: &str, cells: &[TimeCell]) -> Result<(), &'static str> {
    let Some(first) = cells.first() else { return Ok(()) };
    let Ok(fields) = BrokenDownTime::parse(pattern, &*first.text) else { return Ok(()) };
    let last_digits = |cell: &TimeCell| {
        let (_, end) = cell.text.rsplit_once(':')?;
        Some(end.bytes().take_while(u8::is_ascii_digit).count())
    };
    if fields.iana_time_zone().is_some() && fields.offset().is_none() {
        Err("the name of a zone gives no offset; if all times have one zone, write it out as text")
    } else if fields.weekday().is_some() && fields.day().is_none() {
        Err("a weekday does not say in which week an event is")
    } else if pattern.contains(":%f")
        && cells.iter().any(|it| last_digits(it) != last_digits(first))
    {
        Err("`%f` reads `:99` as after `:119`, and these fractions differ in length; pad them")
    } else {
        Ok(())
    }
}

/// Also gives a format that lacks the same parts of a time as `pattern`.
fn read_as(pattern: &str, text: &str) -> Result<(Format, Timestamp), jiff::Error> {
    let mut fields = BrokenDownTime::parse(pattern, text)?;
    if let Ok(moment) = fields.to_timestamp() {
        let key = Offset::UTC.to_datetime(moment).duration_since(DateTime::ZERO).as_nanos();
        return Ok((Format::Date(&[]), Timestamp { key, zone: Some(Zone::Known) }));
    }
    let has_date =
        fields.month().is_some() || fields.day().is_some() || fields.day_of_year().is_some();
    let offset = fields.offset().map_or(0, |offset| i128::from(offset.seconds()) * SECOND);
    if !has_date && fields.year().is_none() {
        let key = fields.to_time()?.duration_since(Time::midnight()).as_nanos() - offset;
        return Ok((Format::Clock, Timestamp { key, zone: None }));
    }
    let format = if fields.year().is_some() { Format::Date(&[]) } else { Format::Yearless(&[]) };
    fields.set_year(fields.year().or(Some(LEAP_YEAR)))?;
    let key = fields.to_datetime()?.duration_since(DateTime::ZERO).as_nanos() - offset;
    Ok((format, Timestamp { key, zone: Some(Zone::Unstated) }))
}

/// Says why no format fits a column as far as `cell`.
fn misfit(cell: &TimeCell, first: &TimeCell, chosen: Option<DateOrder>) -> Diagnostic {
    let own_formats = Vec::from_iter(FORMATS.iter().filter(|it| it.read(&cell.text).is_some()));
    let text = quoted(&cell.text);
    let or_else = "to `none` to keep the order of the rows";
    let message = if own_formats.is_empty() {
        format!(
            "{text} is not a date or time in a known format; write it like `2024-03-05 14:07`, \
             give the option `time_format`, or set the option `time` to another column, or {or_else}"
        )
    } else if !own_formats.iter().any(|format| format.agrees_with(chosen)) {
        format!("{text} does not exist in the order given by the option `dates`")
    } else {
        format!(
            "{text} does not fit the format of the times above it, such as {} on line {}; \
             write them all in one way, or set the option `time` {or_else}",
            quoted(&first.text),
            first.line
        )
    };
    Diagnostic::new(message).on_line(cell.line)
}

impl Format {
    fn agrees_with(self, chosen: Option<DateOrder>) -> bool {
        match (self, chosen) {
            (Self::Ordered(order, _) | Self::OrderedYearless(order, _), Some(chosen)) => {
                order == chosen
            }
            _ => true,
        }
    }

    fn read(self, text: &str) -> Option<Timestamp> {
        // The patterns have capitals, ASCII spaces and no dots in `AM` and `PM`.
        let plain = || text.to_uppercase().replace(char::is_whitespace, " ").replace(".M.", "M");
        let dated = |patterns: &[&str], has_year| {
            let text = plain();
            let text = parse_start(WEEKDAYS, &text).map_or(&*text, |(_, rest)| rest);
            let text = text.trim_start_matches([',', '.', ' ']);
            patterns.iter().find_map(|pattern| date_and_time(pattern, text, has_year))
        };
        match self {
            Self::Number => {
                let key = number(text).or_else(|| scientific(text))?;
                Some(Timestamp { key, zone: None })
            }
            // With dots, it is a number or a date.
            Self::Clock if !text.contains(':') => None,
            Self::Clock => {
                let time = TimeOfDay::read(&plain()).filter(|time| time.year.is_none())?;
                Some(time.after(0))
            }
            Self::Date(patterns) => dated(patterns, true),
            Self::Ordered(_, pattern) => dated(&[pattern], true),
            Self::Yearless(patterns) => dated(patterns, false),
            // Without a time of day, it could be a number or a range.
            Self::OrderedYearless(_, pattern) => {
                dated(&[pattern], false).filter(|_| text.contains(':'))
            }
        }
    }
}

/// What the first pattern that fits the start of `text` finds, and the rest of the text.
fn parse_start<'a>(patterns: &[&str], text: &'a str) -> Option<(BrokenDownTime, &'a str)> {
    patterns.iter().filter(|pattern| may_fit(pattern, text)).find_map(|pattern| {
        let (fields, length) = BrokenDownTime::parse_prefix(pattern, text).ok()?;
        let (parsed, rest) = text.split_at_checked(length)?;
        // `strptime` would split a number, and take `24` for the year 24.
        let splits_number = rest.starts_with(|next: char| next.is_ascii_digit());
        let has_short_year =
            pattern.contains("%Y") && !parsed.contains(&format!("{:04}", fields.year()?));
        let digits = parsed.bytes().take_while(u8::is_ascii_digit).count();
        let lacks_digits = SIX_DIGITS.contains(pattern) && digits != 6;
        (!splits_number && !has_short_year && !lacks_digits).then_some((fields, rest))
    })
}

/// A parse that fails costs more than one that succeeds, so plainly hopeless ones are not tried.
fn may_fit(pattern: &str, text: &str) -> bool {
    let lacks_weekday = WEEKDAYS.contains(&pattern) && text.starts_with(char::is_numeric);
    let lacks_half_of_day = pattern.ends_with("%p") && !text.contains('M');
    let lacks_comma = pattern.contains(',') && !text.contains(',');
    !(lacks_weekday || lacks_half_of_day || lacks_comma)
}

fn date_and_time(pattern: &str, text: &str, has_year: bool) -> Option<Timestamp> {
    let (mut date, rest) = parse_start(&[pattern], text)?;
    // In `5 Mar 14:07:30`, 14 is no year.
    if rest.starts_with(':') && pattern.ends_with(" %y") {
        return None;
    }
    let rest = rest.trim_start_matches([' ', ',', ':', '-', '_', '@']).trim_start_matches("AT ");
    let time = if rest.is_empty() { TimeOfDay::default() } else { TimeOfDay::read(rest)? };
    let year = match (date.year(), time.year, has_year) {
        (Some(year), None, true) | (None, Some(year), true) => year,
        (None, None, false) => LEAP_YEAR,
        _ => return None,
    };
    date.set_year(Some(year)).ok()?;
    let midnight = DateTime::from(date.to_date().ok()?);
    Some(time.after(midnight.duration_since(DateTime::ZERO).as_nanos()))
}

/// A time of day, with what follows it.
#[derive(Default)]
struct TimeOfDay {
    /// Counted from midnight, in UTC if the zone is known.
    nanoseconds: i128,
    zone: Option<Zone>,
    year: Option<i16>,
}

impl TimeOfDay {
    fn read(text: &str) -> Option<Self> {
        let (clock, rest) = parse_start(CLOCKS, text.strip_prefix('T').unwrap_or(text))
            .or_else(|| parse_start(COMPACT_CLOCKS, text))?;
        let mut nanoseconds = clock.to_time().ok()?.duration_since(Time::midnight()).as_nanos();
        let mut rest = rest.trim_start();
        // After a colon, loggers count milliseconds and may not pad them: `:99` is before `:119`.
        if let Some(digits) = rest.strip_prefix(':') {
            rest = digits.trim_start_matches(|next: char| next.is_ascii_digit());
            let digits = &digits[..digits.len() - rest.len()];
            nanoseconds += number(&format!("0.{digits:0>3}")).filter(|_| !digits.is_empty())?;
        }
        let after_utc = ["UTC", "GMT", "Z"].iter().find_map(|name| rest.trim().strip_prefix(name));
        let rest = after_utc.unwrap_or(rest);
        let ending =
            ENDINGS.iter().find_map(|pattern| BrokenDownTime::parse(pattern, rest).ok())?;
        let zone = match (ending.offset(), ending.iana_time_zone()) {
            (Some(offset), _) => {
                nanoseconds -= i128::from(offset.seconds()) * SECOND;
                Zone::Known
            }
            _ if after_utc.is_some() => Zone::Known,
            // Another word may say that it is afternoon, as `PM` does after an hour that cannot have it.
            (None, Some(name)) if !is_zone_name(name) => return None,
            (None, Some(name)) => Zone::Named(name.into()),
            (None, None) => Zone::Unstated,
        };
        let year = ending.year();
        year.is_none_or(|year| year >= 1000).then_some(Self { nanoseconds, zone: Some(zone), year })
    }

    fn after(self, midnight: i128) -> Timestamp {
        Timestamp { key: midnight + self.nanoseconds, zone: self.zone }
    }
}

/// Whether it is shaped like `CET`, `CEST` or `EUROPE/PARIS`.
fn is_zone_name(name: &str) -> bool {
    name.contains('/') || ((3..=5).contains(&name.len()) && name.ends_with('T'))
}

/// It may have a decimal point or comma. A float would lose the last digits of a nanosecond count.
fn number(text: &str) -> Option<i128> {
    let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
    let is_plain = fraction.bytes().all(|byte| byte.is_ascii_digit());
    let whole: i64 = whole.parse().ok().filter(|_| is_plain)?;
    let padded = fraction.bytes().chain(std::iter::repeat(b'0')).take(9);
    let billionths = padded.fold(0, |sum, digit| 10 * sum + i128::from(digit - b'0'));
    let sign = if text.starts_with('-') { -1 } else { 1 };
    Some(i128::from(whole) * SECOND + sign * billionths)
}

/// As pandas and spreadsheets write very small and very large numbers.
fn scientific(text: &str) -> Option<i128> {
    let number: f64 = text.contains(['e', 'E']).then(|| text.replace(',', ".").parse().ok())??;
    (number.abs() < 1e20).then(|| (number * SECOND as f64).round() as i128)
}
