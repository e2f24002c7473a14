//! `refactor` in the shell, on real files, and beside the Alloy Analyzer.

use std::collections::BTreeMap;
use std::process::Command;

use minerbench::Budget;
use minerbench::internals::refactoring::{EXAMPLES, LatexFile, Request, check, to_alloy};
use serde_json::{Value, json};

use super::example;
use crate::support::{Workspace, records};

fn shell(name: &str) -> Workspace {
    let shell = Workspace::new();
    for file in ["before", "after", "wrong"] {
        shell.write(&format!("{file}.tex"), example(&format!("{name}/{file}")));
    }
    shell
}

#[test]
fn the_verdict_is_in_the_output_and_the_exit_status() {
    let shell = shell("inline-method");
    let report = shell
        .json("refactor before.tex after.tex --scope 4 --set READER=2 --operation Lend --json");
    assert_eq!(
        json!([report["preserved"], report["scope"], report["sets"]]),
        json!([true, 4, {"BOOK": 4, "READER": 2}])
    );
    assert_eq!(
        report["operations"],
        json!([{"name": "Lend", "preserved": true, "counterexample": null, "reason": null}])
    );
    let wrong = shell.run("refactor before.tex wrong.tex --alloy wrong.als");
    assert_eq!(wrong.status, 1);
    for part in [
        "Not preserved.\nScope: BOOK has 3",
        "\ndiffers    Lend\npreserved  Return",
        "wrong.tex allows this step. before.tex allows none",
        "  After-state   loans'  –",
    ] {
        assert!(wrong.stdout.contains(part), "{}", wrong.stdout);
    }
    assert!(
        shell.read("wrong.als").contains("check Lend_Correctness_from_After for exactly 3 BOOK")
    );
    // One reader cannot tell the two apart.
    shell.ok("refactor before.tex wrong.tex --set READER=1 --helper Record");
    let open = shell.run("refactor before.tex after.tex");
    assert_eq!(open.status, 3);
    assert!(
        open.stdout.contains("undecided  Record: after.tex does not have it"),
        "{}",
        open.stdout
    );
    let hurried = shell.run("refactor before.tex after.tex --scope 50 --seconds 0.01");
    assert!(
        hurried.status == 3 && hurried.stdout.contains("the time limit was reached"),
        "{}",
        hurried.stdout
    );
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let shell = shell("change-representation");
    shell.write("prose.tex", "No Z here.");
    for (flags, cause) in [
        ("after.tex", "--retrieve: the state had `topics` and now has `list`"),
        ("after.tex --retrieve prose.tex", "prose.tex: it has no schema whose components"),
        ("prose.tex", "prose.tex: it has no Z schema"),
        ("before.tex --scope 0", "--scope: must be from 1 to 50"),
        ("before.tex --set NAME=2", "--set: there is no given set `NAME`"),
        (
            "before.tex --operation Put",
            "--operation: there is no operation `Put`; there are Subscribe, Cancel, Has",
        ),
        ("before.tex --helper Put", "--helper: there is no schema `Put`"),
        ("before.tex --rename Has", "--rename: expected OLD=NEW"),
        ("before.tex --state Has", "--state: `Has` is no state"),
        ("before.tex --alloy before.tex", "before.tex"),
    ] {
        let finished = shell.run(&format!("refactor before.tex {flags}"));
        assert!(
            finished.status == 2 && finished.stderr.contains(cause),
            "{flags}: {}",
            finished.stderr
        );
    }
}

#[test]
fn included_files_are_read_from_the_folder_of_each_document() {
    let shell = Workspace::new();
    for (folder, part) in [("old", "before"), ("new", "wrong")] {
        std::fs::create_dir_all(shell.path(&format!("{folder}/parts"))).unwrap();
        shell.write(&format!("{folder}/main.tex"), r"\input{parts/loans}");
        shell
            .write(&format!("{folder}/parts/loans.tex"), example(&format!("inline-method/{part}")));
    }
    let wrong = shell.run("refactor old/main.tex new/main.tex");
    assert!(wrong.status == 1 && wrong.stdout.contains("differs    Lend"), "{}", wrong.stderr);
    let careless = shell.run("refactor old/main.tex new/main.tex --alloy new/parts/loans.tex");
    assert!(careless.status == 2 && careless.stderr.contains("would replace this input"));
}

#[test]
fn a_specification_is_a_system_for_miners() {
    let shell = shell("inline-method");
    shell.ok("refactor after.tex after.tex --scope 1 --system-out one.dot");
    assert_eq!(shell.json("inspect one.dot --json")["states"], 3);
    shell.write("miners.toml", "systems = ['after.tex']\nprograms = 2\nminers = ['pta']");
    shell.ok("run miners.toml --out mined");
    assert_eq!(
        Vec::from_iter(
            records(&shell.read("mined/results.csv")).iter().map(|row| &*row["precision"])
        ),
        ["1.0"; 2]
    );
}

/// Whether Alloy finds no counterexample, for each operation and for `Init`.
fn alloy_verdicts(model: &str) -> BTreeMap<String, bool> {
    let (shell, mut verdicts) = (Workspace::new(), BTreeMap::new());
    shell.write("model.als", model);
    let jar = std::env::var("MINERBENCH_ALLOY").expect("MINERBENCH_ALLOY names Alloy's jar");
    let output = Command::new("java")
        .args(["-jar", &jar, "exec", "model.als"])
        .current_dir(shell.path(""))
        .output()
        .unwrap();
    let log = String::from_utf8_lossy(&output.stderr);
    let checks = Vec::from_iter(
        log.lines().filter_map(|line| line.split_once(" check ")?.1.split_once('_')),
    );
    assert_eq!(checks.len(), model.matches("\nassert ").count(), "{log}");
    for (name, rest) in checks {
        assert!(rest.ends_with("SAT"), "{log}");
        *verdicts.entry(name.to_owned()).or_insert(true) &= rest.ends_with("UNSAT");
    }
    verdicts
}

fn assert_alloy_agrees(request: &Request) {
    let report = check(request, &Budget::unlimited()).unwrap();
    let others = [("Init", Some(&report.initialisation)), ("Axioms", report.constants.as_ref())];
    let all = report.operations.iter().map(|it| (&*it.name, Some(it))).chain(others);
    let ours = BTreeMap::from_iter(
        all.filter_map(|(name, it)| Some((name.to_owned(), it?.preserved.unwrap()))),
    );
    assert_eq!(
        alloy_verdicts(&to_alloy(request, &report).unwrap()),
        ours,
        "{}",
        request.after.text
    );
}

#[test]
#[ignore = "needs Java and MINERBENCH_ALLOY"]
fn alloy_gives_the_same_verdicts_on_the_examples() {
    EXAMPLES
        .iter()
        .flat_map(|example| [example.right(), example.wrong()])
        .for_each(|request| assert_alloy_agrees(&request));
}

mod corpus {
    use super::*;

    fn source(name: &str) -> LatexFile {
        LatexFile::new(
            name,
            std::fs::read_to_string(crate::corpus::corpus(&format!("specs/z/{name}"))).unwrap(),
        )
    }

    fn differing(before: &LatexFile, after: String) -> Value {
        let report = check(
            &Request::new(before.clone(), LatexFile::new("after", after)),
            &Budget::unlimited(),
        )
        .unwrap();
        json!([
            report.preserved,
            Vec::from_iter(
                report.verdicts().filter(|it| it.counterexample.is_some()).map(|it| &it.name)
            )
        ])
    }

    #[test]
    #[ignore = "needs MINERBENCH_CORPUS, Java and MINERBENCH_ALLOY"]
    fn each_birthday_book_is_preserved_against_itself_and_not_against_a_mutant() {
        for (name, operations) in [
            ("birthdaybook.tex", &["Remind", "RRemind"][..]),
            ("birthdaybook_unfolded.tex", &["RRemind"]),
        ] {
            let book = source(name);
            let mutant = book.text.replace("(n) = today?", r"(n) \neq today?");
            assert_eq!(differing(&book, book.text.clone()), json!([true, []]));
            assert_eq!(differing(&book, mutant.clone()), json!([false, operations]));
            assert_alloy_agrees(&Request::new(book, LatexFile::new("mutant", mutant)));
        }
    }

    #[test]
    #[ignore = "needs MINERBENCH_CORPUS"]
    fn loosely_written_files_are_refused_with_the_line_and_the_cause() {
        for (name, line, cause) in [
            ("clubstate.tex", 35, "is not declared, but"),
            ("telephone.tex", 71, "is not declared, but"),
            ("vm.tex", 7, "belongs in an `axdef`"),
        ] {
            let error =
                check(&Request::new(source(name), source(name)), &Budget::unlimited()).unwrap_err();
            assert!(error.line == Some(line) && error.message.contains(cause), "{error}");
        }
        let club = LatexFile::new(
            "club",
            source("clubstate.tex").text.replace("newMember \\", "newMember? \\"),
        );
        assert_eq!(
            differing(&club, club.text.replace("\\# hall < maxPlayers", "")),
            json!([true, []])
        );
        let sooner = club.text.replace("hall < maxPlayers", "hall < maxPlayers - 1");
        assert_eq!(differing(&club, sooner), json!([false, ["EnterHall", "TotalEnterHall"]]));
    }
}
