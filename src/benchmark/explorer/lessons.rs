//! The guided lessons, from `lessons.toml`. Each is a view with its own defaults and a question.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::{Settings, View};
use crate::base::diagnostic::Diagnostic;

/// Its texts are Markdown, in which `#term` links to the glossary.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lesson {
    pub slug: String,
    pub title: String,
    pub summary: String,
    pub text: String,
    pub question: String,
    pub answers: Vec<Answer>,
    /// The settings that can be changed in it.
    pub controls: Vec<String>,
    view: View,
    settings: BTreeMap<String, String>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answer {
    pub text: String,
    pub feedback: String,
    #[serde(default)]
    pub is_right: bool,
}

#[derive(Deserialize)]
struct Course {
    lessons: Vec<Lesson>,
}

impl Lesson {
    pub fn all() -> &'static [Self] {
        static COURSE: LazyLock<Course> = LazyLock::new(|| {
            toml::from_str(include_str!("lessons.toml")).expect("a test reads the lessons")
        });
        &COURSE.lessons
    }

    pub fn settings(&self) -> Result<Settings, Diagnostic> {
        let mut settings = Settings::new(self.view);
        self.settings.iter().try_for_each(|(name, text)| settings.set(name, text))?;
        Ok(settings.into_preset())
    }

    /// The one that the settings choose, counted from 1.
    pub fn answer(&self, settings: &Settings) -> Option<&Answer> {
        self.answers.get(settings.number("answer").checked_sub(1)?)
    }
}
