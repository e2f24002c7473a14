//! `minerbench advise`

use clap::Args;

use super::output::{print, print_json, warn};
use super::results::{Results, as_flag};
use super::{Result, Stop};
use crate::benchmark::report::comparison::{Advice, Question};

#[derive(Args)]
pub(super) struct Advise {
    #[command(flatten)]
    results: Results,
    #[command(flatten)]
    question: Question,
    /// Print the advice as JSON
    #[arg(long)]
    json: bool,
}

impl Advise {
    pub fn execute(self) -> Result {
        let pool = self.results.pool()?;
        let advice =
            Advice::new(&pool, &self.results.conditions, self.question).map_err(as_flag)?;
        advice.warnings.iter().for_each(warn);
        self.results.note_other_rankings(&pool);
        match (self.json, advice.table()) {
            (true, _) => print_json(&advice)?,
            (false, None) => print(advice.findings.join("\n"))?,
            (false, Some(table)) => {
                print(format_args!("{}\n\n{}", table.text(), advice.findings.join("\n")))?
            }
        }
        advice.best.map(drop).ok_or(Stop::NoAnswer)
    }
}
