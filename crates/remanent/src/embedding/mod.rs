//! Gives messages their vectors, after they are stored.

mod calibration;
mod models;
mod queue;
mod reindex;
mod worker;

pub(crate) use models::{Model, Models, PASSAGE_TOKENS};
pub use reindex::Reindexed;
pub(crate) use worker::Worker;
