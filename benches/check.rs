//! The CPU time of `check` on events that fit, reading included, and how it grows.
//!
//! `cargo bench --bench check`

#[cfg(unix)]
mod usage;

#[cfg(unix)]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    use std::fs::write;

    const MOST_SECONDS: f64 = 2.0;
    /// Four times the events would take sixteen times as long if the cost were quadratic.
    const MOST_GROWTH: f64 = 6.0;

    let folder = tempfile::tempdir()?;
    let (model, traces) = (folder.path().join("model.dot"), folder.path().join("traces"));
    let mut met = true;
    for shape in cases::SHAPES {
        write(&model, shape.model())?;
        let measure = |events: usize| {
            write(&traces, shape.log(events))?;
            // With this flag the command fails unless every trace fits.
            let arguments =
                ["check".as_ref(), model.as_ref(), traces.as_ref(), "--strict".as_ref()];
            usage::of(&arguments).map(|(seconds, _)| seconds)
        };
        let (million, four_million) = (measure(1_000_000)?, measure(4_000_000)?);
        let growth = four_million / million;
        println!(
            "{}: a million events take {million:.3} CPU s, and four million {growth:.1} times as long",
            shape.name
        );
        met &= million < MOST_SECONDS && growth < MOST_GROWTH;
    }
    if !met {
        return Err(format!("the target is under {MOST_SECONDS} s and {MOST_GROWTH} times").into());
    }
    Ok(())
}

#[cfg(unix)]
mod cases {
    use minerbench::Seed;

    const STATES: usize = 1000;
    const LABELS: usize = 50;
    /// The labels that each state allows.
    const CHOICES: usize = 4;

    /// A random automaton whose states all accept, and random walks on it.
    pub struct Shape {
        pub name: &'static str,
        /// The events of a trace.
        length: usize,
        /// The transitions for each state and label that it allows.
        targets: usize,
        is_csv: bool,
    }

    pub const SHAPES: [Shape; 4] = [
        Shape { name: "Traces of 20 events", length: 20, targets: 1, is_csv: false },
        Shape { name: "The same as CSV", length: 20, targets: 1, is_csv: true },
        Shape { name: "One trace", length: usize::MAX, targets: 1, is_csv: false },
        Shape { name: "A nondeterministic model", length: 20, targets: 3, is_csv: false },
    ];

    impl Shape {
        /// Each state's labels and targets.
        fn edges(&self) -> Vec<Vec<(usize, usize)>> {
            let mut stream = Seed::new(1).stream();
            let mut of_state = |_| {
                let first = stream.below(LABELS);
                let label = |edge: usize| (first + edge % CHOICES) % LABELS;
                (0..CHOICES * self.targets)
                    .map(|edge| (label(edge), stream.below(STATES)))
                    .collect()
            };
            (0..STATES).map(&mut of_state).collect()
        }

        pub fn model(&self) -> String {
            let mut dot = "digraph {\nnode [shape=doublecircle];\n__start0 -> s0;\n".to_owned();
            for (source, edges) in self.edges().iter().enumerate() {
                for (label, target) in edges {
                    dot += &format!("s{source} -> s{target} [label=call{label}];\n");
                }
            }
            dot + "}\n"
        }

        pub fn log(&self, events: usize) -> String {
            let (edges, mut stream) = (self.edges(), Seed::new(2).stream());
            let mut text = if self.is_csv { "case,activity\n" } else { "" }.to_owned();
            let mut state = 0;
            for event in 0..events {
                let (label, target) = edges[state][stream.below(edges[state].len())];
                let is_last = (event + 1) % self.length == 0;
                state = if is_last { 0 } else { target };
                text += &match self.is_csv {
                    true => format!("order{},call{label}\n", event / self.length),
                    false => format!("call{label}{}", if is_last { '\n' } else { ' ' }),
                };
            }
            text
        }
    }
}

#[cfg(not(unix))]
fn main() {
    println!("This benchmark reads resource usage in the Unix way.");
}
