//! Making challenges, entering them, and the reports on submissions.

use super::access::not_found;
use super::secrets::random_bytes;
use super::suite_systems::{require_no_suite, suite_marks};
use super::{App, Challenge, Page, Result, Status, Submission, Work};
use crate::base::archive::{NamedFile, unpack_all};
use crate::base::random::Seed;
use crate::benchmark::challenge::{
    ChallengeSpec, EnteredMiner, Entry, Frozen, Grades, Rules, freeze, grade, kit,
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
}

/// A submission that is ready to be stored.
pub(super) struct Entering {
    pub challenge: i64,
    name: String,
    published: bool,
    rules: Rules,
    /// It has either a miner that is to be run, or the grades of uploaded models.
    miner: Option<EnteredMiner>,
    grades: Option<Grades>,
}

impl Entering {
    pub fn bytes(&self) -> u64 {
        self.grades.as_ref().map_or(self.rules.bytes_of_a_report(), Grades::bytes)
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
        }
    }
}

impl App {
    pub(super) async fn frozen(&self, spec: ChallengeSpec) -> Result<Frozen> {
        let plan = self.runnable_plan(spec.spec.clone()).await?.plan;
        let secret = Seed::from_bytes(random_bytes()?);
        Ok(self.compute(move || freeze(&spec, &plan, secret)).await??)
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
        let frozen = self.frozen(spec).await?;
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
        self.visible(id).await
    }

    pub async fn challenges(&self, cursor: Option<u64>, limit: u32) -> Result<Page<Challenge>> {
        self.offer_standard_challenge().await?;
        self.listed(cursor, limit).await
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
        self.check_entry(id, name).await?;
        self.pace_submissions(1)?;
        self.add_entry(self.graded(id, name, files, options, published).await?).await
    }

    /// Queues a miner or learner, built in or uploaded, to be run on a challenge. `name` may be empty.
    pub async fn enter_miner(
        &self,
        id: i64,
        name: &str,
        miner: &str,
        published: bool,
    ) -> Result<Report> {
        let entering = self.entrant(id, name, miner, published).await?;
        self.pace_submissions(1)?;
        self.add_entry(entering).await
    }

    /// What can be checked before models are scored, and so costs none of the hourly limit.
    pub(super) async fn check_entry(&self, id: i64, name: &str) -> Result<()> {
        self.challenge(id).await?;
        Ok(check_name(name)?)
    }

    pub(super) async fn graded(
        &self,
        id: i64,
        name: &str,
        files: Vec<NamedFile>,
        options: ReadOptions,
        published: bool,
    ) -> Result<Entering> {
        let rules = self.challenge(id).await?.rules;
        let materials = self.store.materials(id).await?;
        let name = name.to_owned();
        self.compute(move || {
            let grades = Some(grade(&rules, &materials, &unpack_all(&files)?, &options)?);
            Ok(Entering { challenge: id, name, published, rules, miner: None, grades })
        })
        .await?
    }

    pub(super) async fn entrant(
        &self,
        id: i64,
        name: &str,
        miner: &str,
        published: bool,
    ) -> Result<Entering> {
        let rules = self.challenge(id).await?.rules;
        self.writer()?;
        let field = rules.entrant_noun();
        let named = self.miners_in(&[miner.to_owned()], |_| field.to_owned()).await?;
        let choice = rules.choose_entrant(&named.described(), miner);
        let choice = choice.map_err(|error| error.in_field(field))?;
        let name = if name.is_empty() { miner } else { name };
        check_name(name)?;
        let miner = Some(EnteredMiner::new(&choice, named.infos.first()));
        Ok(Entering { challenge: id, name: name.to_owned(), published, rules, miner, grades: None })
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

    /// Others see a submission only while they see its challenge. Its owner always does.
    pub async fn submission(&self, id: i64) -> Result<(Submission, Challenge)> {
        self.offer_standard_challenge().await?;
        let submission: Submission = self.visible(id).await?;
        let scope = self.actor.scope();
        let is_own = !submission.is_baseline && scope.owns(&submission.ownership);
        let challenge = self.store.find::<Challenge>(submission.challenge).await?;
        let challenge = challenge.filter(|challenge| {
            is_own || challenge.ownership.published || scope.owns(&challenge.ownership)
        });
        Ok((submission, challenge.ok_or_else(|| not_found(Work::Submissions, id))?))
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
        let ignored_files = self.store.ignored_files(id).await?;
        self.without_private_parts(Report { submission, challenge, entries, ignored_files }).await
    }
}
