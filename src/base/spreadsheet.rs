//! Keeps users' text from running as a formula when a CSV file is opened in a spreadsheet.

/// The text, behind an apostrophe if a spreadsheet would compute it.
pub fn as_text(text: &str) -> String {
    let is_formula = |cell: &str| cell.trim_start().starts_with(['=', '+', '-', '@']);
    // Where semicolons separate columns, each one starts a cell.
    let cells = text
        .split(';')
        .map(|cell| if is_formula(cell) { format!("'{cell}") } else { cell.to_owned() });
    cells.collect::<Vec<_>>().join(";")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_formulas_are_changed() {
        assert_eq!(
            ["=1+1", " @A1", "a;-2", "a=b-c"].map(as_text),
            ["'=1+1", "' @A1", "a;'-2", "a=b-c"]
        );
    }
}
