//! No two source files use each other, directly or through others, so there is an order to read them in.
//!
//! A file uses another if it imports or names an item that the other defines. A name is followed
//! through every re-export to its definition. A folder's `mod.rs` counts like any other file, except
//! that its `mod` and `pub use` lines are a table of contents and use nothing. So it may define
//! what its children use, or use its children in its own code, but not both for one child.
//!
//! Code under `#[cfg(test)]` is left out. So are calls of methods, which only the compiler can resolve.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

/// The segments of a path such as `super::value::Value`. A module's own path leaves out `crate`.
type ItemPath = Vec<String>;

/// The names that one file declares, imports and mentions.
#[derive(Default)]
struct Module {
    file: String,
    children: Vec<String>,
    /// What each name that a `use` line brings in stands for.
    imports: BTreeMap<String, ItemPath>,
    /// The paths in its private `use` lines and in its code.
    mentions: BTreeSet<ItemPath>,
}

/// The words and signs of Rust code, without its comments and literals.
fn tokens(code: &str) -> Vec<&str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        let comments = r"//[^\n]*|/\*.*?\*/";
        let raw_strings = r###"b?r##".*?"##|b?r#".*?"#|b?r"[^"]*""###;
        let literals = r#""(?:\\.|[^"\\])*"|'(?:\\.[^']*|[^'\\])'"#;
        Regex::new(&format!(r"(?s){comments}|{raw_strings}|{literals}|(\w+|::|\S)")).unwrap()
    });
    TOKEN.captures_iter(code).filter_map(|found| Some(found.get(1)?.as_str())).collect()
}

fn is_word(token: &str) -> bool {
    token.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

/// What follows the item at the start of `tokens`.
fn after_item<'a, 'b>(tokens: &'a [&'b str]) -> &'a [&'b str] {
    let mut depth = 0;
    for (index, &token) in tokens.iter().enumerate() {
        match token {
            "{" | "[" | "(" => depth += 1,
            "}" | "]" | ")" => depth -= 1,
            _ => {}
        }
        if depth == 0 && matches!(token, ";" | "}") {
            return &tokens[index + 1..];
        }
    }
    &[]
}

/// Each name that the tree of a `use` line brings in, with its whole path.
fn flattened(tree: &[&str]) -> Vec<(String, ItemPath)> {
    let mut imports = Vec::new();
    let mut path = ItemPath::new();
    let mut open_groups = Vec::new();
    let mut name = None;
    for (index, &token) in tree.iter().enumerate() {
        match token {
            "::" | "as" => {}
            "{" => {
                open_groups.push(path.len());
                name = None;
            }
            "," | "}" | ";" => {
                imports.extend(name.take().map(|name| (name, path.clone())));
                if token == "}" {
                    open_groups.pop();
                }
                path.truncate(open_groups.last().copied().unwrap_or(0));
            }
            "self" if !path.is_empty() => name = path.last().cloned(),
            _ if index > 0 && tree[index - 1] == "as" => name = Some(token.to_owned()),
            _ => {
                path.push(token.to_owned());
                name = Some(token.to_owned());
            }
        }
    }
    imports
}

impl Module {
    fn parse(file: String, code: &str) -> Self {
        let mut module = Self { file, ..Self::default() };
        module.scan(&tokens(code));
        module
    }

    fn scan(&mut self, tokens: &[&str]) {
        let mut rest = tokens;
        while !rest.is_empty() {
            rest = match rest {
                ["#", "[", "cfg", "(", "test", ")", "]", item @ ..] => after_item(item),
                ["mod", child, ";", after @ ..] => {
                    self.children.push((*child).to_owned());
                    after
                }
                ["mod", _, "{", ..] => {
                    let after = after_item(rest);
                    self.scan_inline_module(&rest[2..rest.len() - after.len()]);
                    after
                }
                ["pub", "use", tree @ ..] | ["pub", "(", _, ")", "use", tree @ ..] => {
                    let (imports, after) = Self::use_line(tree);
                    self.imports.extend(imports);
                    after
                }
                ["use", tree @ ..] if tree[0] != "<" => {
                    let (imports, after) = Self::use_line(tree);
                    self.mentions.extend(imports.iter().map(|(_, path)| path.clone()));
                    self.imports.extend(imports);
                    after
                }
                // A field, a method or a part of a type is no item of a module.
                ["." | "::" | "fn", word, after @ ..] if is_word(word) => after,
                ["pub", "(", "super" | "crate", ")", after @ ..] => after,
                [word, ..] if is_word(word) => self.note_path(rest),
                _ => &rest[1..],
            };
        }
    }

    /// To a module that is written inside this file, `super` is this file.
    fn scan_inline_module(&mut self, tokens: &[&str]) {
        let mut seen_from_file = tokens.to_vec();
        for index in 1..tokens.len() - 1 {
            if tokens[index - 1] != "::" && tokens[index..=index + 1] == ["super", "::"] {
                seen_from_file[index] = "self";
            }
        }
        self.scan(&seen_from_file);
    }

    fn use_line<'a, 'b>(tokens: &'a [&'b str]) -> (Vec<(String, ItemPath)>, &'a [&'b str]) {
        let end = tokens.iter().position(|&token| token == ";").unwrap() + 1;
        let mut imports = flattened(&tokens[..end]);
        // What an inline module takes from the file around it is no new name.
        imports.retain(|(name, path)| *path != ["self", name.as_str()]);
        (imports, &tokens[end..])
    }

    /// Notes the path at the start of `tokens`, and returns what follows it.
    fn note_path<'a, 'b>(&mut self, tokens: &'a [&'b str]) -> &'a [&'b str] {
        let mut path = vec![tokens[0].to_owned()];
        let mut rest = &tokens[1..];
        while let ["::", segment, after @ ..] = rest
            && is_word(segment)
        {
            path.push((*segment).to_owned());
            rest = after;
        }
        // A lone word in lower case is a variable, unless it is called.
        if path.len() > 1 || path[0].starts_with(char::is_uppercase) || rest.first() == Some(&"(") {
            self.mentions.insert(path);
        }
        rest
    }
}

struct Crate(BTreeMap<ItemPath, Module>);

impl Crate {
    /// Follows the `mod` lines from `lib.rs`. `read` gives the text of a file under `src/`.
    fn load(read: impl Fn(&str) -> Option<String>) -> Self {
        let mut modules = BTreeMap::new();
        let mut waiting = vec![ItemPath::new()];
        while let Some(path) = waiting.pop() {
            let stem = if path.is_empty() { "lib".to_owned() } else { path.join("/") };
            let files = [format!("{stem}.rs"), format!("{stem}/mod.rs")];
            let module = files.into_iter().find_map(|file| {
                let code = read(&file)?;
                Some(Module::parse(file, &code))
            });
            let module = module.unwrap_or_else(|| panic!("`{stem}` has no file"));
            for child in &module.children {
                waiting.push([&path[..], std::slice::from_ref(child)].concat());
            }
            modules.insert(path, module);
        }
        Self(modules)
    }

    /// The module that defines what `path` means in `start`, and whether `path` is that module itself.
    /// What comes from another crate counts as defined where it is imported.
    fn resolve(&self, start: &ItemPath, path: &[String]) -> (ItemPath, bool) {
        let mut current = start.clone();
        for (index, segment) in path.iter().enumerate() {
            let module = &self.0[&current];
            let is_last = index + 1 == path.len();
            // A function may have the name of the module that it is re-exported from.
            let import = module.imports.get(segment).filter(|import| {
                let is_from_namesake = import.iter().find(|&part| part != "self") == Some(segment);
                !is_from_namesake || (is_last && module.children.contains(segment))
            });
            match (segment.as_str(), import) {
                ("crate", _) => current.clear(),
                ("super", _) => _ = current.pop(),
                ("self", _) => {}
                (_, Some(import)) => match self.resolve(&current, import) {
                    (imported, true) => current = imported,
                    definition => return definition,
                },
                _ if module.children.contains(segment) => current.push(segment.clone()),
                _ => return (current, false),
            }
        }
        (current, true)
    }

    /// For each file, the other files that it uses.
    fn uses(&self) -> BTreeMap<&str, BTreeSet<&str>> {
        let mut uses = BTreeMap::new();
        for (path, module) in &self.0 {
            let resolved = module.mentions.iter().map(|mention| self.resolve(path, mention));
            let others = resolved.filter(|(other, is_module)| other != path && !is_module);
            let files = others.map(|(other, _)| self.0[&other].file.as_str());
            uses.insert(module.file.as_str(), files.collect());
        }
        uses
    }

    /// A shortest circle through each file that is on one.
    fn circles(&self) -> BTreeSet<String> {
        let uses = self.uses();
        let circles = uses.keys().filter_map(|file| shortest_circle(&uses, file));
        let spelled = circles.map(|mut circle| {
            let first = (0..circle.len()).min_by_key(|&index| circle[index]).unwrap();
            circle.rotate_left(first);
            format!("{} → {}", circle.join(" → "), circle[0])
        });
        spelled.collect()
    }
}

fn shortest_circle<'a>(
    uses: &BTreeMap<&'a str, BTreeSet<&'a str>>,
    start: &'a str,
) -> Option<Vec<&'a str>> {
    let mut seen = BTreeSet::new();
    let mut routes = VecDeque::from([vec![start]]);
    while let Some(route) = routes.pop_front() {
        for &next in &uses[route[route.len() - 1]] {
            if next == start {
                return Some(route);
            } else if seen.insert(next) {
                routes.push_back([&route[..], &[next]].concat());
            }
        }
    }
    None
}

#[test]
fn no_files_use_each_other_in_a_circle() {
    let root = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src"));
    let sources = Crate::load(|file| fs::read_to_string(root.join(file)).ok());
    assert!(sources.uses()["base/parameters.rs"].contains("base/diagnostic.rs"));
    let circles = Vec::from_iter(sources.circles());
    assert!(circles.is_empty(), "these files use each other:\n{}", circles.join("\n"));
}

/// The circles in a crate with one folder, given the code of its `mod.rs`, `a.rs` and `b.rs`.
fn circles_in([folder, a, b]: [&str; 3]) -> Vec<String> {
    let folder = format!("mod a; mod b; pub use a::{{A, make}}; pub use b::B as Bee; {folder}");
    let files = [("lib.rs", "mod f;"), ("f/mod.rs", &folder), ("f/a.rs", a), ("f/b.rs", b)];
    let files = BTreeMap::from(files);
    Vec::from_iter(Crate::load(|file| files.get(file).map(|&code| code.to_owned())).circles())
}

#[test]
fn a_circle_is_found_however_its_names_are_written() {
    for b in [
        "use super::A;",
        "use crate::f::{a::{A}, Other};",
        "use super::{a}; fn f() { a::make() }",
        "use crate::f::{self}; fn g() -> f::A {}",
        "fn f() { let _ = '\"'; super::make(\"\") }",
        "#[cfg(test)] mod tests { fn f() {} } struct B(crate::f::a::A);",
    ] {
        assert_eq!(circles_in(["", "use super::Bee;", b]), ["f/a.rs → f/b.rs → f/a.rs"], "{b}");
    }
    for folder in ["struct Shared(A);", "fn f() { a::make() }", "fn f() { make() }"] {
        let circles = circles_in([folder, "use super::Shared;", ""]);
        assert_eq!(circles, ["f/a.rs → f/mod.rs → f/a.rs"], "{folder}");
    }
}

#[test]
fn tests_comments_texts_and_tables_of_contents_make_no_circle() {
    for b in [
        "#[cfg(test)] mod tests { use super::super::A; }",
        "/// See [`super::A`].\nstruct B;",
        "const TEXT: &str = r#\"a \" super::A\"#;",
        "use super::Shared;",
        "struct A; mod inner { use super::A; }",
    ] {
        assert!(circles_in(["struct Shared;", "use super::{Bee, Shared};", b]).is_empty(), "{b}");
    }
}
