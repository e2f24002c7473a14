//! Files that a job holds only by mapping them: deleted ones, and shared memory.
//!
//! One mapped page keeps a whole file, and Linux tells its size to no ordinary user. But such a
//! file cannot be opened again, so it has at most what it had when it was last seen, what the job
//! has written since, and what its mappings reach.

use std::collections::HashMap;

use super::procfs::{Status, Thread, number_after, page_size};

pub(super) type Inode = u64;

/// A line of a process's `maps`, for a file that has no name any more.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Mapping<'a> {
    pub inode: Inode,
    /// The offset in the file at which it ends.
    pub reach: u64,
    pub is_shared: bool,
    /// The one that the file had.
    pub path: &'a str,
}

impl<'a> Mapping<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let hexadecimal = |text| u64::from_str_radix(text, 16).ok();
        let mut fields = line.strip_suffix(" (deleted)")?.splitn(6, ' ');
        let (start, end) = fields.next()?.split_once('-')?;
        let is_shared = fields.next()?.ends_with('s');
        let offset = hexadecimal(fields.next()?)?;
        let inode = fields.nth(1)?.parse().ok()?;
        let reach = offset.saturating_add(hexadecimal(end)? - hexadecimal(start)?);
        Some(Self { inode, reach, is_shared, path: fields.next()?.trim_start() })
    }

    pub fn is_shared_memory(&self) -> bool {
        self.path == "/dev/zero"
    }
}

/// The bytes that a job has put anywhere, by each way to count them.
#[derive(Clone, Copy, Default)]
pub(super) struct Output {
    /// Passed to `write` and its like.
    pub written: u64,
    /// Bound for a disk, also through a mapping.
    pub dirtied: u64,
    /// In the pages that it has touched for the first time.
    pub touched: u64,
}

impl Output {
    pub fn of(processes: &[Thread]) -> Self {
        let mut output = Self::default();
        for process in processes {
            let counts = process.text("io").unwrap_or_default();
            output.written += number_after("wchar:", &counts).unwrap_or(0);
            output.dirtied += number_after("write_bytes:", &counts).unwrap_or(0);
            let status = Status::parse(&process.text("stat").unwrap_or_default());
            output.touched += ((status.field(10) + status.field(12)) * page_size()) as u64;
        }
        output
    }

    pub fn since(self, earlier: Self) -> Self {
        Self {
            written: self.written.saturating_sub(earlier.written),
            dirtied: self.dirtied.saturating_sub(earlier.dirtied),
            touched: self.touched.saturating_sub(earlier.touched),
        }
    }
}

/// The most that such files may hold, from one look at the job to the next.
#[derive(Default)]
pub(super) struct Ledger(Vec<Batch>);

/// Files that went out of sight between the same two looks.
struct Batch {
    files: HashMap<Inode, Unseen>,
    /// What the job wrote between those looks. Any of the files may have it.
    written: u64,
}

struct Unseen {
    last_size: u64,
    furthest_reach: u64,
}

impl Ledger {
    /// `mappings` are all that there are now. `last_sizes` are from the look before, and `written`
    /// gives what the job has written since then.
    pub fn update(
        &mut self,
        mappings: &[Mapping],
        last_sizes: &HashMap<Inode, u64>,
        written: impl FnOnce() -> u64,
    ) {
        let mut reaches = HashMap::new();
        for mapping in mappings {
            let reach = reaches.entry(mapping.inode).or_insert(0);
            *reach = mapping.reach.max(*reach);
        }
        for batch in &mut self.0 {
            batch.files.retain(|inode, file| {
                let reach = reaches.remove(inode);
                file.furthest_reach = file.furthest_reach.max(reach.unwrap_or(0));
                reach.is_some()
            });
        }
        self.0.retain(|batch| !batch.files.is_empty());
        if !reaches.is_empty() {
            let unseen = |(inode, furthest_reach)| {
                let last_size = last_sizes.get(&inode).copied().unwrap_or(0);
                (inode, Unseen { last_size, furthest_reach })
            };
            let files = reaches.into_iter().map(unseen).collect();
            self.0.push(Batch { files, written: written() });
        }
    }

    pub fn bytes(&self) -> u64 {
        let of_batch = |batch: &Batch| {
            let sum = |size: fn(&Unseen) -> u64| {
                batch.files.values().map(size).fold(0, u64::saturating_add)
            };
            let filled = sum(|file| file.last_size).saturating_add(batch.written);
            filled.max(sum(|file| file.last_size.max(file.furthest_reach)))
        };
        self.0.iter().map(of_batch).fold(0, u64::saturating_add)
    }

    pub fn files(&self) -> usize {
        self.0.iter().map(|batch| batch.files.len()).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_gives_how_far_it_reaches_into_a_deleted_file() {
        let line = "7f00a000-7f00c000 rw-s 00001000 fe:00 77        /tmp/a b (deleted)";
        let expected = Mapping { inode: 77, reach: 0x3000, is_shared: true, path: "/tmp/a b" };
        assert_eq!(Mapping::parse(line), Some(expected));
        assert_eq!(Mapping::parse(line.trim_end_matches(" (deleted)")), None);
    }

    #[test]
    fn a_file_counts_with_all_that_it_may_have_until_its_last_mapping_is_gone() {
        let mapped = |inode, reach| Mapping { inode, reach, is_shared: false, path: "" };
        let mut ledger = Ledger::default();
        ledger.update(&[mapped(1, 10)], &HashMap::from([(1, 500), (9, 7000)]), || 40);
        assert_eq!(ledger.bytes(), 540);
        ledger.update(&[mapped(1, 10), mapped(2, 300), mapped(2, 100)], &HashMap::new(), || 5);
        assert_eq!((ledger.bytes(), ledger.files()), (840, 2));
        ledger.update(&[mapped(2, 100)], &HashMap::new(), || 9000);
        assert_eq!((ledger.bytes(), ledger.files()), (300, 1));
    }
}
