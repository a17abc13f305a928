//! Moving what is stored in from files, and out to them.

mod export;
mod facts;
mod files;
pub(crate) mod formats;
mod import;

mod read_records;
mod records;
mod write_records;

pub(crate) use facts::ExportedFact;
pub(crate) use files::ExportedFile;
pub use formats::Problem;
pub use import::Imported;
pub(crate) use records::ExportedRecord;
