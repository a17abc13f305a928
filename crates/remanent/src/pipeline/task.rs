//! A named piece of work on one user's facts.

use std::sync::Arc;
use std::time::Duration;

use super::{Attempt, Finished, QueuedMessage, stock};
use crate::config::OperationKind;
use crate::model::Result;

/// What a task does. The stock ones are in [`stock`], and a customised workflow is another.
pub(crate) trait Procedure: Send + Sync {
    /// `messages` are those to consolidate, and are empty for other kinds of task.
    fn run(&self, attempt: Attempt<'_>, messages: Vec<QueuedMessage>) -> Result<Finished>;
}

#[derive(Clone)]
pub(crate) struct Task {
    /// Also the key of its entry in a user's queue, and so stored format.
    pub name: String,
    pub kind: OperationKind,
    pub interval: Duration,
    /// Whether it calls an LLM or a caller's own code.
    pub is_slow: bool,
    pub procedure: Arc<dyn Procedure>,
}

impl Task {
    pub const CONSOLIDATE: &str = "consolidate_memory";
    pub const REFLECT: &str = "reflect_and_reconsolidate";

    /// A task at the default interval for its kind.
    pub fn new(
        name: &str,
        kind: OperationKind,
        is_slow: bool,
        procedure: impl Procedure + 'static,
    ) -> Self {
        let interval = Duration::from_secs(if kind == OperationKind::Consolidate { 1 } else { 15 });
        Self { name: name.into(), kind, interval, is_slow, procedure: Arc::new(procedure) }
    }

    pub fn stock(has_llm: bool) -> [Self; 2] {
        [
            Self::new(Self::CONSOLIDATE, OperationKind::Consolidate, has_llm, stock::Consolidation),
            Self::new(Self::REFLECT, OperationKind::Backend, has_llm, stock::Reflection),
        ]
    }
}
