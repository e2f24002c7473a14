//! A mined model with what makes it readable: its outline, and the commonest variants of its log.

use std::borrow::Cow;

use super::quick::{self, Mined, budget, too_large};
use super::sources::Named;
use super::upload::Upload;
use crate::base::archive::NamedFile;
use crate::base::diagnostic::{Diagnostic, counted};
use crate::benchmark::report::figures::percentage;
use crate::mining::checking::{TraceGroup, commonest_variants};
use crate::mining::conformance::{Outline, WHOLE};
use crate::models::automata::TraceSet;
use crate::models::formats::{Reading, Target};
use crate::processes::external::External;

const VARIANTS_SHOWN: usize = 10;
/// Its states stand for the latest label, so a few transitions cover many traces.
const COARSE_MINER: &str = "markov:order=1";
/// The field of a kept upload that has the model.
const KEPT_MODEL: &str = "kept-model";

pub(super) struct Readable {
    pub log_name: String,
    pub mined: Mined,
    /// Why this miner was used, if nobody chose one and it is not the usual one. Else it is empty.
    pub choice: String,
    /// It is `None` if counting passed a limit.
    pub outline: Option<Outline>,
    /// The distinct traces of the log.
    pub variant_count: usize,
    pub commonest: Vec<TraceGroup>,
}

impl Readable {
    /// With no miner named it takes the usual one, unless a coarser one can show far more of the log.
    pub fn mine(
        log: Named<TraceSet>,
        miner: &str,
        own: &[External],
        keep: Option<u8>,
    ) -> Result<Self, Diagnostic> {
        let reading = &log.1;
        let mined = quick::mine(reading, miner, own)?;
        let share_shown = |mined: &Mined| outline(mined, reading, None).ok()?.share();
        if miner.trim().is_empty()
            && mined.machine.is_none()
            && let Some(usual) = share_shown(&mined).filter(|&share| share < 0.5)
            && let Ok(coarse) = quick::mine(reading, COARSE_MINER, own)
            && share_shown(&coarse) > Some(2.0 * usual)
        {
            let choice = format!(
                "The first choice, {}, gives {}, and a readable part of those accepts only {} of \
                 the traces. So this is the coarser {COARSE_MINER}. Name a miner to choose yourself.",
                mined.miner,
                counted(mined.model.state_count(), "state"),
                percentage(&Some(usual))
            );
            return Self::new(log, coarse, choice, keep);
        }
        Self::new(log, mined, String::new(), keep)
    }

    /// Reads back what [`Readable::to_keep`] gave.
    pub fn of_kept(
        log: Named<TraceSet>,
        kept: &Upload,
        keep: Option<u8>,
    ) -> Result<Self, Diagnostic> {
        let reading = kept.read(KEPT_MODEL, "", Ok)?;
        let machine = reading.content.as_mealy().map(Cow::into_owned);
        let model = reading.into_model_of(&log.1.content.alphabet)?;
        let automaton = model.against_log(&log.1.content.alphabet).automaton().into_owned();
        let miner = kept.fields.get("miner").to_owned();
        let mut mined = Mined::new(miner, automaton, &log.1)?;
        mined.weights = model.weights().cloned();
        mined.machine = machine;
        mined.pseudocode = kept.fields.all("pseudocode").next().map(String::from);
        mined.notes = kept.fields.all("note").map(String::from).collect();
        Self::new(log, mined, kept.fields.get("choice").to_owned(), keep)
    }

    /// All that it takes to show the model again without mining.
    pub fn to_keep(&self) -> Result<Upload, Diagnostic> {
        let mut kept = Upload::default();
        kept.add_file(KEPT_MODEL, NamedFile::new("model.json", self.mined.write(Target::Json)?));
        kept.fields.add("miner", &self.mined.miner);
        kept.fields.add("choice", &self.choice);
        if let Some(pseudocode) = &self.mined.pseudocode {
            kept.fields.add("pseudocode", pseudocode);
        }
        for note in &self.mined.notes {
            kept.fields.add("note", note);
        }
        Ok(kept)
    }

    fn new(
        (log_name, log): Named<TraceSet>,
        mut mined: Mined,
        choice: String,
        keep: Option<u8>,
    ) -> Result<Self, Diagnostic> {
        let (variant_count, commonest) =
            commonest_variants(&log.content, &log.origins.positive, VARIANTS_SHOWN, &budget())
                .map_err(too_large)?;
        // The model is worth having even without its counts.
        let outline = outline(&mined, &log, keep)
            .map_err(|error| mined.warnings.push(format!("there are no counts: {}", error.message)))
            .ok();
        Ok(Self { log_name, mined, choice, outline, variant_count, commonest })
    }
}

fn outline(
    mined: &Mined,
    log: &Reading<TraceSet>,
    keep: Option<u8>,
) -> Result<Outline, Diagnostic> {
    let TraceSet { positive, alphabet, .. } = &log.content;
    // Long runs of a machine share few transitions, so a cut that nobody asked for would keep none.
    let keep = keep.or(mined.machine.as_ref().map(|_| WHOLE));
    Outline::new(&mined.model, positive, alphabet, keep, &budget()).map_err(too_large)
}
