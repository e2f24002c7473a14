//! Challenges, their leaderboards, and the report on a submission.

mod actions;
mod challenge;
pub(in crate::web) mod competition_fields;
mod lists;
mod run_wording;
mod submission;
mod terms_wording;

pub(super) use actions::{change_competition, choose, enter, enter_miner};
pub(super) use challenge::show;
pub(super) use lists::{entries, list};
pub(super) use submission::submission;
