//! What every fuzz target checks.

use minerbench::internals::formats::{Inspection, READ_OPTIONS, ReadOptions, Target, read, write};

/// Reads `data` in one format, or in the one that it suggests if `format` is empty.
///
/// Its last byte is not content, but picks one option that has choices, or none.
pub fn check(format: &str, data: &[u8]) {
    let Some((&pick, bytes)) = data.split_last() else { return };
    let mut choices = (READ_OPTIONS.iter().filter(|field| field.name != "format"))
        .flat_map(|field| field.choices.iter().map(|&choice| (field.name, choice)));
    let picked = pick.checked_sub(128).and_then(|index| choices.nth(index.into()));
    check_with(bytes, &[("format", format), picked.unwrap_or(("kind", ""))]);
}

/// Nothing may panic, and whatever is read must survive being written.
pub fn check_with(bytes: &[u8], fields: &[(&str, &str)]) {
    let mut options = ReadOptions::new(fields).expect("the options are valid");
    options.max_bytes = Some(1 << 20);
    let reading = match read(bytes, &options) {
        Ok(reading) => reading,
        Err(error) => return assert!(!error.message.is_empty()),
    };
    assert!(!Inspection::of(&reading).facts().is_empty());
    for target in [Target::Json, Target::Dot, Target::Aut] {
        let Ok(text) = write(&reading.content, target) else { continue };
        let back = read(text.as_bytes(), &ReadOptions::default());
        if target == Target::Json {
            assert_eq!(back.expect("our JSON reads back").content, reading.content);
        } else if reading.content.drawable().is_some_and(|graph| graph.transition_count() > 0) {
            assert_eq!(back.expect("our files read back").content.kind(), reading.content.kind());
        }
    }
}
