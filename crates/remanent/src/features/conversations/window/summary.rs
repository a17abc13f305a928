//! Keeps a rolling summary of a conversation's first messages.
//!
//! A summary is stored only if its messages are still as they were read, and a write to one of them
//! drops it in the same batch. So a stored summary is never out of date.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use remanent_store::{Batch, Order, Partition, Record, Store};
use remanent_text::estimate_tokens;

use super::key_sentences::{self, SUMMARY_TOKENS};
use crate::config::Config;
use crate::features::conversations::Conversations;
use crate::inference::{Llm, LlmClient, Models, Replies};
use crate::model::{Error, ErrorKind, Message, Notice, NoticeKind, Result, Role};
use crate::storage::{self, Db, MESSAGES, MessageKey, SUMMARIES, Summary, TURNS};

/// More than one, so that windows of different sizes do not undo each other's work.
const KEPT: usize = 4;
const MESSAGES_PER_ROUND: usize = 100;
const TOKENS_PER_REQUEST: usize = 3000;
const MAX_CONFLICTS: usize = 8;

/// The next messages to summarise, and what they are added to.
#[derive(PartialEq)]
struct Round {
    epoch: u64,
    base: Option<Summary>,
    records: Vec<Record>,
}

impl Conversations<'_> {
    /// The summary of a conversation's messages up to and including `through`.
    pub(super) fn summarise(
        &self,
        models: &Models,
        user: &Partition,
        conversation: &str,
        through: MessageKey,
        notices: &mut Vec<Notice>,
    ) -> Result<String> {
        let db = self.db;
        // Refused before the LLM is called, since the summary could not be stored.
        db.access.require_write()?;
        let mut llm = models.llms.get(None, "summarise")?;
        // After the LLM has failed nothing is stored, so that the next call asks it again.
        let (mut unstored, mut conflicts) = (None, 0);
        while conflicts < MAX_CONFLICTS {
            let round = Round::read(db, user, conversation, through, unstored.as_ref())?;
            let before = round.base.as_ref().map_or("", |base| &base.text);
            let Some(last) = round.records.last() else {
                return Ok(db.secrets().mask(before).into());
            };
            let messages =
                round.records.iter().filter_map(|it| storage::decode_message(user, it).ok());
            let mut messages: Vec<_> = messages.map(|it| db.sanitise(it).into_message()).collect();
            messages.retain(|it| matches!(it.role, Role::User | Role::Assistant));
            messages.retain(|it| !it.text.trim().is_empty());

            let config = &models.settings.config;
            let written = llm.as_ref().map(|llm| ask(config, llm, before, &messages)).transpose();
            let has_failed = written.is_err() || unstored.is_some();
            let written = written.unwrap_or_else(|cause| {
                let text = format!("the summary is of key sentences, as the LLM failed: {cause}");
                notices.push(Notice::new(NoticeKind::Unfinished, text));
                llm = None;
                None
            });
            let covered = round.base.as_ref().map_or(0, |base| base.messages);
            let summary = Summary {
                through: MessageKey::decode(&last.key)?,
                messages: covered + round.records.len() as u64,
                text: written.unwrap_or_else(|| key_sentences::extend(before, &messages)),
            };
            if has_failed {
                unstored = Some(summary);
            } else if !self.store_summary(user, conversation, through, &round, &summary)? {
                conflicts += 1;
            }
        }
        let cause = "the messages kept changing while they were summarised: try again";
        Err(Error::new(ErrorKind::Unavailable, cause))
    }

    /// Returns false if the messages have changed since the round was read.
    fn store_summary(
        &self,
        user: &Partition,
        conversation: &str,
        through: MessageKey,
        round: &Round,
        summary: &Summary,
    ) -> Result<bool> {
        let (db, key) = (self.db, storage::conversation_prefix(conversation));
        db.transact(|| {
            let mut batch = db.batch_at_head(user)?;
            let mut kept = read_summaries(db, user, conversation)?;
            if kept.iter().any(|other| other.through == summary.through) {
                // Another caller stored it first, and both must return the same summary.
                return Ok((None, true));
            }
            if Round::read(db, user, conversation, through, None)? != *round {
                return Ok((None, false));
            }
            kept.push(summary.clone());

            let newest = &kept[kept.len().saturating_sub(KEPT)..];
            batch.put(SUMMARIES, &*key, storage::encode_json(&newest)?);
            Ok((Some(batch), true))
        })
    }
}

impl Round {
    /// Reads the messages after `base`, or else after the stored summary that covers the most.
    fn read(
        db: &Db,
        user: &Partition,
        conversation: &str,
        through: MessageKey,
        base: Option<&Summary>,
    ) -> Result<Self> {
        let epoch = db.head(user)?.epoch;
        let stored = read_summaries(db, user, conversation)?.into_iter();
        let stored = stored.filter(|it| it.through <= through).max_by_key(|it| it.through);
        let base = base.cloned().or(stored);
        let mut range = storage::turns_through(conversation, through);
        if let Some(base) = &base {
            range = range.after(&storage::turn_key(conversation, base.through));
        }
        let turns = db.scan(user, TURNS, &range, Order::Ascending, MESSAGES_PER_ROUND)?;
        let records = db.get_many(user, MESSAGES, &MessageKey::of_records(&turns)?)?;
        Ok(Self { epoch, base, records: records.into_iter().flatten().collect() })
    }
}

pub(crate) fn read_summaries(
    db: &Db,
    user: &Partition,
    conversation: &str,
) -> Result<Vec<Summary>> {
    let record = db.get_one(user, SUMMARIES, storage::conversation_prefix(conversation))?;
    Ok(decode(record.as_ref()))
}

/// A damaged record is treated as missing, since summaries can be made again.
fn decode(record: Option<&Record>) -> Vec<Summary> {
    record.and_then(|record| storage::decode_json(record).ok()).unwrap_or_default()
}

/// Adds to `batch` the removal of the summaries that cover a changed message.
pub(crate) fn invalidate_summaries<'a>(
    db: &Db,
    batch: &mut Batch,
    changed: impl IntoIterator<Item = (&'a str, MessageKey)>,
) -> Result<()> {
    let mut earliest = BTreeMap::new();
    for (conversation, key) in changed {
        let first = earliest.entry(conversation).or_insert(key);
        *first = key.min(*first);
    }
    let keys: Vec<_> = earliest.keys().copied().map(storage::conversation_prefix).collect();
    let records = db.get_many(&batch.partition, SUMMARIES, &keys)?;
    for ((key, record), first) in keys.into_iter().zip(records).zip(earliest.into_values()) {
        batch.expect(SUMMARIES, &*key, record.as_ref().map(|record| record.version));
        let (kept, outdated): (Vec<_>, Vec<_>) =
            decode(record.as_ref()).into_iter().partition(|summary| summary.through < first);
        match (kept.is_empty(), outdated.is_empty()) {
            (_, true) => {}
            (true, false) => batch.delete(SUMMARIES, key),
            (false, false) => batch.put(SUMMARIES, key, storage::encode_json(&kept)?),
        }
    }
    Ok(())
}

fn ask(config: &Config, llm: &Llm, before: &str, messages: &[Message]) -> Result<String> {
    let texts = messages.iter().map(|message| &*message.text);
    let client = LlmClient {
        llm,
        language: config.language_for(texts),
        name: None,
        notices: &Mutex::default(),
        replies: &Replies::default(),
    };
    let (mut summary, mut request, mut tokens) = (before.to_owned(), Vec::new(), 0);
    for (position, message) in messages.iter().enumerate() {
        let text = if estimate_tokens(&message.text) > TOKENS_PER_REQUEST {
            key_sentences::extend("", std::slice::from_ref(message))
        } else {
            message.text.clone()
        };
        tokens += estimate_tokens(&text);
        request.push((message, text));
        if tokens >= TOKENS_PER_REQUEST || position + 1 == messages.len() {
            summary = client.summarise(&summary, &request, 2 * SUMMARY_TOKENS)?;
            (request, tokens) = (Vec::new(), 0);
        }
    }
    Ok(summary)
}
