//! The parts of a data set, as its preview and its page in the library show them.

use askama::Template;

use super::drawing::{Drawing, Focus, TraceStart, first_traces};
use super::wording::{self, counted, grouped};
use crate::models::automata::{Alphabet, TraceSet};
use crate::models::formats::{Content, LabelMap, Reading};

const LABELS_LISTED: usize = 50;

#[derive(Template)]
#[template(path = "data_set_parts.html")]
pub(super) struct DataSetView {
    /// Each part that it has, with its size in words.
    sizes: Vec<(&'static str, String)>,
    is_scored_on_shared: bool,
    /// An empty list is left out.
    unshared: Vec<LabelList>,
    /// A map for labels that look alike but are not matched. It is empty if there are none.
    pub suggested_map: String,
    reference: Option<Drawing>,
    /// Each set of traces has a heading, and its first ones.
    samples: Vec<(&'static str, Vec<TraceStart>)>,
}

/// The labels that one part has and another lacks.
struct LabelList {
    heading: &'static str,
    first: Vec<String>,
    count: usize,
}

impl LabelList {
    fn between(heading: &'static str, has: &Alphabet, lacks: &Alphabet) -> Self {
        let labels = Vec::from_iter(has.labels().filter(|label| lacks.symbol(label).is_none()));
        let first = labels.iter().take(LABELS_LISTED).map(|&label| label.to_owned()).collect();
        Self { heading, first, count: labels.len() }
    }
}

fn size_of_traces(set: &TraceSet) -> String {
    let traces = match set.negative.len() {
        0 => counted(set.positive.len(), "trace"),
        negative => {
            format!("{} positive and {} negative", grouped(set.positive.len()), grouped(negative))
        }
    };
    let events = counted(set.positive.events() + set.negative.events(), "event");
    format!("{traces}, {events}, {}", counted(set.alphabet.len(), "label"))
}

impl DataSetView {
    /// Gives `None` for a model. A log alone has just one part.
    pub fn of(reading: &Reading, focus: Focus) -> Option<Self> {
        let Content::Traces(traces) = &reading.content else { return None };
        let mut view = Self {
            sizes: vec![("Traces to mine", size_of_traces(traces))],
            is_scored_on_shared: false,
            unshared: Vec::new(),
            suggested_map: String::new(),
            reference: None,
            samples: vec![("The first positive traces to mine", first_traces(traces))],
        };
        let Some(parts) = &reading.data_set else { return Some(view) };
        let labels = &*traces.alphabet;
        view.is_scored_on_shared = !parts.labels.is_all();
        if let Some(reference) = &parts.reference {
            let size = [
                counted(reference.state_count(), "state"),
                counted(reference.transition_count(), "transition"),
                counted(reference.alphabet().len(), "label"),
            ];
            view.sizes.push(("Reference", size.join(", ")));
            view.unshared.extend([
                LabelList::between(
                    "In the traces, not the reference",
                    labels,
                    reference.alphabet(),
                ),
                LabelList::between(
                    "In the reference, not the traces",
                    reference.alphabet(),
                    labels,
                ),
            ]);
            view.suggested_map = LabelMap::suggest(labels, reference.alphabet());
            view.reference = Some(Drawing::reference(reference, focus));
        }
        if let Some(test) = &parts.test {
            view.sizes.push(("Test traces", size_of_traces(test)));
            let heading = "In the test traces, not those to mine";
            view.unshared.push(LabelList::between(heading, &test.alphabet, labels));
            view.samples.push(("The first positive test traces", first_traces(test)));
        }
        if let Some(chances) = &parts.solution {
            let size = format!("The true chances of {}", counted(chances.len(), "test trace"));
            view.sizes.push(("Solution", size));
        }
        view.unshared.retain(|list| list.count > 0);
        Some(view)
    }
}
