//! The CPU time of learners, beside AALpy's and each other's, and on a very large machine.

use std::path::Path;

use minerbench::internals::learning::Reference;
use minerbench::{Budget, Class, Seed, System};

use crate::costs::Published;
use crate::peer;
use crate::runs::{Result, Run, learn, name, reference};

/// Each learner, and how many times as fast as AALpy's it must be on each TCP server.
const SPEED_TARGETS: [(&str, f64); 3] = [("lsharp", 50.0), ("lstar", 10.0), ("kv", 10.0)];
const PROGRAMS: u32 = 30;
/// On larger programs, either learner takes minutes.
const MOST_STATES: usize = 300;
const HIGHEST_TIMES_TTT: f64 = 5.0;

pub fn aalpy(corpus: &Path) -> Result<bool> {
    let mut is_met = true;
    for row in Published::all(corpus)?.iter().filter(|row| row.is_of("tcp")) {
        let reference = reference(&row.model)?;
        for (learner, target) in SPEED_TARGETS {
            let times =
                (0..5).map(|_| Ok(learn(&reference, None, [learner, "perfect"], 1)?.seconds));
            let ours = times.collect::<Result<Vec<_>>>()?.into_iter().fold(f64::INFINITY, f64::min);
            let theirs = peer::figure(include_str!("aalpy_speed.py"), &[learner], &[&reference])?;
            let ratio = theirs / ours;
            println!(
                "{}, {learner}: {ours:.4} CPU s against {theirs:.3}, {ratio:.0} times as fast (target {target})",
                name(&row.model)
            );
            is_met &= ratio >= target;
        }
    }
    Ok(is_met)
}

pub fn programs(_: &Path) -> Result<bool> {
    let class = Class::choose("G")?.value;
    let mut is_met = true;
    for oracle in ["perfect", "guided"] {
        let mut seconds = [0.0; 2];
        for index in 0..PROGRAMS {
            let system = System::generate(&class, Seed::new(1), index, &Budget::unlimited())?;
            if system.reference().state_count() > MOST_STATES {
                continue;
            }
            let reference = Reference::of_prefixes(system.reference())?;
            for (sum, learner) in seconds.iter_mut().zip(["lsharp", "ttt"]) {
                *sum += learn(&reference, None, [learner, oracle], 1)?.seconds;
            }
        }
        let ratio = seconds[0] / seconds[1];
        println!(
            "class G, {oracle}: lsharp and ttt take {seconds:.2?} CPU s, a ratio of {ratio:.2}"
        );
        is_met &= ratio <= HIGHEST_TIMES_TTT;
    }
    Ok(is_met)
}

pub fn printer(corpus: &Path) -> Result<bool> {
    let reference = reference(&corpus.join("mealy/fsmlib/Mealy_3410_esm.fsm"))?;
    let mut is_met = true;
    for learner in ["ttt", "kv"] {
        let Run { report, seconds, megabytes } = learn(&reference, None, [learner, "perfect"], 1)?;
        println!(
            "printer, {learner}: {} states, {} symbols, {seconds:.1} CPU s, {megabytes} MB of tables",
            report.states, report.learning.symbols
        );
        is_met &= report.correct == Some(true) && seconds < 120.0 && megabytes < 4096;
    }
    Ok(is_met)
}
