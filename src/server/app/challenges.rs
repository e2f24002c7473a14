//! Making challenges, entering them, and the reports on submissions.

use jiff::Timestamp;

use super::access::not_found;
use super::arrivals::Arrival;
use super::secrets::random_bytes;
use super::suite_systems::{require_no_suite, suite_marks};
use super::{App, Challenge, Lane, Ownership, Page, Result, Status, Submission, Work};
use crate::base::archive::{NamedFile, unpack_all};
use crate::base::diagnostic::Diagnostic;
use crate::base::random::Seed;
use crate::benchmark::challenge::{
    ChallengeSpec, EnteredMiner, Entry, Frozen, Grades, Phase, Rules, freeze, grade, kit,
};
use crate::benchmark::experiment::check_name;
use crate::models::formats::ReadOptions;
use crate::server::store::{NewSubmission, Origin};

/// A submission with its report on each instance and file.
pub struct Report {
    pub submission: Submission,
    pub challenge: Challenge,
    pub entries: Vec<Entry>,
    pub ignored_files: Vec<String>,
    /// Whether it is the entry of its entrant that counts, if it is an entry of a competition.
    pub counts: Option<bool>,
}

/// A submission that is ready to be stored.
pub(super) struct Entering {
    pub challenge: i64,
    name: String,
    published: bool,
    received: Timestamp,
    rules: Rules,
    /// It has either a miner that is to be run, or the grades of uploaded models.
    miner: Option<EnteredMiner>,
    grades: Option<Grades>,
}

impl Entering {
    pub fn bytes(&self) -> u64 {
        self.rules.bytes_of_submission(self.grades.as_ref())
    }

    pub fn to_new(&self, owner: Option<i64>) -> NewSubmission<'_> {
        NewSubmission {
            challenge: self.challenge,
            rules: &self.rules,
            name: &self.name,
            miner: self.miner.as_ref(),
            grades: self.grades.as_ref(),
            is_baseline: false,
            owner,
            published: self.published,
            received: self.received,
        }
    }
}

impl App {
    pub(super) async fn frozen(&self, spec: ChallengeSpec, lane: Lane) -> Result<Frozen> {
        let plan = self.runnable_plan(spec.spec.clone()).await?.plan;
        let secret = Seed::from_bytes(random_bytes()?);
        Ok(self.compute_in(lane, move || freeze(&spec, &plan, secret)).await??)
    }

    pub async fn create_challenge(&self, mut spec: ChallengeSpec) -> Result<Challenge> {
        let owner = self.paced_writer(&self.limits.new_work)?;
        self.offer_standard_challenge().await?;
        spec.spec = self.with_problems_named(spec.spec)?;
        let systems = self.listed_systems(&spec.spec).await?;
        let mut languages = suite_marks(&spec.spec);
        let mut to_hide = Vec::new();
        if spec.hidden {
            require_no_suite(&spec.spec)?;
            to_hide = self.languages_to_hide(&systems).await?;
            self.require_unpublished(&to_hide).await?;
            languages.extend(to_hide.iter().map(|held| held.language.clone()));
            languages.extend(self.handout_marks(&systems).await?);
        } else {
            languages.extend(self.languages_to_show(&systems).await?);
        }
        let frozen = self.frozen(spec, Lane::Files).await?;
        // Making the instances takes a while, and an item may have been published meanwhile.
        let _turn = self.disclosing.lock().await;
        self.require_unpublished(&to_hide).await?;
        let bytes = frozen.bytes();
        let _room = self.reserve(bytes).await?;
        let id = self.store.add_challenge(&frozen, &languages, Origin::Owner(owner), bytes).await?;
        self.stop_lost_programs().await?;
        self.jobs.wake();
        self.challenge(id).await
    }

    /// It is there if some of its baselines need negative traces, and some instances have none.
    pub async fn caveat_on_baselines(&self, challenge: &Challenge) -> Result<Option<String>> {
        let baselines = self.store.baselines(challenge.id).await?;
        let miners = baselines.iter().map(|baseline| baseline.name.as_str());
        Ok(challenge.rules.caveat_on_negatives(miners))
    }

    pub async fn challenge(&self, id: i64) -> Result<Challenge> {
        self.offer_standard_challenge().await?;
        self.settled(self.visible(id).await?).await
    }

    pub async fn challenges(&self, cursor: Option<u64>, limit: u32) -> Result<Page<Challenge>> {
        self.offer_standard_challenge().await?;
        let Page { items: listed, next } = self.listed(cursor, limit).await?;
        let mut items = Vec::new();
        for challenge in listed {
            items.push(self.settled(challenge).await?);
        }
        Ok(Page { items, next })
    }

    /// The zip that entrants download. `address` is the challenge's URL in the API.
    pub async fn challenge_kit(&self, id: i64, address: String) -> Result<Vec<u8>> {
        let challenge = self.challenge(id).await?;
        self.require_suites_of(&challenge).await?;
        let hidden = !self.shows_references(&challenge).await?;
        let rules = Rules { hidden, ..challenge.rules };
        let materials = self.store.materials(id).await?;
        Ok(self.compute(move || kit(&rules, &materials, &address)).await??)
    }

    /// Scores models against a challenge, and keeps them with their scores.
    pub async fn enter(
        &self,
        id: i64,
        name: &str,
        files: Vec<NamedFile>,
        options: ReadOptions,
        published: bool,
    ) -> Result<Report> {
        let arrival = self.arrivals.note(vec![id]);
        self.check_entry(id, name, &arrival).await?;
        if self.challenge(id).await?.rules.competition.is_none() {
            self.lanes.require_room(Lane::Files, self.writer()?)?;
        }
        self.pace_submissions(1)?;
        self.add_entry(self.graded(id, name, files, options, published, &arrival).await?).await
    }

    /// Queues a miner or learner, built in or uploaded, to be run on a challenge. `name` may be empty.
    pub async fn enter_miner(
        &self,
        id: i64,
        name: &str,
        miner: &str,
        published: bool,
    ) -> Result<Report> {
        let arrival = self.arrivals.note(vec![id]);
        let entering = self.entrant(id, name, miner, published, &arrival).await?;
        self.pace_submissions(1)?;
        self.add_entry(entering).await
    }

    /// What can be checked before models are scored, and so costs none of the hourly limit.
    pub(super) async fn check_entry(&self, id: i64, name: &str, arrival: &Arrival) -> Result<()> {
        let challenge = self.challenge(id).await?;
        check_name(name)?;
        self.require_admission(&challenge, name, arrival).await
    }

    pub(super) async fn graded(
        &self,
        id: i64,
        name: &str,
        files: Vec<NamedFile>,
        options: ReadOptions,
        published: bool,
        arrival: &Arrival,
    ) -> Result<Entering> {
        let rules = self.challenge(id).await?.rules;
        let received = arrival.time;
        let turn = self.turn_to_score().await?;
        let materials = self.store.materials(id).await?;
        let name = name.to_owned();
        turn.run(move || {
            let grades = grade(&rules, &materials, &unpack_all(&files)?, &options)?;
            rules.require_final_model(&grades)?;
            let grades = Some(grades);
            Ok(Entering { challenge: id, name, published, received, rules, miner: None, grades })
        })
        .await?
    }

    pub(super) async fn entrant(
        &self,
        id: i64,
        name: &str,
        miner: &str,
        published: bool,
        arrival: &Arrival,
    ) -> Result<Entering> {
        let challenge = self.challenge(id).await?;
        let rules = &challenge.rules;
        self.writer()?;
        let field = rules.entrant_noun();
        let named = self.miners_in(&[miner.to_owned()], |_| field.to_owned()).await?;
        let choice = rules.choose_entrant(&named.described(), miner);
        let choice = choice.map_err(|error| error.in_field(field))?;
        let name = if name.is_empty() { miner } else { name };
        check_name(name)?;
        self.require_admission(&challenge, name, arrival).await?;
        let miner = EnteredMiner::new(&choice, named.infos.first());
        if miner.own.is_none() && !rules.takes_built_in() {
            let cause = format!("this competition takes no built-in {field}s; upload your own");
            return Err(Diagnostic::new(cause).in_field(field).into());
        }
        Ok(Entering {
            challenge: id,
            name: name.to_owned(),
            published,
            received: arrival.time,
            rules: challenge.rules,
            miner: Some(miner),
            grades: None,
        })
    }

    async fn add_entry(&self, entering: Entering) -> Result<Report> {
        let room = self.reserve(entering.bytes()).await?;
        // Scoring takes a while, and the challenge may have gone meanwhile.
        self.challenge(entering.challenge).await?;
        let submission = self.store.add_submission(&entering.to_new(self.writer()?)).await?;
        drop(room);
        self.stop_lost_programs().await?;
        self.jobs.wake();
        self.report(submission).await
    }

    /// The user's newest submissions, also those to challenges that are no longer published.
    pub async fn own_submissions(&self, limit: u32) -> Result<Vec<Submission>> {
        Ok(self.store.owned(self.user()?.id, limit).await?)
    }

    /// Others see a submission only while it and its challenge are published. Its owner always
    /// does, and so does the owner of a competition.
    pub async fn submission(&self, id: i64) -> Result<(Submission, Challenge)> {
        self.offer_standard_challenge().await?;
        let missing = || not_found(Work::Submissions, id);
        let mut submission: Submission = self.store.find(id).await?.ok_or_else(missing)?;
        let challenge: Challenge =
            self.store.find(submission.challenge).await?.ok_or_else(missing)?;
        let is_open_to_actor = |it: &Ownership| it.published || self.actor.owns(it);
        let is_own = !submission.is_baseline && self.actor.owns(&submission.ownership);
        let is_shown =
            is_open_to_actor(&submission.ownership) && is_open_to_actor(&challenge.ownership);
        if !is_own && !is_shown && !self.hosts(&challenge) {
            return Err(missing());
        }
        let challenge = self.settled(challenge).await?;
        // It may have been closed since the submission was read, which then has other scores.
        if challenge.rules.phase() == Some(Phase::Closed) {
            submission = self.store.find(id).await?.ok_or_else(missing)?;
        }
        Ok((submission, challenge))
    }

    pub async fn report(&self, id: i64) -> Result<Report> {
        let (submission, challenge) = self.submission(id).await?;
        let mut entries = Vec::new();
        // An uploaded learner could spell out a hidden machine in how each of its runs ends.
        let is_withheld = challenge.rules.hidden && challenge.rules.learning.is_some();
        if submission.status == Status::Done && !is_withheld {
            let instances = self.store.graded_instances(id, &challenge.rules).await?;
            entries.extend(instances.into_iter().map(|instance| instance.entry));
        }
        for (instance, entry) in challenge.rules.instances.iter().zip(&mut entries) {
            if challenge.rules.seals(instance) {
                entry.seal();
            }
        }
        let ignored_files = self.store.ignored_files(id).await?;
        let counts = submission.counts_among(self.counting_entries(&challenge).await?.as_ref());
        let report = Report { submission, challenge, entries, ignored_files, counts };
        self.without_private_parts(report).await
    }
}
