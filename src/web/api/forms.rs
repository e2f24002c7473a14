//! The API's multipart forms. One description of each gives its schema, and checks what is sent.

use utoipa::openapi::{
    ArrayBuilder, KnownFormat, ObjectBuilder, RefOr, Schema, SchemaFormat, Type,
};
use utoipa::{PartialSchema, ToSchema};

use crate::base::diagnostic::{Diagnostic, quoted};
use crate::models::formats::READ_OPTIONS;
use crate::web::equivalence::PREFIXES;
use crate::web::quick::SCORE_PREFIXES;
use crate::web::sources::{CHECKED_MODEL, CHECKED_TRACES};
use crate::web::upload::{FILES, Upload};

/// A field's name, its shape and its description.
type Field = (&'static str, Shape, &'static str);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shape {
    File,
    OptionalFile,
    Files,
    OptionalFiles,
    RequiredText,
    Text,
    /// Text that may be sent in several parts, each a line or more.
    Lines,
}

pub(super) trait Form {
    fn fields() -> Vec<Field>;
    /// Each stands before a set of reading options.
    const PREFIXES: &[&str];
}

/// An upload with only the fields of `F`. Text that came as a file has become text.
pub(super) fn checked<F: Form>(mut upload: Upload) -> Result<Upload, Diagnostic> {
    let fields = F::fields();
    let shape_of = |name: &str| {
        let option = F::PREFIXES.iter().filter_map(|prefix| name.strip_prefix(prefix));
        let mut option = option.filter(|name| READ_OPTIONS.iter().any(|it| it.name == *name));
        let option =
            option.next().map(|it| if it == "pattern" { Shape::Lines } else { Shape::Text });
        fields.iter().find(|field| field.0 == name).map(|field| field.1).or(option)
    };
    for name in upload.names() {
        let refuse = |cause: String| Err(Diagnostic::new(cause).in_field(&name));
        match shape_of(&name) {
            None => {
                let known = Vec::from_iter(fields.iter().map(|field| field.0)).join(", ");
                return refuse(format!("there is no field {}; this takes {known}", quoted(&name)));
            }
            Some(shape @ (Shape::RequiredText | Shape::Text | Shape::Lines)) => {
                if upload.gather_text(&name)? > 1 && shape != Shape::Lines {
                    return refuse("it is given more than once".to_owned());
                }
            }
            Some(_) => {}
        }
    }
    Ok(upload)
}

fn form(fields: &[Field], option_prefixes: &[&str]) -> RefOr<Schema> {
    let text = |description: &str| {
        ObjectBuilder::new().schema_type(Type::String).description(Some(description))
    };
    let mut form = ObjectBuilder::new();
    for &(name, shape, description) in fields {
        let file =
            || text(description).format(Some(SchemaFormat::KnownFormat(KnownFormat::Binary)));
        let files = || ArrayBuilder::new().items(file()).description(Some(description));
        form = match shape {
            Shape::File => form.property(name, file()).required(name),
            Shape::OptionalFile => form.property(name, file()),
            Shape::Files => form.property(name, files()).required(name),
            Shape::OptionalFiles => form.property(name, files()),
            Shape::RequiredText => form.property(name, text(description)).required(name),
            Shape::Text | Shape::Lines => form.property(name, text(description)),
        };
    }
    for (prefix, option) in option_prefixes
        .iter()
        .flat_map(|prefix| READ_OPTIONS.iter().map(move |option| (prefix, option)))
    {
        let choices = (!option.choices.is_empty()).then(|| option.choices.iter().copied());
        form = form
            .property(format!("{prefix}{}", option.name), text(option.help).enum_values(choices));
    }
    form.into()
}

macro_rules! form_schema {
    ($name:ident, $fields:expr, $prefixes:expr) => {
        pub(super) struct $name;

        impl Form for $name {
            const PREFIXES: &[&str] = &$prefixes;

            fn fields() -> Vec<Field> {
                $fields.to_vec()
            }
        }

        impl PartialSchema for $name {
            fn schema() -> RefOr<Schema> {
                form(&Self::fields(), Self::PREFIXES)
            }
        }

        impl ToSchema for $name {}
    };
}

form_schema!(InspectForm, [(FILES, Shape::File, "An automaton or traces")], [""]);
form_schema!(
    MineForm,
    [(FILES, Shape::File, "Traces"), ("miner", Shape::Text, "Such as `ktail:k=3`")],
    [""]
);
form_schema!(
    ScoreForm,
    [
        ("reference", Shape::File, "The automaton that is right"),
        ("model", Shape::File, "The automaton to score"),
        ("measure", Shape::Text, "`length` unless it is given"),
        (
            "max_length",
            Shape::Text,
            "The longest trace that counts; unless it is given, 100 or what reaches every mistake"
        ),
        ("map", Shape::Lines, "Renames the model's labels, one `from => to` a line"),
    ],
    SCORE_PREFIXES
);
form_schema!(
    CheckForm,
    [
        ("model", Shape::OptionalFile, "An automaton, or a log to compare the traces with"),
        ("traces", Shape::OptionalFile, "The traces to check"),
        ("model_system", Shape::Text, "`library:ID`, instead of `model`"),
        ("traces_system", Shape::Text, "The same, instead of `traces`"),
        ("solution", Shape::OptionalFile, "The true chance of each trace, as PAutomaC gives it"),
        ("map", Shape::Lines, "Renames the model's labels, one `from => to` a line"),
    ],
    [CHECKED_MODEL.prefix, CHECKED_TRACES.prefix]
);
form_schema!(
    EquivalenceForm,
    [
        ("a", Shape::OptionalFile, "A Mealy machine, a Moore machine or an automaton"),
        ("b", Shape::OptionalFile, "Another of the same kind"),
        ("a_system", Shape::Text, "`library:ID`, instead of `a`"),
        ("b_system", Shape::Text, "The same, instead of `b`"),
        ("shared_inputs", Shape::Text, "`true` leaves out the inputs that only one has"),
        ("past_differences", Shape::Text, "`true` goes on after different outputs"),
        ("map", Shape::Lines, "Renames the inputs and outputs of `b`, one `from => to` a line"),
    ],
    PREFIXES
);
form_schema!(
    CrosscheckForm,
    [
        ("a", Shape::OptionalFile, "A Mealy machine that plays the old system"),
        ("b", Shape::OptionalFile, "One that plays the new system"),
        ("a_system", Shape::Text, "`example:NAME`, `library:ID` or `live:NAME`, instead of `a`"),
        ("b_system", Shape::Text, "The same, instead of `b`"),
        ("learner", Shape::Text, "`lsharp` unless it is given"),
        ("oracle", Shape::Text, "`guided` unless it is given"),
        ("seed", Shape::Text, "For the random tests; 1 unless it is given"),
        ("input", Shape::Lines, "Those to learn, one a line, in the order in which to add them"),
        ("shared_inputs", Shape::Text, "`true` leaves out the inputs that only one has"),
        ("stages", Shape::Text, "How many inputs each stage has, such as `3,9`, or `all`"),
    ],
    PREFIXES
);
form_schema!(
    ImportForm,
    [
        (FILES, Shape::Files, "Automata, traces, or zips of them"),
        ("name", Shape::Text, "For a single file, instead of its own")
    ],
    [""]
);
form_schema!(
    DataSetForm,
    [
        ("traces", Shape::File, "The traces to mine"),
        ("reference", Shape::OptionalFile, "The automaton that a model should equal"),
        ("test", Shape::OptionalFile, "Traces to score models on, which no miner sees"),
        ("solution", Shape::OptionalFile, "The true chance of each test trace, one a line"),
        ("map", Shape::Lines, "Renames the labels of `traces` and `test`, one `from => to` a line"),
        (
            "labels",
            Shape::Text,
            "`shared` scores only on the labels that the traces and the reference share"
        ),
        ("name", Shape::Text, "Instead of the name of the file of traces"),
    ],
    [""]
);
form_schema!(
    ModelsForm,
    [
        (FILES, Shape::Files, "Models named after their instances, or zips of them"),
        ("name", Shape::RequiredText, "What tables and charts call them"),
    ],
    [""]
);
form_schema!(
    SubmissionForm,
    [
        (FILES, Shape::Files, "Models named after their instances, or zips of them"),
        ("name", Shape::RequiredText, "What the leaderboard calls it"),
        ("publish", Shape::Text, "`true` lets others see it"),
    ],
    [""]
);
form_schema!(
    MinerForm,
    [
        (
            FILES,
            Shape::Files,
            "A Python script, a jar, a Linux program or a zip, with any other files that it needs"
        ),
        ("name", Shape::Text, "Instead of the manifest's, or the program's"),
        (
            "manifest",
            Shape::OptionalFile,
            "`miner.toml` as a file or as text, if it is not among the files"
        ),
    ],
    []
);
form_schema!(
    ReplayForm,
    [
        (FILES, Shape::File, "A bundle"),
        ("run_programs", Shape::Text, "`true` lets the programs in it run, as uploaded miners do"),
    ],
    []
);

const PROJECT: [Field; 3] = [
    (FILES, Shape::OptionalFiles, "A Rodin project as a zip, its files, or the text notation"),
    ("example", Shape::Text, "`true` takes the bundled BepiColombo instead"),
    ("project", Shape::Text, "The id of a cover whose files to take instead"),
];
form_schema!(ProjectForm, PROJECT, []);
form_schema!(
    CoverForm,
    [
        &PROJECT[..],
        &[
            (
                "from",
                Shape::Text,
                "The id of a cover whose files, table and settings to go on from, except `counterexample` and `manual`"
            ),
            ("machine", Shape::Text, "The last refinement unless it is given"),
            ("bound", Shape::Text, "The longest sequence that must be right; 4 unless it is given"),
            ("set", Shape::Lines, "One `NAME=SIZE` a line"),
            ("constant", Shape::Lines, "One `NAME=VALUE` a line"),
            (
                "integers",
                Shape::Text,
                "For those that nothing else bounds; unless it is given, `-1..3` and the numbers that they are compared with"
            ),
            ("choices", Shape::Text, "The most choices of constants; 1000 unless it is given"),
            ("counterexample", Shape::Lines, "One a line, with spaces between its events"),
            ("manual", Shape::Text, "`true` looks for no other counterexamples"),
            (
                "extra_states",
                Shape::Text,
                "That the conformance suite allows for; 0 unless it is given"
            ),
            ("seed", Shape::Text, "For optimising the suites; 1 unless it is given"),
        ],
    ]
    .concat(),
    []
);

form_schema!(
    RefactoringForm,
    [
        ("before", Shape::File, "The specification in LaTeX, as a file or as text"),
        ("after", Shape::File, "Its refactoring"),
        ("before_includes", Shape::OptionalFiles, "The files that `before` includes"),
        ("after_includes", Shape::OptionalFiles, "The files that `after` includes"),
        ("retrieve", Shape::OptionalFile, "A schema that relates their states"),
        (
            "scope",
            Shape::Text,
            "The size of each given set and sequence; unless it is given, 3 or past the sizes that the documents state"
        ),
        ("set", Shape::Lines, "One `NAME=SIZE` a line"),
        ("integers", Shape::Text, "`LOW..HIGH`, for those that nothing else bounds"),
        ("operation", Shape::Lines, "One a line; all unless some are given"),
        ("helper", Shape::Lines, "Schemas that are only parts of others, one a line"),
        ("rename", Shape::Lines, "One `OLD=NEW` a line"),
        ("state", Shape::Text, "The state schema, as `NAME` or `OLD=NEW`"),
        ("init", Shape::Text, "The initialisation, likewise"),
    ],
    []
);
