//! Ranking with ties.

pub(super) struct Ranks {
    /// The smallest value has rank 1. Equal values share the mean of their places.
    pub ranks: Vec<f64>,
    /// The sum of t³ − t over groups of t equal values, by which tests correct their variance.
    pub ties: f64,
}

impl Ranks {
    pub fn of(values: &[f64]) -> Self {
        let mut order: Vec<usize> = (0..values.len()).collect();
        order.sort_unstable_by(|&a, &b| values[a].total_cmp(&values[b]));
        let (mut ranks, mut ties, mut before) = (vec![0.0; values.len()], 0.0, 0.0);
        for group in order.chunk_by(|&a, &b| values[a] == values[b]) {
            let size = group.len() as f64;
            group.iter().for_each(|&index| ranks[index] = before + (size + 1.0) / 2.0);
            ties += size * size * size - size;
            before += size;
        }
        Self { ranks, ties }
    }
}
