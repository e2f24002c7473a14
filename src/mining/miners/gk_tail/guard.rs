//! Arguments in labels, and the guards that generalise them.

/// A label taken apart: `f(1,2)` has the name `f` and two arguments.
#[derive(Debug, PartialEq)]
pub(super) struct Call<'a> {
    pub name: &'a str,
    pub arguments: Vec<i64>,
}

impl<'a> Call<'a> {
    /// Only numbers in their shortest spelling are arguments, so that a guard gives the label back.
    pub fn parse(label: &'a str) -> Self {
        let number =
            |text: &str| text.parse::<i64>().ok().filter(|number| number.to_string() == text);
        let call = label.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')).and_then(
            |(name, list)| {
                Some(Self { name, arguments: list.split(',').map(number).collect::<Option<_>>()? })
            },
        );
        call.unwrap_or(Self { name: label, arguments: Vec::new() })
    }
}

/// The values that each argument may have.
pub(super) struct Guard(Vec<Vec<i64>>);

impl Guard {
    /// Generalises distinct calls of one name, which were seen `events` times in all. `None` if
    /// they have no arguments, or if the guard would allow more than `limit` labels.
    pub fn infer(calls: &[&Call], events: usize, most_in_set: usize, limit: usize) -> Option<Self> {
        let mut allowed = Vec::new();
        let mut size = 1usize;
        for argument in 0..calls.first()?.arguments.len() {
            let mut values: Vec<_> = calls.iter().map(|call| call.arguments[argument]).collect();
            values.sort_unstable();
            values.dedup();
            // A few values that keep coming back are a set; otherwise they sample an interval.
            if values.len() > most_in_set || events < 2 * values.len() {
                let least = values[0];
                let greatest = values[values.len() - 1];
                if greatest.abs_diff(least) >= (limit / size) as u64 {
                    return None;
                }
                values = (least..=greatest).collect();
            }
            size = size.checked_mul(values.len()).filter(|&size| size <= limit)?;
            allowed.push(values);
        }
        (!allowed.is_empty()).then_some(Self(allowed))
    }

    /// Every label that it allows.
    pub fn labels(&self, name: &str) -> impl Iterator<Item = String> {
        (0..self.0.iter().map(Vec::len).product()).map(move |mut number: usize| {
            let digit = |values: &Vec<i64>| {
                let value = values[number % values.len()];
                number /= values.len();
                value.to_string()
            };
            format!("{name}({})", self.0.iter().map(digit).collect::<Vec<_>>().join(","))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowed(labels: &[&str], events: usize) -> Option<String> {
        let calls: Vec<_> = labels.iter().map(|label| Call::parse(label)).collect();
        let guard = Guard::infer(&Vec::from_iter(&calls), events, 2, 6)?;
        Some(guard.labels("f").collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn only_plain_whole_numbers_are_arguments() {
        assert_eq!(Call::parse("g(x).f(1,-2)"), Call { name: "g(x).f", arguments: vec![1, -2] });
        for name in [
            "f",
            "f()",
            "f(07)",
            "f(+1)",
            "f(1, 2)",
            "f(1,)",
            "f(1.5)",
            "1)",
            "f(99999999999999999999)",
        ] {
            assert_eq!(Call::parse(name), Call { name, arguments: Vec::new() });
        }
    }

    #[test]
    fn a_guard_is_a_set_or_an_interval_for_each_argument() {
        assert_eq!(allowed(&["f(1)", "f(3)"], 3).unwrap(), "f(1) f(2) f(3)");
        assert_eq!(allowed(&["f(1)", "f(3)"], 4).unwrap(), "f(1) f(3)");
        assert_eq!(allowed(&["f(1)", "f(2)", "f(4)"], 99).unwrap(), "f(1) f(2) f(3) f(4)");
        assert_eq!(allowed(&["f(0,5)", "f(1,9)"], 4).unwrap(), "f(0,5) f(1,5) f(0,9) f(1,9)");
    }

    #[test]
    fn a_guard_past_the_limit_is_dropped() {
        assert_eq!(allowed(&["f(0,0)", "f(2,2)"], 2), None);
        assert_eq!(allowed(&["f(-9223372036854775808)", "f(9223372036854775807)"], 2), None);
    }
}
