//! Import and export.

mod erased;
mod export;
mod facts;
mod files;
pub(crate) mod formats;
mod import;
mod read_records;
mod records;
mod write_records;

pub(crate) use erased::ErasureFilter;
pub(crate) use facts::ExportedFact;
pub(crate) use files::ExportedFile;
pub use formats::Problem;
pub use import::{ImportOptions, Imported};
pub(crate) use records::ExportedRecord;

use crate::pipeline::Pipeline;

/// Imports and exports with one caller's access.
pub(crate) struct Transfer<'a>(pub &'a Pipeline);
