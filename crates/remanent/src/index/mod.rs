//! Each user's indexes and caches, in memory or in a search engine.

mod cluster;
mod cursor;
mod documents;
mod indexes;
mod ledger;
mod lru;
mod user_index;

pub(crate) use cluster::{FactSource, OpenIndex, SearchEngine, Snapshot, StoredSource};
pub(crate) use cursor::{ChangedKeys, Cursor, Update};
pub(crate) use documents::{Labeller, days, document, fact_conversation, fact_document};
pub(crate) use indexes::{Indexes, Loaded};
pub(crate) use ledger::Ledger;
pub(crate) use user_index::{UserIndex, embed_recent, vector_notice};
