//! The curves of a comparison.

use super::drawing::Plotted;
use super::layout::{Frame, Place, is_score, places};
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::report::Curves;
use crate::benchmark::report::charts::caption::Caption;
use crate::benchmark::report::charts::estimate::Estimate;
use crate::benchmark::report::charts::size::Size;
use crate::benchmark::report::comparison::{Comparison, Described, Pool, Sample, Scope};
use crate::benchmark::report::counting::{description_caveats, sample_size};
use crate::benchmark::report::price::key_to_infinity;
use crate::benchmark::report::sweeps::List;

/// The compared metric against the number of traces. An error says what the results lack.
pub fn learning_curves(size: Size, comparison: &Comparison) -> Result<String, String> {
    let mut sweeps = comparison.curves_offer.sweeps.iter();
    let sweep =
        sweeps.find(|it| it.list == List::Traces).ok_or("at least two numbers of traces")?;
    let curves = Curves { sweep: sweep.clone(), metric: comparison.metric };
    curves.of_comparison(comparison, size).map_err(|_| "a trial with scores".to_owned())
}

/// The means in some places, and what a caption says of them.
struct Means {
    estimates: Vec<Vec<Option<Estimate>>>,
    sample_size: String,
    caveats: Vec<String>,
}

impl Curves {
    /// It starts the names of a comparison's files, which may lie beside an experiment's own.
    pub const COMPARED_PREFIX: &str = "compared-curves_";

    pub fn stem_in_comparison(&self) -> String {
        format!("{}{}", Self::COMPARED_PREFIX, self.slug())
    }

    /// It fails if no trial has the metric, or hidden references forbid it.
    pub fn of_comparison(&self, comparison: &Comparison, size: Size) -> Result<String, Diagnostic> {
        let Comparison { pool, scope, .. } = comparison;
        let plan = pool.plan();
        if plan.hidden_group().is_some_and(|group| group > plan.spec().programs() as usize) {
            let cause = "the references are hidden, and curves would show too few instances apart";
            return Err(Diagnostic::new(cause).in_field("against"));
        }
        let frame = Frame {
            classes: scope.class.map_or_else(|| (0..plan.classes().len()).collect(), |it| vec![it]),
            strategies: vec![scope.strategy],
            traces: scope.traces,
        };
        let strips = frame.strips(plan, self);
        let scope_of = |Place { class, strategy, traces }: Place| Scope {
            strategy,
            traces,
            metric: self.metric,
            ..scope.of_class(class)
        };
        let scopes = places(&strips).into_iter().map(|place| (place.class, scope_of(place)));
        let scopes = Vec::from_iter(scopes);
        let Means { estimates, sample_size, mut caveats } = match self.metric.ranks() {
            true => scores(comparison, &scopes),
            false => self.descriptions(pool, &scopes),
        };
        caveats.extend(pool.caveats());
        caveats.extend(pool.measure_caveat().filter(|_| is_score(plan, self)));
        caveats.extend(pool.caveat_on_times(self.metric));
        caveats.extend(frame.note_on_logs(plan, self));
        let mut setting = vec![sample_size];
        // Each entrant then has an oracle of its own.
        let frame = match pool.roster().ranks_oracles() {
            true => {
                setting.extend(scope.held_fixed(pool));
                Frame { strategies: Vec::new(), ..frame }
            }
            false => frame,
        };
        setting.extend(frame.describe(plan, self, pool.measure_of(scope.class)));
        let caption = Caption { setting: format!("{}.", setting.join(", ")), caveats };
        Plotted { plan, entrants: pool.miners(), strips, estimates, caption }.draw(self, size)
    }

    fn descriptions(&self, pool: &Pool, scopes: &[(usize, Scope)]) -> Means {
        let mut estimates = Vec::new();
        let mut counts = Vec::new();
        let mut failed = 0;
        let mut wrong = 0;
        let mut lacking = 0;
        for &(class, scope) in scopes {
            let of_entrant = |entrant| Described::new(pool, scope, class, entrant);
            let all = Vec::from_iter((0..pool.miners().len()).map(of_entrant));
            for (entrant, described) in all.iter().enumerate() {
                if self.sweep.shows(entrant) {
                    counts.push((class, described.mean.count()));
                    failed += described.failed;
                    wrong += described.wrong;
                    lacking += described.lacking;
                }
            }
            let estimate = |described: &Described| Estimate::within(self.metric, described.mean);
            estimates.push(all.iter().map(estimate).collect());
        }
        counts.retain(|&(_, count)| count > 0);
        Means {
            estimates,
            sample_size: sample_size(pool.plan(), counts.into_iter()),
            caveats: description_caveats(failed, wrong, lacking),
        }
    }
}

fn scores(comparison: &Comparison, scopes: &[(usize, Scope)]) -> Means {
    let pool = &comparison.pool;
    let samples = Vec::from_iter(scopes.iter().map(|&(_, scope)| Sample::new(pool, scope)));
    let estimates = |sample: &Sample| {
        let intervals = sample.intervals(pool);
        let estimate = |miner| {
            let value = sample.mean(miner)?;
            let interval = sample.interval(miner, intervals.as_ref());
            Some(Estimate { value, interval }.unless(sample.is_unreliable(miner)))
        };
        (0..pool.miners().len()).map(estimate).collect()
    };
    let mut caveats = Sample::caveats(samples.iter());
    caveats
        .extend(Sample::notes_on_costs(&samples, &key_to_infinity(comparison.scope.min_correct)));
    Means {
        estimates: samples.iter().map(estimates).collect(),
        sample_size: comparison.size_of_each(scopes.iter().map(|&(class, _)| class).zip(&samples)),
        caveats,
    }
}
