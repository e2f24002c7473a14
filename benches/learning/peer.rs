//! Running AALpy on our machines.

use std::process::{Command, Stdio};
use std::{env, fs};

use minerbench::internals::learning::Reference;
use tempfile::NamedTempFile;

use crate::runs::Result;

/// The number that a script prints, given `arguments` and then a file for each of `machines`.
pub fn figure(script: &str, arguments: &[&str], machines: &[&Reference]) -> Result<f64> {
    let python =
        env::var("MINERBENCH_PEERS").or(Err("MINERBENCH_PEERS must name a Python with AALpy"))?;
    let mut files = Vec::new();
    for machine in machines {
        let file = NamedTempFile::new()?;
        fs::write(&file, plain_dot(machine))?;
        files.push(file);
    }
    let output = Command::new(python)
        .args(["-c", script])
        .args(arguments)
        .args(files.iter().map(NamedTempFile::path))
        .stderr(Stdio::inherit())
        .output()?;
    Ok(String::from_utf8(output.stdout)?.trim().parse().or(Err("AALpy failed"))?)
}

/// AALpy cannot read the originals.
fn plain_dot(reference: &Reference) -> String {
    let plain = |label: &str| label.replace(|c: char| !c.is_alphanumeric(), "_");
    let machine = reference.machine();
    let outputs = reference.black_box(0).outputs;
    let mut states = String::new();
    let mut edges = String::new();
    for state in 0..machine.state_count() {
        states += &format!("s{state} [label=\"s{state}\"];\n");
        for input in machine.inputs() {
            let (target, output) = machine.step(state, input);
            let input = plain(reference.inputs().label(input));
            let output = plain(&outputs.shown(output));
            edges += &format!("s{state} -> s{target} [label=\"i{input}/{output}\"];\n");
        }
    }
    format!("digraph g {{\n{states}{edges}__start0 -> s0;\n}}\n")
}
