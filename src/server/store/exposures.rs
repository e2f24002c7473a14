//! Who has queried the fixed machines that a challenge hides, and so could replay them.

use super::Result;
use super::sql::{Transaction, sql};

/// Keeps a submission off the leaderboard if its owner has queried its challenge's machines.
/// Says whether that is so.
pub(super) async fn mark_if_exposed(
    transaction: &mut Transaction,
    submission: i64,
) -> Result<bool> {
    let update = sql("UPDATE submissions SET is_repeat = TRUE WHERE id = $1 AND EXISTS (
             SELECT 1 FROM exposures WHERE exposures.challenge_id = submissions.challenge_id
                                       AND user_id = COALESCE(submissions.owner_id, 0))");
    Ok(update.bind(submission).run(transaction).await? > 0)
}

/// Takes note of a client's first request. Only the user's first client to make one is ranked.
pub(super) async fn expose(transaction: &mut Transaction, submission: i64) -> Result<()> {
    mark_if_exposed(transaction, submission).await?;
    let insert = sql("INSERT INTO exposures (challenge_id, user_id)
         SELECT challenge_id, COALESCE(owner_id, 0) FROM submissions WHERE id = $1
         ON CONFLICT DO NOTHING");
    insert.bind(submission).run(transaction).await.map(drop)
}
