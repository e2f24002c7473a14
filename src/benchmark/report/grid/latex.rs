//! Tables as LaTeX that compiles alone, and also where a paper reads it with `\input`.

use super::{Grid, Value};

/// A float cannot break across pages, so a larger table becomes several.
const MAX_ROWS: usize = 36;
const MAX_COLUMNS: usize = 18;
const NARROW_COLUMNS: usize = 9;
/// One of two columns holds about 55 characters, and a table may shrink by a quarter to fit.
const NARROW_CHARACTERS: usize = 72;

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
    let naming: Vec<usize> = (0..grid.naming_columns).collect();
    let others: Vec<usize> = (naming.len()..grid.columns.len()).collect();
    let parts = others.len().div_ceil(MAX_COLUMNS - naming.len());
    let mut caption = format!("{}. {}", grid.title, grid.notes);
    let words =
        grid.title.split(|it: char| !it.is_ascii_alphanumeric()).filter(|it| !it.is_empty());
    let short_label = format!("tab:{}", Vec::from_iter(words).join("-").to_lowercase());
    let own_label = format!("{short_label}-{}", grid.fingerprint());
    let mut labels = format!(r"\label{{{own_label}}}\minerbenchlabel{{{short_label}}}");
    let mut text = format!("% Refer to this table with \\ref{{{own_label}}}.\n{OPENING}");
    text += &label_if_first(&short_label);
    for columns in others.chunks(others.len().div_ceil(parts)) {
        for rows in grid.rows.chunks(MAX_ROWS).chain(grid.is_empty().then_some(&[][..])) {
            text += &float(
                grid,
                [&caption, &std::mem::take(&mut labels)],
                &[&naming, columns].concat(),
                rows,
            );
            caption = format!("{}, continued.", grid.title);
        }
    }
    text + "\\minerbenchend\n"
}

/// Defines `\minerbenchlabel`, which sets a label only in the first table of a paper that has it.
fn label_if_first(label: &str) -> String {
    format!(
        r"% The first such table in a document is {label} too.
\ifcsname minerbench {label}\endcsname
  \def\minerbenchlabel#1{{}}
\else
  \let\minerbenchlabel\label
  \expandafter\gdef\csname minerbench {label}\endcsname{{}}
\fi
"
    )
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
    // In a paper of two columns, so many would be too small for one.
    let width = |&column: &usize| {
        let cells = grid.rows.iter().map(|row| row[column].to_string());
        cells.chain([grid.columns[column].clone()]).map(|it| it.chars().count() + 2).max()
    };
    let characters: usize = columns.iter().filter_map(width).sum();
    let is_wide = columns.len() > NARROW_COLUMNS || characters > NARROW_CHARACTERS;
    let head = line(&|column| heading(&grid.columns[column], is_wide));
    let body: String = rows.iter().map(|row| line(&|column| cell(&row[column]))).collect();
    let (title, caption) = (escaped(&grid.title), escaped(caption));
    let (kind, padding) = if is_wide { ("table*", 3) } else { ("table", 6) };
    format!(
        r"\begin{{{kind}}}[htbp]
\centering\small\setlength{{\tabcolsep}}{{{padding}pt}}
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

/// In a wide table each word gets a line, so that the columns stay narrow and the text large.
fn heading(name: &str, is_wide: bool) -> String {
    let words: Vec<String> = name.split(' ').map(escaped).collect();
    if !is_wide || !(2..=3).contains(&words.len()) {
        return escaped(name);
    }
    format!(r"\begin{{tabular}}[b]{{@{{}}r@{{}}}}{}\end{{tabular}}", words.join(r"\\"))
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
        '∞' => r"$\infty$".to_owned(),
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
        let grid = Grid::new("T", String::new(), &["c"; 20], (0..40).map(row).collect());
        let text = write(&grid.named_by_columns(2));
        assert_eq!(text.matches("\n1000 & 1001 & ").count(), 2);
        assert_eq!(text.matches(r"\begin{table").count(), 4);
        assert_eq!(text.matches(r"\label{tab:t-").count(), 1);
        assert!((1000..1800).all(|number| text.contains(&format!("{number} "))));
    }
}
