//! What the learners cost on real machines, and how fast they are.
//!
//! `MINERBENCH_PEERS=python MINERBENCH_CORPUS=folder cargo bench --bench learning [-- PART]`
//!
//! [`PARTS`] lists the parts. The published costs are read from `figures/active-learning.csv`
//! beside the folder.

mod adaptive;
mod costs;
mod noise;
mod peer;
mod reliability;
mod runs;
mod speed;

use std::env;
use std::path::Path;

use runs::Result;

/// It takes the folder of real files, and says whether its targets were met.
type Part = fn(&Path) -> Result<bool>;

const PARTS: [(&str, Part); 8] = [
    ("perfect", costs::perfect),
    ("default", costs::default),
    ("elsewhere", reliability::elsewhere),
    ("noise", noise::guard),
    ("adaptive", adaptive::versions),
    ("aalpy", speed::aalpy),
    ("programs", speed::programs),
    ("printer", speed::printer),
];

fn main() -> Result<()> {
    let corpus = env::var("MINERBENCH_CORPUS")
        .or(Err("MINERBENCH_CORPUS must name the folder of real files"))?;
    let chosen: Vec<_> = env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    let mut missed = Vec::new();
    for (name, measure) in PARTS {
        let is_chosen = chosen.is_empty() || chosen.iter().any(|it| it == name);
        if is_chosen && !measure(Path::new(&corpus))? {
            missed.push(name);
        }
    }
    if missed.is_empty() { Ok(()) } else { Err(format!("missed: {}", missed.join(", ")).into()) }
}
