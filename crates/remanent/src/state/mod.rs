//! What an agent keeps for itself: working memory, and the state of its workflows.

mod workflow;
mod working_memory;

pub use workflow::{WorkflowQuery, WorkflowState};
pub(crate) use working_memory::METADATA_KEY;
pub use working_memory::Scope;
