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
        let advice = Advice::new(&self.results.pool()?, &self.results.conditions, self.question)
            .map_err(as_flag)?;
        advice.warnings.iter().for_each(warn);
        match (self.json, &advice.best) {
            (true, _) => print_json(&advice)?,
            (false, None) => print(advice.findings.join("\n"))?,
            (false, Some(_)) => {
                print(format_args!("{}\n\n{}", advice.table().text(), advice.findings.join("\n")))?
            }
        }
        advice.best.map(drop).ok_or(Stop::NoAnswer)
    }
}
