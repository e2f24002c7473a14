//! Tables as LaTeX that compiles alone, and also where a paper reads it with `\input`.

use super::{Grid, Value};

/// A float cannot break across pages, so a larger table becomes several.
const MAX_ROWS: usize = 36;
const MAX_COLUMNS: usize = 14;
const NARROW_COLUMNS: usize = 9;

/// `\begin{document}` makes `\@nodocument` do nothing, which tells where the file is being read.
const OPENING: &str = r"% Compiles alone, or with \input in a document that loads graphicx.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\minerbenchend{}
\else
  \documentclass{article}\usepackage{graphicx}\usepackage[margin=2cm]{geometry}
  \def\minerbenchend{\end{document}}\begin{document}
\fi
";

pub(super) fn write(grid: &Grid) -> String {
    let others: Vec<usize> = (1..grid.columns.len()).collect();
    let mut caption = format!("{}. {}", grid.title, grid.notes);
    let words =
        grid.title.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let mut label = format!(r"\label{{tab:{}}}", Vec::from_iter(words).join("-").to_lowercase());
    let mut text = OPENING.to_owned();
    for columns in others.chunks(MAX_COLUMNS - 1) {
        for rows in grid.rows.chunks(MAX_ROWS).chain(grid.is_empty().then_some(&[][..])) {
            text += &float(
                grid,
                [&caption, &std::mem::take(&mut label)],
                &[&[0], columns].concat(),
                rows,
            );
            caption = format!("{}, continued.", grid.title);
        }
    }
    text + "\\minerbenchend\n"
}

fn float(
    grid: &Grid,
    [caption, label]: [&str; 2],
    columns: &[usize],
    rows: &[Vec<Value>],
) -> String {
    let line = |cell: &dyn Fn(usize) -> String| {
        columns.iter().map(|&column| cell(column)).collect::<Vec<_>>().join(" & ") + " \\\\\n"
    };
    let alignment: String =
        columns.iter().map(|&column| if grid.has_text_in(column) { 'l' } else { 'r' }).collect();
    let head = line(&|column| escaped(&grid.columns[column]));
    let body: String = rows.iter().map(|row| line(&|column| cell(&row[column]))).collect();
    let (title, caption) = (escaped(&grid.title), escaped(caption));
    // In a paper of two columns, so many would be too small for one.
    let kind = if columns.len() > NARROW_COLUMNS { "table*" } else { "table" };
    format!(
        r"\begin{{{kind}}}[htbp]
\centering\small
\caption[{title}]{{{caption}}}{label}
\smallskip
\sbox0{{\begin{{tabular}}{{{alignment}}}
\hline
{head}\hline
{body}\hline
\end{{tabular}}}}
\ifdim\wd0>\linewidth\resizebox{{\linewidth}}{{!}}{{\usebox0}}\else\usebox0\fi
\end{{{kind}}}
"
    )
}

fn cell(value: &Value) -> String {
    let shown = value.to_string();
    match shown.strip_prefix('-') {
        Some(size) if !value.is_text() => format!("$-${size}"),
        _ if value.is_bold() => format!(r"\textbf{{{}}}", escaped(&shown)),
        _ => escaped(&shown),
    }
}

/// Text that prints as itself in LaTeX's default fonts. What they lack shows as its code point.
fn escaped(text: &str) -> String {
    let escape = |character: char| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!(r"\{character}"),
        '<' | '>' | '|' => format!("${character}$"),
        // After `\\` these would be read as its arguments.
        '[' | ']' | '*' | '`' => format!("{{{character}}}"),
        '\\' => r"\textbackslash{}".to_owned(),
        '~' => r"\textasciitilde{}".to_owned(),
        '^' => r"\textasciicircum{}".to_owned(),
        '"' => r"\texttt{\char34}".to_owned(),
        '–' => r"\textendash{}".to_owned(),
        'χ' => r"$\chi$".to_owned(),
        '²' => "$^2$".to_owned(),
        ' '..='~' => character.to_string(),
        'À'..='ÿ' if !"ÐðÞþ×÷".contains(character) => character.to_string(),
        _ => format!("(U+{:04X})", u32::from(character)),
    };
    // Twice, since one pass leaves a pair in three hyphens.
    text.chars().map(escape).collect::<String>().replace("--", "-{}-").replace("--", "-{}-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_stays_text() {
        assert_eq!(escaped(r"\input{a_b}%"), r"\textbackslash{}input\{a\_b\}\%");
        assert_eq!(
            escaped("[é中]---^^\n"),
            r"{[}é(U+4E2D){]}-{}-{}-\textasciicircum{}\textasciicircum{}(U+000A)"
        );
    }

    #[test]
    fn a_large_table_is_cut_into_floats_that_keep_every_cell() {
        let row =
            |row: u64| (0..20).map(|column| Value::Trial(1000 + row * 20 + column, None)).collect();
        let text = write(&Grid::new("T", String::new(), &["c"; 20], (0..40).map(row).collect()));
        assert_eq!(text.matches(r"\begin{table").count(), 4);
        assert_eq!(text.matches(r"\label{tab:t}").count(), 1);
        assert!((1000..1800).all(|number| text.contains(&format!("{number} "))));
    }
}
