//! Applies the store's change log to one user's in-memory message index.

use std::collections::HashSet;
use std::sync::mpsc;
use std::thread;

use remanent_search::{Embedding, Index, Key};
use remanent_store::{Head, KeyRange, Partition, Record};

use super::documents::{Labeller, document};
use super::{ChangedKeys, Cursor, Update};
use crate::inference::{Model, Models};
use crate::model::{Error, Notice, NoticeKind, Result, Sanitised, counted};
use crate::storage::{self, Db, MESSAGES, MessageKey, VECTORS};

/// Up to this much queued text is embedded during a recall, so that vector search finds a message
/// straight after its write.
const RECENT_MESSAGES: usize = 32;
const RECENT_BYTES: usize = 16 << 10;

#[derive(Default)]
pub(crate) struct MessageIndex {
    pub index: Index,
    cursor: Cursor,
    /// The model whose vectors are loaded.
    fingerprint: Option<u64>,
    /// Messages whose stored vectors are another model's.
    foreign: HashSet<Key>,
    /// Messages that cannot be read, and so are not in the index.
    pub damaged: HashSet<Key>,
}

impl MessageIndex {
    /// Whether it holds everything up to `head`, with `model`'s vectors.
    pub fn is_up_to_date(&self, head: Head, model: Option<&Model>) -> bool {
        self.cursor.has_reached(head)
            && model.is_none_or(|model| self.fingerprint == Some(model.fingerprint()))
    }

    /// Applies the change log, or reloads everything after an erasure or if the log was trimmed.
    pub fn sync(&mut self, db: &Db, user: &Partition) -> Result<()> {
        let (update, cursor) = self.cursor.next(db, user)?;
        match update {
            Update::Apply(changed) if !self.index.is_fragmented() => {
                self.apply(db, user, &changed)?
            }
            _ => self.load(db, user)?,
        }
        self.cursor = cursor;
        Ok(())
    }

    /// Loads the model's stored vectors if need be, and embeds a few queued messages.
    pub fn use_model(
        &mut self,
        db: &Db,
        models: &Models,
        user: &Partition,
        model: &Model,
    ) -> Result<()> {
        let fingerprint = model.fingerprint();
        if self.fingerprint != Some(fingerprint) {
            db.for_each(user, VECTORS, |record| self.set_vectors(record, fingerprint))?;
            self.fingerprint = Some(fingerprint);
        }
        let waiting = self.index.unembedded_count();
        let recent = embed_recent(db, models, user, model, waiting, self.index.unembedded())?;
        for (key, vectors) in recent {
            self.index.set_vectors(key, &vectors);
        }
        Ok(())
    }

    pub fn vector_notice(&self, model: &Model) -> Option<Notice> {
        vector_notice(model, self.foreign.len(), self.index.unembedded_count())
    }

    /// Rebuilds the index. One thread reads and parses messages while this one indexes them.
    fn load(&mut self, db: &Db, user: &Partition) -> Result<()> {
        *self = Self::default();
        let (sender, pages) = mpsc::sync_channel(2);
        let read = move || {
            db.for_each_page(user, MESSAGES, KeyRange::default(), |records| {
                let decode = |record: &Record| {
                    let message = storage::decode_message(user, record).ok();
                    Ok((MessageKey::decode(&record.key)?, message.map(|it| db.sanitise(it))))
                };
                // Sending fails only if the other thread has panicked.
                let _ = sender.send(records.iter().map(decode).collect::<Result<Vec<_>>>()?);
                Ok(())
            })
        };
        thread::scope(|scope| {
            let reader =
                thread::Builder::new().spawn_scoped(scope, read).map_err(Error::no_thread)?;
            for (key, message) in pages.into_iter().flatten() {
                self.insert(key, message);
            }
            reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn apply(&mut self, db: &Db, user: &Partition, changed: &ChangedKeys) -> Result<()> {
        for keys in changed.of(&[MESSAGES]).chunks(500) {
            for (key, record) in keys.iter().zip(db.get_many(user, MESSAGES, keys)?) {
                let key = MessageKey::decode(key)?;
                self.foreign.remove(&key.number());
                self.damaged.remove(&key.number());
                match record {
                    Some(record) => {
                        let message = storage::decode_message(user, &record).ok();
                        self.insert(key, message.map(|it| db.sanitise(it)));
                    }
                    None => self.index.remove(key.number()),
                }
            }
        }
        let Some(fingerprint) = self.fingerprint else { return Ok(()) };
        let vectors = db.get_many(user, VECTORS, &changed.of(&[MESSAGES, VECTORS]))?;
        vectors.iter().flatten().try_for_each(|record| self.set_vectors(record, fingerprint))
    }

    fn insert(&mut self, key: MessageKey, message: Option<Sanitised>) {
        if let Some(message) = message {
            self.index.insert(document(key, &message, Labeller::Local));
        } else {
            self.index.remove(key.number());
            self.damaged.insert(key.number());
        }
    }

    fn set_vectors(&mut self, record: &Record, fingerprint: u64) -> Result<()> {
        let key = MessageKey::decode(&record.key)?.number();
        if let Some(vectors) = storage::decode_vectors(&record.value, fingerprint) {
            self.index.set_vectors(key, &vectors);
            self.foreign.remove(&key);
        } else {
            self.foreign.insert(key);
        }
        Ok(())
    }
}

/// Embeds the messages that are `waiting` for vectors, if there are only a few.
pub(crate) fn embed_recent(
    db: &Db,
    models: &Models,
    user: &Partition,
    model: &Model,
    waiting: usize,
    keys: impl Iterator<Item = Key>,
) -> Result<Vec<(Key, Vec<Embedding>)>> {
    // A server may take seconds, during which this user's other recalls would wait.
    if models.embeds_remotely() || !(1..=RECENT_MESSAGES).contains(&waiting) {
        return Ok(Vec::new());
    }
    let keys: Vec<MessageKey> = keys.map(Into::into).collect();
    let messages = db.read_sanitised(user, &keys)?;
    let mut room = RECENT_BYTES;
    let present = keys
        .iter()
        .zip(&messages)
        .filter_map(|(key, message)| Some((key.number(), message.as_ref()?.text.as_str())));
    let (keys, texts): (Vec<Key>, Vec<_>) = present
        .filter(|(_, text)| room.checked_sub(text.len()).inspect(|&left| room = left).is_some())
        .unzip();
    Ok(keys.into_iter().zip(model.embed_messages(&texts)?).collect())
}

/// A notice of why some messages can be found only by keywords.
pub(crate) fn vector_notice(model: &Model, foreign: usize, unembedded: usize) -> Option<Notice> {
    if foreign > 0 {
        let (messages, name) = (counted(foreign as u64, "message"), &model.info().name);
        let text = format!(
            "the stored vectors of {messages} are not from {name}, so they are not used: run `remanent reindex`"
        );
        Some(Notice::new(NoticeKind::ModelChanged, text))
    } else if unembedded > 0 {
        let messages = counted(unembedded as u64, "message");
        let text = format!(
            "{messages} can be found by keywords only until embedded: `remanent reindex` does that now"
        );
        Some(Notice::new(NoticeKind::Unembedded, text))
    } else {
        None
    }
}
