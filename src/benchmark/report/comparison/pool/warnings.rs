//! The sentences that warn a reader of what may make a pool's comparison unfair or misleading.

use super::{Observation, Pool};
use crate::base::diagnostic::{counted, grouped};
use crate::benchmark::experiment::UploadInfo;
use crate::benchmark::report::comparison::origin::Origin;
use crate::benchmark::report::comparison::roster::Place;
use crate::benchmark::suite::result_notes;
use crate::mining::scoring::{Metric, MetricUnit};

impl Pool {
    /// A sentence on each experiment that ran under other limits than the first, one on each
    /// upload, some on miners that lack negative traces, and one if the results are of another
    /// version of some algorithm.
    pub fn unfairness(&self) -> Vec<String> {
        let first = &self.parts[0].origin;
        let is_unfair = |other: &&Origin| other.plan.spec().limits != first.plan.spec().limits;
        let describe = |other: &Origin| {
            format!(
                "The limits on time or memory differ between {} and {}.",
                first.name, other.name
            )
        };
        let outdated = self.origins().find_map(|origin| origin.plan.outdated_note());
        let uploads = self.origins().flat_map(|it| it.plan.upload_caveats());
        let negatives = self.origins().filter_map(|it| it.plan.caveat_on_negatives());
        let mut on_entrants = Vec::from_iter(uploads.chain(negatives));
        on_entrants.extend_from_slice(&self.added_caveats);
        on_entrants.extend(self.roster.caveats());
        on_entrants.dedup();
        self.origins().filter(is_unfair).map(describe).chain(on_entrants).chain(outdated).collect()
    }

    /// What each table and chart must say: [`Pool::unfairness`], how miners were tuned, and
    /// [`Pool::suite_notes`].
    pub(crate) fn caveats(&self) -> Vec<String> {
        let tuning = self.narrowing.as_ref().map(|narrowing| narrowing.caveat.clone());
        tuning.into_iter().chain(self.unfairness()).chain(self.suite_notes()).collect()
    }

    /// How much of each public suite the instances are, and what its scores are not.
    pub(crate) fn suite_notes(&self) -> Vec<String> {
        result_notes(self.plan().spec())
    }

    /// A sentence for a chart of this metric, if it is a time that several machines may have taken.
    pub(crate) fn caveat_on_times(&self, metric: &Metric) -> Option<String> {
        (metric.unit == MetricUnit::Seconds && self.parts.len() > 1).then(|| {
            "Times of several experiments compare only if one machine ran them.".to_owned()
        })
    }

    fn uploads(&self) -> impl Iterator<Item = &UploadInfo> {
        self.origins().flat_map(|origin| origin.plan.uploads()).map(|upload| &upload.info)
    }

    /// The doubts about uploaded files, and a warning for each time that a later experiment has a
    /// miner again.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::from_iter(self.uploads().flat_map(UploadInfo::sentences));
        let whole = Self { narrowing: None, ..self.clone() };
        for (miner, places) in self.roster.places.iter().enumerate() {
            warnings.extend(places[1..].iter().map(|&place| whole.warning_of_repeat(miner, place)));
        }
        warnings
    }

    /// Says how the results of a miner in a `later` experiment relate to those in the first.
    fn warning_of_repeat(&self, miner: usize, later: Place) -> String {
        let result = |seen: &Observation| (seen.outcome, seen.readings.clone());
        let [mut added, mut shared, mut differing] = [0_u64; 3];
        for setting in self.settings_of(miner) {
            for program in 0..self.plan().spec().programs() {
                let Some(again) = self.at(later, setting, program) else { continue };
                if self.place_of(setting, program) == later {
                    added += 1;
                } else {
                    shared += 1;
                    let first = self.observation(setting, program).map(result);
                    differing += u64::from(first != Some(result(again)));
                }
            }
        }
        let [first, other] =
            [self.roster.places[miner][0], later].map(|it| &self.parts[it.part].origin.name);
        let mut warning =
            format!("{} counts once, with its results in {first}", self.roster.names[miner]);
        if added > 0 {
            warning += &format!(" and {} more from {other}", grouped(added));
        }
        let both = counted(shared, "shared trial");
        match differing {
            _ if shared == 0 => format!("{warning}. They share no trial."),
            0 => format!("{warning}. In {both}, its results in {other} agree with those."),
            _ => format!(
                "{warning}. In {} of {both}, its results in {other} differ from those.",
                grouped(differing)
            ),
        }
    }
}
