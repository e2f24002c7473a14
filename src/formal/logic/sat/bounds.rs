//! How far a name is varied when the formulas do not limit it.

/// What a name ranges over when no equation or finite set says.
#[derive(Clone, Debug, Default)]
pub struct Bounds {
    /// The integers that are tried, in ascending order.
    pub integers: Vec<i64>,
    /// The greatest length that is tried for a sequence.
    pub length: usize,
}
