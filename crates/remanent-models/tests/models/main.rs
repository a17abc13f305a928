//! Tests of the crate through its public interface.

mod embedding;
mod fetching;
mod folders;
mod remote;
mod reranking;
mod support;
