//! Remanent's search: one user's messages, indexed in memory and ranked in their conversations.
//!
//! [`Index`] holds terms, vectors and the order of turns, but no text. A search scores every
//! message by BM25 and vector similarity, takes the best and their neighbours as candidates, and
//! ranks those by a weighted sum of named [signals](Signal). A [`cluster`] can hold the terms and
//! vectors instead, and supply candidates to the same ranker. Both are [`Searcher`]s.

pub mod cluster;
mod config;
mod document;
mod embedding;
mod error;
mod index;
mod query;
mod rank;
mod searcher;

pub use config::{Distance, Fusion, SearchConfig, SearchMode, Tuning};
pub use document::{Days, Document, Key, Label};
pub use embedding::{Calibration, Embedding};
pub use error::{Error, Result};
pub use index::Index;
pub use query::{Filter, Query, QueryVector};
pub use rank::{RELEVANT, Ranked, Ranking, RankingProfile, RelevanceFeatures, Signal};
pub use searcher::Searcher;
