//! Learns the cover automata that are waiting, one at a time, in the server's own process.

use std::time::Duration;

use tokio::task::spawn_blocking;

use super::{Jobs, RETRY_PAUSE, woken};
use crate::archive::NamedFile;
use crate::budget::{Cancellation, MEGABYTE};
use crate::cover::{Request, Summary, Table, cover};
use crate::eventb::{ModelError, Project};
use crate::experiment::Limits;
use crate::formats::size_text;
use crate::store::{self, CoverJob};

const LIMITS: Limits = Limits { seconds: 120.0, megabytes: 1024 };
const MAX_RESULT_BYTES: usize = 32 * MEGABYTE;
/// One that was running at so many ends of the server may have been their cause.
const MAX_STARTS: u32 = 3;
const BETWEEN_LOOKS: Duration = Duration::from_millis(500);

type Outcome = Result<(Summary, String), String>;

impl Jobs {
    pub(super) async fn run_covers(self) {
        loop {
            match self.run_next_cover().await {
                Ok(true) => {}
                Ok(false) => woken(&self.wake_covers).await,
                Err(error) => {
                    tracing::error!(%error, "cannot learn a cover automaton, and will try again");
                    tokio::time::sleep(RETRY_PAUSE).await;
                }
            }
        }
    }

    /// Whether there was one.
    async fn run_next_cover(&self) -> store::Result<bool> {
        let Some(CoverJob { id, request, starts, .. }) = self.store.begin_cover().await? else {
            return Ok(false);
        };
        if starts >= MAX_STARTS {
            let cause = format!(
                "it was begun {starts} times, and each time the server stopped or could not store it"
            );
            return self.store.finish_cover(id, Err(cause)).await.map(|()| true);
        }
        let Some((zip, earlier)) = self.store.cover_inputs(id).await? else { return Ok(true) };
        let cancellation = Cancellation::default();
        let mut work = spawn_blocking({
            let cancellation = cancellation.clone();
            move || learn(zip, &request, earlier.as_ref(), &cancellation)
        });
        loop {
            if let Ok(ended) = tokio::time::timeout(BETWEEN_LOOKS, &mut work).await {
                let outcome = ended.unwrap_or_else(|fault| {
                    Err(format!("a fault in minerbench stopped it: {fault}"))
                });
                return self.store.finish_cover(id, outcome).await.map(|()| true);
            } else if let Ok(None) = self.store.find::<CoverJob>(id).await {
                cancellation.cancel();
            }
        }
    }
}

fn learn(
    zip: Vec<u8>,
    request: &Request,
    earlier: Option<&Table>,
    cancellation: &Cancellation,
) -> Outcome {
    let project =
        Project::read(&[NamedFile::new("project.zip", zip)]).map_err(|error| error.to_string())?;
    let result = cover(&project, request, earlier, &LIMITS.start().cancelled_by(cancellation)).map_err(|error| match error {
        ModelError::Refused(diagnostic) => diagnostic.to_string(),
        stopped => {
            let Limits { seconds, megabytes } = LIMITS;
            format!("{stopped}. The server allows {seconds} CPU seconds and {megabytes} MB, and `minerbench cover` any amount")
        }
    })?;
    match serde_json::to_string(&result).map_err(|error| error.to_string())? {
        json if json.len() <= MAX_RESULT_BYTES => Ok((result.summary, json)),
        _ => Err(format!(
            "its suites take more than {}; lower the bound, or use `minerbench cover`",
            size_text(MAX_RESULT_BYTES)
        )),
    }
}
