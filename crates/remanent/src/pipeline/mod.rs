//! The work that follows a write: queues in the store, and who takes from them.
//!
//! An item enters a queue in the batch that stores it, and leaves in the batch that stores what was
//! made of it. So the work resumes after a crash, and is safe to repeat.

mod background;
mod chore;
mod commit;
mod embed;
mod lane;
mod lease;
mod outcome;
mod pass;
mod reindex;
mod settle;

pub(crate) use background::Background;
pub use outcome::Outcome;
pub use reindex::{Reindexed, model_change};
