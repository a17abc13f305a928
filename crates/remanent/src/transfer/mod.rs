//! Moving messages in from files, and out to them.

mod export;
mod import;

pub use import::Imported;
