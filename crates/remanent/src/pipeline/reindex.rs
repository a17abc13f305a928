//! Rebuilds derived data that is missing or out of date.

use remanent_store::{Batch, KeyRange, Partition};
use serde::Serialize;

use super::Pipeline;
use crate::model::{Error, ErrorKind, Notice, Result};
use crate::storage::{self, Db, FACT_TEXTS, MESSAGE_TEXTS, MESSAGES, Texts};

/// What [`Memory::reindex`](crate::Memory::reindex) did.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reindexed {
    /// The model that the store now uses.
    pub model: String,
    /// How many messages were looked at.
    pub messages: u64,
    /// How many of them were given new vectors.
    pub embedded: u64,
    /// Notices of the messages that were skipped.
    pub notices: Vec<Notice>,
    /// How many users the search engine's new index has, if one is set.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub indexed_users: Option<u64>,
}

impl Pipeline {
    pub fn reindex(&self) -> Result<Reindexed> {
        self.db.access.require_admin("reindex the store")?;
        let (model, notices) = ("none".into(), Vec::new());
        let mut done = Reindexed { model, messages: 0, embedded: 0, notices, indexed_users: None };
        let this = self.with_db(self.db.unchecked());
        this.db.for_each_user(None, |user| {
            this.db.resanitise(user).and_then(|()| this.redate(user))
        })?;
        if self.indexes.search.is_none() || !self.models.is_keywords_only() {
            this.embed_again(&mut done)?;
        }
        Ok(Reindexed { indexed_users: self.indexes.rebuild_search()?, ..done })
    }

    fn embed_again(&self, done: &mut Reindexed) -> Result<()> {
        let (db, model) = (&self.db, self.models.refreshed_model()?);
        self.models.adopt_model(model, true)?;
        let (mut users, mut damaged) = (Vec::new(), 0);
        db.for_each_user(None, |user| {
            for texts in [&MESSAGE_TEXTS, &FACT_TEXTS] {
                db.for_each_page(user, texts.records, KeyRange::default(), |records| {
                    let keys: Vec<&[u8]> = records.iter().map(|record| &*record.key).collect();
                    let fingerprint = model.fingerprint();
                    let (queued, unreadable) =
                        db.transact(|| plan(db, texts, user, &keys, fingerprint))?;
                    if texts.records == MESSAGES {
                        done.messages += keys.len() as u64;
                        done.embedded += queued;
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
                let cause = format!("the reindex is not finished: {notice}");
                return Err(Error::new(ErrorKind::Model, cause));
            }
        }
        done.model = model.info().name.clone();
        done.notices.extend(Notice::damaged(damaged));
        Ok(())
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
        if !is_embedded && !texts.of(db, user, Some(record)).trim().is_empty() {
            batch.put(texts.queue, &*record.key, []);
            queued += 1;
        }
        if texts.records == MESSAGES && storage::decode_message(user, record).is_err() {
            // Otherwise another model's vectors would keep triggering the notice to reindex.
            if !is_embedded {
                batch.delete(texts.vectors, &*record.key);
            }
            damaged += 1;
        }
    }
    Ok((Some(batch), (queued, damaged)))
}
