//! The column of times in a CSV log.

use jiff::civil::datetime;

use super::{refused, summary, try_read};

/// One case, whose events are named `a`, `b` and so on in the order of their rows.
fn log(times: &[impl AsRef<str>]) -> String {
    let row = |(name, time): (char, &str)| format!("1,{name},\"{time}\"\n");
    let rows: String = ('a'..).zip(times.iter().map(AsRef::as_ref)).map(row).collect();
    format!("case,activity,time\n{rows}")
}

fn order(times: &[impl AsRef<str>]) -> String {
    try_read(log(times), &[]).map_or_else(|error| error, |reading| summary(&reading.content))
}

#[test]
fn every_usual_format_gives_the_same_order() {
    let times = [
        datetime(2014, 5, 13, 13, 5, 0, 0),
        datetime(1999, 12, 31, 23, 59, 0, 0),
        datetime(2014, 5, 13, 12, 30, 0, 0),
        datetime(2014, 9, 2, 9, 0, 0, 0),
        datetime(2014, 5, 13, 0, 30, 0, 0),
        datetime(2000, 1, 1, 1, 0, 0, 0),
    ];
    for format in [
        "%Y-%m-%d %H:%M",
        "%Y-%m-%dT%H:%M:%S.000Z",
        "%Y-%m-%dt%H:%M:%Sz",
        "%Y-%m-%d %H:%M:%S,000",
        "%Y-%m-%d %H:%M:%S+01",
        "%Y-%m-%d %H:%M:%S +0100 CET",
        "%Y-%m-%d %H:%M:%S UTC",
        "%Y-%m-%d %H:%M:%S GMT+02:00",
        "%Y-%m-%dT%H:%M:%S+01:00[Europe/Paris]",
        "%Y-%m-%d-%H.%M.%S.000000",
        "%Y/%-m/%-d %-H:%M -0500",
        "%Y.%m.%d. %H:%M",
        "%Y%m%dT%H%M%S",
        "%Y%m%d%H%M%S",
        "%Y%m%d-%H:%M:%S:7",
        "%d.%m.%Y %H:%M:%S,0",
        "%-d. %-m. %Y %H:%M",
        "%d-%m-%Y:%H.%M",
        "%-d/%-m/%y %-I:%M %p",
        "%-m/%-d/%Y, %-I:%M:%S\u{202f}%p",
        "%y-%m-%d %H:%M",
        "%d/%b/%Y:%H:%M:%S +0000",
        "%-d-%b-%y %H:%M",
        "%d-%^b-%y %I.%M.%S.000000000 %p",
        "%-d %B %Y %H:%M",
        "%a, %d %b %Y %H:%M:%S GMT",
        "%A, %B %-d, %Y at %-I:%M %P",
        "%b %-d, %Y @ %H:%M:%S.000",
        "%a %b %e %H:%M:%S %Y",
        "%a %b %d %H:%M:%S CET %Y",
        "%a %b %d %H:%M:%S UTC %Y",
        "%a %b %-d %H:%M:%S %Y +0100",
    ] {
        let column = times.map(|time| time.strftime(format).to_string());
        assert_eq!(order(&column), "+b,f,e,c,a,d", "{format}");
    }
}

#[test]
fn neighbours_are_put_in_order() {
    for [earlier, later] in [
        ["12:30 am", "1:00 am"],
        ["11:59 a.m.", "12:00 p.m."],
        ["9.25", "9,5"],
        ["-1.5", "-1.25"],
        ["5e-05", "0.001"],
        ["999", "1,2E+03"],
        ["1700000000000000001", "1700000000000000002"],
        ["0001-01-01", "2024-01-01"],
        ["2024-03-05", "2024-03-05 00:00:00.5"],
        ["2024-03-05T15:00+02:00", "2024-03-05T14:00Z"],
        ["2024-03-01 10:00 CET", "2024-04-01 09:00 CEST"],
        ["20240305-08:16:10:99", "20240305-08:16:10:119"],
        ["2024-03-05 10:00:00.250", "2024-03-05 10:00:00:500"],
        ["05-MAR-24 11.07.00,000000 AM", "05-MAR-24 02.07.00,000000 PM"],
        ["March 22nd 2024, 10:00", "March 23rd 2024, 09:00"],
        ["30 Sept 2024", "1 Oct 2024"],
        ["Mar  5 23:07:30", "Mar 14 01:00:00"],
        ["5 Mar 23:07:30", "14 Mar 01:00:00"],
    ] {
        assert_eq!(order(&[later, earlier]), "+b,a", "{earlier}");
    }
}

#[test]
fn what_is_no_time_is_refused() {
    for text in [
        "soon",
        "2023-02-29",
        "13/13/2024",
        "32:10.5",
        "2024-03",
        "14:00 pm",
        "01:00 nachm",
        "Mar 2024",
        "é",
    ] {
        refused(log(&[text]), &[], &["line 2", "is not a date or time"]);
    }
}

#[test]
fn a_column_has_one_format() {
    let mixed = log(&["2024-01-31", "01/02/2024"]);
    refused(mixed, &[], &["line 3", "`01/02/2024` does not fit", "`2024-01-31` on line 2"]);
    let options = [("dates", "month-first")];
    refused(log(&["01/02/2024", "13/02/2024"]), &options, &["line 3", "option `dates`"]);
}

#[test]
fn an_order_that_hangs_on_an_unknown_offset_is_not_guessed() {
    for times in [
        ["2024-10-27 02:50 CEST", "2024-10-27 02:10 CET"],
        ["2024-03-05 10:00", "2024-03-05 09:30+01:00"],
    ] {
        refused(log(&times), &[], &["line 2", "line 3", "time zones differ"]);
    }
}
