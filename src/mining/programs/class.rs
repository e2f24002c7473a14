//! Classes of programs: how likely each kind of block is, and how large things get.

use serde::Serialize;
use utoipa::ToSchema;

use super::STAMINA;
use crate::base::diagnostic::{Diagnostic, DiagnosticKind, quoted};
use crate::base::parameters::{Arguments, Choice, Description, Notation, Parameter};
use crate::base::random::Seed;

/// The generator of every class but `stamina`.
pub const PROGRAMS: Description = Description::new("programs", "Block-structured programs");

/// The number of kinds of block. Their probabilities lead [`CLASS_PARAMETERS`].
pub(super) const KINDS: usize = 6;
const MAX_NAME_LENGTH: usize = 24;

/// All that can be set on a class.
pub const CLASS_PARAMETERS: &[Parameter] = &[
    Parameter::probability("list", 0.0, "Chance that a block is a sequence of blocks"),
    Parameter::probability("alt", 0.0, "Chance that a block is a choice between branches"),
    Parameter::probability("opt", 0.0, "Chance that a block is optional"),
    Parameter::probability("loop", 0.0, "Chance that a block repeats zero or more times"),
    Parameter::probability("call", 0.0, "Chance that a block is a method call"),
    Parameter::probability("existing", 0.0, "Chance that an earlier block is used again"),
    Parameter::whole("objects", [1, 10, 100], "Objects that call each other"),
    Parameter::whole("methods", [1, 10, 100], "Methods of each object"),
    Parameter::whole("max_depth", [2, 10, 30], "Depth at which every block is a call with no body"),
    Parameter::whole("max_children", [2, 10, 100], "Most blocks in a sequence"),
    Parameter {
        max: 0.9,
        ..Parameter::probability("more_branches", 0.3, "Chance of one more branch in a choice")
    },
    Parameter::probability("call_body", 0.5, "Chance that a call has a body"),
    Parameter::whole("max_length", [2, 100, 1000], "Longest trace that is drawn or scored"),
    Parameter::whole(
        "admission_traces",
        [0, 100, 1000],
        "Traces that each simulated strategy must yield for a program to be kept",
    ),
    Parameter::probability(
        "arguments",
        0.0,
        "Chance that a call has an argument, which decides a branch of its body",
    ),
    Parameter::whole("values", [2, 10, 100], "Values that an argument can have"),
];

/// A column of Table I in the CARE paper.
#[derive(Clone, Copy, Debug, Serialize, ToSchema)]
pub struct Preset {
    pub name: &'static str,
    pub summary: &'static str,
    /// List, alt, opt, loop, call and existing.
    #[schema(value_type = Vec<f64>)]
    pub probabilities: [f64; KINDS],
}

/// Classes A to G.
pub const PRESETS: &[Preset] = &[
    Preset::new("A", "One straight path", [0.1, 0.0, 0.0, 0.0, 0.9, 0.0]),
    Preset::new("B", "One straight path, with reused blocks", [0.1, 0.0, 0.0, 0.0, 0.7, 0.2]),
    Preset::new("C", "Choices", [0.1, 0.1, 0.1, 0.0, 0.7, 0.0]),
    Preset::new("D", "Choices, with reused blocks", [0.1, 0.1, 0.1, 0.0, 0.5, 0.2]),
    Preset::new("E", "Loops", [0.1, 0.0, 0.0, 0.2, 0.7, 0.0]),
    Preset::new("F", "Loops, with reused blocks", [0.1, 0.0, 0.0, 0.1, 0.6, 0.2]),
    Preset::new("G", "Choices, loops and reused blocks", [0.1, 0.1, 0.1, 0.1, 0.5, 0.1]),
];

impl Preset {
    const fn new(name: &'static str, summary: &'static str, probabilities: [f64; KINDS]) -> Self {
        Self { name, summary, probabilities }
    }

    fn find(name: &str) -> Option<&'static Self> {
        PRESETS.iter().find(|preset| preset.name == name)
    }
}

/// A class of programs, from [`Class::choose`]. The manual has its parameters, under Methods.
#[derive(Clone, Debug, PartialEq)]
pub struct Class {
    pub(super) probabilities: [f64; KINDS],
    pub(super) objects: usize,
    pub(super) methods: usize,
    pub(super) max_depth: usize,
    pub(super) max_children: usize,
    pub(super) more_branches: f64,
    pub(super) call_body: f64,
    pub(super) max_length: usize,
    pub(super) admission_traces: usize,
    pub(super) arguments: f64,
    pub(super) values: usize,
    /// States and labels, for [`STAMINA`], to which only `max_length` applies besides.
    pub(super) random_automata: Option<(usize, usize)>,
    /// The settings that differ from their defaults. Seeds derive from this, so neither a
    /// class's name nor a parameter added later changes its programs.
    identity: String,
}

impl Class {
    /// Reads `G`, `G:max_depth=6`, `shallow:like=G,max_depth=6` or `mine:call=0.8,loop=0.2`.
    pub fn choose(text: &str) -> Result<Choice<Self>, Diagnostic> {
        let mut notation = Notation::parse(text)?;
        let name = notation.name;
        if name == STAMINA.name {
            let arguments = notation.arguments(STAMINA.parameters)?;
            let states = arguments.count("states");
            let labels = arguments.count("labels");
            let value = Self {
                random_automata: Some((states, labels)),
                max_length: arguments.count("max_length"),
                identity: format!("{name};{states};{labels}"),
                ..Self::choose(PRESETS[0].name)?.value
            };
            return Ok(Choice {
                label: text.to_owned(),
                complete: arguments.spelled_out(name),
                value,
            });
        }
        let named_preset = Preset::find(name);
        let is_plain_preset = named_preset.is_some() && notation.settings.is_empty();
        let mut parameters = CLASS_PARAMETERS.to_vec();
        if let Some(base) = named_preset.map_or_else(|| own_base(&mut notation), |p| Ok(Some(p)))? {
            for (parameter, probability) in parameters.iter_mut().zip(base.probabilities) {
                parameter.default = probability;
            }
        }
        let arguments = notation.arguments(&parameters)?;
        Ok(Choice {
            label: if named_preset.is_some() { text } else { name }.to_owned(),
            complete: if is_plain_preset { name.to_owned() } else { arguments.spelled_out(name) },
            value: Self::new(&arguments)?,
        })
    }

    fn new(arguments: &Arguments) -> Result<Self, Diagnostic> {
        let probabilities: [f64; KINDS] =
            std::array::from_fn(|kind| arguments.number(CLASS_PARAMETERS[kind].name));
        let total: f64 = probabilities.iter().sum();
        if (total - 1.0).abs() > 1e-6 {
            let total = (total * 1e6).round() / 1e6;
            return Err(Diagnostic::new(format!(
                "the probabilities list, alt, opt, loop, call and existing add up to {total}, not 1"
            )));
        }
        if probabilities[..KINDS - 1].iter().all(|&probability| probability == 0.0) {
            return Err(Diagnostic::new(
                "`existing` must be below 1, or no block can be the first",
            ));
        }
        let identity = (CLASS_PARAMETERS.iter())
            .filter(|parameter| arguments.number(parameter.name) != parameter.default)
            .map(|parameter| format!("{}={};", parameter.name, arguments.number(parameter.name)))
            .collect();
        Ok(Self {
            probabilities,
            objects: arguments.count("objects"),
            methods: arguments.count("methods"),
            max_depth: arguments.count("max_depth"),
            max_children: arguments.count("max_children"),
            more_branches: arguments.number("more_branches"),
            call_body: arguments.number("call_body"),
            max_length: arguments.count("max_length"),
            admission_traces: arguments.count("admission_traces"),
            arguments: arguments.number("arguments"),
            values: arguments.count("values"),
            random_automata: None,
            identity,
        })
    }

    /// What makes its programs, with the version of that.
    pub(crate) fn generator(&self) -> Description {
        self.random_automata.map_or(PROGRAMS, |_| STAMINA)
    }

    /// The longest trace that is drawn or scored.
    pub(crate) fn max_length(&self) -> usize {
        self.max_length
    }

    /// The root of all that is drawn at random for one program.
    pub(crate) fn program_seed(&self, seed: Seed, index: u32) -> Seed {
        seed.named(&self.identity).numbered(index.into())
    }
}

/// Checks the name of a user's own class, and takes out the preset that it is `like`, if any.
fn own_base(notation: &mut Notation) -> Result<Option<&'static Preset>, Diagnostic> {
    let name = notation.name;
    if notation.settings.is_empty() {
        return Err(Diagnostic::new(format!(
            "there is no class {}; choose from A to G and stamina, or define your own, \
             such as `shallow:like=G,max_depth=5` or `loopy:call=0.7,loop=0.3`",
            quoted(name)
        ))
        .of_kind(DiagnosticKind::UnknownName(name.to_owned())));
    }
    let is_plain = |c: char| c.is_alphanumeric() || c == '-' || c == '_';
    if !name.starts_with(char::is_alphabetic)
        || !name.chars().all(is_plain)
        || name.chars().count() > MAX_NAME_LENGTH
    {
        return Err(Diagnostic::new(format!(
            "{} cannot name a class; start with a letter, and use up to {MAX_NAME_LENGTH} \
             letters, digits, hyphens and underscores",
            quoted(name)
        )));
    }
    let Some(index) = notation.settings.iter().position(|&(key, _)| key == "like") else {
        return Ok(None);
    };
    let (_, base) = notation.settings.remove(index);
    let unknown = || Diagnostic::new(format!("`like` must be one of A to G, not {}", quoted(base)));
    Preset::find(base).map(Some).ok_or_else(unknown)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_class_is_the_same_class() {
        let short = Class::choose("E:max_depth=5").unwrap();
        for text in [
            &short.complete,
            "mine:like=E,max_depth=5",
            "mine:max_depth=5,call=0.7,loop=0.2,list=0.1",
        ] {
            assert_eq!(Class::choose(text).unwrap().value, short.value, "{text}");
        }
        assert_ne!(Class::choose("E").unwrap().value, short.value);
    }

    #[test]
    fn mistakes_are_named() {
        for (text, message) in [
            ("H", "there is no class `H`"),
            ("G:loop=0.3", "add up to 1.2, not 1"),
            ("x:existing=1", "`existing` must be below 1"),
            ("x:like=Z", "`like` must be one of A to G"),
            ("=cmd():call=1", "cannot name a class"),
            ("G:depth=3", "has no parameter `depth`"),
        ] {
            let error = Class::choose(text).unwrap_err().message;
            assert!(error.contains(message), "{text}: {error}");
        }
    }
}
