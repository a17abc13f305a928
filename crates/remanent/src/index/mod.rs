//! Each user's indexes and caches, in memory or in a search engine.

mod cluster;
mod cursor;
mod documents;
mod fact_cache;
mod indexes;
mod lru;
mod message_index;

pub(crate) use cluster::{FactSource, OpenIndex, SearchEngine, Snapshot, StoredSource};
pub(crate) use cursor::{ChangedKeys, Cursor, Update};
pub(crate) use documents::{Labeller, days, document, fact_conversation, fact_document};
pub(crate) use fact_cache::FactCache;
pub(crate) use indexes::{Indexes, UserCache};
pub(crate) use message_index::{MessageIndex, embed_recent, vector_notice};
