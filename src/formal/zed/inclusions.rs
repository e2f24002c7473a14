//! The files that a document includes.

use std::ops::Range;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::layout::Layout;

/// Programs write these, for pictures and lists.
const WITHOUT_Z: [&str; 10] =
    ["bbl", "ind", "toc", "gls", "pdf_t", "pdf_tex", "pstex_t", "eps_tex", "pgf", "tikz"];

const WRAPPING: [char; 4] = ['{', '}', '"', ' '];

static INCLUSION: LazyLock<Regex> = LazyLock::new(|| {
    let plain = r"(?:input|include|subfile|InputIfFileExists)\b";
    let with_folder = r"(?:sub)?(?:import|inputfrom|includefrom)\b\*?(?:\s*\{([^{}]*)\})?";
    Regex::new(&format!(r"\\(?:{plain}|{with_folder})\s*(\{{[^{{}}]*\}}|\\?[^\s\\]*)"))
        .expect("it is well formed")
});
static FLOAT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)\\begin\s*\{(?:figure|table)\*?\}.*?\\end\s*\{(?:figure|table)\*?\}")
        .expect("it is well formed")
});

/// A command that includes a file which may have Z.
pub(super) struct Inclusion {
    pub span: Range<usize>,
    /// Whether it is LaTeX that is printed in the body, where a specification mostly is.
    pub is_in_the_text: bool,
    /// Whether it is in a figure or a table.
    pub is_in_a_float: bool,
    /// None if LaTeX would not read it, or it is a package, or a macro has its name.
    pub path: Option<String>,
    /// Whether the file's own inclusions are in its folder.
    pub has_own_folder: bool,
}

pub(super) fn includes_a_file(text: &str) -> bool {
    INCLUSION.is_match(text)
}

fn extension(argument: &str) -> Option<String> {
    let file = argument.trim_matches(WRAPPING).rsplit('/').next()?;
    let (_, extension) = file.rsplit_once('.')?;
    // LaTeX takes `part.2` for `part.2.tex`.
    extension.starts_with(char::is_alphabetic).then(|| extension.to_lowercase())
}

pub(super) fn inclusions(layout: &Layout) -> Vec<Inclusion> {
    let floats = Vec::from_iter(FLOAT.find_iter(&layout.prose).map(|it| it.range()));
    let found = INCLUSION.captures_iter(&layout.surroundings).filter_map(|found| {
        let span = found.get(0)?.range();
        let extension = extension(&found[2]);
        let extension = extension.as_deref().unwrap_or("tex");
        let float = floats.get(floats.partition_point(|it| it.end <= span.start));
        if WITHOUT_Z.contains(&extension) {
            return None;
        }
        let is_printed = layout.prose.as_bytes()[span.start] == b'\\';
        let folder = found.get(1).map(|it| it.as_str().trim());
        let path = Path::new(folder.unwrap_or_default()).join(found[2].trim_matches(WRAPPING));
        let path = path.display().to_string();
        let is_readable = !layout.is_hidden(span.start)
            && !path.contains(['\\', '#'])
            && !path.is_empty()
            && !matches!(extension, "sty" | "cls");
        Some(Inclusion {
            is_in_the_text: is_printed && matches!(extension, "tex" | "zed"),
            is_in_a_float: float.is_some_and(|it| it.contains(&span.start)),
            path: is_readable.then_some(path),
            has_own_folder: folder.is_some() || found[0].starts_with(r"\subfile"),
            span,
        })
    });
    found.collect()
}
