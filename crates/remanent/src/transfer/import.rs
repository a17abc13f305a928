//! Stores the messages of a file, a batch at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::mem::take;
use std::ops::ControlFlow;
use std::path::Path;

use serde::Serialize;

use super::formats::{self, Item, ReadOptions};
use crate::features::conversations::Written;
use crate::model::{Error, ErrorKind, MessageId, Notice, Result, Stage, rough_size};
use crate::pipeline::Outcome;
use crate::transfer::{Problem, Transfer};

const BATCH_MESSAGES: usize = 2000;
const BATCH_RECORDS: usize = 200;
const BATCH_BYTES: usize = 8 << 20;
/// A small compressed file can hold millions of bad lines.
const MOST_PROBLEMS: usize = 10_000;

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

type Sink<'a> = &'a mut dyn FnMut(Item) -> ControlFlow<()>;

impl Transfer<'_> {
    pub fn import(&self, path: impl AsRef<Path>, user: Option<&str>) -> Result<Imported> {
        let path = path.as_ref();
        let size = path.metadata().ok().filter(|file| file.is_file()).map(|file| file.len());
        self.import_with(&path.display().to_string(), size, user, |options, sink| {
            formats::read_file(path, options, sink)
        })
    }

    pub fn import_from(&self, input: impl Read, user: Option<&str>) -> Result<Imported> {
        self.import_with("the input", None, user, |options, sink| {
            formats::read(input, options, sink)
        })
    }

    fn import_with(
        &self,
        name: &str,
        size: Option<u64>,
        user: Option<&str>,
        read: impl FnOnce(&ReadOptions, Sink<'_>) -> io::Result<()>,
    ) -> Result<Imported> {
        // A file can name any user, and hold what is the whole tenant's.
        self.0.db.access.require_whole_tenant("import")?;
        user.map(|user| self.0.db.check_id("user", user)).transpose()?;
        let options = ReadOptions { user: user.map(Into::into), limits: *self.0.db.limits() };
        let (mut imported, mut written) = (Imported::default(), Written::default());
        let (mut batch, mut batch_bytes) = (Vec::new(), 0);
        let (mut facts, mut ids) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
        let (mut records, mut stored, mut unlisted) = (Vec::new(), Ok(()), 0_u64);
        let reading = read(&options, &mut |item| {
            match item {
                Item::Problem(_) if imported.problems.len() == MOST_PROBLEMS => unlisted += 1,
                Item::Problem(problem) => imported.problems.push(problem),
                Item::Fact(fact) => {
                    ids.entry(fact.user.clone()).or_default();
                    facts.push(*fact);
                    if facts.len() >= BATCH_MESSAGES {
                        stored = self.write_facts(take(&mut facts)).map(drop);
                    }
                }
                Item::File(file) => {
                    stored = self.import_file(&file).map(|new| imported.files += u64::from(new));
                }
                Item::Record(record) => {
                    records.push(*record);
                    if records.len() >= BATCH_RECORDS {
                        // A summary needs its messages, and they need their facts.
                        stored = self
                            .write_facts(take(&mut facts))
                            .and_then(|_| self.0.conversations().write(take(&mut batch)))
                            .map(|more| written += more)
                            .and_then(|()| self.write_records(take(&mut records)))
                            .map(|more| imported.records += more);
                    }
                }
                Item::Message { message, bytes_read } => {
                    ids.entry(message.user.clone()).or_default().push(MessageId {
                        conversation: message.conversation.clone().unwrap_or_default(),
                        id: message.id.clone().unwrap_or_default(),
                    });
                    batch_bytes +=
                        rough_size(&message.text, message.parts.as_deref(), &message.metadata);
                    batch.push(*message);
                    if batch.len() >= BATCH_MESSAGES || batch_bytes >= BATCH_BYTES {
                        batch_bytes = 0;
                        stored = self
                            .write_facts(take(&mut facts))
                            .and_then(|_| self.0.conversations().write(take(&mut batch)))
                            .map(|more| written += more);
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
        self.write_facts(facts)?;
        written += self.0.conversations().write(batch)?;
        imported.records += self.write_records(records)?;
        reading.map_err(|cause| {
            Error::new(ErrorKind::Io, format!("could not read {name}: {cause}"))
        })?;
        if let Some(whole) = size {
            self.0.progress.report(Stage::Reading, name, whole, size);
        }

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
        Ok(Imported {
            added: written.added,
            replaced: written.replaced,
            unchanged: written.unchanged,
            ..imported
        })
    }
}
