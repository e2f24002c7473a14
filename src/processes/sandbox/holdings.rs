//! The files that a job holds: in its scratch folder, deleted but open or mapped, and in memory.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use nix::sys::statfs::{TMPFS_MAGIC, statfs};
use nix::unistd::Pid;

use super::mappings::{Inode, Ledger, Mapping, Output};
use super::procfs::Thread;
use super::{Confinement, MAX_SCRATCH_BYTES, MAX_SCRATCH_FILES};

/// Any process is hidden for a moment while it starts or ends.
const MAX_HIDDEN_CPU_TIME: Duration = Duration::from_millis(100);

/// What one look at a job has found.
pub(super) struct Held {
    /// Whether it has too many files or bytes. What cannot be counted is too much.
    pub is_overfull: bool,
    /// Its pages can hold data without being resident, so it counts in full.
    pub shared_memory: usize,
}

pub(super) struct Holdings<'a> {
    scratch: &'a Path,
    /// A job that is not confined may well run programs that are hidden from their user.
    is_confined: bool,
    /// Linux counts what is written through a mapping only if it is bound for a disk.
    is_in_memory: bool,
    /// The size of each file that the last look could measure.
    last_sizes: HashMap<Inode, u64>,
    /// It was read at the start of the last look.
    last_output: Output,
    deleted: Ledger,
    shared_memory: Ledger,
    /// The job's CPU time when nothing of it was last hidden.
    last_in_sight: Duration,
}

impl<'a> Holdings<'a> {
    pub fn new(scratch: &'a Path, confinement: Confinement) -> Self {
        Self {
            scratch,
            is_confined: confinement == Confinement::Full,
            is_in_memory: !statfs(scratch).is_ok_and(|it| it.filesystem_type() != TMPFS_MAGIC),
            last_sizes: HashMap::new(),
            last_output: Output::default(),
            deleted: Ledger::default(),
            shared_memory: Ledger::default(),
            last_in_sight: Duration::ZERO,
        }
    }

    /// A file loses its name and its descriptors before only a mapping is left. Looking in that
    /// order misses none that is on its way.
    pub fn look(&mut self, processes: &[Pid], cpu_time: Duration) -> Held {
        let threads = Vec::from_iter(processes.iter().copied().filter_map(Thread::of));
        let output = Output::of(&threads);
        let mut sizes = HashMap::new();
        let is_counted = measure_folder(self.scratch, &mut sizes).is_ok();
        let open = threads.iter().flat_map(|thread| self.deleted_but_open(thread));
        sizes.extend(open.map(|file| (file.ino(), file.len())));
        self.follow_mappings(&threads, &sizes);
        let bytes = sizes.values().copied().fold(self.deleted.bytes(), u64::saturating_add);
        let files = sizes.len() + self.deleted.files();
        self.last_sizes = sizes;
        self.last_output = output;
        if !self.is_confined || !threads.iter().any(Thread::is_hidden) {
            self.last_in_sight = cpu_time;
        }
        let is_hidden = cpu_time.saturating_sub(self.last_in_sight) > MAX_HIDDEN_CPU_TIME;
        Held {
            is_overfull: !is_counted
                || is_hidden
                || bytes > MAX_SCRATCH_BYTES as u64
                || files > MAX_SCRATCH_FILES,
            shared_memory: usize::try_from(self.shared_memory.bytes()).unwrap_or(usize::MAX),
        }
    }

    fn deleted_but_open(&self, thread: &Thread) -> impl Iterator<Item = Metadata> + use<> {
        // A runtime that is replaced while the job runs is not the job's doing.
        let program = Some(thread.program())
            .filter(|link| fs::read_link(link).is_ok_and(|path| path.starts_with(self.scratch)));
        let files = thread.open_files().chain(program).filter_map(|link| fs::metadata(link).ok());
        files.filter(|file| file.is_file() && file.nlink() == 0)
    }

    fn follow_mappings(&mut self, threads: &[Thread], measured: &HashMap<Inode, u64>) {
        let maps = Vec::from_iter(threads.iter().filter_map(|thread| thread.text("maps")));
        let mappings = maps.iter().flat_map(|text| text.lines()).filter_map(Mapping::parse);
        let (shared_memory, mut files): (Vec<_>, Vec<_>) =
            mappings.partition(Mapping::is_shared_memory);
        files.retain(|file| {
            Path::new(file.path).starts_with(self.scratch) && !measured.contains_key(&file.inode)
        });
        let output = || Output::of(threads).since(self.last_output);
        self.deleted.update(&files, &self.last_sizes, || {
            let Output { written, dirtied, touched } = output();
            let may_write_uncounted = self.is_in_memory && files.iter().any(|file| file.is_shared);
            written.max(dirtied).max(if may_write_uncounted { touched } else { 0 })
        });
        // Forked processes touch many pages, which would all be taken for shared ones.
        let touched = || if self.is_confined { output().touched } else { 0 };
        self.shared_memory.update(&shared_memory, &HashMap::new(), touched);
    }
}

/// Adds all that is below `folder`. It stops once that is more than a job may have.
fn measure_folder(folder: &Path, sizes: &mut HashMap<Inode, u64>) -> io::Result<()> {
    let mut folders = vec![folder.to_owned()];
    let mut names = 0;
    while let Some(folder) = folders.pop() {
        for entry in unless_gone(fs::read_dir(folder))?.into_iter().flatten().flatten() {
            names += 1;
            if names > MAX_SCRATCH_FILES {
                return Err(ErrorKind::QuotaExceeded.into());
            }
            let Some(found) = unless_gone(entry.metadata())? else { continue };
            sizes.insert(found.ino(), if found.is_dir() { 0 } else { found.len() });
            folders.extend(found.is_dir().then(|| entry.path()));
        }
    }
    Ok(())
}

/// The job deletes files while they are counted.
fn unless_gone<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}
