//! Turning the form for miners into that for learners, and back, without losing what was typed.

use super::spec_fields::COPIED;
use crate::web::fields::Fields;

/// The buttons that switch send this field, with `miners` or `learners`.
pub(super) const SWITCH: &str = "switch";
/// A hidden field with the fields of the side that is not shown.
const SET_ASIDE: &str = "set-aside";

/// Each side has these fields for itself, and also those that go on from one after a dot.
const OF_ONE_SIDE: [&str; 19] = [
    "subject",
    COPIED,
    "programs",
    "classes",
    "own",
    "systems",
    "pair",
    "folds",
    "traces",
    "strategies",
    "oracles",
    "noise",
    "negatives",
    "membership",
    "miners",
    "learners",
    "measures",
    "symbols",
    "clients",
];
/// Both sides have these, but start them out differently.
const CARRIED_IF_CHANGED: [&str; 4] = ["programs", "classes", "own", "systems"];

fn stem(name: &str) -> &str {
    name.split('.').next().unwrap_or_default()
}

fn is_of_one_side(name: &str) -> bool {
    OF_ONE_SIDE.contains(&stem(name))
}

/// The fields of the other side: as they were left, or else as it starts out in `other_blank`.
/// `blank` is how the side that is shown started out.
pub(super) fn switched(mut fields: Fields, blank: &Fields, mut other_blank: Fields) -> Fields {
    let earlier = fields.take(SET_ASIDE).concat();
    let left = fields.take_all(is_of_one_side);
    if earlier.is_empty() {
        let mut other = other_blank.take_all(is_of_one_side);
        for carried in CARRIED_IF_CHANGED {
            let is_carried = |name: &str| stem(name) == carried;
            if is_changed(&left, blank, is_carried) {
                other.take_all(is_carried);
                other.append(left.clone().take_all(is_carried));
            }
        }
        fields.append(other);
    } else {
        fields.append(Fields::parse(earlier.as_bytes()));
    }
    fields.add(SET_ASIDE, left.encoded());
    fields
}

/// A browser sends an empty text for a field that is not filled in.
fn is_changed(sent: &Fields, blank: &Fields, is_wanted: impl Fn(&str) -> bool) -> bool {
    let mut names = sent.names().chain(blank.names()).filter(|name| is_wanted(name));
    names.any(|name| !sent.lines(name).eq(blank.lines(name)))
}
