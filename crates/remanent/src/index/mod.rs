//! Each user's indexes and caches, in memory or in a search engine.

pub(crate) mod cluster;
pub(crate) mod documents;
mod indexes;
mod ledger;
mod user_index;

pub(crate) use cluster::{OpenIndex, SearchEngine, is_indexed};
pub(crate) use documents::{Labeller, document, fact_conversation, fact_document};
pub(crate) use indexes::{Indexes, Loaded};
pub(crate) use ledger::Ledger;
pub(crate) use user_index::{UserIndex, embed_recent, vector_notice};
