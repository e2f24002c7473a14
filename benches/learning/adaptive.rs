//! Learning each version of a system from the model of the version before it.

use std::path::Path;

use crate::peer;
use crate::runs::{Result, Runs, SEEDS, learn, models_in, name, reference};

const HIGHEST_SHARE: f64 = 0.5;

pub fn versions(corpus: &Path) -> Result<bool> {
    let mut is_met = true;
    // Each pair has its share of starting afresh: with `perfect`, until correct, and in all.
    let mut shares = Vec::new();
    for folder in ["mealy/openssl-versions", "mealy/philips-pcs"] {
        for pair in models_in(&corpus.join(folder))?.windows(2) {
            let previous = &reference(&pair[0])?;
            let system = &reference(&pair[1])?;
            let with_perfect = |previous| -> Result<f64> {
                let run = learn(system, previous, ["lsharp", "perfect"], 1)?;
                Ok(run.report.learning.symbols as f64)
            };
            let perfect = [with_perfect(Some(previous))?, with_perfect(None)?];
            let theirs = peer::figure(include_str!("aalpy_adaptive.py"), &[], &[previous, system])?;
            let adapted = Runs::of_default(system, Some(previous), SEEDS)?;
            let afresh = Runs::of_default(system, None, SEEDS)?;
            let until_correct = [adapted.until_correct(), afresh.until_correct()];
            let in_all = [adapted.symbols(), afresh.symbols()];
            println!(
                "{} to {}, adapted and afresh: perfect {perfect:?}, AALpy {theirs}; until correct \
                 {until_correct:.0?}; in all {in_all:.0?}; right {:?}",
                name(&pair[0]),
                name(&pair[1]),
                [adapted.correct(), afresh.correct()]
            );
            shares.push([perfect, until_correct, in_all].map(|[adapted, afresh]| adapted / afresh));
            is_met &= perfect[0] <= theirs;
        }
    }
    let mean = |place: usize| shares.iter().map(|it| it[place]).sum::<f64>() / shares.len() as f64;
    let [perfect, until_correct, in_all] = [0, 1, 2].map(mean);
    println!(
        "mean share: perfect {perfect:.2}, until correct {until_correct:.2}, in all {in_all:.2}"
    );
    Ok(is_met && perfect <= HIGHEST_SHARE && until_correct <= HIGHEST_SHARE)
}
