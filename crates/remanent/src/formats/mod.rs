//! Reads files of messages.

mod problem;

pub use problem::Problem;
