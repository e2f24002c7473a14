//! What is run, and what each figure must reach.

use crate::figures::Figure::{self, *};

pub struct Benchmark {
    pub name: &'static str,
    /// Whether the suite of that name gives its subjects.
    pub is_suite: bool,
    /// The rest of its spec. The seed and the miners are added.
    pub spec: &'static str,
    pub seeds: &'static [u64],
    pub targets: &'static [Target],
}

pub struct Target {
    pub miner: &'static str,
    pub figure: Figure,
    /// A figure without a bound is only there to compare with.
    pub needs: Option<f64>,
}

const fn needs(miner: &'static str, figure: Figure, bound: f64) -> Target {
    Target { miner, figure, needs: Some(bound) }
}

const fn shows(miner: &'static str, figure: Figure) -> Target {
    Target { miner, figure, needs: None }
}

/// No miner was developed on these.
const SEEDS: &[u64] = &[9101, 9102, 9103, 9104, 9105];
const ONE_SEED: &[u64] = &[9101];

pub const BENCHMARKS: &[Benchmark] = &[
    Benchmark {
        name: "stamina",
        is_suite: true,
        spec: "folds = 5\nprograms = 5\nmeasures = ['bcr']",
        seeds: ONE_SEED,
        targets: &[
            needs("auto", MeanBcr, 0.87),
            needs("auto", Solved, 14.0),
            shows("auto", SolvedQuarterCells),
            shows("edsm", MeanBcr),
            shows("edsm", Solved),
        ],
    },
    Benchmark {
        name: "pautomac",
        is_suite: true,
        spec: "measures = ['perplexity']",
        seeds: ONE_SEED,
        targets: &[
            needs("pfa", Gap, 0.05),
            shows("pfa", DeterministicGap),
            shows("bayes", Gap),
            needs("bayes", DeterministicGap, 0.03),
            shows("alergia:same_label=0", Gap),
            shows("alergia:same_label=0", DeterministicGap),
        ],
    },
    Benchmark {
        name: "java-classes",
        is_suite: true,
        spec: "max_length = 50\nmeasures = ['walk']",
        seeds: SEEDS,
        targets: &[needs("auto", MeanF1, 0.66), shows("synoptic", MeanF1)],
    },
    Benchmark {
        name: "java-apis",
        is_suite: true,
        spec: "programs = 10\ntraces = [100]\nmax_length = 30",
        seeds: ONE_SEED,
        targets: &[needs("auto", MeanF1, 0.76), shows("ktail:k=1", MeanF1)],
    },
    Benchmark {
        name: "noise",
        is_suite: false,
        spec: "classes = ['A', 'B', 'C', 'D', 'E', 'F', 'G']\nprograms = 40\n\
               strategies = ['uniform:noise=0.05']",
        seeds: SEEDS,
        targets: &[needs("blocks", WorstF1, 0.88), needs("auto", WorstF1, 0.88)],
    },
    Benchmark {
        name: "uniform",
        is_suite: false,
        spec: "classes = ['A', 'B', 'C', 'D', 'E', 'F', 'G']\nprograms = 100",
        seeds: SEEDS,
        targets: &[needs("blocks", WorstF1, 0.97), needs("auto", WorstF1, 0.97)],
    },
    Benchmark {
        name: "biased",
        is_suite: false,
        spec: "classes = ['G']\nprograms = 100\nstrategies = ['biased']",
        seeds: SEEDS,
        targets: &[needs("blocks", MeanF1, 0.70), needs("auto", MeanF1, 0.70)],
    },
];
