//! The run that a client is in: its machine, and the moves from which it can be restored.

use super::sql::{Transaction, sql};
use super::{Result, to_json, unreadable};
use crate::benchmark::challenge::Material;
use crate::benchmark::challenge::client::Move;

/// What a move counts as beside its content, so that many small ones are not free.
const ROW_BYTES: u64 = 100;

/// The machine counts against no quota, since its size would be a hint.
pub(super) async fn begin_run(
    transaction: &mut Transaction,
    id: i64,
    material: &Material,
) -> Result<()> {
    let machine = material.reference.as_deref().ok_or_else(|| unreadable("it has no machine"))?;
    let insert = sql("INSERT INTO client_runs (submission_id, machine) VALUES ($1, $2)");
    insert.bind(id).bind(machine).run(transaction).await.map(drop)
}

/// Frees what the run of this submission's client takes, if it has one.
pub(super) async fn end_client_run(transaction: &mut Transaction, id: i64) -> Result<()> {
    for statement in [
        "DELETE FROM client_runs WHERE submission_id = $1",
        "UPDATE clients SET run_bytes = 0 WHERE submission_id = $1",
    ] {
        sql(statement).bind(id).run(&mut *transaction).await?;
    }
    Ok(())
}

pub(super) async fn add_move(
    transaction: &mut Transaction,
    id: i64,
    turn: u64,
    played: &Move,
) -> Result<()> {
    let content = to_json(played)?;
    let update = sql("UPDATE clients SET run_bytes = run_bytes + $2 WHERE submission_id = $1");
    update.bind(id).bind(ROW_BYTES + content.len() as u64).run(&mut *transaction).await?;
    let insert = sql("INSERT INTO client_moves (submission_id, turn, content) VALUES ($1, $2, $3)");
    insert.bind(id).bind(turn).bind(content).run(transaction).await.map(drop)
}
