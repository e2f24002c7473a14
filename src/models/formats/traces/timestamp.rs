//! Dates and times as people and spreadsheets spell them. They serve only to order events.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::{Captures, Regex};

use crate::models::formats::DateOrder;

const SECOND: i64 = 1_000_000_000;
const DAY: i64 = 86_400 * SECOND;
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
const FILLERS: [&str; 7] = ["t", "at", "of", "st", "nd", "rd", "th"];
/// Hours ahead of UTC.
const ZONES: [(&str, i64); 14] = [
    ("z", 0),
    ("utc", 0),
    ("gmt", 0),
    ("bst", 1),
    ("cet", 1),
    ("cest", 2),
    ("edt", -4),
    ("est", -5),
    ("cdt", -5),
    ("cst", -6),
    ("mdt", -6),
    ("mst", -7),
    ("pdt", -7),
    ("pst", -8),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Timestamp {
    /// A count of anything, in billionths.
    Number(i128),
    /// Nanoseconds since midnight, on no day in particular.
    Clock(i64),
    /// Nanoseconds since the start of no year in particular, as in system logs.
    Yearless(i128),
    /// The day under each [`DateOrder`] that gives a real one, and nanoseconds since its start.
    Dated([Option<i32>; 3], i64),
}

impl Timestamp {
    pub fn parse(text: &str) -> Option<Self> {
        if let Some(number) = number(text).or_else(|| scientific(text)) {
            return Some(Self::Number(number));
        }
        let text = text.to_lowercase();
        let found = clock_in(&text);
        // A zone's name after an offset only repeats it.
        let has_offset = found.as_ref().is_some_and(|found| found.get(6).is_some());
        let (rest, mut nanoseconds) = match found {
            Some(found) => {
                let whole = found.get(0)?;
                (format!("{} {}", &text[..whole.start()], &text[whole.end()..]), clock(&found)?)
            }
            None => (text.clone(), 0),
        };
        let mut month = None;
        for word in rest.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()) {
            let is_short_for = |name: &&str| word.len() >= 3 && name.starts_with(word);
            if let Some(index) = MONTHS.iter().position(is_short_for) {
                month = Some(index as i16 + 1);
            } else if let Some((_, hours)) = ZONES.iter().find(|(zone, _)| *zone == word) {
                nanoseconds -= if has_offset { 0 } else { hours * 3600 * SECOND };
            } else if !WEEKDAYS.iter().any(is_short_for) && !FILLERS.contains(&word) {
                return None;
            }
        }
        let digits: Vec<_> =
            rest.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).collect();
        if digits.is_empty() && month.is_none() {
            return rest.trim().is_empty().then_some(Self::Clock(nanoseconds));
        }
        let days = days(&digits, month)?;
        let dated = days.iter().any(Option::is_some).then_some(Self::Dated(days, nanoseconds))?;
        match digits.len() == 1 && month.is_some() {
            true => dated.key(DateOrder::DayFirst).map(Self::Yearless),
            false => Some(dated),
        }
    }

    /// What it lacks, if a step from `self` to `next` may have passed midnight or New Year.
    pub fn may_wrap_to(self, next: Self) -> Option<&'static str> {
        match (self, next) {
            (Self::Clock(from), Self::Clock(to)) if (from - to).abs() > DAY / 2 => Some("date"),
            (Self::Yearless(from), Self::Yearless(to))
                if (from - to).abs() > 183 * i128::from(DAY) =>
            {
                Some("year")
            }
            _ => None,
        }
    }

    /// A key to sort by, unless the date does not exist in this order.
    pub fn key(self, order: DateOrder) -> Option<i128> {
        Some(match self {
            Self::Number(number) | Self::Yearless(number) => number,
            Self::Clock(nanoseconds) => nanoseconds.into(),
            Self::Dated(days, nanoseconds) => {
                i128::from(days[order as usize]?) * i128::from(DAY) + i128::from(nanoseconds)
            }
        })
    }
}

/// With a decimal point or comma. A float would lose the last digits of a nanosecond count.
fn number(text: &str) -> Option<i128> {
    let (whole, fraction) = text.split_once(['.', ',']).unwrap_or((text, ""));
    let is_plain = fraction.bytes().all(|byte| byte.is_ascii_digit());
    let whole: i64 = whole.parse().ok().filter(|_| is_plain)?;
    let sign = if text.starts_with('-') { -1 } else { 1 };
    Some(i128::from(whole) * i128::from(SECOND) + sign * i128::from(billionths(fraction)))
}

/// As pandas and spreadsheets write very small and very large numbers.
fn scientific(text: &str) -> Option<i128> {
    let number: f64 = text.contains(['e', 'E']).then(|| text.replace(',', ".").parse().ok())??;
    (number.abs() < 1e20).then(|| (number * SECOND as f64).round() as i128)
}

fn billionths(digits: &str) -> i64 {
    let padded = digits.bytes().chain(std::iter::repeat(b'0')).take(9);
    padded.fold(0, |sum, digit| 10 * sum + i64::from(digit - b'0'))
}

/// A time of day with colons, or else after a date with dots or with nothing between its parts.
fn clock_in(text: &str) -> Option<Captures<'_>> {
    static CLOCKS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
        [("(?:^|[^0-9])", ":"), ("[ t:]", r"\."), ("t", "")].map(|(before, between)| {
            let time = format!("([0-9]{{1,2}}){between}([0-9]{{2}})(?:{between}([0-9]{{2}}))?");
            let zone = r"(?: ?(?:utc|gmt)? ?([+-])([0-9]{1,2}):?([0-9]{2})?)?";
            Regex::new(&format!(r"{before}{time}(?:[.,:]([0-9]+))?(?:\s?([ap])\.?m\.?)?{zone}"))
                .expect("it is valid")
        })
    });
    CLOCKS.iter().find_map(|clock| clock.captures(text))
}

/// Nanoseconds since midnight in UTC.
fn clock(found: &Captures) -> Option<i64> {
    let text = |group| found.get(group).map_or("", |part| part.as_str());
    let [hour, minute, second, zone_hours, zone_minutes] =
        [1, 2, 3, 7, 8].map(|group| text(group).parse::<i64>().unwrap_or(0));
    let hour = match text(5) {
        "" => hour,
        _ if hour > 12 => return None,
        "a" => hour % 12,
        _ => hour % 12 + 12,
    };
    let ahead = (60 * zone_hours + zone_minutes) * if text(6) == "-" { -1 } else { 1 };
    (hour <= 24 && minute < 60 && second <= 60)
        .then(|| ((60 * hour + minute - ahead) * 60 + second) * SECOND + billionths(text(4)))
}

/// The day that the numbers give when read day first, month first and year first.
fn days(digits: &[&str], month: Option<i16>) -> Option<[Option<i32>; 3]> {
    let day = |year: &str, month: i16, day: &str| {
        let year = match (year.len(), year.parse::<i16>().ok()?) {
            (2, year @ ..69) => 2000 + year,
            (2, year) => 1900 + year,
            (4, year) => year,
            _ => return None,
        };
        let date = Date::new(year, month.try_into().ok()?, day.parse().ok()?).ok()?;
        Some(date.since(Date::ZERO).ok()?.get_days())
    };
    let numeric = |year, month: &str, date| day(year, month.parse().ok()?, date);
    Some(match (digits, month) {
        (&[all], None) if all.len() == 8 => [numeric(&all[..4], &all[4..6], &all[6..]); 3],
        (&[year, month, date], None) if year.len() == 4 => [numeric(year, month, date); 3],
        (&[a, b, c], None) => [numeric(c, b, a), numeric(c, a, b), numeric(a, b, c)],
        (&[year, date], Some(month)) if year.len() == 4 => [day(year, month, date); 3],
        (&[date, year], Some(month)) => [day(year, month, date); 3],
        // System logs leave the year out. A leap year has every day.
        (&[date], Some(month)) => [day("2000", month, date); 3],
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(text: &str, order: DateOrder) -> Option<i128> {
        Timestamp::parse(text)?.key(order)
    }

    #[test]
    fn spellings_of_one_instant_agree() {
        let expected = key("2024-03-05 14:07", DateOrder::DayFirst).unwrap();
        for text in [
            "2024-03-05T14:07:00.000Z",
            "2024-03-05 15:07:00+01:00",
            "2024/3/5 09:07 -0500",
            "20240305T140700",
            "05.03.2024 14:07:00,0",
            "05-03-2024:14.07",
            "5/3/24 2:07 PM",
            "05/Mar/2024:14:07:00 +0000",
            "Tuesday, March 5th, 2024 at 2:07 p.m.",
            "Tue Mar 05 15:07:00 CET 2024",
            "5-Mar-24 14:07",
            "2024-03-05 15:07:00 +0100 CET",
        ] {
            assert_eq!(key(text, DateOrder::DayFirst), Some(expected), "{text}");
        }
        assert_eq!(key("3/5/2024 14:07", DateOrder::MonthFirst), Some(expected));
        assert_eq!(key("24-03-05 14:07", DateOrder::YearFirst), Some(expected));
    }

    #[test]
    fn neighbours_keep_their_order() {
        for (earlier, later) in [
            ("12:30 am", "1:00 am"),
            ("11:59 am", "12:00 pm"),
            ("9.25", "9,5"),
            ("-1.5", "-1.25"),
            ("5e-05", "0.001"),
            ("999", "1,2E+03"),
            ("1700000000000000001", "1700000000000000002"),
            ("31/12/99", "1/1/00"),
        ] {
            let [a, b] = [earlier, later].map(|text| key(text, DateOrder::DayFirst).unwrap());
            assert!(a < b, "{earlier}");
        }
    }

    #[test]
    fn what_is_no_time_is_refused() {
        for text in ["soon", "2023-02-29", "13/13/2024", "32:10.5", "2024-03", "14:00 pm", "é"] {
            assert_eq!(Timestamp::parse(text), None, "{text}");
        }
    }
}
