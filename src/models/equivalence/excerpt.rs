//! The part of the two models' joint run that is worth drawing.

/// Pairs of states and the first differences. It has the counterexample, or the end of a long
/// one; then the ways to further differences; then, if there are few pairs, the rest.
/// Steps on which the two agree and stay where they are, are left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Excerpt {
    pub nodes: Vec<Node>,
    pub arrows: Vec<Arrow>,
}

impl Excerpt {
    pub fn is_whole(&self) -> bool {
        self.nodes.iter().any(|node| node.is_initial) && self.nodes.iter().all(|n| !n.is_partial)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    pub states: [u32; 2],
    /// The same in each model's file, if the models come from files.
    pub in_files: Option<[FileStates; 2]>,
    pub is_initial: bool,
    /// Whether some of its steps are not drawn.
    pub is_partial: bool,
}

/// The states of a file that one state of the comparison stands for. Each list has the first few.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileStates {
    /// A shortest word to the place leads to these.
    pub names: Vec<String>,
    pub count: usize,
    /// Other words lead to these, and go on alike from there.
    pub other_names: Vec<String>,
    pub other_count: usize,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Arrow {
    pub source: usize,
    pub tip: Tip,
    /// None, if the two differ before any input.
    pub inputs: Vec<String>,
    /// Its number in the counterexample, from 1; or 0 if that is empty.
    pub step: Option<usize>,
}

/// An index into the excerpt's nodes, or into the comparison's differences.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tip {
    Node(usize),
    Difference(usize),
}
