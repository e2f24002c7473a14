use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::{reads, refused, summary, try_read};

const GUESSED: &str = "as the case";
const LOG: &str = "case,activity,time\n\
                   NA,open,2024-01-31 09:00\n\
                   7,open,2024-01-31 10:00\n\
                   NA,café,2024-02-01 08:00\n";
const TRACES: &str = "+open,café +open";

#[test]
fn a_case_named_na_is_an_ordinary_case() {
    reads(
        LOG,
        &[],
        TRACES,
        &["`case` as the case, `activity` as the activity, `time` as the time"],
    );
}

#[test]
fn a_log_reads_alike_however_it_was_saved() {
    let gzipped = |text: &str| {
        let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
        packer.write_all(text.as_bytes()).unwrap();
        packer.finish().unwrap()
    };
    let with_index = LOG.lines().zip(["", "0", "1", "2"]).map(|(row, n)| format!("{n},{row}\n"));
    let files: [Vec<u8>; 12] = [
        LOG.replace(',', ";").into(),
        LOG.replace(',', "\t").into(),
        format!("sep=;\n{}", LOG.replace(',', ";")).into(),
        with_index.collect::<String>().into(),
        format!("\u{feff}{}", LOG.replace('\n', "\r\n")).into(),
        format!("\u{feff}{LOG}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        LOG.chars().map(|character| character as u8).collect(),
        format!("Orders, by month\n\n{LOG}").into(),
        LOG.replace('\n', "\n,,\n\n").into(),
        LOG.replace(',', ", ").replace("open", "\"open\"").into(),
        LOG.replace("2024-01-31", "31.01.2024").replace("2024-02-01", "01.02.2024").into(),
        gzipped(LOG),
    ];
    for file in files {
        let found = try_read(&file, &[]).map(|reading| summary(&reading.content));
        assert_eq!(found.as_deref(), Ok(TRACES), "{}", String::from_utf8_lossy(&file));
    }
}

#[test]
fn columns_can_be_corrected_by_name_or_number() {
    let file = "who,what\nann,open\nann,shut\nbob,open\n";
    refused(file, &[], &["line 1", "option `case`", "`who`, `what`"]);
    let by_name = [("case", "who"), ("activity", "What"), ("time", "none")];
    reads(file, &by_name, "+open,shut +open", &[]);
    let by_number = [("case", "1"), ("activity", "2"), ("time", "none")];
    reads(file, &by_number, "+open,shut +open", &["taken for a header"]);
    reads(&file[9..], &by_number, "+open,shut +open", &["taken for an event"]);
    refused(file, &[("case", "where")], &["case: there is no column `where`"]);
}

#[test]
fn events_are_put_in_the_order_of_their_times() {
    let file = "case,activity,time\n1,c,9:30\n1,b,9:00\n1,a,9:00\n";
    reads(file, &[], "+a,b,c", &[GUESSED, "sorted the events of 1 case"]);
    reads(file, &[("time", "none")], "+c,b,a", &[GUESSED]);
    let gap = "case,activity,time\n1,b,2\n1,c,\n1,a,1\n1,d,3\n";
    reads(gap, &[], "+a,b,c,d", &[GUESSED, "1 row with no time, from line 3", "sorted"]);
}

#[test]
fn one_case_that_runs_backwards_does_not_turn_the_others() {
    let file = "case,activity,time\n1,a,5\n1,b,5\n2,a,6\n2,b,6\n3,b,8\n3,a,7\n";
    reads(file, &[], "+a,b +a,b +a,b", &[GUESSED, "rise in none", "sorted the events of 1 case"]);
}

#[test]
fn midnight_and_new_year_are_not_guessed() {
    let log = |first: &str, next: &str| format!("case,activity,time\n1,a,{first}\n1,b,{next}\n");
    refused(log("23:59", "00:01"), &[], &["line 3", "with no date"]);
    refused(log("Dec 31 23:59", "Jan 1 00:01"), &[], &["line 3", "with no year"]);
    refused(log("00:10", "23:55") + "2,a,10:10\n2,b,10:00\n", &[], &["line 3", "with no date"]);
    reads(log("00:01", "23:59"), &[], "+a,b", &[GUESSED]);
    reads(log("Feb 1 00:01", "Jan 31 23:59"), &[], "+b,a", &[GUESSED, "sorted"]);
}

#[test]
fn a_date_that_could_change_the_order_is_not_guessed() {
    let file = "case,activity,date\n1,a,01/02/2024\n1,b,02/01/2024\n";
    refused(file, &[], &["line 2", "option `dates`"]);
    reads(file, &[("dates", "month-first")], "+a,b", &[GUESSED]);
    reads(file, &[("dates", "day-first")], "+b,a", &[GUESSED, "sorted"]);
    reads(format!("{file}1,c,01/13/2025\n"), &[], "+a,b,c", &[GUESSED]);
    refused(format!("{file}1,c,01/13/2025\n1,d,13/01/2025\n"), &[], &["line 5", "does not fit"]);
}

#[test]
fn damaged_rows_name_their_line() {
    for (row, cause) in [
        ("7,shut,soon", "`soon` is not a date"),
        ("7,shut,17", "does not fit the format of the times above it"),
        (",shut,2024-03-01", "has no case"),
        ("7,shut, twice,2024-03-01", "has 4 cells"),
        ("7,\"shut,2024-03-01\n7,open,2024-03-02", "never closed"),
    ] {
        refused(format!("{LOG}\n{row}\n"), &[], &["line 6", cause]);
    }
    let footer = format!("{LOG}case,activity,time\nTotal,,\n");
    reads(
        footer,
        &[],
        TRACES,
        &[GUESSED, "repeat the header, from line 5", "no activity, from line 6"],
    );
}

fn xes(events: &[&str]) -> String {
    let events: String = events.iter().map(|event| format!("<event>{event}</event>\n")).collect();
    let name = r#"<string key="concept:name" value="NA"/>"#;
    format!(
        "<?xml version=\"1.0\"?>\n<log><global>{name}</global>\n<trace>{name}{events}</trace><trace/></log>"
    )
}

#[test]
fn lifecycle_events_are_kept_dropped_or_told_apart() {
    let event = |stage| {
        format!(
            r#"<string key="lifecycle:transition" value="{stage}"/><string key="concept:name" value="a"/>"#
        )
    };
    let file = xes(&[&event("start"), &event("complete")]);
    reads(&file, &[], "+a,a +", &["option `lifecycle`"]);
    reads(&file, &[("lifecycle", "complete")], "+a +", &["left out 1 event"]);
    reads(&file, &[("lifecycle", "append")], "+a+start,a+complete +", &[]);
    let table = "case,activity,lifecycle:transition\n1,a,start\n1,a,COMPLETE\n";
    reads(table, &[("lifecycle", "complete")], "+a", &[GUESSED, "left out 1 event"]);
}

#[test]
fn an_event_with_no_name_of_its_own_is_kept() {
    let file = xes(&[
        r#"<string key="who" value="x &amp; y"><string key="concept:name" value="inner"/></string>"#,
    ]);
    reads(&file, &[], "+(unnamed) +", &["1 event with no `concept:name`"]);
    reads(&file, &[("activity", "who")], "+x & y +", &[]);
    refused(&file, &[("activity", "what")], &["activity: no event has"]);
}

#[test]
fn xml_that_was_cut_short_is_an_error() {
    let file = xes(&[""]);
    refused(file.trim_end_matches("</log>"), &[], &["line 4", "ends inside `log`"]);
}

#[test]
fn rows_between_two_stray_quotes_are_not_lost_in_silence() {
    let file = "case,activity,note\n1,a,\"x\n1,b,\n1,c,y\"\n1,d,\"two\nlines\"\n";
    reads(file, &[], "+a,d", &[GUESSED, "1 row whose quotes join several lines"]);
}

#[test]
fn activities_that_differ_only_in_case_are_pointed_out() {
    reads("case,activity\n1,pay\n1,Pay\n", &[], "+pay,Pay", &[GUESSED, "`pay` and `Pay`"]);
}
