//! Moving messages and facts in from files, and out to them.

mod export;
mod facts;
mod import;

pub(crate) use facts::ExportedFact;
pub use import::Imported;
