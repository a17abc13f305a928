//! The kinds of queued work.

use remanent_store::{Collection, KeyRange, Partition, Record};
use serde_json::{Map, Value};

use crate::compat::memoryscope::{Answer, Plan};
use crate::config::OperationKind;
use crate::inference::Model;
use crate::memory::Memory;
use crate::model::Result;
use crate::storage::{DUE, Texts, UNCONSOLIDATED};

/// How many items local models take at once.
const LOCAL_BATCH: usize = 512;
/// All of a user's operations share it, since their changes to facts would conflict.
pub(super) const FACTS_LEASE: &str = "facts";

#[derive(Clone, Copy)]
pub(super) enum Chore<'a> {
    Embed(&'static Texts, &'a Model),
    /// With the arguments of a direct call.
    Operation(&'a Plan, &'a Map<String, Value>),
}

impl Chore<'_> {
    pub fn queue(self) -> Collection {
        match self {
            Self::Embed(texts, _) => texts.queue,
            Self::Operation(plan, _) if plan.kind == OperationKind::Consolidate => UNCONSOLIDATED,
            Self::Operation(..) => DUE,
        }
    }

    /// Its part of the queue.
    pub fn range(self) -> KeyRange {
        match self {
            Self::Operation(plan, _) if self.queue() == DUE => {
                let start = plan.name.as_bytes().to_vec();
                KeyRange { end: Some([&start[..], &[0]].concat()), start }
            }
            _ => KeyRange::default(),
        }
    }

    pub fn lease(self) -> &'static str {
        match self {
            Self::Embed(..) => "embed",
            Self::Operation(..) => FACTS_LEASE,
        }
    }

    pub fn batch_size(self, memory: &Memory) -> usize {
        match self {
            Self::Operation(plan, _) if plan.is_slow => {
                memory.engine.options.config.contextual_msg_max_count
            }
            _ => LOCAL_BATCH,
        }
    }

    /// Does the first of the items, and says how many.
    pub fn work(
        self,
        memory: &Memory,
        user: &Partition,
        items: &[Record],
        answer: &mut Answer,
    ) -> Result<usize> {
        match self {
            Self::Embed(texts, model) => memory.engine.embed(texts, user, items, model),
            Self::Operation(plan, arguments) if self.queue() == DUE => {
                let has_more = memory.run_backend(user, plan, arguments, items.first(), answer)?;
                Ok(usize::from(!has_more))
            }
            Self::Operation(plan, arguments) => {
                memory.consolidate(user, plan, arguments, items, answer).map(|()| items.len())
            }
        }
    }
}
