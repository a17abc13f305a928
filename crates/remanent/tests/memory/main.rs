//! Tests of the public interface, on real SQLite files and with real models.

mod back_ends;
mod chat;
mod context;
mod conversations;
mod damage;
mod deep;
mod embedding;
mod erasure;
mod facts;
mod files;
mod filters;
mod forgetting;
mod freshness;
// So that `scripts/lint` checks the fuzz targets without a second build of their dependencies.
#[cfg(fuzzing)]
#[path = "../../../../fuzz/src/lib.rs"]
pub mod fuzz;
mod isolation;
mod limits;
mod listing;
mod llm;
mod long_messages;
mod models;
mod odd_input;
mod others_words;
mod quality;
mod races;
mod random;
mod ranking;
mod read_only;
mod relevance;
#[cfg(unix)]
mod search;
mod secrets;
mod support;
mod transfer;
mod workflows;
mod writing;
