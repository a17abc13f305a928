//! Progress reports for long-running work.

use std::sync::Arc;

/// The progress of long-running work. See [`Options::on_progress`](crate::Options::on_progress).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// What is being done.
    pub stage: Stage,
    /// The model or file being processed. It may be empty.
    pub subject: &'a str,
    /// In the stage's unit.
    pub done: u64,
    /// The final value of `done`, if that is known.
    pub total: Option<u64>,
}

/// The kinds of long-running work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// Fetching a file of a model, in bytes.
    Downloading,
    /// Importing a file, in bytes.
    Reading,
    /// Embedding, in messages.
    Embedding,
    /// Extracting facts, in messages.
    Consolidating,
    /// Sending one user's messages and facts to a search engine, in documents.
    Indexing,
    /// Importing another program's index, in documents.
    Fetching,
}

type Callback = dyn Fn(Progress<'_>) + Send + Sync;

#[derive(Clone, Default)]
pub(crate) struct Reporter(pub Option<Arc<Callback>>);

impl Reporter {
    pub fn report(&self, stage: Stage, subject: &str, done: u64, total: Option<u64>) {
        if let Some(callback) = &self.0 {
            callback(Progress { stage, subject, done, total });
        }
    }
}
