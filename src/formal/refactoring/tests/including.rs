//! Included files are read in their places, and errors point into them.

use super::*;

const STATE: &str = r"\begin{zed} S \defs [n: 0 \upto 3] \\ Init \defs [S' | n' = 0] \end{zed}";

fn step(size: &str) -> String {
    document(&format!(r"Up \defs [\Delta S | n' = n + {size}]"))
}

fn whole(text: &str, parts: &[(&str, &str)]) -> Result<LatexFile> {
    let given = Vec::from_iter(parts.iter().map(|&(name, text)| LatexFile::new(name, text)));
    LatexFile::new("main.tex", text).including_given(&given)
}

#[test]
fn a_change_in_an_included_file_is_seen() {
    for (command, name, frame) in [
        (r"\input{up}", "up.tex", "@"),
        (r"\input up.tex %% \input{gone}", "up.tex", "@% no line break"),
        (r"\include{./parts/up}", "up.tex", "@"),
        (r"\input{up.zed}\begin{document}", "old/up.zed", "@"),
        (r"\import{parts/}{up}", "parts/up.tex", "@"),
        (r"\begin{figure} \input{up} \end{figure}", "up.tex", "@"),
        ("\\subfile{up}\n@", "up.tex", "\\begin{document}\n\\end{document}"),
        ("\\input{up}\n@", "up.tex", "\\endinput\n\\begin{zed} ( \\end{zed}"),
    ] {
        let with = |size| {
            let [text, part] = [command, frame].map(|it| it.replace('@', &step(size)));
            whole(&format!("{STATE}\n{text}"), &[(name, &part)]).unwrap()
        };
        for (size, preserved) in [("2 - 1", true), ("2", false)] {
            let report = checked(&Request::new(with("1"), with(size)));
            assert_eq!(report.preserved, Some(preserved), "{command}: {:?}", report.unchecked);
        }
    }
}

#[test]
fn what_a_file_that_is_not_given_may_have_is_no_difference() {
    let stay = document(r"Stay \defs \Xi S");
    let before = LatexFile::new("a.tex", format!("{STATE}{}{stay}", step("1")));
    let state = document(r"S \defs [n: 0 \upto 3]") + &stay;
    for (rest, preserved) in [
        (r"\input{rest}".to_owned(), None),
        (format!("%%unchecked\n{}", step("1")), None),
        (format!("\\iffalse\n{}\\fi", step("1")), Some(false)),
    ] {
        let after = LatexFile::new("b.tex", format!("{state}{rest}"));
        let report = checked(&Request::new(before.clone(), after));
        let verdicts = [report.initialisation.preserved, report.operations[0].preserved];
        assert_eq!(verdicts, [preserved; 2], "{rest}");
    }
}

#[test]
fn an_imported_file_finds_its_own_in_its_folder() {
    let parts = [("a/all.tex", r"\input{up}"), ("a/up.tex", &*step("1")), ("up.tex", STATE)];
    let file = whole(r"\input{up} \import{a}{all}", &parts).unwrap();
    assert_eq!(checked(&Request::new(file.clone(), file)).operations[0].name, "Up");
}

#[test]
fn a_place_is_that_in_the_file_which_has_it() {
    let outcome = |rest: &str, part: &str| {
        let text = format!("Intro\n\\input{{state}} \\input{{up}} {rest}");
        let file = whole(&text, &[("state.tex", STATE), ("up.tex", part)]).unwrap();
        let sound = LatexFile::new("main.tex", format!("{STATE}{}", step("1")));
        let report = check(&Request::new(sound, file), &Budget::unlimited());
        report.map_or_else(|error| error.to_string(), |it| it.unchecked.concat())
    };
    for (rest, part, place) in [
        ("", format!("\n\n{}", step("k")), "up.tex (in After): line 3, column 43: `k`"),
        (&*step("k"), String::new(), "After: line 2, column 68: `k`"),
        ("\n\\input{gone}", step("1"), "After: line 3, column 1: the file"),
        ("", step("1") + r"\input{gone}", "up.tex (in After): line 2, column 1: the file"),
    ] {
        let found = outcome(rest, &part);
        assert!(found.starts_with(place), "{found}");
    }
}

#[test]
fn what_cannot_be_included_is_refused() {
    let large = "x".repeat(600_000);
    for (text, parts, cause) in [
        (r"\input{a}", &[("a.tex", r"\input{a}")][..], "a.tex: line 1, column 1: files may be"),
        (&r"\input{a}".repeat(201), &[("a.tex", "")], "200 files at most"),
        (r"\input{a}\input{a}", &[("a.tex", &large)], "1 MB at most"),
        (r"\input{x/a}\input{y/a}", &[("a.tex", "")], "two included files have this name"),
        (r"\input{a}", &[("a.tex", ""), ("a.tex", "")], "two of the given files"),
        (r"%% \input{a}", &[("a.tex", "")], "a.tex: main.tex does not include this file"),
    ] {
        let error = whole(text, parts).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
