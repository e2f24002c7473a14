//! One instance of a submission in detail. Nothing here runs a user's program.

use super::{App, AppError, Challenge, Report, Result, Submission, TrialDetail, Wanted, Work};
use crate::base::diagnostic::Diagnostic;
use crate::base::parameters::Choice;
use crate::benchmark::challenge::{EnteredMiner, Entry, Material, Rules};
use crate::benchmark::experiment::{Failure, ModelSource, Outcome, Plan, Row};
use crate::mining::scoring::Scores;
use crate::processes::external::External;

impl App {
    pub async fn submitted_trial(
        &self,
        id: i64,
        number: u64,
        wanted: Wanted,
    ) -> Result<TrialDetail> {
        let Report { submission, challenge, entries, .. } = self.report(id).await?;
        // Its owner keeps a report on a challenge that has become private, but not its traces.
        self.challenge(challenge.id).await?;
        self.require_suites_of(&challenge).await?;
        let rules = &challenge.rules;
        if rules.learning.is_some() {
            self.require_runs_shown(&submission, &challenge).await?;
        }
        let position = rules.trial_numbers().iter().position(|&trial| trial == number);
        let position = position.filter(|&position| position < entries.len()).ok_or_else(|| {
            AppError::NotFound(format!("submission {id} has no result for trial {number}"))
        })?;
        if rules.seals(&rules.instances[position]) {
            let cause = "a final instance is not shown until the competition is closed";
            return Err(AppError::Conflict(cause.to_owned()));
        }
        let row = self.store.graded_instances(id, rules).await?.swap_remove(position).row;
        let row = as_reported(row, &entries[position], rules);
        let withholding = if rules.hidden {
            Some("the references are hidden, so a single instance has no score".to_owned())
        } else if self.shows_references(&challenge).await? {
            submission.why_outdated(rules)
        } else {
            Some("the references come from private library items".to_owned())
        };
        // A reference that is not in the plan cannot show in anything that is made from it.
        let mut material = self.store.material(challenge.id, position).await?;
        material.reference.take_if(|_| withholding.is_some());
        let plan = plan_of(&submission, rules, position, &material)?;
        let owner =
            if submission.is_baseline { &challenge.ownership } else { &submission.ownership };
        let is_shown = (plan.is_built_in(0) && !submission.is_client)
            || self.actor.owns(owner)
            || self.hosts(&challenge)
            || self.store.has_published_sources(Work::Submissions, id).await?;
        let source = match wanted {
            Wanted::Inputs => ModelSource::Lacking("the model was not asked for".to_owned()),
            _ if !is_shown => ModelSource::Lacking("its owner keeps the models private".to_owned()),
            Wanted::Everything | Wanted::Model => {
                let kept = self.store.kept_model(Work::Submissions, id, number).await?;
                let is_outdated = submission.miner().is_some_and(|miner| miner.is_outdated());
                match ModelSource::of(&plan, &row, kept) {
                    ModelSource::MadeAgain if is_outdated => ModelSource::Lacking(format!(
                        "another version of the {} made the model",
                        rules.entrant_noun()
                    )),
                    source => source,
                }
            }
        };
        let remake = move || TrialDetail::new(plan, vec![row], source, wanted);
        let mut detail = self.compute(remake).await?;
        if rules.learning.is_none() {
            detail.plan = detail.plan.scored_by(submission.scorer_version);
        }
        if let (Ok(rebuilt), Some(cause)) = (&mut detail.rebuilt, withholding) {
            let lack = rebuilt.attempt.as_ref().err().filter(|_| wanted != Wanted::Inputs);
            let detail = lack.map_or(cause.clone(), |lack| format!("{cause}, and {}", lack.detail));
            rebuilt.examination = Err(Failure { outcome: Outcome::Missing, detail });
        }
        Ok(detail)
    }

    /// A learner's model is as good as the machine, so a run is shown whole or not at all.
    async fn require_runs_shown(&self, entry: &Submission, challenge: &Challenge) -> Result<()> {
        let cause = if challenge.rules.hidden {
            Some("the machines are hidden".to_owned())
        } else if self.shows_references(challenge).await? {
            entry.why_outdated(&challenge.rules)
        } else {
            Some("the machines come from private library items".to_owned())
        };
        let refusal = |cause| AppError::Conflict(format!("single runs are not shown: {cause}"));
        cause.map(refusal).map_or(Ok(()), Err)
    }
}

/// The row with no more than the actor's report says of its instance.
fn as_reported(row: Row, entry: &Entry, rules: &Rules) -> Row {
    let detail = entry.notes.last().cloned().unwrap_or_default();
    let result = row.result.map_err(|failure| Failure { detail, ..failure });
    if !rules.hidden {
        return Row { result, ..row };
    }
    // Every field is named, so that a new one is not shown by default.
    Row {
        trial: row.trial,
        measure: row.measure,
        result: result.map(|_| Scores::NONE),
        states: row.states,
        transitions: row.transitions,
        reference_states: None,
        cpu_seconds: row.cpu_seconds,
        startup_seconds: row.startup_seconds,
        memory_bytes: row.memory_bytes,
        oracle_cpu_seconds: None,
        oracle_memory_bytes: None,
        unshared_labels: None,
        learned: None,
    }
}

/// It has one instance loaded, and describes a program without being able to run it.
fn plan_of(
    submission: &Submission,
    rules: &Rules,
    position: usize,
    material: &Material,
) -> std::result::Result<Plan, Diagnostic> {
    let entered = submission.miner();
    let own = entered.as_ref().and_then(|it| it.own.clone());
    let programs = Vec::from_iter(own.map(External::described));
    let entrant = match entered {
        Some(EnteredMiner { miner, .. }) => rules.choose_entrant(&programs, &miner)?,
        None => {
            let name = submission.name.clone();
            Choice { label: name.clone(), complete: name, value: rules.absent_entrant() }
        }
    };
    rules.plan(entrant, programs, |at| (at == position).then(|| material.clone()))
}
