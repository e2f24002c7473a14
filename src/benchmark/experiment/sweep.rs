//! Ranges of parameters: `k=1..5`, `x=0..1/0.25` and `k=1|3|10`.

use crate::base::diagnostic::{Diagnostic, quoted};
use crate::base::parameters::{Notation, spelled_out};

const MAX_DECIMALS: usize = 9;

/// Every combination of an entry's values, of which there may be `most`. An entry without a
/// range stays as it was written.
pub(super) fn sweep(text: &str, most: usize) -> Result<Vec<String>, Diagnostic> {
    let notation = Notation::parse(text)?;
    let mut combinations = vec![Vec::new()];
    let mut is_swept = false;
    for &(key, written) in &notation.settings {
        let swept = values(written, most)
            .map_err(|cause| Diagnostic::new(format!("the range {} {cause}", quoted(written))))?;
        is_swept |= swept.is_some();
        let values = swept.unwrap_or_else(|| vec![written.to_owned()]);
        if combinations.len() * values.len() > most {
            return Err(Diagnostic::new(format!(
                "its ranges make more than {most} entries, which is the limit"
            )));
        }
        let extended = |before: &Vec<_>| {
            values
                .iter()
                .map(|value| [&before[..], &[(key, value.clone())]].concat())
                .collect::<Vec<_>>()
        };
        combinations = combinations.iter().flat_map(extended).collect();
    }
    Ok(match is_swept {
        true => {
            combinations.into_iter().map(|settings| spelled_out(notation.name, settings)).collect()
        }
        false => vec![text.to_owned()],
    })
}

/// `None` unless it is a range or a list of numbers. It stops one value past `most`.
fn values(text: &str, most: usize) -> Result<Option<Vec<String>>, &'static str> {
    let is_number = |part: &str| part.trim().parse::<f64>().is_ok_and(f64::is_finite);
    if text.contains('|') && text.split('|').all(is_number) {
        return Ok(Some(text.split('|').map(|part| part.trim().to_owned()).collect()));
    }
    let (range, step) = text.split_once('/').unwrap_or((text, "1"));
    let Some(parts) = range
        .split_once("..")
        .map(|(first, last)| [first, last, step].map(str::trim))
        .filter(|parts| parts.iter().all(|part| is_number(part)))
    else {
        return Ok(None);
    };
    // Counting in whole numbers keeps 0.1 + 0.2 from becoming 0.30000000000000004.
    let decimals = parts
        .iter()
        .map(|part| part.split_once('.').map_or(0, |(_, after)| after.len()))
        .max()
        .unwrap_or(0);
    let scaled = |part: &str| {
        let (before, after) = part.split_once('.').unwrap_or((part, ""));
        format!("{before}{after:0<decimals$}")
            .parse::<i64>()
            .ok()
            .filter(|_| decimals <= MAX_DECIMALS)
    };
    let [Some(first), Some(last), Some(step)] = parts.map(scaled) else {
        return Err("must have plain decimal numbers");
    };
    if decimals > 0 && !text.contains('/') {
        return Err("needs a step, as in 0..1/0.25");
    } else if first > last || step <= 0 {
        return Err("must rise, by a step above 0");
    }
    let unit = 10i64.pow(decimals as u32) as f64;
    Ok(Some(
        (first..=last)
            .step_by(step as usize)
            .take(most + 1)
            .map(|value| (value as f64 / unit).to_string())
            .collect(),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_and_lists_are_written_out() {
        for (text, expected) in [
            ("m: k = 2", "m: k = 2"),
            ("m:k=1..3", "m:k=1 m:k=2 m:k=3"),
            ("m:x=0.1..0.45/0.1", "m:x=0.1 m:x=0.2 m:x=0.3 m:x=0.4"),
            ("m:k=1|10,a=b,j=0..5/4", "m:k=1,a=b,j=0 m:k=1,a=b,j=4 m:k=10,a=b,j=0 m:k=10,a=b,j=4"),
            ("m:path=../a|b", "m:path=../a|b"),
        ] {
            assert_eq!(sweep(text, 40).unwrap().join(" "), expected);
        }
    }

    #[test]
    fn mistakes_are_named() {
        for (text, message) in [
            ("m:k=5..1", "must rise"),
            ("m:k=1..5/0", "must rise"),
            ("m:x=0..0.5", "needs a step"),
            ("m:k=1..1e9", "plain decimal numbers"),
            ("m:k=1..9000000000000", "more than 40 entries"),
            ("m:k=1..7,j=1..7", "more than 40 entries"),
        ] {
            assert!(sweep(text, 40).unwrap_err().message.contains(message), "{text}");
        }
    }
}
