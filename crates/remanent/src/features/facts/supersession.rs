//! Updates supersessions when the times of the superseding fact change.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::FactTransaction;
use crate::model::{AsOf, Cause, FactKind, Time};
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

    /// Makes each supersession by a temporary fact end when that does. One that a caller asked for
    /// is final. Returns the facts that were changed.
    pub(super) fn review_expiries(&mut self) -> Vec<FactKey> {
        let until = |this: &Self, fact: &StoredFact| {
            let inferred =
                fact.retired.filter(|it| matches!(it.cause, Cause::Changed | Cause::Contained));
            this.end_of(inferred?.by)
        };
        let stale = self.select(|it| it.retired.is_some_and(|own| own.until != until(self, it)));
        for (key, fact) in &stale {
            let until = until(self, fact);
            self.change(*key, |fact| fact.retired.iter_mut().for_each(|it| it.until = until));
        }
        stale.into_iter().map(|(key, _)| key).collect()
    }

    /// When a fact and those that supersede it in its time have all expired. `None` if one never
    /// does, or if the user has said it too, since their words do not expire.
    fn end_of(&self, key: FactKey) -> Option<Time> {
        let (mut seen, mut next, mut end) = (Vec::new(), Some(key), None);
        while let Some(key) = next.filter(|key| !seen.contains(key)) {
            seen.push(key);
            let fact =
                self.get(key).filter(|it| it.kind == FactKind::Manual && it.sources.is_empty())?;
            let expiry = fact.expires_at?;
            end = end.into_iter().chain([expiry]).max_by_key(|time| time.unix_micros());
            next = fact
                .retired
                .filter(|it| AsOf::Past(expiry).has_passed(it.valid_to))
                .map(|it| it.by);
        }
        end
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
            && self.related(successor).contains(&key)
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
