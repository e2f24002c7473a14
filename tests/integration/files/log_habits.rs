//! Logs as other tools write them.

use super::{gives, reads, refused, warns};

#[test]
fn a_column_of_stages_is_known_by_its_values() {
    let log = "case,activity,state\n1,wash,Started\n1,wash,Completed\n1,dry,Completed\n";
    gives(log, &[("lifecycle", "complete")], "+wash,dry");
    warns(log, &[], "option `lifecycle`");
    let with_status = "case,activity,order,step\n1,a,completed,start\n1,a,completed,complete\n";
    reads(with_status, &[("lifecycle", "complete")], "+a", &["`step` as the stage", "left out"]);
    let without = log.replace("Started", "soapy");
    refused(without, &[("lifecycle", "complete")], &["lifecycle: no column"]);
}

#[test]
fn a_column_of_dates_is_known_by_its_values_unless_it_has_a_rival() {
    let log = "when,case,activity\n2024-05-02 08:00,1,dry\n2024-05-01 09:00,1,wash\n";
    reads(log, &[], "+wash,dry", &["`when` as the time", "sorted"]);
    let two = "when,due,case,activity\n2024-05-02,2024-06-01,1,dry\n2024-05-01,2024-06-02,1,wash\n";
    reads(two, &[], "+dry,wash", &["in `when` and `due` do not", "the order of the rows"]);
    gives(&log.replace("when", "Due at"), &[], "+dry,wash");
    for [first, second] in
        [["1.9.2020", "1.3.2020"], ["9", "3"], ["00:09:00", "00:03:00"], ["1.9.12", "1.3.12"]]
    {
        gives(&format!("case,activity,x\n1,dry,{first}\n1,wash,{second}\n"), &[], "+dry,wash");
    }
}

#[test]
fn the_times_of_system_logs_order_their_events() {
    for (headings, later, earlier) in [
        ("Date,Time", "121130,000005", "121129,235959"),
        ("Date,Time", "04-18,00:00:01.120", "04-17,23:59:59.900"),
        ("Month,Date,Time", "Aug,1,00:00:01", "Jul,31,23:59:59"),
        ("Date,Day,Time", "Aug,1,00:00:01", "Jul,31,23:59:59"),
        ("Year,Month,Day,Time", "2021,Aug,1,00:00:01", "2021,Jul,31,23:59:59"),
        ("Day,Time", "2021-08-01,09:00", "2021-07-31,15:00"),
        ("Time", "11.01 00:00:01", "10.31 23:59:59"),
        ("Time", "20200105-10:00:00:101", "20200105-10:00:00:7"),
    ] {
        let log = format!("{headings},Pid,EventId\n{later},4,second\n{earlier},4,first\n");
        gives(&log, &[("case", "Pid")], "+first,second");
    }
    // A spreadsheet has dropped the zeros, so the digits could be grouped in several ways.
    refused("date,time,case,activity\n121130,11109,1,a\n", &[], &["line 2", "`time_format`"]);
    refused("time,case,activity\n01-02 10:00,1,a\n02-01 09:00,1,b\n", &[], &["option `dates`"]);
}

#[test]
fn a_time_may_have_several_columns_and_a_format_of_its_own() {
    let log = "y,d,case,activity\n2024,100,1,second\n2024,099,1,first\n";
    gives(log, &[("time", "y,d"), ("time_format", "%Y %j")], "+first,second");
    refused(log, &[("time", "y"), ("time_format", "%Y %j")], &["line 2", "`time_format`"]);
    let clock = "time,case,activity\n10h05,1,second\n09h59,1,first\n";
    gives(clock, &[("time_format", "%Hh%M")], "+first,second");
    let zoned = "time,case,activity\n09h10 +0000,1,second\n10h30 +0200,1,first\n";
    gives(zoned, &[("time_format", "%Hh%M %z")], "+first,second");
    for (first, second, format) in [
        ("Mon 15:00", "Tue 09:00", "%a %H:%M"),
        ("10:30 Europe/Berlin", "10:10 Europe/London", "%H:%M %Q"),
        ("10:00:00:99", "10:00:00:119", "%H:%M:%S:%f"),
    ] {
        let log = format!("time,case,activity\n{first},1,a\n{second},1,b\n");
        refused(log, &[("time_format", format)], &["time_format: "]);
    }
}

#[test]
fn a_case_may_have_several_columns_or_stand_inside_one() {
    let log = "host,pid,activity\na,1,open\nb,1,open\na,1,shut\n";
    gives(log, &[("case", "host, pid")], "+open,shut +open");
    let blocks = "text,event\ngot b_1,put\ngot b_-2,put\nidle,tick\ndrop b_1 b_-2 b_1,drop\n";
    let options = [("case", "text"), ("case_pattern", r"b_-?\d+")];
    reads(blocks, &options, "+put,drop +put,drop", &["took", "skipped 1 row with no case"]);
    refused(blocks, &[("case", "text"), ("case_pattern", "zz")], &["no row has a case"]);
}

#[test]
fn a_row_without_a_case_can_be_skipped() {
    let log = "case,activity\n1,in\n,tick\n1,out\n";
    refused(log, &[], &["line 3", "option `caseless`"]);
    reads(log, &[("caseless", "skip")], "+in,out", &["took", "skipped 1 row with no case"]);
}

#[test]
fn a_line_may_have_a_delimiter_or_labels_in_quotes() {
    let options = [("format", "lines"), ("delimiter", "semicolon")];
    reads("log in;pay;\"a;b\"\nlog in;;\n", &options, "+log in,pay,a;b +log in", &[]);
    warns("in,pay,out\nin,out\nin\n", &[], "option `delimiter`");
    reads("\"log in\" pay\n5\" disk\n", &[], "+log in,pay +5\",disk", &[]);
    warns("a b\n\"log in\" \"C:\\data\"\n", &[], "line 2: a label in quotes");
}

#[test]
fn labels_that_look_alike_are_shown_apart() {
    for (odd, code) in [("log\u{202f}in", "202F"), ("log in\u{200b}", "200B")] {
        warns(&format!("case,activity\n1,log in\n2,{odd}\n"), &[], &format!("<U+{code}>"));
    }
    warns("case,activity\n7,in\n\u{ff17},out\n", &[], "different cases");
    warns("caf\u{e9} cafe\u{301}\n", &[], "`caf<U+00E9>` and `cafe<U+0301>`");
}

fn xes(head: &str, events: &[[&str; 3]]) -> String {
    let event = |[name, desk, day]: &[&str; 3]| {
        format!(
            r#"<event><string key="concept:name" value="{name}"/><string key="org desk" value="{desk}"/>
               <date key="time:timestamp" value="2024-03-{day}T09:00:00+01:00"/></event>"#
        )
    };
    format!("<log>{head}<trace>{}</trace></log>", String::from_iter(events.iter().map(event)))
}

#[test]
fn falling_times_in_xes_are_noted_and_can_be_sorted() {
    let log = xes("", &[["ship", "x", "09"], ["pack", "x", "08"]]);
    reads(&log, &[], "+ship,pack", &["option `time` to `time:timestamp`"]);
    reads(&log, &[("time", "time:timestamp")], "+pack,ship", &["sorted"]);
    reads(&log, &[("time", "none")], "+ship,pack", &[]);
    warns(&log.replace("2024-03-08T", "soon"), &[], "was not checked");
    refused(&log, &[("time", "when")], &["time: no event has it"]);
}

#[test]
fn a_classifier_is_named_and_can_be_chosen() {
    let head = r#"<classifier name="By desk" keys="concept:name 'org desk'"/>"#;
    let log = xes(head, &[["ask", "front", "01"], ["ask", "back", "02"]]);
    reads(&log, &[], "+ask,ask", &["option `activity` to `By desk`"]);
    reads(&log, &[("activity", "By desk")], "+ask+front,ask+back", &[]);
    refused(log.replace("'org desk'", "org desk"), &[("activity", "By desk")], &["key `org`"]);
    gives(&log.replace("By desk", "org desk"), &[("activity", "org desk")], "+front,back");
}

#[test]
fn mxml_has_stages_and_times_as_xes_does() {
    let entry = |name: &str, stage: &str, day: u8| {
        format!(
            "<AuditTrailEntry><Data><Attribute name='x'>y</Attribute></Data>
             <WorkflowModelElement>{name}</WorkflowModelElement><EventType>{stage}</EventType>
             <Timestamp>2006-01-0{day}T00:00:00.000+01:00</Timestamp></AuditTrailEntry>"
        )
    };
    let entries =
        [entry("fry", "start", 2), entry("fry", "complete", 3), entry("buy", "complete", 1)];
    let log = format!(
        "<WorkflowLog><Process><ProcessInstance id='a'>{}</ProcessInstance><ProcessInstance/></Process></WorkflowLog>",
        entries.concat()
    );
    reads(&log, &[], "+fry,fry,buy +", &["option `lifecycle`", "option `time`"]);
    gives(&log, &[("lifecycle", "complete"), ("time", "Timestamp")], "+buy,fry +");
}

#[test]
fn a_pattern_may_give_a_constant_label() {
    let patterns = "^opened(?<TYPE=>open)\n^sent (?<what>)(?<TYPE=>send-\\k<what>)";
    gives("opened x\nsent ping\n", &[("pattern", patterns)], "+open,send-ping");
    refused("a\n", &[("pattern", r"a(?<TYPE=>\k<b>)")], &["no group `b`"]);
}

#[test]
fn mint_has_comments_and_named_traces() {
    let log = "# two runs\ntypes\non\ntrace first\non\n# then\ntracer\nnegtrace 2\noff\n";
    reads(log, &[], "+on,tracer -off", &[]);
}

#[test]
fn statechum_has_quotes_settings_and_several_lists_a_line() {
    let log = r#"showltl
        + [['On', off], ["On", 'off', 'a, b]', don't]] - [[ 'it\'s' ]] +[[]]"#;
    reads(log, &[], "+On,off +On,off,a, b],don't + -it's", &["1 setting"]);
    refused("+ [[a]] [[b]]\n", &[], &["line 1", "expected a list"]);
    refused("+ [['a]]\n", &[], &["line 1", "expected a list"]);
}
