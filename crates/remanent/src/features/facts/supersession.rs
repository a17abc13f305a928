//! Updates supersessions when the times of the superseding fact change.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::FactTransaction;
use crate::model::{Cause, FactKind};
use crate::storage::{FactKey, StoredFact, Supersession};

impl FactTransaction<'_> {
    /// Rechecks what some facts superseded, after their start moved or they lost a source.
    /// `successors` has their old versions. Returns the facts that were checked.
    pub(super) fn review_predecessors(
        &mut self,
        successors: &BTreeMap<FactKey, Arc<StoredFact>>,
    ) -> Vec<FactKey> {
        if successors.is_empty() {
            return Vec::new();
        }
        let mut reviewed = Vec::new();
        let ended = self.select(|it| change(it).is_some_and(|it| successors.contains_key(&it.by)));
        for (key, fact) in ended {
            let Some(Supersession { by, valid_to, .. }) = fact.retired else { continue };
            // A manual fact was also given at a time that is not among its sources'.
            let Some(successor) = self.get(by).filter(|it| it.kind == FactKind::Observation) else {
                continue;
            };
            let said = fact.last_said();
            let is_later = |it: &StoredFact| it.last_said().unix_micros() >= said.unix_micros();
            if is_later(&successor) {
                if successor.said_after(said) != valid_to {
                    self.supersede_with(key, by, Cause::Changed);
                }
            } else if is_later(&successors[&by]) {
                self.reverse(key, by, &successor);
            }
            reviewed.extend([key, by]);
        }
        reviewed
    }

    /// Restores `key`, which turns out to have been said after the fact that superseded it.
    fn reverse(&mut self, key: FactKey, by: FactKey, successor: &StoredFact) {
        self.change(key, |fact| (fact.retired, fact.updated) = (None, false));
        let next = change(successor).filter(|next| next.by != key);
        if let Some(next) = next {
            self.supersede_with(key, next.by, Cause::Changed);
        }
        if (successor.retired.is_none() || next.is_some())
            && !successor.spared_from.contains(&key)
            && self.related(by, successor).contains(&key)
        {
            self.supersede_with(by, key, Cause::Changed);
        }
    }
}

/// Whether a fact's times differ by more than a later repeat.
pub(super) fn is_retimed(before: &StoredFact, after: &StoredFact) -> bool {
    before.valid_from != after.valid_from || before.sources.len() > after.sources.len()
}

fn change(fact: &StoredFact) -> Option<Supersession> {
    fact.retired.filter(|retired| retired.cause == Cause::Changed)
}
