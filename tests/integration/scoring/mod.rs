//! Scores at the default settings leave nothing out, and say what they rest on.

mod bounds;
mod labels;
mod logs;
mod pinned;
mod versions;
