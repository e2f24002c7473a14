//! The part of the experiment's form that offers suites and their problems.

use askama::Template;

use crate::base::diagnostic::counted;
use crate::benchmark::suite::{PREFIX, SuiteProblem};
use crate::server::app::App;
use crate::web::fields::Fields;

#[derive(Template)]
#[template(path = "suite_choices.html")]
pub(super) struct SuiteChoices {
    suites: Vec<OfferedSuite>,
    is_any_chosen: bool,
}

struct OfferedSuite {
    whole: Checkbox,
    /// A sentence on how many problems it stands for.
    extent: String,
    summary: &'static str,
    problems: Vec<Checkbox>,
}

struct Checkbox {
    name: &'static str,
    /// What `systems` calls it.
    entry: String,
    is_chosen: bool,
}

impl SuiteChoices {
    pub fn new(app: &App, fields: &Fields, learners: bool) -> Self {
        let usable = app.usable_problems(learners);
        Self {
            suites: usable.iter().map(|problems| OfferedSuite::new(problems, fields)).collect(),
            is_any_chosen: fields.all("systems").any(|entry| entry.starts_with(PREFIX)),
        }
    }

    /// Whether it has a box for this entry of `systems`.
    pub fn offers(&self, entry: &str) -> bool {
        let mut boxes = self.suites.iter().flat_map(|it| it.problems.iter().chain([&it.whole]));
        boxes.any(|checkbox| checkbox.entry == entry)
    }
}

impl OfferedSuite {
    /// There is at least one problem.
    fn new(problems: &[SuiteProblem], fields: &Fields) -> Self {
        let checkbox = |name: &'static str, entry: String| Checkbox {
            name,
            is_chosen: fields.has("systems", &entry),
            entry,
        };
        let suite = problems[0].suite;
        let extent = match problems.len() {
            count if suite.is_bundled() || count == suite.problems.len() => {
                format!("{}.", counted(count, "problem"))
            }
            count => format!("{count} of its {} problems.", suite.problems.len()),
        };
        Self {
            whole: checkbox(&suite.name, format!("{PREFIX}{}", suite.name)),
            extent,
            summary: &suite.summary,
            problems: problems
                .iter()
                .map(|it| checkbox(&it.problem.name, it.to_string()))
                .collect(),
        }
    }

    fn has_chosen_problems(&self) -> bool {
        self.problems.iter().any(|problem| problem.is_chosen)
    }
}
