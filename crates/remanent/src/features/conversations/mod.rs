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
mod retention;
mod steps;
mod window;
mod workflow_state;
mod working_memory;
mod write;

pub(crate) use delete::{delete_by_id, delete_steps, delete_turns};
pub use history::HistoryQuery;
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

use remanent_store::{Batch, Partition};

use crate::config::Config;
use crate::model::{Result, Time};
use crate::storage::Db;

/// The operations on one caller's messages and conversations.
#[derive(Clone, Copy)]
pub(crate) struct Conversations<'a> {
    pub db: &'a Db,
    pub config: &'a Config,
    /// The caller's choice, which overrides the setting.
    pub keep_facts: Option<bool>,
    pub dependents: &'a dyn Dependents,
}

/// Removes what was derived from messages, which higher layers own.
pub(crate) trait Dependents: Sync {
    /// The batch that removes what only some messages supported. `is_deleted` takes a message's
    /// conversation and id.
    fn remove_facts(
        &self,
        db: &Db,
        user: &Partition,
        is_deleted: &dyn Fn(&str, &str) -> bool,
    ) -> Result<Batch>;

    /// Forgets by age, whatever the caller's access.
    fn forget_before(&self, user: &Partition, time: Time) -> Result<()>;
}
