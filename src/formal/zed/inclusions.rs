//! The files that a document includes, none of which is read.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::layout::Layout;

/// Programs write these, for pictures and lists.
const WITHOUT_Z: [&str; 10] =
    ["bbl", "ind", "toc", "gls", "pdf_t", "pdf_tex", "pstex_t", "eps_tex", "pgf", "tikz"];

static INCLUSION: LazyLock<Regex> = LazyLock::new(|| {
    let plain = r"(?:input|include|subfile|InputIfFileExists)\b";
    let with_folder = r"(?:sub)?(?:import|inputfrom|includefrom)\b\*?(?:\s*\{[^{}]*\})?";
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
}

pub(super) fn includes_a_file(text: &str) -> bool {
    INCLUSION.is_match(text)
}

fn extension(argument: &str) -> Option<String> {
    let file = argument.trim_matches(['{', '}', '"', ' ']).rsplit('/').next()?;
    let (_, extension) = file.rsplit_once('.')?;
    // LaTeX takes `part.2` for `part.2.tex`.
    extension.starts_with(char::is_alphabetic).then(|| extension.to_lowercase())
}

pub(super) fn inclusions(layout: &Layout) -> Vec<Inclusion> {
    let floats = Vec::from_iter(FLOAT.find_iter(&layout.prose).map(|it| it.range()));
    let found = INCLUSION.captures_iter(&layout.surroundings).filter_map(|found| {
        let span = found.get(0)?.range();
        let extension = extension(&found[1]);
        let extension = extension.as_deref().unwrap_or("tex");
        let float = floats.get(floats.partition_point(|it| it.end <= span.start));
        if WITHOUT_Z.contains(&extension) || float.is_some_and(|it| it.contains(&span.start)) {
            return None;
        }
        let is_printed = layout.prose.as_bytes()[span.start] == b'\\';
        Some(Inclusion { span, is_in_the_text: is_printed && matches!(extension, "tex" | "zed") })
    });
    found.collect()
}
