//! Text that must fit into a chart. It is wrapped and never cut, since names may differ anywhere.

/// Text cannot be measured without its font, so this errs on the wide side.
pub(super) const CHARACTER_WIDTH: i32 = 7;
/// Between the lines of one name, in pixels.
pub(super) const LINE_PITCH: i32 = 14;

pub(super) fn text_width(text: &str) -> i32 {
    text.chars().count() as i32 * CHARACTER_WIDTH
}

pub(super) fn widest(lines: &[String]) -> i32 {
    lines.iter().map(|line| text_width(line)).max().unwrap_or(0)
}

/// A number to three digits, such as `20k` or `1.25M`.
pub(super) fn abridged(number: f64) -> String {
    let units = [(1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")];
    let (digits, unit) = in_unit(number, &units, (1.0, ""));
    format!("{digits}{unit}")
}

/// A time to three digits, such as `20 ms`.
pub(super) fn duration(seconds: f64) -> String {
    let (digits, unit) = in_unit(seconds, &[(1.0, "s"), (1e-3, "ms")], (1e-6, "µs"));
    format!("{digits} {unit}")
}

fn in_unit<'a>(number: f64, units: &[(f64, &'a str)], least: (f64, &'a str)) -> (f64, &'a str) {
    let reaches = |&(size, _): &(f64, &str)| number / size >= 0.9995;
    let (size, unit) = units.iter().copied().find(reaches).unwrap_or(least);
    let digits = format!("{:.2e}", number / size);
    (digits.parse().expect("a formatted number can be read"), unit)
}

/// A name in lines of up to `room` characters.
pub(super) fn wrapped(name: &str, room: usize) -> Vec<String> {
    packed(words(name, room), room)
}

/// As [`wrapped`], but a sentence that fits into a line is not broken.
pub(super) fn paragraph(text: &str, room: usize) -> Vec<String> {
    let pieces = text.split_inclusive(". ").flat_map(|sentence| {
        let fits = sentence.trim_end().chars().count() <= room;
        if fits { vec![sentence.to_owned()] } else { words(sentence, room) }
    });
    packed(pieces, room)
}

/// The pieces between the places where a line may end. None is longer than `room`.
fn words(text: &str, room: usize) -> Vec<String> {
    let characters: Vec<char> = text.chars().collect();
    let belong_together = |&before: &char, &after: &char| match before {
        _ if after == ' ' => true,
        '.' | ',' => after.is_ascii_digit(),
        _ => !" :-_/@".contains(before),
    };
    let words = characters.chunk_by(belong_together);
    words.flat_map(|word| word.chunks(room.max(1))).map(String::from_iter).collect()
}

fn packed(pieces: impl IntoIterator<Item = String>, room: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for piece in pieces {
        let length = piece.trim_end().chars().count();
        match lines.last_mut() {
            Some(line) if line.chars().count() + length <= room => *line += &piece,
            _ => lines.push(piece),
        }
    }
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_breaks_after_its_punctuation_and_not_inside_a_number() {
        assert_eq!(wrapped("ktail-merge:k=2,included=1", 18), ["ktail-merge:k=2,", "included=1"]);
        assert_eq!(wrapped("alergia:alpha=0.05", 16), ["alergia:", "alpha=0.05"]);
    }

    #[test]
    fn no_character_is_lost_in_any_room() {
        let name = "java.util.StringTokenizer_é中:k=1,000/ 2";
        for room in 1..50 {
            let lines = wrapped(name, room);
            assert!(lines.iter().all(|line| line.chars().count() <= room), "{lines:?}");
            assert_eq!(lines.concat().replace(' ', ""), name.replace(' ', ""));
        }
    }
}
