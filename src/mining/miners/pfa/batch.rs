//! Traces arranged so that a pass over them visits each common prefix once.

/// The labels of a trace, numbered from 1, and then [`END`].
pub(super) type Trace<'a> = &'a [u32];

/// The label that ends every trace.
pub(super) const END: usize = 0;

/// A distinct trace of a batch.
pub(super) struct Variant<'a> {
    pub trace: Trace<'a>,
    /// How often it occurs.
    pub copies: f32,
    /// The length of the prefix that it shares with the variant before it.
    pub shared: usize,
}

/// Distinct traces in lexicographic order.
pub(super) struct Batch<'a> {
    pub variants: Vec<Variant<'a>>,
    /// The number of traces, with their copies.
    pub traces: usize,
    /// The length of the longest trace.
    pub longest: usize,
}

impl<'a> Batch<'a> {
    pub fn new(traces: &[Trace<'a>]) -> Self {
        let mut sorted = traces.to_vec();
        sorted.sort_unstable();
        let mut previous: Trace = &[];
        let variants = sorted.chunk_by(|a, b| a == b).map(|copies| {
            let trace = copies[0];
            let shared = trace.iter().zip(previous).take_while(|(a, b)| a == b).count();
            previous = trace;
            Variant { trace, copies: copies.len() as f32, shared }
        });
        let longest = traces.iter().map(|trace| trace.len()).max().unwrap_or(0);
        Self { variants: variants.collect(), traces: traces.len(), longest }
    }

    /// Cuts the traces into batches of about equal size, each of at least `size` if there are so
    /// many.
    pub fn several(traces: &[Trace<'a>], size: usize) -> Vec<Self> {
        let count = (traces.len() / size).max(1);
        let bound = |number: usize| number * traces.len() / count;
        (0..count).map(|number| Self::new(&traces[bound(number)..bound(number + 1)])).collect()
    }
}
