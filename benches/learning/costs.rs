//! The symbols that learning takes, beside the published ones and those of release 0.1.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::runs::{Result, Runs, SEEDS, learn, name, reference};

const FEWEST_CORRECT: usize = 49;
/// The default's mean symbols on the ten models together, with version 1 of `lsharp` and `guided`.
const SYMBOLS_OF_VERSION_1: f64 = 5_042_926.0;
const HIGHEST_SHARE_OF_VERSION_1: f64 = 0.6;

#[derive(Deserialize)]
pub struct Published {
    pub model: PathBuf,
    best_perfect_oracle_symbols: Option<f64>,
    best_with_testing_symbols: Option<f64>,
}

impl Published {
    pub fn all(corpus: &Path) -> Result<Vec<Self>> {
        let mut file = csv::Reader::from_path(corpus.join("../figures/active-learning.csv"))?;
        let placed = |row: Self| Self { model: corpus.join(&row.model), ..row };
        file.deserialize().map(|row| Ok(placed(row?))).collect()
    }

    pub fn is_of(&self, protocol: &str) -> bool {
        self.model.iter().any(|folder| folder == protocol)
    }
}

fn against(ours: f64, best: Option<f64>) -> String {
    best.map_or(String::new(), |best| format!(", {:.2} of the best published {best}", ours / best))
}

pub fn perfect(corpus: &Path) -> Result<bool> {
    let mut is_met = true;
    for row in Published::all(corpus)? {
        let reference = reference(&row.model)?;
        let mut line = name(&row.model).to_string();
        let mut symbols = 0.0;
        for learner in ["lstar:classic=1", "lstar", "kv", "ttt", "lsharp"] {
            let run = learn(&reference, None, [learner, "perfect"], 1)?;
            symbols = run.report.learning.symbols as f64;
            line += &format!("; {learner} {symbols}");
        }
        println!("{line}{}", against(symbols, row.best_perfect_oracle_symbols));
        let best = row.best_perfect_oracle_symbols.filter(|_| row.is_of("ssh") || row.is_of("tcp"));
        is_met &= best.is_none_or(|best| symbols <= 1.1 * best);
    }
    Ok(is_met)
}

pub fn default(corpus: &Path) -> Result<bool> {
    let mut is_met = true;
    let mut total = 0.0;
    for row in Published::all(corpus)? {
        let runs = Runs::of_default(&reference(&row.model)?, None, SEEDS)?;
        let best = row.best_with_testing_symbols;
        println!(
            "{}: {} of {SEEDS} right; {:.0} symbols in all, {:.0} until correct{}",
            name(&row.model),
            runs.correct(),
            runs.symbols(),
            runs.until_correct(),
            against(runs.until_correct(), best)
        );
        total += runs.symbols();
        is_met &= runs.correct() >= FEWEST_CORRECT;
        is_met &= best.is_none_or(|best| runs.until_correct() <= best);
    }
    let share = total / SYMBOLS_OF_VERSION_1;
    println!("together: {total:.0} symbols, {share:.3} of version 1's");
    Ok(is_met && share <= HIGHEST_SHARE_OF_VERSION_1)
}
