//! Calls with an argument, whose value decides a branch of their body.

use std::ops::Range;

use crate::base::random::Stream;
use crate::models::grammar::{Block, BlockId, Structure};

/// The steps that a body runs for some of an argument's values.
pub(super) struct Case {
    pub values: Range<u32>,
    pub steps: Vec<BlockId>,
}

/// The first Alt or Opt among a body's steps gives each of its branches an interval of the values.
/// Without one, the call has one case, for an interval drawn at random.
pub(super) fn cases(
    structure: &Structure,
    body: Option<BlockId>,
    values: u32,
    stream: &mut Stream,
) -> Vec<Case> {
    let steps = match body.map(|body| structure.block(body)) {
        Some(Block::List(steps)) => steps.clone(),
        _ => Vec::from_iter(body),
    };
    let branches_of = |step: BlockId| match structure.block(step) {
        Block::Alt(branches) if branches.len() <= values as usize => {
            Some(branches.iter().copied().map(Some).collect())
        }
        Block::Opt(child) => Some(vec![Some(*child), None]),
        _ => None,
    };
    let Some((place, branches)) =
        (steps.iter().enumerate()).find_map(|(place, &step)| Some((place, branches_of(step)?)))
    else {
        let [a, b] = [(); 2].map(|()| stream.below(values as usize) as u32);
        return vec![Case { values: a.min(b)..a.max(b) + 1, steps: Vec::from_iter(body) }];
    };
    let (mut free, mut bounds): (Vec<u32>, _) = ((1..values).collect(), vec![0, values]);
    for _ in 1..branches.len() {
        bounds.push(free.swap_remove(stream.below(free.len())));
    }
    bounds.sort_unstable();
    let case = |(branch, bounds): (Option<BlockId>, &[u32])| Case {
        values: bounds[0]..bounds[1],
        steps: [&steps[..place], branch.as_slice(), &steps[place + 1..]].concat(),
    };
    branches.into_iter().zip(bounds.windows(2)).map(case).collect()
}
