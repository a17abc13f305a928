//! Background operations that the caller starts and stops.

use std::fmt;

use super::Memory;
use crate::config::OperationKind;
use crate::model::{Error, Result, quoted};
use crate::pipeline::Background;

/// Runs operations on their intervals until it is dropped.
#[must_use = "the operations stop when it is dropped"]
pub struct Schedule(Background);

impl Schedule {
    /// Starts to run one background operation on its interval, or all of them. It serves only the
    /// memory's tenant: another may belong to a program with other models and workers.
    ///
    /// It is for a memory that does not do so by itself, because
    /// [`Config::facts`](crate::Config::facts) or [`Options::background`](crate::Options::background)
    /// is false.
    pub fn start(memory: &Memory, operation: Option<&str>) -> Result<Self> {
        let Memory { pipeline, workflows, .. } = memory;
        pipeline.db.access.require_write()?;
        let mut tasks = pipeline.tasks.to_vec();
        tasks.retain(|task| operation.is_none_or(|name| task.name == name));
        if let Some(name) = operation.filter(|_| tasks.is_empty()) {
            let plan = workflows.get(name).filter(|plan| plan.kind != OperationKind::Frontend);
            let unknown =
                || Error::invalid(format!("there is no background operation {}", quoted(name)));
            tasks.push(workflows.task(plan.ok_or_else(unknown)?, Default::default()));
        }
        Background::of_tasks(pipeline, tasks).map(Self)
    }

    /// Stops, and waits for the runs that are under way, even those that call a server.
    pub fn finish(self) {
        self.0.finish();
    }
}

impl fmt::Debug for Schedule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Schedule").finish_non_exhaustive()
    }
}
