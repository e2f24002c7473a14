//! Which submissions stand beside each other, on a leaderboard or in a comparison.

use super::{App, AppError, Board, Challenge, Lane, Page, Result, Status, Submission};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::benchmark::challenge::{Rules, SMALLEST_HIDDEN_GROUP};
use crate::benchmark::report::comparison::{MAX_EXPERIMENTS, Origin, Pool};

/// So many of the actor's own, and so many leaders, are compared unless others are chosen.
const USUALLY_COMPARED: u32 = 5;

const ON_COSTS: &str = "A wrong or unfinished run does not count as the whole budget here, so the \
                        means differ from the leaderboard's.";

impl Submission {
    /// Why it has scores but no place on the leaderboard, if that is so.
    pub fn why_unranked(&self, rules: &Rules) -> Option<String> {
        let is_repeat = self.is_repeat && self.status == Status::Done;
        let cause = "its owner had queried the hidden machines as a client before";
        is_repeat.then(|| cause.to_owned()).or_else(|| self.why_outdated(rules))
    }

    /// It is there if another version than this build's gave it its scores.
    pub fn why_outdated(&self, rules: &Rules) -> Option<String> {
        let current = rules.scorer_version().ok()?;
        (self.status == Status::Done && self.scorer_version != current).then(|| {
            format!(
                "version {} of the {} scored it, and this build has version {current}; \
                 submit it again",
                self.scorer_version,
                rules.scorer_noun()
            )
        })
    }

    /// It is there if its miner needs negative traces, and some instances have none.
    pub fn caveat_on_negatives(&self, rules: &Rules) -> Option<String> {
        rules.caveat_on_negatives([self.miner()?.miner.as_str()])
    }

    /// Why it cannot be put to paired tests, if it cannot.
    pub fn why_not_comparable(&self, rules: &Rules) -> Option<String> {
        if self.status != Status::Done {
            Some(format!("it has no scores, as its status is `{}`", self.status))
        } else if rules.is_too_small_to_compare() {
            Some(format!(
                "the references are hidden, and a class has fewer than {SMALLEST_HIDDEN_GROUP} instances"
            ))
        } else if self.is_comparable {
            self.why_unranked(rules)
        } else {
            let cause = "release 0.1 kept no scores of single instances with hidden references; \
                         submit it again";
            Some(cause.to_owned())
        }
    }
}

impl App {
    /// The published submissions and the actor's own in one list. The cursor is a count of places.
    pub async fn board(
        &self,
        challenge: &Challenge,
        board: Board,
        cursor: u64,
        limit: u32,
    ) -> Result<Page<Submission>> {
        self.offer_standard_baselines(challenge).await?;
        let scope = self.actor.scope();
        let Challenge { id, rules, .. } = challenge;
        let found = self.store.board(*id, rules, board, scope, cursor, limit + 1).await?;
        Ok(Page::cut(found, limit, |_| cursor + u64::from(limit)))
    }

    /// The actor's newest submissions, the leaders, and as many baselines as there is room for.
    pub async fn usually_compared(&self, challenge: &Challenge) -> Result<Vec<i64>> {
        let mut ids = Vec::new();
        for (board, limit) in [
            (Board::Own, USUALLY_COMPARED),
            (Board::Leaders, USUALLY_COMPARED),
            (Board::Baselines, MAX_EXPERIMENTS as u32),
        ] {
            for Submission { id, .. } in self.board(challenge, board, 0, limit).await?.items {
                ids.extend((!ids.contains(&id)).then_some(id));
            }
        }
        ids.truncate(MAX_EXPERIMENTS);
        Ok(ids)
    }

    /// Submissions to one challenge, which the actor may see. Without `ids` they are the usual ones.
    pub async fn chosen_submissions(
        &self,
        challenge: Option<i64>,
        ids: &[i64],
    ) -> Result<(Challenge, Vec<Submission>)> {
        let ids = match challenge.filter(|_| ids.is_empty()) {
            Some(id) => self.usually_compared(&self.challenge(id).await?).await?,
            None => ids.to_vec(),
        };
        let mut submissions = Vec::new();
        for id in ids {
            submissions.push(self.submission(id).await?.0);
        }
        let id = challenge.or(submissions.first().map(|first| first.challenge));
        let id = id.ok_or_else(|| refusal("choose at least one".to_owned()))?;
        Ok((self.challenge(id).await?, submissions))
    }

    /// As [`App::compare`], for what [`App::chosen_submissions`] gave.
    pub async fn compare_submissions<T: Send + 'static>(
        &self,
        (Challenge { id, rules, .. }, submissions): (Challenge, Vec<Submission>),
        measure: Option<&str>,
        site: &str,
        work: impl FnOnce(Pool) -> std::result::Result<T, Diagnostic> + Send + 'static,
    ) -> Result<T> {
        let mut origins = Vec::new();
        for submission in &submissions {
            let elsewhere = || format!("it was not submitted to challenge {id}");
            let obstacle = (submission.challenge != id).then(elsewhere);
            if let Some(cause) = obstacle.or_else(|| submission.why_not_comparable(&rules)) {
                let name = quoted(&submission.name);
                return Err(refusal(format!("{name} cannot be compared: {cause}")));
            }
            let plan = rules.plan_of_results(&submission.name, submission.id)?;
            origins.push(Origin {
                name: format!("submission {}", submission.id),
                plan,
                address: Some(format!("{site}/submissions/{}", submission.id)),
            });
        }
        if origins.is_empty() {
            return Err(refusal(format!("no submission to challenge {id} can be compared")));
        }
        let turn = self.turn(Lane::Gathering).await?;
        let mut pool = Pool::new(origins, measure)?;
        if rules.learning.is_some() {
            pool.add_caveats([ON_COSTS.to_owned()]);
        }
        for (place, submission) in submissions.iter().enumerate() {
            if submission.is_client && rules.draws_for_clients() {
                let name = &submission.name;
                pool.add_caveats([format!(
                    "{name} is a client, and met other machines of the same classes and sizes."
                )]);
            }
            pool.add_caveats(submission.caveat_on_negatives(&rules));
            for instance in self.store.graded_instances(submission.id, &rules).await? {
                pool.add(place, &instance.row);
            }
        }
        Ok(turn.run(move || work(pool)).await??)
    }
}

fn refusal(cause: String) -> AppError {
    Diagnostic::new(cause).in_field("submissions").into()
}
