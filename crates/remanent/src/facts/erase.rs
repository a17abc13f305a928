//! Takes facts out for good, with whatever was made from them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Draft;
use crate::Cause;
use crate::layout::{FactKey, Source, StoredFact};

impl Draft<'_> {
    /// Takes sources from some facts, and erases those that are left with none. Returns how many
    /// observations and manual facts went.
    pub fn withdraw(
        &mut self,
        facts: Vec<(FactKey, Arc<StoredFact>)>,
        is_gone: impl Fn(&Source) -> bool,
    ) -> u64 {
        let (mut unsupported, mut reworded) = (Vec::new(), Vec::new());
        for (key, fact) in facts.into_iter().filter(|(_, fact)| fact.sources.iter().any(&is_gone)) {
            let mut left = (*fact).clone();
            if !left.drop_sources(&is_gone) {
                unsupported.push(key);
                continue;
            }
            let loses_wording = |source: &Source| is_gone(source) && source.wording.is_some();
            if left.text != fact.text || fact.sources.iter().any(loses_wording) {
                reworded.push(key);
            }
            self.put(key, Some(left));
        }
        self.erase(unsupported, &reworded)
    }

    /// Erases facts, and restores what they had superseded. Returns how many observations and
    /// manual facts went.
    ///
    /// What was made from the `reworded` facts goes too, since it may hold their old words.
    pub(super) fn erase(&mut self, keys: Vec<FactKey>, reworded: &[FactKey]) -> u64 {
        if keys.is_empty() && reworded.is_empty() {
            return 0;
        }
        let linked = self.select(|fact| fact.retired.is_some() || !fact.evidence.is_empty());
        let mut erased: BTreeMap<_, _> =
            keys.into_iter().filter_map(|key| Some((key, self.get(key)?))).collect();
        loop {
            let is_derived = |fact: &StoredFact| {
                let is_version = fact.is_old_wording() || fact.is_insight();
                fact.evidence.iter().any(|key| erased.contains_key(key) || reworded.contains(key))
                    || fact.retired.is_some_and(|it| is_version && erased.contains_key(&it.by))
            };
            let derived: Vec<_> = linked
                .iter()
                .filter(|(key, fact)| !erased.contains_key(key) && is_derived(fact))
                .cloned()
                .collect();
            if derived.is_empty() {
                break;
            }
            erased.extend(derived);
        }

        erased.keys().for_each(|&key| self.put(key, None));
        for (key, fact) in linked.iter().filter(|(key, _)| !erased.contains_key(key)) {
            if fact.retired.is_some_and(|retired| erased.contains_key(&retired.by)) {
                self.reinstate(*key, fact, &erased);
            }
        }
        // The rest of a lost insight's evidence is reflected on again.
        for insight in erased.values().filter(|fact| fact.is_insight() && !fact.quoted) {
            if insight.evidence.iter().any(|key| erased.contains_key(key) || reworded.contains(key))
            {
                for &key in &insight.evidence {
                    self.change(key, |fact| (fact.reflected, fact.updated) = (false, false));
                }
            }
        }
        erased.values().filter(|fact| fact.counts_as_forgotten()).count() as u64
    }

    /// Makes a fact current again or, if its successor was superseded in turn, hands it on.
    fn reinstate(
        &mut self,
        key: FactKey,
        fact: &StoredFact,
        erased: &BTreeMap<FactKey, Arc<StoredFact>>,
    ) {
        let mut retired = fact.retired;
        for _ in 0..=erased.len() {
            let Some(successor) = retired.and_then(|retired| erased.get(&retired.by)) else {
                break;
            };
            retired = successor.retired.filter(|next| next.by != key);
        }
        let retired = retired.filter(|retired| !erased.contains_key(&retired.by));
        self.change(key, |fact| (fact.retired, fact.updated) = (None, false));
        if let Some(retired) = retired {
            self.retire(key, retired.by, Cause::Changed);
        }
    }
}
