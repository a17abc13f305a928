//! The crate, through its public interface.

mod chinese;
mod fact_index;
mod relations;
mod robustness;
mod statements;
mod support;
mod voices;
mod without_model;
