//! A pool's entrants, ranked and tested under one metric.

use serde::Serialize;
use utoipa::ToSchema;

use super::cost_wording::{findings_around, note_on_correctness, note_on_means};
use super::selection::find;
use super::wording::{describe, lead, nothing_counts, objection};
use super::{Analysis, Conditions, FailedTrials, Pool, Ranked, Sample, Scope, Selection, Tuning};
use crate::base::diagnostic::{Diagnostic, counted};
use crate::benchmark::experiment::Plan;
use crate::benchmark::report::counting::sample_size;
use crate::benchmark::report::figures::{of_metric, p_clause};
use crate::benchmark::report::sweeps::Sweep;
use crate::benchmark::report::{Curves, CurvesOffer, Failures};
use crate::mining::scoring::{Better, Metric, MetricUnit};

#[derive(Debug)]
pub struct Comparison {
    /// If miners were tuned, it has only the chosen settings, on the instances that are compared.
    pub pool: Pool,
    pub tuning: Option<Tuning>,
    /// Whether some miner ran with several settings, and so tuning can be asked for.
    pub can_be_tuned: bool,
    pub curves_offer: CurvesOffer,
    /// The curves that were asked for, among those on offer.
    pub curves: Vec<Curves>,
    pub metric: &'static Metric,
    pub analysis: Analysis,
    /// The trials that failed, in every class, strategy and number of traces.
    pub failures: Vec<FailedTrials>,
    pub(crate) scope: Scope,
    pub(crate) sample: Sample,
    /// The miner that meets each other one head to head.
    pub(crate) champion: usize,
}

/// A comparison, as JSON.
#[derive(Debug, Serialize, ToSchema)]
#[schema(as = Comparison)]
pub struct ComparisonRecord {
    /// It is null for all that the measure applies to.
    class: Option<String>,
    /// What `miners` lists in results of learners. It is null for miners.
    rank: Option<Ranked>,
    /// The strategy or oracle. It is null for all those of a challenge, and if oracles are ranked.
    strategy: Option<String>,
    /// The learner that is held fixed while oracles are ranked.
    learner: Option<String>,
    /// The share of correct runs that it takes for a cost to count. It is null for miners.
    min_correct: Option<f64>,
    /// It is null for learners, and for all those of a challenge.
    traces: Option<u32>,
    measure: String,
    /// Its name, such as `f1`.
    metric: &'static str,
    better: Better,
    /// Whether the means are geometric, as those of `perplexity_gap` are, and of costs across systems.
    geometric: bool,
    failures: Failures,
    /// It is null unless `tune` was asked for.
    tuning: Option<Tuning>,
    /// What the comparison found, as sentences.
    findings: Vec<String>,
    warnings: Vec<String>,
    #[serde(flatten)]
    analysis: Analysis,
    /// In every class, strategy and number of traces.
    failed_trials: Vec<FailedTrials>,
}

impl Comparison {
    pub fn new(
        pool: Pool,
        conditions: &Conditions,
        selection: &Selection,
    ) -> Result<Self, Diagnostic> {
        let scope = Scope::new(&pool, conditions)?;
        let traces = find_traces(pool.plan(), selection.traces)?;
        let base = Scope { traces: traces.or(scope.traces), ..scope };
        base.require_discreet(pool.plan())?;
        let names = Vec::from_iter(pool.metrics().iter().map(|metric| metric.name.to_owned()));
        let asked = find("metric", selection.metric.as_deref(), &names)?;
        let is_defined = |&metric: &&'static Metric| {
            !Sample::new(&pool, Scope { metric, ..base }).blocks.is_empty()
        };
        let metric = match asked {
            Some(place) => pool.metrics()[place],
            None => {
                let mut candidates =
                    std::iter::once(base.metric).chain(pool.metrics().iter().copied());
                candidates.find(is_defined).unwrap_or(base.metric)
            }
        };
        let scope = Scope { metric, ..base };
        let can_be_tuned = pool.can_be_tuned();
        let (pool, tuning) = pool.tuned(conditions, scope)?;
        let champion = find("miner", selection.miner.as_deref(), pool.miners())?;
        let curves_offer = curves_offer(&pool, metric);
        let sample = Sample::new(&pool, scope);
        let analysis = Analysis::new(&pool, &sample, sample.intervals(&pool).as_ref());
        Ok(Self {
            champion: champion.or(analysis.miners.first().map(|best| best.index)).unwrap_or(0),
            failures: FailedTrials::all(&pool),
            curves: curves_offer.chosen(selection.plot.as_deref(), selection.against.as_deref())?,
            curves_offer,
            tuning,
            can_be_tuned,
            pool,
            metric,
            analysis,
            scope,
            sample,
        })
    }

    pub fn record(&self) -> ComparisonRecord {
        let roster = self.pool.roster();
        let strategy = self.scope.strategy.filter(|_| !roster.ranks_oracles());
        ComparisonRecord {
            class: self.class().map(String::from),
            rank: roster.ranked,
            strategy: strategy.map(|_| self.scope.strategy_label(self.pool.plan()).to_owned()),
            learner: roster.learner.clone(),
            min_correct: roster.ranked.map(|_| self.scope.min_correct),
            traces: self.traces(),
            measure: self
                .pool
                .measure_of(self.scope.classes(&self.pool).first().copied())
                .to_owned(),
            metric: self.metric.name,
            better: self.metric.better,
            geometric: self.sample.has_geometric_means(),
            failures: self.scope.failures,
            tuning: self.tuning.clone(),
            findings: self.findings(),
            warnings: self.warnings(),
            analysis: self.analysis.clone(),
            failed_trials: self.failures.clone(),
        }
    }

    pub fn class(&self) -> Option<&str> {
        self.scope.class.map(|class| self.pool.plan().classes()[class].label.as_str())
    }

    /// The numbers of traces that its class, or all classes, can be compared at.
    pub fn trace_counts(&self) -> Vec<u32> {
        self.pool.plan().trace_counts_of(self.scope.class)
    }

    pub fn traces(&self) -> Option<u32> {
        self.trace_counts().get(self.scope.traces?).copied()
    }

    /// Such as `mean F1`.
    pub(crate) fn quantity(&self) -> String {
        self.sample.mean_title()
    }

    /// What was compared, as a sentence.
    pub fn description(&self) -> String {
        format!("{} on {}.", self.metric.heading(), describe(&self.pool, self.scope, &self.sample))
    }

    /// What a reader must know if a table or chart of the sample travels alone.
    pub(crate) fn notes(&self) -> String {
        let mut notes = [vec![self.description()], self.caveats()].concat();
        notes.extend(self.sample.note_on_missing_labels());
        notes.join(" ")
    }

    fn caveats(&self) -> Vec<String> {
        let mut caveats = Sample::caveats(std::iter::once(&self.sample));
        caveats.extend(note_on_correctness(&self.pool, &self.sample));
        caveats.extend(self.pool.caveats());
        caveats
    }

    /// What must stay with a chart of the sample, also in print.
    pub(crate) fn chart_caveats(&self) -> Vec<String> {
        self.caveats().into_iter().chain(self.pool.measure_caveat()).collect()
    }

    /// Such as `29 programs a class`, for samples of one class each.
    pub(crate) fn size_of_each<'a>(
        &self,
        samples: impl Iterator<Item = (usize, &'a Sample)>,
    ) -> String {
        let counted = samples.filter(|(_, sample)| !sample.blocks.is_empty());
        let counts = counted.map(|(class, sample)| (class, sample.blocks.len() as u64));
        sample_size(self.pool.plan(), counts)
    }

    /// What is not in the numbers, or in them as 0.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Sample::caveats(std::iter::once(&self.sample));
        warnings.extend(note_on_means(&self.pool, &self.sample));
        warnings.extend(self.pool.unfairness());
        warnings.extend(self.pool.suite_notes());
        let here: u64 = self.sample.tallies.iter().map(|tally| tally.failed).sum();
        let elsewhere = self.failures.iter().map(|failed| failed.trials).sum::<u64>() - here;
        if elsewhere > 0 {
            let trials = counted(elsewhere, "trial");
            let others = match self.pool.roster().ranked {
                None => "In other classes, strategies or numbers of traces",
                Some(Ranked::Learners) => "On other systems or with other oracles",
                Some(Ranked::Oracles | Ranked::Pairings) => "On other systems",
            };
            warnings.push(format!("{others}, {trials} failed."));
        }
        warnings.extend(self.pool.warnings());
        warnings
    }

    /// The result in a few sentences.
    pub fn findings(&self) -> Vec<String> {
        let mut findings = self.findings_on_the_best();
        findings.extend(self.tuning.iter().flat_map(Tuning::findings));
        findings
    }

    fn findings_on_the_best(&self) -> Vec<String> {
        let Some(best) = self.analysis.miners.first() else {
            return vec![nothing_counts(&self.pool, &self.sample)];
        };
        if let Some(objection) = objection(&self.pool, &self.analysis, &self.sample) {
            return vec![objection];
        }
        let mean = of_metric(self.metric, Some(best.mean));
        let mut findings = vec![format!(
            "{} has the {} {}, {mean}.",
            best.miner,
            self.metric.best(),
            self.quantity()
        )];
        let lead = lead(&self.pool, &self.analysis, &self.sample);
        findings.extend(findings_around(lead, &self.pool, &self.analysis, &self.sample));
        findings.extend(self.friedman_sentence());
        findings.extend(self.pool.hint_at_tuning(best.index));
        findings
    }

    /// The curves that were asked for, but for those that `learning-curves` shows.
    pub fn further_curves(&self) -> impl Iterator<Item = &Curves> {
        self.curves.iter().filter(|curves| !curves.are_learning_curves_of(self.metric))
    }

    pub(crate) fn friedman_sentence(&self) -> Option<String> {
        let test = self.analysis.friedman?;
        Some(format!(
            "Friedman's test finds {} difference among the {}s: χ²({}) = {:.1}, {}, Kendall's W = {:.2}.",
            if self.analysis.may_differ() { "a" } else { "no" },
            self.pool.vocabulary().entrant,
            self.analysis.miners.len() - 1,
            test.statistic,
            p_clause(test.p),
            test.kendalls_w
        ))
    }
}

/// The compared metric comes first.
fn curves_offer(pool: &Pool, compared: &'static Metric) -> CurvesOffer {
    let ranking = pool.metrics().iter().filter(|&&metric| metric != compared);
    // Only times say nothing of a single hidden reference.
    let may_be_shown = |metric: &&&Metric| {
        pool.plan().hidden_group().is_none() || metric.unit == MetricUnit::Seconds
    };
    let others = ranking.chain(pool.describing_metrics().iter().filter(may_be_shown));
    CurvesOffer {
        sweeps: match pool.roster().ranks_oracles() {
            true => Sweep::among_oracles(pool.plan(), &pool.variants()),
            false => Sweep::all(pool.plan(), &pool.variants()),
        },
        metrics: [compared].into_iter().chain(others.copied()).collect(),
    }
}

/// The index of a number of traces. A log that is mined whole has its own number for the only one.
fn find_traces(plan: &Plan, asked: Option<u32>) -> Result<Option<usize>, Diagnostic> {
    let is_of_whole_log = |class: usize| {
        plan.mines_whole_log(class) && plan.trace_counts_of(Some(class)).first() == asked.as_ref()
    };
    if (0..plan.classes().len()).any(is_of_whole_log) {
        return Ok(Some(0));
    }
    let counts = Vec::from_iter(plan.trace_counts_of(None).iter().map(u32::to_string));
    let asked = asked.map(|count| count.to_string());
    find("traces", asked.as_deref(), &counts)
}
