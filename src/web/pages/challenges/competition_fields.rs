//! The fields of a form that set the terms of a competition.

use jiff::Timestamp;
use jiff::civil::DateTime;

use crate::base::diagnostic::{Diagnostic, quoted};
use crate::benchmark::challenge::{ChallengeSpec, CompetitionChange, CompetitionSpec};
use crate::web::fields::Fields;

/// The offsets in use that are no whole hours, in minutes.
const ODD_OFFSETS: [i32; 13] = [-570, -210, -150, 210, 270, 330, 345, 390, 525, 570, 630, 765, 825];

/// Each offset from UTC that the menu offers, such as `+01:00`.
pub(in crate::web) fn offsets() -> Vec<String> {
    let mut minutes = Vec::from_iter((-12..=14).map(|hours| hours * 60).chain(ODD_OFFSETS));
    minutes.sort_unstable();
    let written = |minutes: i32| {
        let sign = if minutes < 0 { '-' } else { '+' };
        format!("{sign}{:02}:{:02}", minutes.abs() / 60, minutes.abs() % 60)
    };
    minutes.into_iter().map(written).collect()
}

/// The time in the field `name`, at the offset in `name.offset`. No zone is assumed, since a wrong
/// one would move the deadline by hours.
fn deadline(fields: &Fields, name: &str) -> Result<String, Diagnostic> {
    let refusal = |cause: &str| Diagnostic::new(cause).in_field(name);
    let text = fields.get(name).trim();
    // A date alone would be read as the midnight with which that day begins.
    let local = text.parse::<DateTime>().ok().filter(|_| text.contains(':'));
    let local = local.ok_or_else(|| match text {
        "" => refusal("choose a date and a time"),
        _ => refusal(&format!(
            "must be a date and a time, such as 2031-03-01 18:00, not {}",
            quoted(text)
        )),
    })?;
    let time = format!("{local}{}", fields.get(&format!("{name}.offset"))).parse::<Timestamp>();
    Ok(time.map_err(|_| refusal("choose the time zone that it is in"))?.to_string())
}

/// Makes a new challenge a competition, if its form asks for that.
pub(in crate::web::pages) fn with_competition(
    mut challenge: ChallengeSpec,
    fields: &Fields,
) -> Result<ChallengeSpec, Diagnostic> {
    if !fields.has("competition", "true") {
        return Ok(challenge);
    }
    challenge.clients = challenge.clients.map(|_| fields.has("competition.clients", "true"));
    challenge.competition = Some(CompetitionSpec {
        deadline: deadline(fields, "competition.deadline")?,
        entries: fields.optional_number("competition.entries", "a whole number")?,
        built_in: Some(!fields.has("competition.no_built_in", "true")),
        final_programs: fields.optional_number("competition.final_programs", "a whole number")?,
    });
    Ok(challenge)
}

/// What is left empty stays as it is.
pub(super) fn change(fields: &Fields) -> Result<CompetitionChange, Diagnostic> {
    let deadline = match fields.get("deadline").trim() {
        "" => None,
        "now" => Some("now".to_owned()),
        _ => Some(deadline(fields, "deadline")?),
    };
    Ok(CompetitionChange {
        deadline,
        entries: fields.optional_number("entries", "a whole number")?,
    })
}
