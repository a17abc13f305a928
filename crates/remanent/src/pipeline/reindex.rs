//! Makes again whatever was derived from messages and is missing or out of date.

use remanent_store::{Batch, KeyRange, Partition};
use serde::Serialize;

use crate::model::{Error, ErrorKind, Notice, Result, dates_in};
use crate::pipeline::Pipeline;
use crate::storage::{self, Db, FACT_TEXTS, MESSAGE_TEXTS, MESSAGES, Texts};

/// What [`Memory::reindex`] did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reindexed {
    /// The model that the store now uses.
    pub model: String,
    /// How many messages were looked at.
    pub messages: u64,
    /// How many of them were given new vectors.
    pub embedded: u64,
    /// What was passed over.
    pub notices: Vec<Notice>,
    /// How many users the search db's new index has, if one is set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub indexed_users: Option<u64>,
}

impl Reindexed {
    fn new(model: &str) -> Self {
        Self {
            model: model.into(),
            messages: 0,
            embedded: 0,
            notices: Vec::new(),
            indexed_users: None,
        }
    }
}

impl Pipeline {
    pub fn reindex(&self) -> Result<Reindexed> {
        self.db.access.require_whole_tenant("reindex the store")?;
        self.db.access.require_write()?;
        let done = match self.indexes.search.is_some() && self.models.is_without_model() {
            true => Reindexed::new("none"),
            false => self.with_db(self.db.unchecked()).embed_again()?,
        };
        Ok(Reindexed { indexed_users: self.indexes.rebuild_search()?, ..done })
    }

    fn embed_again(&self) -> Result<Reindexed> {
        let (db, model) = (&self.db, self.models.model()?);
        self.models.adopt_model(model, true)?;
        let (mut users, mut messages, mut embedded, mut damaged) = (Vec::new(), 0, 0, 0);
        db.for_each_user(None, |user| {
            for texts in [&MESSAGE_TEXTS, &FACT_TEXTS] {
                let everything = KeyRange::default();
                db.for_each_page(user, texts.records, everything, |records| {
                    let keys: Vec<&[u8]> = records.iter().map(|record| &*record.key).collect();
                    let fingerprint = model.info().fingerprint;
                    let (queued, unreadable) =
                        db.transact(|| plan(db, texts, user, &keys, fingerprint))?;
                    if texts.records == MESSAGES {
                        messages += keys.len() as u64;
                        embedded += queued;
                        damaged += unreadable;
                    }
                    Ok(())
                })?;
            }
            users.push(user.clone());
            Ok(())
        })?;
        for texts in [&MESSAGE_TEXTS, &FACT_TEXTS] {
            if let Some(notice) = self.embed_now(texts, &users)?.pop() {
                return Err(Error::new(
                    ErrorKind::Model,
                    format!("the reindex is not finished: {notice}"),
                ));
            }
        }
        let notices = Vec::from_iter(Notice::damaged(damaged));
        Ok(Reindexed {
            model: model.info().name.clone(),
            messages,
            embedded,
            notices,
            indexed_users: None,
        })
    }
}

/// Queues the texts that lack the model's vectors, and counts them and the damaged messages.
fn plan(
    db: &Db,
    texts: &Texts,
    user: &Partition,
    keys: &[&[u8]],
    fingerprint: u64,
) -> Result<(Option<Batch>, (u64, usize))> {
    let mut batch = db.batch_in_epoch(user)?;
    let records = db.get_many(user, texts.records, keys)?;
    let vectors = db.get_many(user, texts.vectors, keys)?;
    let (mut queued, mut damaged) = (0, 0);
    for (record, vectors) in records.iter().zip(vectors) {
        let Some(record) = record else { continue };
        batch.expect(texts.records, &*record.key, Some(record.version));
        let is_embedded = vectors
            .is_some_and(|vectors| storage::decode_vectors(&vectors.value, fingerprint).is_some());
        if !is_embedded && !texts.of(user, Some(record)).trim().is_empty() {
            batch.put(texts.queue, &*record.key, []);
            queued += 1;
        }
        if texts.records == MESSAGES {
            let Ok(mut message) = storage::decode_message(user, record) else {
                // Another model's vectors would call for a reindex for ever.
                if !is_embedded {
                    batch.delete(texts.vectors, &*record.key);
                }
                damaged += 1;
                continue;
            };
            let dates = dates_in(&message.text, message.time);
            if dates != message.dates {
                message.dates = dates;
                batch.put(MESSAGES, &*record.key, storage::encode_message(&message)?);
            }
        }
    }
    Ok(((!batch.writes.is_empty()).then_some(batch), (queued, damaged)))
}
