//! Stores the messages of a file, a batch at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::mem::take;
use std::ops::ControlFlow;
use std::path::Path;

use serde::Serialize;

use super::formats::{self, Item, ReadOptions, Sink};
use super::{ErasureFilter, ExportedFact, ExportedRecord, Problem, Transfer};
use crate::features::conversations::Written;
use crate::model::{
    Error, ErrorKind, MessageId, NewMessage, Notice, Result, Stage, message_size, setters,
};
use crate::pipeline::Outcome;

const BATCH_MESSAGES: usize = 2000;
const BATCH_RECORDS: usize = 200;
const BATCH_BYTES: usize = 8 << 20;
/// A small compressed file can hold millions of bad lines.
const MAX_PROBLEMS: usize = 10_000;

/// How to import.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ImportOptions {
    /// The user of messages that name none.
    pub user: Option<String>,
    /// Whether to bring back what was forgotten. Default: false.
    pub revive: bool,
}

impl ImportOptions {
    /// The defaults.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        /// Sets the user of messages that name none.
        user(user: impl Into<String>) { user = Some(user.into()) }
        /// Sets whether to bring back what was forgotten.
        revive(revive: bool) { revive = revive }
    }

    pub(crate) fn for_user(user: Option<&str>) -> Self {
        Self { user: user.map(Into::into), ..Self::default() }
    }
}

/// What an import did.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Imported {
    /// Messages that were new.
    pub added: u64,
    /// Messages that replaced a different one with the same id.
    pub replaced: u64,
    /// Messages that were stored already.
    pub unchanged: u64,
    /// Messages and facts that were left out, because they had been forgotten.
    pub forgotten: u64,
    /// Files of an export that were new, or replaced a different one.
    pub files: u64,
    /// Conversations, steps, summaries, working memories, workflow states and vectors that were new.
    pub records: u64,
    /// Whose messages they were.
    pub users: BTreeSet<String>,
    /// The facts found, each once for every message that says it.
    pub facts: u64,
    /// Messages that wait for their vectors or facts, but have not failed.
    pub pending: u64,
    /// Messages that are kept, but whose work failed.
    pub failed: Vec<Outcome>,
    /// What became of each message, by user and then in the file's order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub outcomes: Vec<Outcome>,
    /// What could not be read. Everything else was kept. Past 10,000, the last only counts the rest.
    pub problems: Vec<Problem>,
    /// Why some messages may lack their vectors or facts.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
}

/// What has been read but not yet stored.
struct Buffer<'a> {
    transfer: &'a Transfer<'a>,
    filter: ErasureFilter<'a>,
    facts: Vec<ExportedFact>,
    messages: Vec<NewMessage>,
    message_bytes: usize,
    records: Vec<ExportedRecord>,
    /// Counts the messages that have been stored so far.
    written: Written,
    /// Each user's messages that have been stored so far.
    ids: BTreeMap<String, Vec<MessageId>>,
}

impl<'a> Buffer<'a> {
    fn new(transfer: &'a Transfer<'a>, revive: bool) -> Self {
        let (facts, messages, message_bytes, records, written, ids) = Default::default();
        let filter = ErasureFilter::new(transfer, revive);
        Self { transfer, filter, facts, messages, message_bytes, records, written, ids }
    }

    fn flush_facts(&mut self) -> Result<()> {
        self.transfer.write_facts(self.filter.facts(take(&mut self.facts))?).map(drop)
    }

    /// Stores the facts before their messages, so that those are not consolidated again.
    fn flush_messages(&mut self) -> Result<()> {
        self.flush_facts()?;
        self.message_bytes = 0;
        let messages = self.filter.messages(take(&mut self.messages))?;
        for message in &messages {
            self.ids.entry(message.user.clone()).or_default().push(MessageId {
                conversation: message.conversation.clone().unwrap_or_default(),
                id: message.id.clone().unwrap_or_default(),
            });
        }
        self.transfer.0.conversations().write(messages, &mut self.written)
    }

    /// Stores the records last, since a summary needs its messages. Returns how many were new.
    fn flush_all(&mut self) -> Result<u64> {
        self.flush_messages()?;
        self.transfer.write_records(self.filter.records(take(&mut self.records))?)
    }
}

impl Transfer<'_> {
    pub fn import(&self, path: impl AsRef<Path>, how: &ImportOptions) -> Result<Imported> {
        let path = path.as_ref();
        let size = path.metadata().ok().filter(|file| file.is_file()).map(|file| file.len());
        self.import_with(&path.display().to_string(), size, how, |options, sink| {
            formats::read_file(path, options, sink)
        })
    }

    pub fn import_from(&self, input: impl Read, how: &ImportOptions) -> Result<Imported> {
        self.import_with("the input", None, how, |options, sink| {
            formats::read(input, options, sink)
        })
    }

    fn import_with(
        &self,
        name: &str,
        size: Option<u64>,
        how: &ImportOptions,
        read: impl FnOnce(&ReadOptions, Sink<'_>) -> io::Result<()>,
    ) -> Result<Imported> {
        // A file can name any user, and hold what is the whole tenant's.
        self.0.db.access.require_whole_tenant("import")?;
        how.user.iter().try_for_each(|user| self.0.db.check_id("user", user))?;
        let options = ReadOptions { user: how.user.clone(), limits: *self.0.db.limits() };
        let (mut imported, mut buffer) = (Imported::default(), Buffer::new(self, how.revive));
        let (mut stored, mut unlisted) = (Ok(()), 0_u64);
        let reading = read(&options, &mut |item| {
            match item {
                Item::Problem(_) if imported.problems.len() == MAX_PROBLEMS => unlisted += 1,
                Item::Problem(problem) => imported.problems.push(problem),
                Item::Fact(fact) => {
                    buffer.ids.entry(fact.user.clone()).or_default();
                    buffer.facts.push(*fact);
                    if buffer.facts.len() >= BATCH_MESSAGES {
                        stored = buffer.flush_facts();
                    }
                }
                Item::File(file) => {
                    stored = self
                        .import_file(&file, &buffer.filter)
                        .map(|new| imported.files += u64::from(new));
                }
                Item::Record(record) => {
                    buffer.records.push(*record);
                    if buffer.records.len() >= BATCH_RECORDS {
                        stored = buffer.flush_all().map(|new| imported.records += new);
                    }
                }
                Item::Message { message, bytes_read } => {
                    buffer.ids.entry(message.user.clone()).or_default();
                    buffer.message_bytes +=
                        message_size(&message.text, message.parts.as_ref(), &message.metadata);
                    buffer.messages.push(*message);
                    if buffer.messages.len() >= BATCH_MESSAGES
                        || buffer.message_bytes >= BATCH_BYTES
                    {
                        stored = buffer.flush_messages();
                        self.0.progress.report(Stage::Reading, name, bytes_read, size);
                    }
                }
            }
            if stored.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        stored?;
        if unlisted > 0 {
            imported.problems.push(Problem::new(format!("{unlisted} more are not listed")));
        }
        imported.records += buffer.flush_all()?;
        reading.map_err(|cause| {
            Error::new(ErrorKind::Io, format!("could not read {name}: {cause}"))
        })?;
        if let Some(whole) = size {
            self.0.progress.report(Stage::Reading, name, whole, size);
        }

        let Buffer { ids, written, filter, .. } = buffer;
        let users = ids.keys().map(|user| self.0.db.partition(user)).collect::<Result<Vec<_>>>()?;
        imported.notices = self.0.settle_users(&users)?;
        for (user, messages) in ids {
            imported.outcomes.extend(self.0.outcomes(&user, &messages)?);
            imported.users.insert(user);
        }
        for outcome in &imported.outcomes {
            imported.facts += outcome.facts;
            imported.pending += u64::from(outcome.pending && outcome.error.is_none());
            imported.failed.extend(outcome.error.is_some().then(|| outcome.clone()));
        }
        let Written { added, replaced, unchanged } = written;
        Ok(Imported { added, replaced, unchanged, forgotten: filter.count, ..imported })
    }
}
