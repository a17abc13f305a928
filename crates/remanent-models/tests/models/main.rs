//! Tests of the crate through its public interface.

mod embedding;
mod fetching;
mod folders;
mod remote;
mod reply_json;
mod reranking;
mod support;
