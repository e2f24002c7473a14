//! How often the default is wrong on other models than those of the figures.

use std::fs;
use std::path::{Path, PathBuf};

use minerbench::internals::automata::{determinise, minimise};
use minerbench::internals::learning::Reference;
use minerbench::{Budget, Class, Content, ReadOptions, Seed, System, read};

use crate::costs::Published;
use crate::runs::{DEFAULT, Result, learn};

/// Larger models would take most of the time.
const MOST_TRANSITIONS: usize = 6000;
/// Nothing was tuned on the programs of this seed.
const UNSEEN: u64 = 20_270_101;
/// These hold copies of other models, or machines of another kind.
const LEFT_OUT: [&str; 3] = ["mint-copies", "nondeterministic", "esm"];
/// The wrong runs with version 1 of `guided`, on the real models and on the generated ones.
const WRONG_IN_VERSION_1: [usize; 2] = [11, 88];

pub fn elsewhere(corpus: &Path) -> Result<bool> {
    let on_real = wrong_runs("real", &real_models(corpus)?, 101..=110)?;
    let on_generated = wrong_runs("generated", &generated_models()?, 1..=5)?;
    Ok(on_real <= WRONG_IN_VERSION_1[0] && on_generated <= WRONG_IN_VERSION_1[1])
}

fn wrong_runs(
    title: &str,
    models: &[Reference],
    seeds: impl Iterator<Item = u64> + Clone,
) -> Result<usize> {
    let size = |model: &Reference| model.machine().state_count() * model.machine().width();
    let (mut runs, mut wrong) = (0, 0);
    for model in models.iter().filter(|model| size(model) <= MOST_TRANSITIONS) {
        for seed in seeds.clone() {
            runs += 1;
            wrong += usize::from(learn(model, None, DEFAULT, seed)?.report.correct != Some(true));
        }
    }
    println!("{title} models: {wrong} of {runs} runs were wrong");
    Ok(wrong)
}

fn real_models(corpus: &Path) -> Result<Vec<Reference>> {
    let published = Published::all(corpus)?;
    let mut paths = files_below(&corpus.join("mealy"))?;
    paths.extend(files_below(&corpus.join("fsa"))?);
    paths.retain(|path| published.iter().all(|row| row.model != *path));
    paths.retain(|path| !LEFT_OUT.iter().any(|folder| path.iter().any(|part| part == *folder)));
    // Some files there hold no model.
    Ok(paths.iter().filter_map(|path| model_in(path).ok()).collect())
}

fn files_below(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        files.extend(if path.is_dir() { files_below(&path)? } else { vec![path] });
    }
    Ok(files)
}

fn model_in(path: &Path) -> Result<Reference> {
    let reading = read(&fs::read(path)?, &ReadOptions::default())?;
    let Content::Fsa(automaton) = &reading.content else {
        return Ok(Reference::new(&reading.into_mealy()?.content)?);
    };
    let budget = Budget::unlimited();
    let dfa = minimise(&determinise(automaton, usize::MAX, &budget)?, &budget)?;
    Ok(Reference::of_prefixes(&dfa)?)
}

fn generated_models() -> Result<Vec<Reference>> {
    let small =
        ["B", "D", "E", "F", "G"].map(|it| (format!("{it}:max_depth=4,max_children=4"), 12));
    let others = [("G".to_owned(), 12), ("stamina:states=30".to_owned(), 6)];
    let mut models = Vec::new();
    for (name, count) in small.into_iter().chain(others) {
        let class = Class::choose(&name)?.value;
        for index in 0..count {
            let system = System::generate(&class, Seed::new(UNSEEN), index, &Budget::unlimited())?;
            models.push(Reference::of_prefixes(system.reference())?);
        }
    }
    Ok(models)
}
