//! Making one library item from the files of a data set, and taking one apart again.

use super::library::name_of;
use super::{App, Candidate, Item, Lane, Result};
use crate::base::archive::{MAX_UNPACKED_BYTES, NamedFile};
use crate::base::diagnostic::Diagnostic;
use crate::benchmark::experiment::Supplied;
use crate::models::formats::{
    DataSetFiles, Inspection, ReadOptions, Reading, ScoredLabels, Target, size_text,
};
use crate::server::store::NewItem;

/// A data set that has been read, and not yet saved.
pub struct ReadDataSet {
    pub reading: Reading,
    item: NewItem,
    labels: ScoredLabels,
}

impl ReadDataSet {
    /// It is heavy work. An error's field is the part at fault.
    pub fn of(files: &DataSetFiles) -> std::result::Result<Self, Diagnostic> {
        let Some(traces) = &files.traces else {
            return Err(Diagnostic::new("choose the traces to mine").in_field("traces"));
        };
        let reading = files.read_within(&ReadOptions::default().for_server())?;
        let json = reading.write(Target::Json)?;
        if json.len() > MAX_UNPACKED_BYTES {
            let limit = size_text(MAX_UNPACKED_BYTES);
            let message = format!("with all its parts, the data set takes more than {limit}");
            return Err(Diagnostic::new(message).in_field("traces"));
        }
        let inspection = Inspection::of(&reading);
        let item = NewItem { name: name_of(&traces.path), inspection, json };
        Ok(Self { reading, item, labels: files.labels })
    }

    /// Fails if it is to be scored on shared labels, and no experiment could do that.
    pub fn check_labels(&self) -> std::result::Result<(), Diagnostic> {
        if self.labels.is_all() {
            return Ok(());
        }
        let loaded = Supplied::from_json(&self.item.name, &self.item.json);
        loaded.map(drop).map_err(|error| error.in_field("labels"))
    }
}

impl App {
    /// Without a `name`, the item has that of its file of traces.
    pub async fn add_data_set(&self, files: DataSetFiles, name: &str) -> Result<Item> {
        self.writer()?;
        let read = move || {
            let data_set = ReadDataSet::of(&files)?;
            data_set.check_labels().map(|()| data_set.item)
        };
        let item = self.compute_in(Lane::Files, read).await??;
        let candidate = Candidate { path: item.name.clone(), item: Ok(item) };
        Ok(self.import(vec![candidate], name).await?.remove(0).item?)
    }

    /// Files from which a log or a data set can be made again.
    pub async fn files_of_data_set(&self, item: &Item) -> Result<DataSetFiles> {
        let json = self.json_of(item).await?;
        let name = item.name.clone();
        if item.is_data_set() {
            return Ok(self.compute(move || DataSetFiles::of_document(&json)).await??);
        } else if item.kind() != "traces" {
            return Err(
                Diagnostic::new("a data set starts from traces, and this is a model").into()
            );
        }
        Ok(DataSetFiles { traces: Some(NamedFile::new(name, json)), ..DataSetFiles::default() })
    }
}
