//! Which of the waiting experiments share the threads.

use std::collections::HashMap;

use crate::server::store::Waiting;

/// Each holds its systems in memory. The others stay queued.
pub(super) const MAX_RUNNING: usize = 16;

/// However many owners there are, so many places go to the smallest of all.
const FOR_THE_SMALLEST: usize = 2;

/// Owners take turns to name their oldest and their smallest. So a small experiment does not wait
/// behind large ones, nor a large one behind a stream of small ones. `waiting` is oldest first.
pub(super) fn admitted(waiting: &[Waiting]) -> Vec<Waiting> {
    let mut by_size: Vec<_> = waiting.iter().collect();
    by_size.sort_by_key(|it| it.total);
    let smallest = Vec::from_iter(by_size.iter().take(FOR_THE_SMALLEST).map(|it| it.id));
    let mut turns = HashMap::new();
    for order in [waiting.iter().collect(), by_size] {
        let mut places = HashMap::<_, usize>::new();
        for it in order {
            let place = places.entry(it.owner).or_default();
            turns
                .entry(it.id)
                .and_modify(|turn: &mut usize| *turn = (*turn).min(*place))
                .or_insert(*place);
            *place += 1;
        }
    }
    let mut chosen = waiting.to_vec();
    chosen.sort_by_key(|it| (!smallest.contains(&it.id), turns[&it.id]));
    chosen.truncate(MAX_RUNNING);
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neither_the_small_nor_the_old_nor_another_owner_waits_behind_a_crowd() {
        let waiting =
            |id, owner, total| Waiting { id, attempt: 0, owner: Some(owner), total, completed: 0 };
        let mut all = vec![waiting(1, 1, 9_000_000)];
        all.extend((2..500).map(|id| waiting(id, 1, 1000)));
        all.extend([waiting(500, 1, 10), waiting(501, 2, 9_000_000)]);
        let ids: Vec<_> = admitted(&all).iter().map(|it| it.id).collect();
        assert_eq!((&ids[..4], ids.len()), (&[500, 2, 1, 501][..], MAX_RUNNING));
        let mut all = Vec::from_iter((0..40).map(|id| waiting(id, id, 1_000_000)));
        all.push(waiting(40, 40, 2));
        assert!(admitted(&all).iter().any(|it| it.id == 40));
    }
}
