//! Makes sure that an erasure reaches the search engine's index, whatever fails.
//!
//! A pending erasure is recorded in the store first, under a digest, since not even the user's id
//! may remain. It is applied at once if the search engine answers. It is applied again a few
//! minutes later, in case a process that was indexing died before it could undo its last write.

use std::collections::HashMap;

use remanent_search::cluster::Owner;
use remanent_store::{Batch, Partition, Record, Store};
use serde::{Deserialize, Serialize};

use super::{OpenIndex, SearchEngine, location};
use crate::index::Indexes;
use crate::model::Result;
use crate::storage::{self, Db, ERASURES};

/// Longer than any write can be in flight.
const GRACE_MICROS: i64 = 5 * 60 * 1_000_000;

#[derive(Serialize, Deserialize)]
struct PendingErasure {
    owner: Owner,
    /// In microseconds since 1970.
    noted: i64,
    #[serde(rename = "is_paid")]
    is_done: bool,
    /// The epoch that the erasure began. If the index has no other, the user need not be looked up.
    kept: Option<String>,
    /// Another erasure may be under way, and begin a later epoch than this one keeps.
    #[serde(skip)]
    overlaps: bool,
}

impl Indexes {
    /// Runs an erasure, and removes what it erased from the indexes too. Also returns true if the
    /// search engine has yet to do so.
    pub fn erase<T>(
        &self,
        user: &Partition,
        erase: impl FnOnce() -> Result<T>,
    ) -> Result<(T, bool)> {
        let noted = self.record_erasure(user)?;
        let erased = erase();
        // The cached index has the words even if the erasure failed halfway.
        self.evict(user);
        // The store may have been given its index meanwhile.
        let noted = if noted.is_some() { noted } else { self.record_erasure(user)? };
        let Some(pending) = noted else { return Ok((erased?, false)) };
        let purge = |search: &SearchEngine| search.with_confirmed_index(|open| open.purge(user));
        let Some(Ok(kept)) = self.search.as_ref().map(purge) else {
            // A sweep that came before the erasure may have marked it as done.
            self.record_erasure(user)?;
            return Ok((erased?, true));
        };
        let record = self.db.get_one(&Partition::root(), ERASURES, pending.owner.as_str())?;
        if let Some(record) = record
            && storage::decode_json::<PendingErasure>(&record)?.noted == pending.noted
        {
            let kept = kept.filter(|_| !pending.overlaps);
            let done = PendingErasure { is_done: true, kept, ..pending };
            replace_erasure(&self.db, &record, Some(done))?;
        }
        Ok((erased?, false))
    }

    /// How many users' erasures have not reached the index.
    pub(super) fn unfinished_erasures(&self) -> Result<u64> {
        Ok(pending_erasures(&self.db)?.iter().filter(|(_, pending)| !pending.is_done).count()
            as u64)
    }

    fn record_erasure(&self, user: &Partition) -> Result<Option<PendingErasure>> {
        let Some(location) = location(&self.db)? else { return Ok(None) };
        let (root, owner) = (Partition::root(), location.secret.owner(&user.tenant, &user.user));
        self.db.using_reserve().transact(|| {
            let earlier = self.db.get_one(&root, ERASURES, owner.as_str())?;
            // `is_done` is not enough: a sweep may set it before the erasure has happened.
            let is_finished =
                |it| storage::decode_json(it).is_ok_and(|it: PendingErasure| it.kept.is_some());
            let pending = PendingErasure {
                owner: owner.clone(),
                noted: self.db.now().unix_micros(),
                is_done: false,
                kept: None,
                overlaps: !earlier.as_ref().is_none_or(is_finished),
            };
            let mut batch = Batch::new(root.clone());
            batch.expect(ERASURES, owner.as_str(), earlier.as_ref().map(|it| it.version));
            batch.put(ERASURES, owner.as_str(), storage::encode_json(&pending)?);
            Ok((Some(batch), Some(pending)))
        })
    }
}

impl SearchEngine {
    /// Applies the pending erasures that are due.
    pub fn finish_erasures(&self) -> Result<()> {
        let now = self.db.now().unix_micros();
        let is_old = |pending: &PendingErasure| now - pending.noted > GRACE_MICROS;
        let mut due = pending_erasures(&self.db)?;
        due.retain(|(_, pending)| !pending.is_done || is_old(pending));
        if due.is_empty() {
            return Ok(());
        }
        self.with_confirmed_index(|open| open.purge_digests(due.iter().map(|it| &it.1)))?;
        due.into_iter().try_for_each(|(record, pending)| {
            let done = PendingErasure { is_done: true, ..pending };
            replace_erasure(&self.db, &record, Some(done).filter(|done| !is_old(done)))
        })
    }
}

impl OpenIndex {
    /// Deletes every epoch of a user but the current one, and returns that one's digest.
    pub(super) fn purge(&self, user: &Partition) -> Result<Option<String>> {
        let owner = self.secret.owner(&user.tenant, &user.user);
        let mut epochs = self.index.epoch_digests(&owner)?;
        let kept = self.current_epoch(user)?;
        epochs.retain(|epoch| Some(epoch) != kept.as_ref());
        self.index.delete_epochs(&owner, &epochs)?;
        Ok(kept)
    }

    /// As [`Self::purge`], for users who are known only by their digests.
    fn purge_digests<'a>(&self, due: impl Iterator<Item = &'a PendingErasure>) -> Result<()> {
        let mut found = HashMap::new();
        for PendingErasure { owner, kept, .. } in due {
            let mut epochs = self.index.epoch_digests(owner)?;
            epochs.retain(|epoch| Some(epoch) != kept.as_ref());
            found.extend((!epochs.is_empty()).then_some((owner, epochs)));
        }
        if !found.is_empty() {
            self.db.for_each_user(None, |user| {
                if let Some(epochs) = found.get_mut(&self.secret.owner(&user.tenant, &user.user)) {
                    let kept = self.current_epoch(user)?;
                    epochs.retain(|epoch| Some(epoch) != kept.as_ref());
                }
                Ok(())
            })?;
        }
        found.iter().try_for_each(|(owner, epochs)| Ok(self.index.delete_epochs(owner, epochs)?))
    }

    fn current_epoch(&self, user: &Partition) -> Result<Option<String>> {
        let epoch = self.db.head(user)?.epoch;
        Ok((epoch != 0).then(|| self.space(user, epoch).digests.epoch_digest().into()))
    }
}

fn replace_erasure(db: &Db, record: &Record, pending: Option<PendingErasure>) -> Result<()> {
    let mut batch = Batch::new(Partition::root());
    batch.expect(ERASURES, &*record.key, Some(record.version));
    match pending {
        Some(pending) => batch.put(ERASURES, &*record.key, storage::encode_json(&pending)?),
        None => batch.delete(ERASURES, &*record.key),
    }
    db.using_reserve().commit_unless_changed(batch)
}

fn pending_erasures(db: &Db) -> Result<Vec<(Record, PendingErasure)>> {
    let mut pending_erasures = Vec::new();
    db.for_each(&Partition::root(), ERASURES, |record| {
        pending_erasures.push((record.clone(), storage::decode_json(record)?));
        Ok(())
    })?;
    Ok(pending_erasures)
}
