//! The work that follows a write: embedding, consolidation and reflection.
//!
//! An item enters a queue in the batch that stores it, and leaves in the batch that stores its
//! result. So the work resumes after a crash, and is safe to repeat.

mod attempt;
mod background;
mod commit;
mod dependents;
mod embed;
mod job;
mod lease;
mod outcome;
mod queue_run;
mod redate;
mod reindex;
mod reread;
mod scheduler;
mod settle;
mod steps;
mod task;

use std::sync::Arc;

pub(crate) use attempt::{Attempt, Finished, QueuedMessage};
pub(crate) use background::Background;
pub(crate) use commit::Report;
pub use outcome::Outcome;
pub use reindex::Reindexed;
pub(crate) use steps::{
    FilterOptions, HeadingOptions, NeighbourOptions, ProfileOptions, Selection, stock,
};
pub(crate) use task::{Procedure, Task};

use crate::config::{Config, OperationKind};
use crate::erasure::Eraser;
use crate::features::conversations::Conversations;
use crate::features::facts::Facts;
use crate::index::Indexes;
use crate::inference::Models;
use crate::model::{Reporter, Result};
use crate::recall::Recall;
use crate::storage::Db;

/// Does queued work with one caller's access. It is cheap to clone.
#[derive(Clone)]
pub(crate) struct Pipeline {
    pub db: Db,
    pub models: Arc<Models>,
    pub indexes: Arc<Indexes>,
    pub progress: Reporter,
    /// Whether deleting keeps facts, if the caller has chosen.
    pub keep_facts: Option<bool>,
    /// The tasks that run without being called.
    pub tasks: Arc<[Task]>,
    /// The names of those that run after facts have changed.
    dependents: Arc<[String]>,
}

impl Pipeline {
    pub fn new(
        db: Db,
        models: Models,
        indexes: Indexes,
        progress: Reporter,
        tasks: Vec<Task>,
    ) -> Self {
        let dependents = tasks.iter().filter(|task| task.kind == OperationKind::Backend);
        let dependents = dependents.map(|task| task.name.clone()).collect();
        let (models, indexes) = (models.into(), indexes.into());
        Self { db, models, indexes, progress, keep_facts: None, tasks: tasks.into(), dependents }
    }

    pub fn with_db(&self, db: Db) -> Self {
        Self { db, ..self.clone() }
    }

    pub fn config(&self) -> &Config {
        &self.models.settings.config
    }

    pub fn conversations(&self) -> Conversations<'_> {
        Conversations {
            db: &self.db,
            config: self.config(),
            keep_facts: self.keep_facts,
            dependents: self,
        }
    }

    pub fn facts(&self) -> Facts<'_> {
        let Self { db, models, indexes, dependents, .. } = self;
        Facts { db, models, indexes, dependents }
    }

    pub fn recall(&self) -> Recall<'_> {
        let Self { db, models, indexes, .. } = self;
        Recall { db, models, indexes, conversations: self.conversations() }
    }

    pub fn eraser(&self) -> Result<Eraser<'_>> {
        Eraser::new(self.facts())
    }
}
