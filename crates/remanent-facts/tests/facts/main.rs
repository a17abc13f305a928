//! The crate, through its public interface.

mod chinese;
mod fact_index;
mod judge;
mod relations;
mod robustness;
mod statements;
mod support;
mod with_model;
