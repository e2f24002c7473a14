//! The CPU time and peak memory of reading large DOT files, as a user runs it.
//!
//! `cargo bench --bench large_dot`

#[cfg(unix)]
mod usage;

#[cfg(unix)]
fn main() -> Result<(), Box<dyn std::error::Error>> {
    const MOST_SECONDS: f64 = 1.0;
    const MOST_MEGABYTES: f64 = 200.0;
    const MOST_GROWTH: f64 = 15.0;

    let folder = tempfile::tempdir()?;
    let path = folder.path().join("model.dot");
    let shapes = [Shape::Mealy, Shape::Automaton, Shape::Tree];
    // The system reports the peak over all runs so far, so the small files go first.
    let mut measure = |megabytes: usize| {
        let measure_shape = |&shape: &Shape| {
            write(&path, shape, megabytes << 20)?;
            let (seconds, peak) = usage::of(&["inspect".as_ref(), path.as_ref()])?;
            println!("{shape:?}, {megabytes} MB: {seconds:.3} CPU s, {peak:.0} MB at peak so far");
            Ok((seconds, peak))
        };
        shapes.iter().map(measure_shape).collect::<Result<Vec<_>, Box<dyn std::error::Error>>>()
    };
    let [small, large] = [2, 20].map(&mut measure);
    let mut met = true;
    for ((shape, (small, _)), (large, peak)) in shapes.iter().zip(small?).zip(large?) {
        println!("{shape:?}: ten times the input takes {:.1} times as long", large / small);
        met &= large < MOST_SECONDS && peak < MOST_MEGABYTES && large / small < MOST_GROWTH;
    }
    if !met {
        let target = format!("{MOST_SECONDS} s, {MOST_MEGABYTES} MB and {MOST_GROWTH} times");
        return Err(format!("the target is under {target}").into());
    }
    Ok(())
}

#[cfg(unix)]
#[derive(Clone, Copy, Debug)]
enum Shape {
    /// Fifty inputs in each state.
    Mealy,
    /// Four transitions from each state, with thousands of labels.
    Automaton,
    /// A new state for each transition.
    Tree,
}

#[cfg(unix)]
fn write(path: &std::path::Path, shape: Shape, bytes: usize) -> std::io::Result<()> {
    use std::io::Write;

    let mut file = std::io::BufWriter::new(std::fs::File::create(path)?);
    file.write_all(b"digraph g {\n__start0 -> s0;\n")?;
    let (mut written, mut edge) = (0, 0usize);
    while written < bytes {
        let (source, label) = match shape {
            Shape::Mealy => (edge / 50, format!("in{} / out{}", edge % 50, edge % 7)),
            Shape::Automaton => (edge / 4, format!("call{}", edge % 5000)),
            Shape::Tree => (edge / 2, format!("call{}", edge % 2)),
        };
        let target = match shape {
            Shape::Tree => edge + 1,
            _ => edge.wrapping_mul(2_654_435_761) % (source + 2),
        };
        let mut lines = format!("s{source} -> s{target} [label=\"{label}\"];\n");
        if !matches!(shape, Shape::Mealy) && edge % 4 == 0 {
            lines += &format!("s{source} [shape=\"doublecircle\", label=\"{source}\"];\n");
        }
        file.write_all(lines.as_bytes())?;
        written += lines.len();
        edge += 1;
    }
    file.write_all(b"}\n")?;
    file.flush()
}

#[cfg(not(unix))]
fn main() {
    println!("This benchmark reads resource usage in the Unix way.");
}
