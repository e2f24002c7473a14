//! Which submissions stand beside each other, in a list or in a comparison.

use std::cmp::Reverse;

use super::comparisons::Gathered;
use super::{App, AppError, Board, Challenge, Lane, Page, Result, Status, Submission};
use crate::base::diagnostic::{Diagnostic, quoted};
use crate::benchmark::challenge::{Rules, SMALLEST_HIDDEN_GROUP};
use crate::benchmark::report::comparison::{MAX_EXPERIMENTS, Origin, Pool};
use crate::server::store::Contender;

/// So many of the actor's own, and so many leaders, are compared unless others are chosen.
const USUALLY_COMPARED: usize = 5;

const NO_SCORES_YET: &str = "no score is shown until the competition is closed";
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
        let current = rules.ranked_version().ok()?;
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
        } else if !rules.shows_scores() {
            Some(NO_SCORES_YET.to_owned())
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
    /// The submissions that the actor may see in one list. The cursor is a count of those.
    pub async fn board(
        &self,
        challenge: &Challenge,
        board: Board,
        cursor: u64,
        limit: u32,
    ) -> Result<Page<Submission>> {
        self.offer_standard_baselines(challenge).await?;
        let scope = self.scope_in(challenge);
        let found = self.store.board(challenge, board, scope, cursor, limit + 1).await?;
        Ok(Page::cut(found, limit, |_| cursor + u64::from(limit)))
    }

    /// The actor's newest submissions, the leaders, and as many baselines as there is room for.
    pub async fn usually_compared(&self, challenge: &Challenge) -> Result<Vec<i64>> {
        self.offer_standard_baselines(challenge).await?;
        let all = self.store.contenders(challenge).await?;
        let is_own = |it: &&Contender| !it.is_baseline && self.actor.owns(&it.ownership);
        let own = all.iter().filter(is_own).filter(|it| it.is_comparable);
        let mut ids = Vec::from_iter(own.map(|it| it.id));
        ids.sort_by_key(|&id| Reverse(id));
        ids.truncate(USUALLY_COMPARED);
        let mut rows = self.rows_among(challenge, all);
        rows.retain(|row| row.is_comparable && self.sees(challenge, row));
        let leaders = rows.iter().filter(|row| !row.is_baseline).take(USUALLY_COMPARED);
        for row in leaders.chain(rows.iter().filter(|row| row.is_baseline)) {
            ids.extend((!ids.contains(&row.id)).then_some(row.id));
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

    /// As [`App::gather_experiments`], for what [`App::chosen_submissions`] gave.
    pub async fn gather_submissions(
        &self,
        (challenge, submissions): (Challenge, Vec<Submission>),
        measure: Option<&str>,
        site: &str,
    ) -> Result<Gathered> {
        let Challenge { id, ref rules, .. } = challenge;
        let excerpt = rules.compared().ok_or_else(|| refusal(NO_SCORES_YET.to_owned()))?;
        let mut origins = Vec::new();
        for submission in &submissions {
            let elsewhere = || format!("it was not submitted to challenge {id}");
            let obstacle = (submission.challenge != id).then(elsewhere);
            if let Some(cause) = obstacle.or_else(|| submission.why_not_comparable(rules)) {
                let name = quoted(&submission.name);
                return Err(refusal(format!("{name} cannot be compared: {cause}")));
            }
            let plan = excerpt.rules.plan_of_results(&submission.name, submission.id)?;
            // The trials of one stage have other numbers than their pages.
            let has_pages = rules.competition.is_none();
            origins.push(Origin {
                name: format!("submission {}", submission.id),
                plan,
                address: has_pages.then(|| format!("{site}/submissions/{}", submission.id)),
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
        let on_stage = |stage| format!("These are the competition's {stage} instances.");
        pool.add_caveats(rules.shown_stage().map(on_stage));
        for submission in &submissions {
            if submission.is_client && rules.draws_for_clients() {
                let name = &submission.name;
                pool.add_caveats([format!(
                    "{name} is a client, and met other machines of the same classes and sizes."
                )]);
            }
            pool.add_caveats(submission.caveat_on_negatives(rules));
        }
        let ids = Vec::from_iter(submissions.iter().map(|submission| submission.id));
        self.add_results(&mut pool, &challenge, &excerpt, &ids).await?;
        Ok(Gathered { pool, turn })
    }
}

fn refusal(cause: String) -> AppError {
    Diagnostic::new(cause).in_field("submissions").into()
}
