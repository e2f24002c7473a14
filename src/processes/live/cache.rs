//! The queries of a live system on disk: a line that names the system, then a line for each query.

use std::collections::VecDeque;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{Diagnostic, quoted};
use crate::learning::{Journal, LearnError, Output, Outputs, Teacher};
use crate::models::automata::{Alphabet, Symbol};

const FORMAT: &str = "minerbench-queries";
/// How every version starts.
const OPENING: &[u8] = br#"{"format":"minerbench-queries","#;
const VERSION: u64 = 1;
/// A written line survives a kill at once. To survive a power cut it must also be synced.
const SYNC_EVERY: Duration = Duration::from_secs(1);

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
    system: String,
    inputs: Vec<String>,
}

/// An outage is noticed within so many queries, since each that starts as an earlier one shows it.
const LATEST_QUERIES: usize = 100;

/// Each input with its output.
type Query = Vec<(String, Option<String>)>;

/// It is locked for as long as it is open.
pub(super) struct Cache {
    path: PathBuf,
    file: File,
    synced: Instant,
    /// The length of the file before this run's queries.
    earlier_length: u64,
    /// The earlier runs' lines that this run has cut short, each with its place.
    originals: Vec<(u64, Vec<u8>)>,
    /// The places of this run's latest queries.
    latest: VecDeque<u64>,
}

impl Cache {
    /// Makes the file if it is missing or empty. A file that is refused is left as it is.
    pub fn open(path: &Path, system: &str, inputs: &Alphabet) -> Result<Self, Diagnostic> {
        let refuse = |cause: String| Diagnostic::new(cause).in_file(path.display());
        let failed = |error: io::Error| refuse(format!("cannot use it as a cache: {error}"));
        path.parent().map_or(Ok(()), std::fs::create_dir_all).map_err(failed)?;
        let file = File::options().read(true).write(true).create(true).truncate(false).open(path);
        let file = file.map_err(failed)?;
        file.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => refuse("another run is using this cache".to_owned()),
            TryLockError::Error(error) => failed(error),
        })?;
        let mut reader = BufReader::new(&file);
        let mut line = Vec::new();
        reader.by_ref().take(OPENING.len() as u64).read_to_end(&mut line).map_err(failed)?;
        if !OPENING.starts_with(&line) {
            return Err(refuse("this is no cache of queries; choose another file".to_owned()));
        }
        reader.read_until(b'\n', &mut line).map_err(failed)?;
        let mut cache = Self {
            path: path.to_owned(),
            file,
            synced: Instant::now(),
            earlier_length: 0,
            originals: Vec::new(),
            latest: VecDeque::new(),
        };
        if line.ends_with(b"\n") {
            check_header(&line, system, inputs).map_err(|cause| refuse(cause).on_line(1))?;
        } else {
            let format = FORMAT.to_owned();
            let inputs = inputs.labels().map(String::from).collect();
            let header = Header { format, version: VERSION, system: system.to_owned(), inputs };
            cache.file.set_len(0).and_then(|()| cache.file.rewind()).map_err(failed)?;
            cache.append(&header).map_err(failed)?;
        }
        Ok(cache)
    }

    /// Tells the teacher the stored queries, and stores its new ones. Gives how many were stored.
    pub fn attach(mut self, teacher: &mut Teacher) -> Result<u64, LearnError> {
        let count = self.recall(teacher)?;
        let inputs = teacher.inputs().clone();
        let outputs = teacher.outputs().clone();
        teacher.keep_journal(Attached { cache: self, inputs, outputs });
        Ok(count)
    }

    fn recall(&mut self, teacher: &mut Teacher) -> Result<u64, LearnError> {
        let fault = |cause: String| Diagnostic::new(cause).in_file(self.path.display());
        let unavailable = |fault: Diagnostic| LearnError::Unavailable(fault.to_string());
        let failed = |error: io::Error| unavailable(fault(format!("cannot read it: {error}")));
        let mut reader = BufReader::new(&self.file);
        let mut line = Vec::new();
        let whole = reader.rewind().and_then(|()| reader.skip_until(b'\n'));
        let mut whole = whole.map_err(failed)?;
        let mut count = 0;
        while reader.read_until(b'\n', &mut line).map_err(failed)? > 0 && line.ends_with(b"\n") {
            recall_line(&line, teacher).map_err(|error| match error {
                LearnError::Exhausted(_) => error,
                damage => {
                    let cause = format!("{damage}; remove the line, or use another cache");
                    unavailable(fault(cause).on_line(count + 2))
                }
            })?;
            (whole, count) = (whole + line.len(), count + 1);
            line.clear();
        }
        // A line without its end was being written when a run was stopped.
        self.file.set_len(whole as u64).map_err(failed)?;
        self.earlier_length = whole as u64;
        Ok(count as u64)
    }

    /// Cuts each query that starts with `inputs` before the last of them. Spaces take the place of
    /// what is cut, so that the file keeps its length and is whole whenever a run is stopped.
    fn cut_before_last(&mut self, inputs: &[String]) -> io::Result<()> {
        let mut reader = BufReader::new(&self.file);
        reader.rewind()?;
        let mut start = reader.skip_until(b'\n')?;
        let mut replacements = Vec::new();
        for line in reader.split(b'\n') {
            let line = line?;
            let query: Query = serde_json::from_slice(&line)?;
            if query.iter().map(|(input, _)| input).take(inputs.len()).eq(inputs) {
                let mut shorter = serde_json::to_vec(&query[..inputs.len() - 1])?;
                shorter.resize(line.len(), b' ');
                replacements.push((start as u64, shorter));
                if (start as u64) < self.earlier_length {
                    self.originals.push((start as u64, line.clone()));
                }
            }
            start += line.len() + 1;
        }
        self.overwrite(replacements.into_iter())
    }

    fn overwrite(&mut self, lines: impl Iterator<Item = (u64, Vec<u8>)>) -> io::Result<()> {
        for (start, line) in lines {
            self.file.seek(SeekFrom::Start(start))?;
            self.file.write_all(&line)?;
        }
        // The right answer must not reach the disk before the wrong one has left it.
        self.file.sync_data()
    }

    fn drop_latest(&mut self) -> io::Result<()> {
        let oldest = std::mem::take(&mut self.latest).pop_front();
        oldest.map_or(Ok(()), |start| self.file.set_len(start))
    }

    /// Gives earlier runs their answers back, and drops this run's queries.
    fn restore(&mut self, may_be_outage: bool) -> io::Result<()> {
        self.drop_latest()?;
        // An outage must not cost all the work before it.
        if !may_be_outage {
            self.file.set_len(self.earlier_length)?;
        }
        // A line that was cut twice gets its first form last.
        let originals = std::mem::take(&mut self.originals);
        self.overwrite(originals.into_iter().rev())
    }

    fn add_query(&mut self, query: &Query) -> io::Result<()> {
        if self.latest.len() == LATEST_QUERIES {
            self.latest.pop_front();
        }
        self.latest.push_back(self.file.seek(SeekFrom::End(0))?);
        self.append(query)
    }

    fn append(&mut self, value: &impl Serialize) -> io::Result<()> {
        let mut line = serde_json::to_vec(value)?;
        line.push(b'\n');
        self.file.write_all(&line)?;
        if self.synced.elapsed() >= SYNC_EVERY {
            self.file.sync_data()?;
            self.synced = Instant::now();
        }
        Ok(())
    }
}

/// A cache that knows how its teacher numbers the labels.
struct Attached {
    cache: Cache,
    inputs: Arc<Alphabet>,
    outputs: Outputs,
}

impl Attached {
    fn failure(&self, word: &[Symbol], error: &io::Error) -> LearnError {
        let cause = format!("cannot write to {}: {error}", self.cache.path.display());
        LearnError::System { cause, query: self.inputs.spell(word) }
    }
}

impl Journal for Attached {
    fn record(&mut self, word: &[Symbol], answers: &[Output]) -> Result<(), LearnError> {
        let answers = answers.iter().map(|&answer| self.outputs.label(answer));
        let query: Query = self.inputs.spell(word).into_iter().zip(answers).collect();
        self.cache.add_query(&query).map_err(|error| self.failure(word, &error))
    }

    fn retract(&mut self, word: &[Symbol]) -> Result<(), LearnError> {
        self.cache.cut_before_last(&self.inputs.spell(word)).map_err(|it| self.failure(word, &it))
    }

    fn drop_latest(&mut self, query: &[Symbol]) -> Result<(), LearnError> {
        self.cache.drop_latest().map_err(|error| self.failure(query, &error))
    }

    fn restore_earlier(&mut self, query: &[Symbol]) -> Result<(), LearnError> {
        // A vote runs its query from a reset, so an outage shows at the first input.
        self.cache.restore(query.len() == 1).map_err(|error| self.failure(query, &error))
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        _ = self.file.sync_data();
    }
}

/// The system may have gained inputs since, but not lost any.
fn check_header(line: &[u8], system: &str, inputs: &Alphabet) -> Result<(), String> {
    let damaged = |_| "the line is damaged".to_owned();
    let header: serde_json::Value = serde_json::from_slice(line).map_err(damaged)?;
    if header["version"] != VERSION {
        return Err(format!("this cache is not of version {VERSION}, the one that can be read"));
    }
    let header: Header = serde_json::from_value(header).map_err(damaged)?;
    let difference = match header.inputs.iter().find(|input| inputs.symbol(input).is_none()) {
        _ if header.system != system => {
            format!("{}, and not {}", quoted(&header.system), quoted(system))
        }
        Some(input) => format!("one with the input {}", quoted(input)),
        None => return Ok(()),
    };
    Err(format!("this cache is of another system: {difference}; choose another file"))
}

fn recall_line(line: &[u8], teacher: &mut Teacher) -> Result<(), LearnError> {
    let query: Query = serde_json::from_slice(line)
        .map_err(|_| LearnError::Unavailable("the query is damaged".to_owned()))?;
    let mut word = Vec::new();
    let mut outputs = Vec::new();
    for (input, output) in query {
        let unknown = || format!("the system has no input {}", quoted(&input));
        word.push(
            teacher.inputs().symbol(&input).ok_or_else(|| LearnError::Unavailable(unknown()))?,
        );
        outputs.push(output.map_or(Output::NONE, |label| teacher.outputs().intern(&label)));
    }
    teacher.recall(&word, &outputs)
}
