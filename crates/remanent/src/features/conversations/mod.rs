//! Messages and related records: conversations, steps, summaries, working memory and workflow
//! state.

mod append;
mod delete;
mod expiry;
mod history;
mod list;
mod overview;
mod query;
mod records;
mod steps;
mod window;
mod workflow_state;
mod working_memory;
mod write;

pub(crate) use delete::{delete_by_id, delete_steps, delete_turns};
pub use history::HistoryQuery;
pub(crate) use history::NewestFirst;
pub use list::MessageQuery;
pub use overview::{Transcript, User};
pub use query::{ConversationOrder, ConversationQuery};
pub use steps::StepQuery;
pub(crate) use window::read_summaries;
pub use window::{Turns, WindowQuery};
pub use workflow_state::WorkflowQuery;
pub(crate) use working_memory::METADATA_KEY;
pub use working_memory::Scope;
pub(crate) use write::Written;

use crate::storage::Db;

/// The operations on one caller's messages and conversations.
#[derive(Clone, Copy)]
pub(crate) struct Conversations<'a> {
    pub db: &'a Db,
}
