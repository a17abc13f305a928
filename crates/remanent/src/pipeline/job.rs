//! The kinds of queued work.

use remanent_store::{Collection, KeyRange, Partition, Record};

use super::{Pipeline, Report, Task};
use crate::config::OperationKind;
use crate::inference::Model;
use crate::model::Result;
use crate::storage::{DUE, Texts, UNCONSOLIDATED};

/// How many items local models take at once.
const LOCAL_BATCH: usize = 512;
/// All of a user's operations share it, since their changes to facts would conflict.
pub(super) const FACTS_LEASE: &str = "facts";

#[derive(Clone, Copy)]
pub(super) enum Job<'a> {
    Embed(&'static Texts, &'a Model),
    Task(&'a Task),
}

impl Job<'_> {
    pub fn queue(self) -> Collection {
        match self {
            Self::Embed(texts, _) => texts.queue,
            Self::Task(task) if task.kind == OperationKind::Consolidate => UNCONSOLIDATED,
            Self::Task(_) => DUE,
        }
    }

    /// The job's key range in its queue.
    pub fn range(self) -> KeyRange {
        match self {
            Self::Task(task) if self.queue() == DUE => {
                let start = task.name.as_bytes().to_vec();
                KeyRange { end: Some([&start[..], &[0]].concat()), start }
            }
            _ => KeyRange::default(),
        }
    }

    pub fn name(&self) -> &str {
        match self {
            Self::Embed(..) => "embed",
            Self::Task(task) => &task.name,
        }
    }

    pub fn lease(self) -> &'static str {
        match self {
            Self::Embed(..) => "embed",
            Self::Task(_) => FACTS_LEASE,
        }
    }

    pub fn batch_size(self, pipeline: &Pipeline) -> usize {
        match self {
            Self::Task(task) if task.is_slow => pipeline.config().contextual_msg_max_count,
            _ => LOCAL_BATCH,
        }
    }

    /// Processes the first of the items, and returns how many.
    pub fn work(
        self,
        pipeline: &Pipeline,
        user: &Partition,
        items: &[Record],
        report: &mut Report,
    ) -> Result<usize> {
        match self {
            Self::Embed(texts, model) => pipeline.embed(texts, user, items, model),
            Self::Task(task) if self.queue() == DUE => {
                let has_more = pipeline.run_backend(user, task, items.first(), report);
                if has_more.is_err() && task.name == Task::REFLECT {
                    // The run's own error is the one to record, and its retry repeats this too.
                    let _ = pipeline.group_without_llm(user);
                }
                Ok(usize::from(!has_more?))
            }
            Self::Task(task) => {
                pipeline.consolidate(user, task, items, report).map(|()| items.len())
            }
        }
    }
}
