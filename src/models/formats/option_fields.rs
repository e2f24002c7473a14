//! The reading options, described once for forms, the API and the command line.

/// The files that an option bears on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Applies {
    Always,
    ToModels,
    ToTraces,
}

/// An option that users can set.
#[derive(Clone, Copy, Debug)]
pub struct OptionField {
    pub name: &'static str,
    pub title: &'static str,
    pub help: &'static str,
    /// Empty for free text.
    pub choices: &'static [&'static str],
    pub applies: Applies,
}

pub const READ_OPTIONS: &[OptionField] = &[
    OptionField {
        name: "format",
        title: "Format",
        help: "The file's format, instead of the one that its content suggests",
        choices: &[
            "dot",
            "json",
            "aut",
            "flexfringe",
            "jflap",
            "graphml",
            "fsmlib",
            "arrows",
            "pautomac",
            "dice",
            "program",
            "abbadingo",
            "lines",
            "steps",
            "mint",
            "statechum",
            "csv",
            "xes",
            "mxml",
            "log",
        ],
        applies: Applies::Always,
    },
    OptionField {
        name: "kind",
        title: "Kind of model",
        help: "What the model is, instead of what its labels suggest",
        choices: &["fsa", "mealy", "moore"],
        applies: Applies::ToModels,
    },
    OptionField {
        name: "initial",
        title: "Initial state",
        help: "The name of the initial state, instead of the one that is marked or assumed",
        choices: &[],
        applies: Applies::ToModels,
    },
    OptionField {
        name: "accepting",
        title: "Accepting states",
        help: "Those that are marked, all, or the ends, which no transition leaves",
        choices: &["marked", "all", "ends"],
        applies: Applies::ToModels,
    },
    OptionField {
        name: "positive",
        title: "Positive class",
        help: "In FlexFringe models, the class of accepted traces as the `fin:` counts spell it",
        choices: &[],
        applies: Applies::ToModels,
    },
    OptionField {
        name: "split",
        title: "Several labels on an edge",
        help: "Whether a label such as `a, b`, `a | b` or `[0-9]` is several",
        choices: &["lists", "none"],
        applies: Applies::ToModels,
    },
    OptionField {
        name: "hide",
        title: "Internal labels",
        help: "Labels to leave out, with commas between them, or `none` to keep `i` and `tau` in Aldebaran",
        choices: &[],
        applies: Applies::Always,
    },
    OptionField {
        name: "case",
        title: "Case column",
        help: "The CSV column, several with commas between them, or the group of a pattern that says which trace an event is in",
        choices: &[],
        applies: Applies::ToTraces,
    },
    OptionField {
        name: "case_pattern",
        title: "Case pattern",
        help: "A regular expression that finds the case inside its CSV column, such as blk_-?[0-9]+",
        choices: &[],
        applies: Applies::ToTraces,
    },
    OptionField {
        name: "caseless",
        title: "Rows without a case",
        help: "Whether such a row of CSV is an error, or is skipped",
        choices: &["refuse", "skip"],
        applies: Applies::ToTraces,
    },
    OptionField {
        name: "activity",
        title: "Activity column",
        help: "The CSV column, XES attribute or classifier, or group of a pattern that gives an event's label",
        choices: &[],
        applies: Applies::ToTraces,
    },
    OptionField {
        name: "outputs",
        title: "Output column",
        help: "The CSV column or group of a pattern that gives the output, of which the activity is the input",
        choices: &[],
        applies: Applies::ToTraces,
    },
    OptionField {
        name: "time",
        title: "Time column",
        help: "The CSV columns or XES attribute that orders events, or `none` to keep the order of the file",
        choices: &[],
        applies: Applies::ToTraces,
    },
    OptionField {
        name: "time_format",
        title: "Format of times",
        help: "A strptime pattern for times in an unusual format, such as %Y.%j %H:%M",
        choices: &[],
        applies: Applies::ToTraces,
    },
    OptionField {
        name: "dates",
        title: "Order in dates",
        help: "How to read a date such as 01/02/03",
        choices: &["day-first", "month-first", "year-first"],
        applies: Applies::ToTraces,
    },
    OptionField {
        name: "delimiter",
        title: "Delimiter",
        help: "What separates the columns of CSV, or the labels of a line",
        choices: &["comma", "semicolon", "tab", "bar"],
        applies: Applies::ToTraces,
    },
    OptionField {
        name: "lifecycle",
        title: "Lifecycle events",
        help: "Keep all events, keep only those that complete, or append the stage to each label",
        choices: &["all", "complete", "append"],
        applies: Applies::ToTraces,
    },
    OptionField {
        name: "pattern",
        title: "Event pattern",
        help: "For a raw log, a regular expression with the groups (?<activity>…) and, \
               if lines name their trace, (?<case>…)",
        choices: &[],
        applies: Applies::ToTraces,
    },
    OptionField {
        name: "separator",
        title: "Trace separator",
        help: "For a raw log, a regular expression for the whole line between two traces, \
               or `blank`",
        choices: &[],
        applies: Applies::ToTraces,
    },
];
