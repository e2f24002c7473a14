//! What to check, the same for the command, the page and the API.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::latex_file::LatexFile;
use super::{Result, Side};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::formal::logic::{Bounds, parse_range};
use crate::formal::zed::{World, undecorated};

pub(super) const LEAST_DEFAULT_SCOPE: usize = 3;
pub(super) const MAX_SCOPE: usize = 50;
pub(super) const MAX_INTEGERS: i64 = 200;

/// How large the sets and sequences of one check are.
pub(super) struct Sizes {
    pub scope: usize,
    /// The given sets that have another size than the scope.
    pub sets: BTreeMap<String, usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Request {
    pub before: LatexFile,
    pub after: LatexFile,
    /// Has a schema that relates the two states.
    pub retrieve: Option<LatexFile>,
    pub options: Options,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[schema(as = RefactoringOptions)]
#[non_exhaustive]
pub struct Options {
    /// The size of a given set, and the greatest length of a sequence. Unless it is given, it is
    /// 3, or one more than the largest size that the documents state.
    pub scope: Option<usize>,
    /// Sizes of single given sets.
    pub sets: BTreeMap<String, usize>,
    /// The least and greatest value of an integer that nothing else bounds; -1 and the scope
    /// unless it is given. The numbers in the documents, and their neighbours, are tried too.
    pub integers: Option<[i64; 2]>,
    /// Only these are compared. Empty, all are.
    pub operations: Vec<String>,
    /// Schemas that are only parts of others, and are not compared by themselves.
    pub helpers: Vec<String>,
    /// Each name before the refactoring, with what it became.
    pub renames: BTreeMap<String, String>,
    /// The state schemas, before and after.
    pub state: Option<[String; 2]>,
    /// The initialisation schemas, before and after.
    pub init: Option<[String; 2]>,
}

fn refuse<T>(field: &str, cause: String) -> Result<T> {
    Err(Diagnostic::new(cause).in_field(field))
}

/// A name as the reader of Z spells it.
fn plain(name: &str) -> String {
    name.trim().replace(r"\_", "_")
}

impl Options {
    /// The fields that [`Options::add`] takes.
    pub const FIELDS: [&str; 7] =
        ["set", "integers", "operation", "helper", "rename", "state", "init"];

    /// Each as [`Options::add`] takes it.
    pub fn written(&self) -> Vec<(&'static str, String)> {
        let sets = self.sets.iter().map(|(name, size)| ("set", format!("{name}={size}")));
        let renames = self.renames.iter().map(|(old, new)| ("rename", format!("{old}={new}")));
        let roles = [("state", &self.state), ("init", &self.init)]
            .into_iter()
            .filter_map(|(field, names)| Some((field, names.as_ref()?.join("="))));
        let integers = self.integers.map(|[low, high]| ("integers", format!("{low}..{high}")));
        sets.chain(integers)
            .chain(self.operations.iter().map(|it| ("operation", it.clone())))
            .chain(self.helpers.iter().map(|it| ("helper", it.clone())))
            .chain(renames)
            .chain(roles)
            .collect()
    }

    /// Takes an option as the command and the form write it.
    pub fn add(&mut self, field: &str, text: &str) -> Result<()> {
        let expected =
            |shape: &str| refuse(field, format!("expected {shape}, not {}", quoted(text)));
        let sides = text.split_once('=').map(|(left, right)| [plain(left), plain(right)]);
        let is_new = match (field, sides) {
            ("operation" | "helper", _) => {
                let names =
                    if field == "helper" { &mut self.helpers } else { &mut self.operations };
                names.extend(Some(plain(text)).filter(|it| !names.contains(it)));
                true
            }
            ("state", sides) => {
                self.state.replace(sides.unwrap_or([plain(text), plain(text)])).is_none()
            }
            ("init", sides) => {
                self.init.replace(sides.unwrap_or([plain(text), plain(text)])).is_none()
            }
            ("rename", Some([old, new])) => self
                .renames
                .insert(undecorated(&old).to_owned(), undecorated(&new).to_owned())
                .is_none(),
            ("rename", None) => return expected("OLD=NEW"),
            ("set", sides) => match sides.and_then(|[name, size]| Some((name, size.parse().ok()?)))
            {
                Some((name, size)) => self.sets.insert(name, size).is_none(),
                None => return expected("NAME=SIZE"),
            },
            ("integers", _) => match parse_range::<i32>(text) {
                Some(ends) => self.integers.replace(ends.map(i64::from)).is_none(),
                None => return expected("a range such as -1..3"),
            },
            _ => return refuse(field, "there is no such option".to_owned()),
        };
        if is_new {
            Ok(())
        } else {
            refuse(field, format!("{} sets it a second time", quoted(text)))
        }
    }

    /// The sizes that the user has given, and else the least ones.
    pub(super) fn sizes(&self) -> Sizes {
        Sizes { scope: self.scope.unwrap_or(LEAST_DEFAULT_SCOPE), sets: self.sets.clone() }
    }

    /// A world that has read nothing yet.
    pub(super) fn world(&self, Sizes { scope, sets }: &Sizes) -> Result<World> {
        let sizes = 1..=MAX_SCOPE;
        let [low, high] = self.range(*scope);
        if !sizes.contains(scope) {
            refuse("scope", format!("must be from 1 to {MAX_SCOPE}"))
        } else if let Some((name, _)) = self.sets.iter().find(|(_, size)| !sizes.contains(size)) {
            refuse("set", format!("there must be 1 to {MAX_SCOPE} elements in {}", quoted(name)))
        } else if !(0..MAX_INTEGERS).contains(&high.saturating_sub(low)) {
            refuse("integers", format!("there must be 1 to {MAX_INTEGERS} integers in the range"))
        } else {
            Ok(World::new(*scope, sets.clone()))
        }
    }

    fn range(&self, scope: usize) -> [i64; 2] {
        self.integers.unwrap_or([-1, scope as i64])
    }

    /// The bounds for a world that has read all documents. `thresholds` are tried like their numbers.
    pub(super) fn bounds(
        &self,
        world: &World,
        scope: usize,
        thresholds: &BTreeSet<i64>,
    ) -> Result<Bounds> {
        if let Some(name) = self
            .sets
            .keys()
            .find(|name| !world.carriers.iter().any(|it| it.is_given && it.name == **name))
        {
            return refuse("set", format!("there is no given set {}", quoted(name)));
        }
        let [low, high] = self.range(scope);
        let numbers = world.numbers.union(thresholds);
        let written = numbers.flat_map(|it| it.saturating_sub(1)..=it.saturating_add(1));
        Ok(Bounds {
            integers: Vec::from_iter(BTreeSet::from_iter((low..=high).chain(written))),
            length: scope,
        })
    }
}

impl Request {
    /// The warnings about how its documents' files were read.
    pub(super) fn warnings(&self) -> Vec<String> {
        let sources = [&self.before, &self.after].into_iter().chain(&self.retrieve);
        sources.filter_map(|source| source.warning.clone()).collect()
    }

    /// Two documents with one name are called Before and After, so that a report tells them apart.
    pub fn new(mut before: LatexFile, mut after: LatexFile) -> Self {
        if before.name == after.name && before.text != after.text {
            before.name = Side::Before.to_string();
            after.name = Side::After.to_string();
        }
        Self { before, after, retrieve: None, options: Options::default() }
    }

    /// Points an error at the included file that has its place.
    pub(super) fn relocated(&self, error: Diagnostic) -> Diagnostic {
        let is_before = error.file.as_ref() == Some(&self.before.name);
        (if is_before { &self.before } else { &self.after }).relocated(error)
    }

    /// How to read the names of `after`, so that the renames are undone and no name is captured.
    pub(super) fn undoing(&self) -> Result<BTreeMap<String, String>> {
        let mut undoing = BTreeMap::new();
        let renames = &self.options.renames;
        let olds = self.before.names()?;
        let news = self.after.names()?;
        for (old, new) in renames {
            for (name, names, source) in [(old, &olds, &self.before), (new, &news, &self.after)] {
                if !names.contains(name) {
                    return refuse(
                        "rename",
                        format!("{} has no name {}", source.name, quoted(name)),
                    );
                }
            }
            if undoing.insert(new.clone(), old.clone()).is_some() {
                return refuse("rename", format!("two names became {}", quoted(new)));
            }
        }
        for old in renames.keys() {
            // No document can write this name.
            undoing.entry(old.clone()).or_insert_with(|| format!("{old} (after)"));
        }
        Ok(undoing)
    }
}
