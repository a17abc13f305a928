//! Gives messages and facts their vectors, after they are stored.

mod calibration;
mod models;
mod reindex;
mod texts;
mod vectors;

pub(crate) use models::{Model, Models, PASSAGE_TOKENS};
pub use reindex::{Reindexed, model_change};
pub(crate) use vectors::{FACT_TEXTS, MESSAGE_TEXTS, Texts};
