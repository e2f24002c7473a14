//! The bundled refactorings, each done right and done wrong.

use super::{LatexFile, Request};

#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Example {
    /// The name is also that of its folder under `examples/z`.
    pub name: &'static str,
    pub title: &'static str,
    before: &'static str,
    after: &'static str,
    wrong: &'static str,
    retrieve: Option<&'static str>,
    renames: &'static [(&'static str, &'static str)],
    helpers: &'static [&'static str],
}

macro_rules! text {
    ($name:literal, $file:literal) => {
        include_str!(concat!("../../../examples/z/", $name, "/", $file, ".tex"))
    };
}

macro_rules! example {
    ($name:literal, $title:literal) => {
        Example {
            name: $name,
            title: $title,
            before: text!($name, "before"),
            after: text!($name, "after"),
            wrong: text!($name, "wrong"),
            retrieve: None,
            renames: &[],
            helpers: &[],
        }
    };
}

pub const EXAMPLES: &[Example] = &[
    Example { helpers: &["Record"], ..example!("inline-method", "Inline Method") },
    example!("substitute-algorithm", "Substitute Algorithm"),
    example!("extract-method", "Extract Method"),
    Example {
        renames: &[
            ("S", "Lockers"),
            ("InitS", "InitLockers"),
            ("f", "holder"),
            ("g", "broken"),
            ("Op1", "Rent"),
            ("Op2", "Report"),
            ("x", "locker"),
        ],
        ..example!("rename", "Rename")
    },
    Example {
        helpers: &["Stranger", "Banned", "Full"],
        ..example!("consolidate-conditional", "Consolidate Conditional Expression")
    },
    Example {
        retrieve: Some(text!("change-representation", "retrieve")),
        ..example!("change-representation", "A set becomes a list")
    },
];

impl Example {
    pub fn right(&self) -> Request {
        self.with(LatexFile::new("after.tex", self.after))
    }

    /// The refactoring with a small mistake in it.
    pub fn wrong(&self) -> Request {
        self.with(LatexFile::new("wrong.tex", self.wrong))
    }

    fn with(&self, after: LatexFile) -> Request {
        let mut request = Request::new(LatexFile::new("before.tex", self.before), after);
        request.retrieve = self.retrieve.map(|text| LatexFile::new("retrieve.tex", text));
        request.options.renames =
            self.renames.iter().map(|&(old, new)| (old.to_owned(), new.to_owned())).collect();
        request.options.helpers = self.helpers.iter().map(|&name| name.to_owned()).collect();
        request
    }
}
