//! Reads files of messages, whatever their format, as a stream.
//!
//! Bytes pass through these layers:
//!
//! 1. [`container`] unpacks zip and gzip.
//! 2. [`scanner`] decodes the text, and finds where each record ends, and where to go on after a broken one.
//! 3. [`walker`] follows arrays and wrappers, and has [`json`] parse one record at a time.
//! 4. [`chat`] makes messages of plain records, and [`vendors`] of ChatGPT's and Claude's.
//! 5. [`output`] gives them their [`ids`] and hands them over, with the problems.

mod chat;
mod container;
mod ids;
mod json;
mod output;
mod problem;
mod scanner;
#[cfg(test)]
mod tests;
mod vendors;
mod walker;

use std::ops::ControlFlow;

pub(crate) use container::{read, read_file};
pub use problem::Problem;

use super::{ExportedFact, ExportedFile, ExportedRecord};
use crate::model::{Limits, NewMessage};

/// The one key of an export's first line. Its value is the version of the format.
pub(crate) const EXPORT_KEY: &str = "remanent_export";
/// The one key of an export's line for a fact.
pub(crate) const FACT_KEY: &str = "remanent_fact";
/// The one key of an export's line for a file.
pub(crate) const FILE_KEY: &str = "remanent_file";
/// The one key of an export's line for anything else that is not a message.
pub(crate) const RECORD_KEY: &str = "remanent_record";
/// The newest export format that can be read.
pub(crate) const EXPORT_VERSION: u64 = 1;

#[derive(Clone, Debug, Default)]
pub(crate) struct ReadOptions {
    /// The user of messages that name none.
    pub user: Option<String>,
    pub limits: Limits,
}

#[derive(Debug)]
pub(crate) enum Item {
    /// A prepared message, which has an id and a conversation.
    Message {
        message: Box<NewMessage>,
        /// How much of the file has been read, for showing progress.
        bytes_read: u64,
    },
    Fact(Box<ExportedFact>),
    File(ExportedFile),
    Record(Box<ExportedRecord>),
    Problem(Problem),
}

/// Receives each item, and stops the reading by returning `Break`.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(Item) -> ControlFlow<()>;
