//! Which of the unfinished jobs are loaded, and so share the threads.

use std::collections::HashMap;

use crate::server::store::JobRow;

/// So many jobs are loaded at once, each with its inputs in memory. The others stay queued.
const MAX_ADMITTED: usize = 16;

/// However many owners there are, so many places go to the smallest of all.
const FOR_THE_SMALLEST: usize = 2;

/// Owners take turns to name their oldest and their smallest job of each kind. So a small job does
/// not wait behind large ones, nor a large one behind a stream of small ones, nor one kind behind
/// another. `unfinished` is oldest first.
pub(super) fn admitted(unfinished: &[JobRow]) -> Vec<JobRow> {
    let by_age = Vec::from_iter(0..unfinished.len());
    let mut by_size = by_age.clone();
    by_size.sort_by_key(|&index| unfinished[index].total);
    let mut turns = vec![usize::MAX; unfinished.len()];
    for order in [&by_age, &by_size] {
        let mut named = HashMap::<_, usize>::new();
        for &index in order {
            let JobRow { owner, job, .. } = unfinished[index];
            let earlier = named.entry((owner, job.kind)).or_default();
            turns[index] = turns[index].min(*earlier);
            *earlier += 1;
        }
    }
    by_size.truncate(FOR_THE_SMALLEST);
    let mut chosen = by_age;
    chosen.sort_by_key(|index| (!by_size.contains(index), turns[*index]));
    chosen.iter().take(MAX_ADMITTED).map(|&index| unfinished[index]).collect()
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::server::store::{JobId, JobKind, Status};

    pub fn experiment(id: i64, owner: i64, total: u64) -> JobRow {
        JobRow {
            job: JobId::new(JobKind::Experiments, id),
            attempt: 0,
            owner: Some(owner),
            is_published: false,
            status: Status::Queued,
            total,
            completed: 0,
            crashes: 0,
            created_at: jiff::Timestamp::UNIX_EPOCH,
        }
    }

    fn admitted_ids(unfinished: &[JobRow]) -> Vec<i64> {
        admitted(unfinished).iter().map(|row| row.job.id).collect()
    }

    #[test]
    fn neither_the_small_nor_the_old_nor_another_owner_waits_behind_a_crowd() {
        let mut all = vec![experiment(1, 1, 9_000_000)];
        all.extend((2..500).map(|id| experiment(id, 1, 1000)));
        all.extend([experiment(500, 1, 10), experiment(501, 2, 9_000_000)]);
        let ids = admitted_ids(&all);
        assert_eq!((&ids[..4], ids.len()), (&[500, 2, 1, 501][..], MAX_ADMITTED));
        let mut all = Vec::from_iter((0..40).map(|id| experiment(id, id, 1_000_000)));
        all.push(experiment(40, 40, 2));
        assert!(admitted_ids(&all).contains(&40));
    }

    #[test]
    fn one_kind_does_not_wait_behind_a_crowd_of_another() {
        let cover = |id| JobRow { job: JobId::new(JobKind::Covers, id), ..experiment(id, 1, 1) };
        let mut all = Vec::from_iter((0..40).map(cover));
        all.push(experiment(40, 1, 1000));
        assert!(admitted_ids(&all).contains(&40));
    }
}
