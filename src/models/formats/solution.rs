//! PAutomaC's solutions: the true chance of each test trace.

use super::gzip;
use super::limits::MAX_FILE_BYTES;
use super::text::{decode, numbered_lines};
use crate::base::diagnostic::{Diagnostic, counted, quoted};

/// Reads one chance a line, which their number may stand before. The file may be gzipped.
pub fn read_solution(bytes: &[u8]) -> Result<Vec<f64>, Diagnostic> {
    let bytes = gzip::unpack(bytes, MAX_FILE_BYTES)?;
    let text = decode(&bytes)?.certain()?;
    let mut lines = numbered_lines(&text).peekable();
    let rest = lines.clone().count().saturating_sub(1);
    let announced = lines.peek().and_then(|(_, first)| first.parse::<usize>().ok());
    match announced {
        Some(count) if count == rest && count > 0 => drop(lines.next()),
        Some(count @ 2..) => {
            let (announced, found) = (counted(count, "chance"), counted(rest, "line"));
            let message = format!("the file announces {announced}, and has {found} after that");
            return Err(Diagnostic::new(message));
        }
        _ => {}
    }
    let chance = |(number, line): (usize, &str)| {
        line.parse().ok().filter(|chance| (0.0..=1.0).contains(chance)).ok_or_else(|| {
            let message = format!("expected a chance from 0 to 1, but found {}", quoted(line));
            Diagnostic::new(message).on_line(number)
        })
    };
    let chances = lines.map(chance).collect::<Result<Vec<f64>, _>>()?;
    check_chances(&chances).map(|()| chances)
}

/// Whether each line has a chance, but for a count before them. Whole numbers alone may be labels.
pub(super) fn is_solution(text: &str) -> bool {
    let mut lines = numbered_lines(text).map(|(_, line)| line).peekable();
    lines.next_if(|first| first.parse::<usize>().is_ok());
    let chance = |line: &str| line.parse().ok().filter(|it: &f64| (0.0..=1.0).contains(it));
    let mut chances = lines.map(chance);
    chances.clone().all(|it| it.is_some())
        && chances.any(|it| it.is_some_and(|it| it.fract() > 0.0))
}

/// The chances need not sum to 1, but they must be such that they can be scaled to.
pub(super) fn check_chances(chances: &[f64]) -> Result<(), Diagnostic> {
    if !chances.iter().all(|chance| (0.0..=1.0).contains(chance)) {
        Err(Diagnostic::new("each chance must be from 0 to 1"))
    } else if chances.iter().all(|&chance| chance == 0.0) {
        Err(Diagnostic::new("no trace has a chance above 0"))
    } else {
        Ok(())
    }
}
