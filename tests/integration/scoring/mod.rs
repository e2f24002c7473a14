//! Scores at the default settings leave nothing out, and say what they rest on.

mod bounds;
mod corpus;
mod data_sets;
mod held_out;
mod labels;
mod logs;
mod machines;
mod perplexity;
mod pinned;
mod versions;
