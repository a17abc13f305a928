//! Moving what is stored in from files, and out to them.

mod export;
mod facts;
mod import;
mod memoryscope;
mod read_records;
mod records;
mod write_records;

pub(crate) use facts::ExportedFact;
pub use import::Imported;
pub use memoryscope::ImportedIndex;
pub(crate) use records::ExportedRecord;
