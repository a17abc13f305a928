//! Sees that an erasure reaches the index, whatever fails.
//!
//! A debt is noted in the store before the erasure, under a digest, since not even the user's id
//! may stay. It is paid at once if the search engine answers. It is paid again a few minutes later,
//! in case a process that was feeding the index died before it could take its last write back.

use std::collections::HashMap;

use remanent_search::cluster::Owner;
use remanent_store::{Batch, Partition, Record, Store};
use serde::{Deserialize, Serialize};

use super::{OpenIndex, SearchEngine, home};
use crate::index::Indexes;
use crate::model::Result;
use crate::storage::{self, Db, ERASURES};

/// Longer than any write can be on its way.
const GRACE_MICROS: i64 = 5 * 60 * 1_000_000;

#[derive(Serialize, Deserialize)]
struct Debt {
    owner: Owner,
    /// In microseconds since 1970.
    noted: i64,
    is_paid: bool,
    /// The epoch that the erasure began. If the index has no other, the user need not be sought.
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
        let noted = self.note_debt(user)?;
        let erased = erase();
        // The cached index has the words even if the erasure failed halfway.
        self.evict(user);
        // The store may have been given its index meanwhile.
        let noted = if noted.is_some() { noted } else { self.note_debt(user)? };
        let Some(debt) = noted else { return Ok((erased?, false)) };
        let purge = |search: &SearchEngine| search.with_confirmed_index(|open| open.purge(user));
        let Some(Ok(kept)) = self.search.as_ref().map(purge) else {
            // A sweep that came before the erasure may have taken the debt as paid.
            self.note_debt(user)?;
            return Ok((erased?, true));
        };
        let record = self.db.get_one(&Partition::root(), ERASURES, debt.owner.as_str())?;
        if let Some(record) = record
            && storage::decode_json::<Debt>(&record)?.noted == debt.noted
        {
            let kept = kept.filter(|_| !debt.overlaps);
            replace_debt(&self.db, &record, Some(Debt { is_paid: true, kept, ..debt }))?;
        }
        Ok((erased?, false))
    }

    /// How many users' erasures have not reached the index.
    pub(super) fn unpaid_erasures(&self) -> Result<u64> {
        Ok(debts(&self.db)?.iter().filter(|(_, debt)| !debt.is_paid).count() as u64)
    }

    fn note_debt(&self, user: &Partition) -> Result<Option<Debt>> {
        let Some(home) = home(&self.db)? else { return Ok(None) };
        let (root, owner) = (Partition::root(), home.secret.owner(&user.tenant, &user.user));
        self.db.transact(|| {
            let earlier = self.db.get_one(&root, ERASURES, owner.as_str())?;
            // A sweep also marks a debt as paid, perhaps before its erasure has happened.
            let has_ended = |it| storage::decode_json(it).is_ok_and(|it: Debt| it.kept.is_some());
            let debt = Debt {
                owner: owner.clone(),
                noted: self.db.now().unix_micros(),
                is_paid: false,
                kept: None,
                overlaps: !earlier.as_ref().is_none_or(has_ended),
            };
            let mut batch = Batch::new(root.clone());
            batch.expect(ERASURES, owner.as_str(), earlier.as_ref().map(|it| it.version));
            batch.put(ERASURES, owner.as_str(), storage::encode_json(&debt)?);
            Ok((Some(batch), Some(debt)))
        })
    }
}

impl SearchEngine {
    /// Pays the debts that are due.
    pub fn finish_erasures(&self) -> Result<()> {
        let now = self.db.now().unix_micros();
        let is_old = |debt: &Debt| now - debt.noted > GRACE_MICROS;
        let mut due = debts(&self.db)?;
        due.retain(|(_, debt)| !debt.is_paid || is_old(debt));
        if due.is_empty() {
            return Ok(());
        }
        self.with_confirmed_index(|open| open.pay(due.iter().map(|(_, debt)| debt)))?;
        due.into_iter().try_for_each(|(record, debt)| {
            let is_kept = !is_old(&debt);
            replace_debt(&self.db, &record, is_kept.then_some(Debt { is_paid: true, ..debt }))
        })
    }
}

impl OpenIndex {
    /// Deletes every epoch of a user but the present one, and returns what stands for that.
    pub(super) fn purge(&self, user: &Partition) -> Result<Option<String>> {
        let owner = self.secret.owner(&user.tenant, &user.user);
        let mut eras = self.index.epoch_digests(&owner)?;
        let kept = self.present_era(user)?;
        eras.retain(|era| Some(era) != kept.as_ref());
        self.index.delete_epochs(&owner, &eras)?;
        Ok(kept)
    }

    /// As [`Self::purge`], for users who are known only by their digests.
    fn pay<'a>(&self, debts: impl Iterator<Item = &'a Debt>) -> Result<()> {
        let mut found = HashMap::new();
        for Debt { owner, kept, .. } in debts {
            let mut eras = self.index.epoch_digests(owner)?;
            eras.retain(|era| Some(era) != kept.as_ref());
            found.extend((!eras.is_empty()).then_some((owner, eras)));
        }
        if !found.is_empty() {
            self.db.for_each_user(None, |user| {
                if let Some(eras) = found.get_mut(&self.secret.owner(&user.tenant, &user.user)) {
                    let kept = self.present_era(user)?;
                    eras.retain(|era| Some(era) != kept.as_ref());
                }
                Ok(())
            })?;
        }
        found.iter().try_for_each(|(owner, eras)| Ok(self.index.delete_epochs(owner, eras)?))
    }

    fn present_era(&self, user: &Partition) -> Result<Option<String>> {
        let epoch = self.db.head(user)?.epoch;
        Ok((epoch != 0).then(|| self.space(user, epoch).digests.epoch_digest().into()))
    }
}

fn replace_debt(db: &Db, record: &Record, debt: Option<Debt>) -> Result<()> {
    let mut batch = Batch::new(Partition::root());
    batch.expect(ERASURES, &*record.key, Some(record.version));
    match debt {
        Some(debt) => batch.put(ERASURES, &*record.key, storage::encode_json(&debt)?),
        None => batch.delete(ERASURES, &*record.key),
    }
    db.commit_unless_changed(batch)
}

fn debts(db: &Db) -> Result<Vec<(Record, Debt)>> {
    let mut debts = Vec::new();
    db.for_each(&Partition::root(), ERASURES, |record| {
        debts.push((record.clone(), storage::decode_json(record)?));
        Ok(())
    })?;
    Ok(debts)
}
