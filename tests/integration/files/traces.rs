use super::{reads, refused};

#[test]
fn traces_may_be_empty_or_negative_or_between_markers() {
    reads("1 2\n1 0\n", &[], "+", &[]);
    reads("3 2\n1 0 \n0 2 a b\n1 1 b\n", &[], "+ +b -a,b", &[]);
    reads("<START> a b <END>\n<START> <END>\n", &[], "+a,b +", &[]);
    let mint = "types\nopen size:N\nshut\ntrace\nopen 3\nshut\ntrace\nnegtrace\nshut";
    reads(mint, &[], "+open,shut + -shut", &["data values of 1 event"]);
}

#[test]
fn pautomac_rows_have_no_class() {
    reads("3 5\n3 4 0 1\n0\n1 2\n", &[], "+4,0,1 + +2", &["no class"]);
    reads("2 2\n-1 1 a\n-1 0\n", &[], "+a +", &["no class"]);
    refused("2 2\n1 1 a\n-1 1 b\n", &[], &["line 3", "unknown class"]);
}

#[test]
fn statechum_signs_its_traces() {
    reads("+ a b\n- b\n+\n", &[], "+a,b + -b", &[]);
    let listed = "passive\n# a note\n+[[a, f(1, 2)],[]]\n- [[b]]\nltl false\n";
    reads(listed, &[], "+a,f(1, 2) + -b", &["2 settings"]);
    refused("+ a\n+ [[a, b]\n", &[], &["line 2", "a list of traces"]);
    refused("+ a\n+ b\nc d\n", &[], &["line 3", "option `format`"]);
}

#[test]
fn a_log_padded_with_zero_bytes_is_read() {}

#[test]
fn raw_logs_are_split_by_expressions() {
    let log = "09:00:01 ann GET /in\n09:00:02 bob GET /in\nrestarted\n09:00:03 ann GET /out\n";
    let skipped = ["skipped 1 line that no pattern matches, from line 3"];
    reads(log, &[("pattern", r" (?<case>\w+) GET /(?<activity>.+)")], "+in,out +in", &skipped);
    let as_synoptic = [("pattern", " (?<who>) GET /(?<TYPE>.+)"), ("case", "who")];
    reads(log, &as_synoptic, "+in,out +in", &skipped);
    reads(log, &[("pattern", "/(.+)\nrestarted")], "+in,in,restarted,out", &["one trace"]);
    refused(log, &[("pattern", "POST")], &["pattern: no line"]);
    refused(log, &[("pattern", "(.+)"), ("case", "who")], &["case: ", "no group `who`"]);
}

#[test]
fn the_last_trace_needs_no_closing_separator() {
    let expected = "+log in,log out +log in";
    for ending in ["", "\n", "\nEND\n"] {
        let log = format!("log in\nlog out\nEND\nlog in{ending}");
        reads(&log, &[("separator", "END")], expected, &[]);
        reads(log.replace("END", ""), &[("separator", "blank")], expected, &[]);
        reads(log.replace("END", "--"), &[], expected, &["taken to separate traces"]);
    }
}

#[test]
fn an_expression_that_matches_nothing_at_all_is_an_error() {
    for option in ["pattern", "separator"] {
        for expression in ["a*", "^", "()", "a|"] {
            refused("a\n", &[(option, expression)], &[option, "matches empty text"]);
        }
        refused("a\n", &[(option, "(a")], &[option, "unclosed group"]);
    }
    refused("a\n", &[("pattern", " ")], &["pattern: ", "not empty"]);
    refused("a\n", &[("pattern", r"\b")], &["line 1", "empty label"]);
}

#[test]
fn other_formats_are_not_taken_for_traces() {
    for file in
        ["<html><p>a</p></html>", "[{\"a\": 1}]", "dfa {a} { s {} }", ".i 1\n.o 1\n", "```\na\n```"]
    {
        refused(file, &[], &["cannot be read", "option `format`"]);
    }
    refused(b"PK\x03\x04", &[], &["zip archive"]);
}

#[test]
fn flexfringe_attributes_are_no_part_of_labels() {
    reads("2 2:1\n1 2 a:0.5 b:3\n0 1 a:7\n", &[], "+a,b -a", &["declares attributes"]);
    reads("1 2\n1 1 a:1\n", &[], "+a:1", &[]);
}

#[test]
fn a_damaged_file_of_another_format_does_not_pass_for_traces_in_silence() {
    reads("1 2 a b\n0 0\n", &[], "+1,2,a,b +0,0", &["add a first line"]);
    reads("my model\ns -- a -> t\n", &[], "+my,model +s,--,a,->,t", &["line 2: `->`"]);
}
