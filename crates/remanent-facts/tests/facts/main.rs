//! The crate, through its public interface.

mod chinese;
mod judge;
mod known;
mod relations;
mod robustness;
mod statements;
mod support;
mod with_model;
