//! However a text was saved it reads the same, and an assumed encoding is reported wherever it is read.

use encoding_rs::{Encoding, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};
use serde_json::Value;

use super::{reads, refused};
use crate::support::{FILE_PROTOCOL, Server, Workspace};

const ASSUMED: &str = "not UTF-8, so it was read as windows-1252";
const SPEC: &str = r#"{"name": "café", "classes": ["A"], "programs": 1, "miners": ["pta"]}"#;
const MAP: &str = "# café\nclose => close\n";
const MACHINE: &str = "machine Flag // café
    variables n invariants @small n : 0..1 events
    event INITIALISATION then @a n := 0 end
    event flip then @a n := 1 - n end end";

fn saved_as(encoding: &'static Encoding, text: &str) -> Vec<u8> {
    let (bytes, _, is_lossy) = encoding.encode(text);
    assert!(!is_lossy, "{text}");
    bytes.into_owned()
}

fn western(text: &str) -> Vec<u8> {
    saved_as(WINDOWS_1252, text)
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(order).collect()
}

fn z_document() -> Vec<u8> {
    western(&format!("% café\n{}", include_str!("../../../examples/z/rename/before.tex")))
}

/// Whether the answer has exactly one warning of an assumed encoding.
fn warns(answer: &Value) -> bool {
    let warnings = answer["warnings"].as_array().into_iter().flatten();
    warnings.filter(|warning| warning.as_str().unwrap().contains(ASSUMED)).count() == 1
}

#[test]
fn every_encoding_of_the_manual_reads_with_every_line_ending() {
    for ending in ["\n", "\r\n", "\r", "\r\r\n"] {
        let text = format!("a café{ending}b{ending}");
        let marked = format!("\u{feff}{text}");
        for file in [
            text.clone().into(),
            marked.clone().into(),
            format!("{text}\u{1a}").into(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
        ] {
            reads(file, &[], "+a,café +b", &[]);
        }
        reads(western(&text), &[], "+a,café +b", &[ASSUMED]);
    }
}

#[test]
fn a_single_western_word_is_not_taken_for_another_script() {
    let words = "naïve Größe señal ação søk Åtgärd élève œuvre £5 5€ 20°C µs “ok” don’t þú Prüfung \
                 ÜBERPRÜFUNG città ¿qué ½ à ÄÖÜ ação_não äänestää créée";
    for word in words.split(' ') {
        reads(western(&format!("open {word}\n")), &[], &format!("+open,{word}"), &[ASSUMED]);
    }
}

#[test]
fn other_scripts_are_recognised() {
    for (encoding, text) in [
        (WINDOWS_1251, "открыть прочитать записать проверить закрыть"),
        (SHIFT_JIS, "ファイルを開く データを読み込む ファイルを閉じる"),
    ] {
        let expected = format!("+{}", text.replace(' ', ","));
        reads(saved_as(encoding, text), &[], &expected, &[encoding.name()]);
    }
}

#[test]
fn zero_bytes_and_damage_are_refused_with_the_place() {
    refused("a b\nb a\0\0\0b\n", &[], &["line 2, column 4", "zero byte"]);
    refused(utf16("a b\n", u16::to_le_bytes), &[], &["line 1", "UTF-16 with no byte order mark"]);
    refused(b"\xef\xbb\xbfa\ncaf\xe9", &[], &["line 2, column 4", "UTF-8 except here"]);
}

#[test]
fn every_command_reports_an_assumed_encoding() {
    let shell = Workspace::new();
    shell.write("spec.json", western(SPEC));
    shell.write("model.dot", FILE_PROTOCOL);
    shell.write("map.txt", western(MAP));
    shell.write("flag.eventb", western(MACHINE));
    shell.write("clean.eventb", MACHINE);
    shell.write("z.tex", z_document());
    shell.write("clean.tex", include_str!("../../../examples/z/rename/before.tex"));
    for system in ["flag.eventb", "z.tex"] {
        let spec = format!("systems = ['{system}']\nprograms = 1\nminers = ['pta']");
        shell.write(&format!("{system}.toml"), spec);
    }
    shell.ok("cover clean.eventb --out clean");
    shell.write("suite.json", western(&shell.read("clean/tests.json").replace("Flag", "Café")));
    for (command, file) in [
        ("run spec.json --out a", "spec.json"),
        ("run flag.eventb.toml --out b", "flag.eventb"),
        ("run z.tex.toml --out c", "z.tex"),
        ("score --reference model.dot --model model.dot --map map.txt", "map.txt"),
        ("compare model.dot model.dot --map map.txt", "map.txt"),
        ("cover flag.eventb", "flag.eventb"),
        ("test clean/tests.json flag.eventb", "flag.eventb"),
        ("test suite.json clean.eventb", "suite.json"),
        ("refactor z.tex clean.tex", "z.tex"),
    ] {
        let stderr = shell.run(command).stderr;
        let warning = format!("{file}: the file is {ASSUMED}");
        assert_eq!(stderr.matches(&warning).count(), 1, "{command}: {stderr}");
    }
}

#[test]
fn every_route_reports_an_assumed_encoding() {
    let server = Server::start();
    let post = |route: &str, json: &str| {
        server.send("POST", &format!("/api/v1/{route}"), &[], western(json)).json()
    };
    let experiment = post("experiments", SPEC);
    assert!(warns(&experiment) && experiment["name"] == "café", "{experiment}");
    assert!(server.post("/api/v1/experiments", SPEC).json().get("warnings").is_none());
    let challenge = post("challenges", &format!(r#"{{"spec": {SPEC}}}"#));
    let runs = format!("challenges/{}/runs", challenge["id"]);
    let model = FILE_PROTOCOL.as_bytes();
    let map = western(MAP);
    let machine = western(MACHINE);
    let scored = [("reference:r", model), ("model:m", model), ("map:map.txt", &map)];
    for answer in [
        post(&runs, r#"{"name": "café", "miner": "pta"}"#),
        post("batches", &format!(r#"{{"experiments": [{SPEC}]}}"#)),
        server.upload("/api/v1/score", &scored).json(),
        server.upload("/api/v1/covers/machines", &[("files:flag.eventb", &machine)]).json(),
        challenge,
    ] {
        assert!(warns(&answer), "{answer}");
    }
}

#[test]
fn the_results_of_covers_and_refactorings_keep_the_warning() {
    let server = Server::start();
    let machine = western(MACHINE);
    let document = z_document();
    for (work, parts) in [
        ("covers", vec![("files:flag.eventb", &machine[..])]),
        ("refactorings", vec![("before:a.tex", &document[..]), ("after:b.tex", &document[7..])]),
    ] {
        let reply = server.upload(&format!("/api/v1/{work}"), &parts).expect(202, "");
        let job = server.ended(reply.header("location"));
        assert!(warns(&job["result"]), "{job}");
        server.get(&format!("/{work}/{}", job["id"])).expect(200, ASSUMED);
    }
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs confinement and python3"]
fn a_manifest_s_assumed_encoding_is_reported() {
    let server = Server::start();
    let manifest = western("name = 'mine'\nsummary = 'café'\n");
    let files = [("files:mine.py", &b"pass"[..]), ("files:miner.toml", &manifest)];
    let miner = server.upload("/api/v1/miners", &files).expect(201, "café").json();
    assert!(warns(&miner), "{miner}");
    server.upload("/miners", &files).expect(200, ASSUMED);
    server.get(&format!("/miners?from={}", miner["id"])).expect(200, ASSUMED);

    let shell = &server.workspace;
    std::fs::create_dir(shell.path("mine")).unwrap();
    shell.write("mine/mine.py", "pass");
    shell.write("mine/miner.toml", &manifest);
    shell.write("log.txt", "a b\n");
    let stderr = shell.run("mine log.txt --command mine=mine").stderr;
    assert!(stderr.contains(ASSUMED), "{stderr}");
}
