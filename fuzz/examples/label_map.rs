//! Any text parses or is refused, and a suggested map always parses.

#![no_main]

use minerbench::internals::formats::LabelMap;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    if let Err(error) = LabelMap::parse(&text) {
        assert!(error.line.is_some());
    }
    let (from, to) = text.split_once(';').unwrap_or_default();
    let suggested = LabelMap::suggest(&from.split(',').collect(), &to.split(',').collect());
    LabelMap::parse(&suggested).expect("a suggestion parses");
});
