//! No verdict is "preserved" while some text or schema has not been read or compared.

use super::*;

const DOOR: &str = r"S \defs [n: 0 \upto 3]
    Init \defs [S' | n' = 0]
    Up \defs [\Delta S | n' = n + 1]";

/// The verdict on `DOOR` with more LaTeX on each side, and what it has left unchecked.
fn with_text(before: &str, after: &str) -> (Option<bool>, String) {
    let mut request = request(DOOR, DOOR);
    request.before.text += before;
    request.after.text += after;
    let report = checked(&request);
    (report.preserved, report.unchecked.join("\n"))
}

fn with_lines(before: &str, after: &str) -> Request {
    request(&format!("{DOOR}\n{before}"), &format!("{DOOR}\n{after}"))
}

fn down(guard: &str) -> String {
    format!("\\begin{{schema}}{{Down}}\n\\Delta S\n\\where\n{guard}\nn' = n - 1\n\\end{{schema}}\n")
}

#[test]
fn a_line_that_only_fuzz_reads_is_read() {
    for (guard, is_same) in [
        (r"%% n > 1 \\", false),
        (r"%%n > 1 \\", false),
        (r"%% n ∉ ran ⟨0, 1⟩ \\", false),
        ("%%\tn > 1 \\\\ % a remark", false),
        ("% a remark\rn > 1 \\\\", false),
        (r"%%% n > 1 \\", true),
        (r"% n > 1 \\", true),
    ] {
        assert_eq!(with_text(&down(""), &down(guard)).0, Some(is_same), "{guard}");
    }
    let hidden = |guard| String::from_iter(down(guard).lines().map(|line| format!("%%{line}\n")));
    assert_eq!(with_text(&hidden(""), &hidden(r"n > 1 \\")).0, Some(false));
}

#[test]
fn z_is_read_wherever_it_stands() {
    for frame in [
        "@\\begin{document}\n",
        "%% \\iffalse\n%% \\end{document}\n%% \\input{more}\n%%inop \\plus 3\n@",
        "\\begin{verbatim}\n\\end{document}\n100% \\end{verbatim}\n@",
        "%%unchecked\n\\begin{zed} \\ldots \\end{zed}\n@",
        "\\begin{verbatim}\n%%unchecked\n\\end{verbatim}\n@",
        "% %%unchecked\n@",
    ] {
        let [before, after] = ["", r"n > 1 \\"].map(|guard| frame.replace('@', &down(guard)));
        assert_eq!(with_text(&before, &after), (Some(false), String::new()), "{frame}");
        assert_eq!(with_text(&before, &before), (Some(true), String::new()), "{frame}");
    }
    let spaced = down(r"n > 1 \\").replace(r"\begin{", "\\begin  {").replace(r"\end{", "\\end\n{");
    assert_eq!(with_text(&down(""), &spaced).0, Some(false));
}

#[test]
fn a_remark_swallows_no_predicate() {
    assert_eq!(with_text(&down(""), &down(r"\comment{a \{ b} n \notin \{ 1 \} \\")).0, Some(false));
    let mut request = request(DOOR, DOOR);
    request.after.text += &down(r"\label n \notin \{ 1 \} \\");
    assert!(validate(&request).unwrap_err().message.contains(r"`\label` is not supported"));
}

#[test]
fn text_that_is_not_read_leaves_the_verdict_open() {
    for (text, cause) in [
        (r"\input{operations}", "a.tex: line 4, column 1: the file that is included"),
        (r"\subfile{operations}", "the file that is included"),
        (r"\begin{zsection} \SECTION a \parents standard\_toolkit, b \end{zsection}", "parents"),
        (r"\[ Down \defs [\Delta S | n' = n - 1] \]", "in no Z environment"),
        (r"\begin{align} Twice &== Up \semi Up \end{align}", "in no Z environment"),
        (r"\begin{box}{Down} \Delta S \where n' < n \end{box}", "in no known Z environment"),
        ("$Down[X] ≙ [ΔS | n′ < n]$", "in no Z environment"),
        ("┌ Down\nΔS\n|\nn′ < n\n└", "in no known Z environment"),
        (r"\startz Up \end{zed}", "by a macro"),
    ] {
        let (preserved, unchecked) = with_text(text, text);
        assert!(preserved.is_none() && unchecked.contains(cause), "{text}: {unchecked}");
        let source = LatexFile::new("a.tex", document(DOOR) + text);
        assert!(system(&source, &Options::default(), &Budget::unlimited()).is_err(), "{text}");
    }
    for harmless in [
        r"\begin{table*} \input{results} \end{table*} \input{plot.pdf_t} \input paper.bbl",
        r"\includegraphics{door} \newcommand{\where}{|} \newcommand{\defs}{=} \verb|\input{x}|",
        r"\begin{zsection} \SECTION a \parents standard\_toolkit \end{zsection}",
        r"Recall that $Up \defs [\Delta S | n' = n + 1]$.",
        "% \\input{old}",
    ] {
        assert_eq!(with_text("", harmless), (Some(true), String::new()), "{harmless}");
    }
}

#[test]
fn z_that_is_switched_off_must_be_so_on_both_sides() {
    for frame in ["\\iffalse\n@\\fi", "\\begin{comment}\n@\\end{comment}", "\\end{document}\n@"] {
        let [before, after] = ["", r"n > 1 \\"].map(|guard| frame.replace('@', &down(guard)));
        let (preserved, unchecked) = with_text(&before, &after);
        assert!(preserved.is_none() && unchecked.contains("switched off"), "{frame}");
        assert_eq!(with_text(&before, &before).0, Some(true), "{frame}");
    }
}

#[test]
fn an_unchecked_environment_is_passed_over_if_both_sides_have_it() {
    for sketch in [down(r"n \approx \cdots \\"), document(r"Up \defs [\Delta S]")] {
        let marked = format!("%%unchecked\nA first \\emph{{draft}}:\n{sketch}");
        assert_eq!(with_text(&marked, &marked), (Some(true), String::new()), "{sketch}");
        let (preserved, unchecked) = with_text(&marked, &marked.replace("Delta", "Xi"));
        assert!(preserved.is_none() && unchecked.contains("line 6, column 1: this environment"));
    }
}

#[test]
fn a_deleted_part_must_equal_an_operation_that_remains_or_be_a_helper() {
    let whole = r"Low \defs [\Delta S | n' = 0 \land n < 2]";
    for part in [r"[\Delta S | n' = 0]", r"[S' | n' = 0]"] {
        let before = format!("Clear \\defs {part}\nLow \\defs Clear \\land [\\Delta S | n < 2]");
        let mut request = with_lines(&before, whole);
        let report = checked(&request);
        let deleted = report.operations.last().unwrap();
        assert_eq!((report.preserved, &*deleted.name, deleted.preserved), (None, "Clear", None));
        assert!(deleted.reason.as_ref().unwrap().ends_with("name it as a helper"));
        request.options.add("helper", "Clear").unwrap();
        assert_eq!(checked(&request).preserved, Some(true));
    }
    let before = "Clear \\defs [\\Delta S | n' = 0]\nReset \\defs Clear";
    let report = checked(&with_lines(before, r"Reset \defs [\Delta S | n' < 1]"));
    assert_eq!(
        (report.preserved, report.operations[2].reason.as_deref()),
        (Some(true), Some("b.tex does not have it, but its Reset does the same"))
    );
}

#[test]
fn a_helper_is_compared_only_through_its_users() {
    let with = |part: &str| format!("Part \\defs [\\Delta S | {part}]\nOp \\defs Part \\land Up");
    for (part, preserved) in [("n' > 0", true), ("n' > 1", false)] {
        let mut request = with_lines(&with("n' > n"), &with(part));
        assert_eq!(checked(&request).preserved, Some(false));
        request.options.add("helper", "Part").unwrap();
        assert_eq!(checked(&request).preserved, Some(preserved));
    }
    for (name, cause) in [("Gone", "there is no schema"), ("Init", "is the state or the init")] {
        let mut request = request(DOOR, DOOR);
        request.options.add("helper", name).unwrap();
        let error = validate(&request).unwrap_err();
        assert!(error.field.as_deref() == Some("helper") && error.message.contains(cause));
    }
}

#[test]
fn a_schema_without_a_role_must_stay_the_same() {
    let twice = r"Twice \defs [k?, r!: 0 \upto top | r! = 2 * k?]";
    let before = format!("top == 4\n{twice}");
    for (after, preserved) in [
        (before.clone(), Some(true)),
        (before.replace("2 * k?", "k? + k?"), Some(true)),
        (before.replace("2 * k?", "k? * k?"), None),
        (before.replace("== 4", "== 3"), None),
        ("top == 4".to_owned(), None),
    ] {
        let report = checked(&with_lines(&before, &after));
        assert_eq!(report.preserved, preserved, "{after}");
        assert_eq!(report.unchecked.concat().starts_with("Twice is neither"), preserved.is_none());
    }
    let start = |value| {
        DOOR.replace(r"Init \defs [S' | n' = 0]", &format!(r"Start \defs [S | n = {value}]"))
    };
    assert_eq!(checked(&request(&start(0), &start(1))).preserved, None);
}

#[test]
fn what_a_machine_leaves_out_is_not_passed_over() {
    let machine = |names: &str| format!(r"\begin{{machine}}{{M}} S; Init; {names} \end{{machine}}");
    let [before, after] = ["", r"n > 1 \\"].map(|guard| down(guard) + &machine("Up"));
    assert_eq!(with_text(&before, &before).0, Some(true));
    assert_eq!(with_text(&before, &after).0, None);
    assert_eq!(with_text(&(down("") + &machine("Up; Down")), &before).0, Some(false));
    let mut request = request(DOOR, DOOR);
    request.after.text += &machine("Up").repeat(2);
    assert!(validate(&request).unwrap_err().message.contains("only one `machine`"));
}

#[test]
fn an_initialisation_is_compared_with_its_inputs_and_outputs() {
    let with = |init: &str| DOOR.replace("[S' | n' = 0]", init);
    for (before, after, preserved) in [
        (r"[S'; k?: 0 \upto 3 | n' = k?]", r"[S; k?: 0 \upto 3 | n = k?]", true),
        (r"[S'; k?: 0 \upto 3 | n' = k?]", r"[S'; k?: 0 \upto 3 | n' = 3 - k?]", false),
        (r"[S'; k?: 0 \upto 3 | n' = k?]", "[S']", false),
        (r"[S'; k!: \nat | n' = 0 = k!]", r"[S'; k!: \nat | n' = 0 \land k! = 1]", false),
        (r"[\Delta S | n' = n]", r"[\Delta S | n' = 3 - n]", false),
        (r"[\Delta S | n' = 0]", "[S' | n' = 0]", true),
    ] {
        let request = request(&with(before), &with(after));
        let report = checked(&request);
        assert_eq!(report.initialisation.preserved, Some(preserved), "{before} and {after}");
        assert!(to_alloy(&request, &report).is_ok());
    }
}

#[test]
fn an_inclusion_beside_the_text_must_be_on_both_sides() {
    for frame in [
        "\\input{@}\n\\begin{document}",
        "%% \\input{@}",
        "  %% \\input{@}",
        "\\input{@.z}",
        "\\import{parts/}{@}\n\\begin{document}",
    ] {
        let [ours, theirs] = ["old", "new"].map(|file| frame.replace('@', file));
        assert_eq!(with_text(&ours, &ours), (Some(true), String::new()), "{frame}");
        for [before, after] in [[&*ours, ""], ["", &ours], [&ours, &theirs]] {
            let (preserved, unchecked) = with_text(before, after);
            assert!(preserved.is_none() && unchecked.contains("line 4"), "{frame}: {unchecked}");
        }
    }
    for text in [r"\begin{figure} \end{figure} \input{a}", r"\input{../v1.x/a}", r"\input{a.2}"] {
        assert_eq!(with_text(text, text).0, None, "{text}");
    }
}

#[test]
fn a_double_comment_that_is_not_read_must_be_on_both_sides() {
    let hidden = String::from_iter(down("").lines().map(|line| format!(" %% {line}\n")));
    for [before, after] in [
        [down(r"  %% n > 1 \\"), down("")],
        [down("\t%% n > 1 \\\\"), down("\t%% n > 2 \\\\")],
        [down("%% succ n"), down("")],
        [hidden.clone(), hidden.replace("- 1", "- 2")],
    ] {
        let (preserved, unchecked) = with_text(&before, &after);
        assert!(preserved.is_none() && unchecked.contains("this `%%` line"), "{before}");
        assert_eq!(with_text(&before, &before).0, Some(true), "{before}");
    }
}

#[test]
fn prose_after_two_percent_signs_is_a_comment() {
    for remark in ["%% FIXME: ask about this", "  %% goes one step down", "%% =====", "%% déjà vu"]
    {
        assert_eq!(with_text(&down(remark), &down("")), (Some(true), String::new()), "{remark}");
    }
    for remark in ["%% FIXME", r"%% see \cite{door}"] {
        let mut request = request(DOOR, DOOR);
        request.after.text += &down(remark);
        let error = validate(&request).unwrap_err();
        assert!(error.message.ends_with("a comment takes one `%`"), "{error}");
    }
}
