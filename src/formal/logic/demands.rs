//! What the conditions of a search demand of an unknown set.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::Value;

/// What is known of an unknown that is itself a set.
#[derive(Clone, Debug, Default)]
pub(super) struct Demands {
    pub members: BTreeSet<Value>,
    /// If it is a function: arguments that it has, each with the images that it may have.
    images: BTreeMap<Value, Arc<[Value]>>,
}

impl Demands {
    pub fn map(&mut self, argument: &Value, images: &Arc<[Value]>) {
        if let [only] = &images[..] {
            self.members.insert(Value::pair(argument.clone(), only.clone()));
        }
        let known = self.images.entry(argument.clone()).or_insert_with(|| images.clone());
        *known = known.iter().filter(|it| images.binary_search(it).is_ok()).cloned().collect();
    }

    pub fn of_function(&self) -> BTreeMap<Value, Arc<[Value]>> {
        let mut all = self.clone();
        self.members
            .iter()
            .flat_map(Value::parts)
            .for_each(|(argument, image)| all.map(argument, &[image.clone()].into()));
        all.images
    }
}
