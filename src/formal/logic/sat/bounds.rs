//! How far a name is varied when the formulas do not limit it.

/// What a name ranges over when no equation or finite set says.
#[derive(Clone, Debug, Default)]
pub struct Bounds {
    /// Sorted.
    pub integers: Vec<i64>,
    /// Of a sequence.
    pub length: usize,
}
