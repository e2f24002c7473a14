//! An option changes what is read, or the user hears of it.

use std::fs;
use std::path::Path;

use minerbench::internals::formats::READ_OPTIONS;

use super::{summary, try_read};

/// Values of each option, of which some is the default for no file. They name nothing that one has.
fn unusual_values(option: &str) -> &'static [&'static str] {
    match option {
        "kind" => &["moore", "fsa"],
        "accepting" => &["ends", "all"],
        "split" => &["lists"],
        "caseless" => &["skip"],
        "dates" => &["year-first"],
        "delimiter" => &["bar"],
        "lifecycle" => &["append"],
        _ => &["unheard-of"],
    }
}

#[test]
fn no_option_is_passed_over_in_silence_in_any_format() {
    let formats = READ_OPTIONS.iter().find(|option| option.name == "format").unwrap().choices;
    let mut silent = Vec::new();
    for format in formats {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("fuzz/seeds").join(format);
        for seed in fs::read_dir(folder).unwrap() {
            let file = fs::read(seed.unwrap().path()).unwrap();
            let outcome = |option: &str, value: &str| {
                let reading = try_read(&file, &[("format", format), (option, value)]);
                reading.map(|reading| (summary(&reading.content), reading.warnings))
            };
            let plain = outcome("kind", "");
            for option in READ_OPTIONS.iter().map(|option| option.name).skip(1) {
                let mut values = unusual_values(option).iter();
                if plain.is_ok() && values.all(|value| outcome(option, value) == plain) {
                    silent.push(format!("{option} in {format}"));
                }
            }
        }
    }
    assert_eq!(silent, [""; 0]);
}
