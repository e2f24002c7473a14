//! What people call the fields that errors name. Programs get the names themselves.

use crate::base::wording::capitalised;
use crate::models::formats::READ_OPTIONS;

/// Errors in these say themselves what they are about.
const UNTITLED: [&str; 7] =
    ["files", "system", "model_system", "traces_system", "with", "from", "project"];

/// The fields whose title is not just their name.
const TITLES: &[(&str, &str)] = &[
    ("a_system", "A"),
    ("b_system", "B"),
    ("after_includes", "Files that After includes"),
    ("before_includes", "Files that Before includes"),
    ("choices", "Choices of constants"),
    ("competition.deadline", "Deadline"),
    ("competition.entries", "Entries for each entrant"),
    ("competition.final_programs", "Final instances of each class"),
    ("constant", "Constants"),
    ("current", "Current password"),
    ("entries", "Entries for each entrant"),
    ("extra_states", "Extra states"),
    ("helper", "Helpers"),
    ("init", "Initialisation"),
    ("input", "Inputs"),
    ("limits.megabytes", "Megabytes for a trial"),
    ("limits.seconds", "CPU seconds for a trial"),
    ("map", "Label map"),
    ("max_length", "Longest trace"),
    ("min_correct", "Must be correct in"),
    ("negatives", "Negative traces"),
    ("operation", "Operations"),
    ("past_differences", "Go on after different outputs"),
    ("plot", "Curves"),
    ("rename", "Renames"),
    ("retrieve", "Retrieve relation"),
    ("run_programs", "Run the programs in it"),
    ("set", "Sizes of sets"),
    ("shared_inputs", "Leave out the inputs that only one of them has"),
    ("state", "State schema"),
    ("symbols", "Budget of symbols"),
    ("test", "Test traces"),
    ("tune", "Swept settings"),
    ("tuning_share", "Share for tuning"),
    ("weight", "Weight of precision"),
];

/// The input or group of a form that a field belongs to: `miners` for `miners[1]`.
pub(super) fn input_of(field: &str) -> &str {
    field.split('[').next().unwrap_or(field)
}

/// `None` if an error in this field is best shown without one.
pub(super) fn title_of(field: &str) -> Option<String> {
    let input = input_of(field);
    if UNTITLED.contains(&input) {
        return None;
    }
    let listed = TITLES.iter().find(|(name, _)| *name == input).map(|(_, title)| *title);
    let known = listed.map(String::from).or_else(|| title_of_reading_option(input));
    // An error in a file names the place in it so, as in `transitions[3].label`.
    let is_place_in_file = field != input && !LISTS.contains(&input);
    Some(known.unwrap_or_else(|| match is_place_in_file {
        true => format!("At `{field}`"),
        false => capitalised(&input.replace(['_', '.', '-'], " ")),
    }))
}

/// The lists of a spec.
const LISTS: [&str; 8] =
    ["classes", "systems", "strategies", "traces", "miners", "learners", "oracles", "measures"];

/// Such as `Format, for reading B`.
fn title_of_reading_option(input: &str) -> Option<String> {
    ["", "a-", "b-", "model-", "traces-", "reference-"].into_iter().find_map(|prefix| {
        let name = input.strip_prefix(prefix)?;
        let title = READ_OPTIONS.iter().find(|option| option.name == name)?.title;
        Some(match prefix.trim_end_matches('-') {
            "" => title.to_owned(),
            letter @ ("a" | "b") => format!("{title}, for reading {}", letter.to_uppercase()),
            side => format!("{title}, for reading the {side}"),
        })
    })
}
