//! Background operations that the caller starts and stops.

use std::fmt;

use crate::config::OperationKind;
use crate::memory::Memory;
use crate::model::{Error, Result, quoted};
use crate::pipeline::Background;

/// Runs operations on their intervals until it is dropped.
#[must_use = "the operations stop when it is dropped"]
pub struct Schedule(Background);

impl Schedule {
    /// Starts to run one background operation on its interval, or all of them, for every tenant.
    ///
    /// It is for a memory that does not do so by itself, because
    /// [`Config::facts`](crate::Config::facts) or [`Options::background`](crate::Options::background)
    /// is false.
    pub fn start(memory: &Memory, operation: Option<&str>) -> Result<Self> {
        if let Some(name) = operation {
            let plan = memory.engine.operations.get(name);
            if plan.is_none_or(|plan| plan.kind == OperationKind::Frontend) {
                let text = format!("there is no background operation {}", quoted(name));
                return Err(Error::invalid(text));
            }
        }
        Background::of_operations(&memory.engine, operation).map(Self)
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
