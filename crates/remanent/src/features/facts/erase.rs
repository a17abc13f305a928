//! Erases facts, and everything derived from them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::FactTransaction;
use crate::model::{Cause, Message, Role};
use crate::storage::{FactKey, FactScope, Source, StoredFact};

/// Where MemoryScope's metadata has the whole message that an observation came from.
const QUOTED_MESSAGE: &str = "conversation";

/// What becomes of a fact that someone has corrected, when it loses its last source.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Edited {
    Keep,
    Erase,
}

impl FactTransaction<'_> {
    /// [`Self::remove_sources`], from every fact.
    pub fn remove_sources_everywhere(
        &mut self,
        is_gone: impl Fn(&Source) -> bool,
        edited: Edited,
    ) -> u64 {
        self.remove_sources(self.select(|fact| fact.sources.iter().any(&is_gone)), is_gone, edited)
    }

    /// Removes sources from some facts, and erases those that are left with none. Returns the
    /// number of observations and manual facts erased.
    pub fn remove_sources(
        &mut self,
        facts: Vec<(FactKey, Arc<StoredFact>)>,
        is_gone: impl Fn(&Source) -> bool,
        edited: Edited,
    ) -> u64 {
        let (mut unsupported, mut reworded) = (Vec::new(), Vec::new());
        for (key, fact) in facts.into_iter().filter(|(_, fact)| fact.sources.iter().any(&is_gone)) {
            let mut left = (*fact).clone();
            if !(left.drop_sources(&is_gone) || (left.edited && edited == Edited::Keep)) {
                unsupported.push(key);
                continue;
            }
            let loses_wording = |source: &Source| is_gone(source) && source.wording.is_some();
            if left.text != fact.text || fact.sources.iter().any(loses_wording) {
                reworded.push(key);
            }
            left.unreconciled = left.quoted;
            self.put(key, Some(left));
        }
        self.erase(unsupported, &reworded)
    }

    /// Removes what an earlier version of a message said. Returns true if there was any.
    ///
    /// With `is_new`, any earlier version was deleted and its facts were kept, so they stay.
    pub fn remove_outdated(&mut self, message: &Message, is_new: bool) -> bool {
        let (present, speaker) = (
            Source::new(message, 0..0),
            FactScope::new(message.subject(), message.agent.as_deref()),
        );
        let Source { conversation, id, .. } = &present;
        let mut has_outdated = false;
        for (key, fact) in self.said_in(conversation, id) {
            let is_own = message.role == Role::User && fact.belongs_to(&speaker);
            let is_outdated = |it: &Source| {
                it.is(conversation, id) && !it.detached && !(is_own && it.is_same_version(&present))
            };
            has_outdated |= fact.sources.iter().any(is_outdated);
            self.change(key, |fact| {
                for source in fact.sources.iter_mut().filter(|it| it.is(conversation, id)) {
                    let words =
                        source.wording.as_ref().unwrap_or(&fact.text).trim_end_matches(['.', '。']);
                    // A correction holds while the message has the words that were corrected.
                    let start = message.text.find(words).filter(|_| is_own && fact.edited);
                    if is_own && source.is_same_version(&present) {
                        source.detached = false;
                    } else if let Some(start) = start {
                        (source.digest, source.span) = (present.digest, start..start + words.len());
                        (source.time, source.detached) = (present.time, false);
                    } else {
                        source.detached |= is_new;
                    }
                }
            });
            self.remove_sources(
                Vec::from_iter(self.get(key).map(|it| (key, it))),
                is_outdated,
                Edited::Keep,
            );
        }
        has_outdated
    }

    /// Erases facts, and restores what they had superseded. Returns the number of observations and
    /// manual facts erased.
    ///
    /// What was derived from the `reworded` facts is erased too, since it may hold their old words.
    pub fn erase(&mut self, keys: Vec<FactKey>, reworded: &[FactKey]) -> u64 {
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

        let lost = erased.keys().chain(reworded).filter_map(|&key| self.get(key)).collect();
        erased.keys().for_each(|&key| self.put(key, None));
        for (key, fact) in linked.iter().filter(|(key, _)| !erased.contains_key(key)) {
            if fact.retired.is_some_and(|retired| erased.contains_key(&retired.by)) {
                self.reinstate(*key, fact, &erased);
            }
        }
        // What superseded an erased fact may instead repeat or replace an earlier one.
        for retired in erased.values().filter_map(|fact| fact.retired) {
            self.change(retired.by, |fact| fact.unreconciled = fact.quoted && !fact.is_insight());
        }
        // The rest of an erased insight's evidence is reflected on again.
        for insight in erased.values().filter(|fact| fact.is_insight() && !fact.quoted) {
            if insight.evidence.iter().any(|key| erased.contains_key(key) || reworded.contains(key))
            {
                for &key in &insight.evidence {
                    self.change(key, |fact| (fact.reflected, fact.updated) = (false, false));
                }
            }
        }
        self.erase_memoryscope_traces(lost);
        erased.values().filter(|fact| fact.counts_as_forgotten()).count() as u64
    }

    /// MemoryScope's LLM reworded observations into insights, and did not record which. So every
    /// insight that could contain a `lost` one is erased, and the rest of their facts are reflected
    /// on again.
    fn erase_memoryscope_traces(&mut self, mut lost: Vec<Arc<StoredFact>>) {
        lost.retain(|fact| fact.from_memoryscope && !fact.is_insight());
        if lost.is_empty() {
            return;
        }
        let scopes: BTreeSet<_> = lost.iter().map(|fact| fact.scope()).collect();
        let (insights, facts): (Vec<_>, Vec<_>) = self
            .select(|fact| fact.from_memoryscope && scopes.contains(&fact.scope()))
            .into_iter()
            .partition(|(_, fact)| fact.is_insight());
        let facts = facts.iter().filter(|_| !insights.is_empty()).map(|(key, _)| key);
        for &key in facts.chain(insights.iter().flat_map(|(_, insight)| &insight.evidence)) {
            self.change(key, |fact| (fact.reflected, fact.updated) = (false, false));
        }
        self.erase(insights.into_iter().map(|(key, _)| key).collect(), &[]);

        let quotes: Vec<_> = lost.iter().filter_map(|it| it.metadata.get(QUOTED_MESSAGE)).collect();
        let has_quote = |fact: &StoredFact| {
            fact.metadata.get(QUOTED_MESSAGE).is_some_and(|quote| quotes.contains(&quote))
        };
        for (key, _) in self.select(has_quote) {
            self.change(key, |fact| _ = fact.metadata.remove(QUOTED_MESSAGE));
        }
    }

    /// Makes a fact current again or, if its successor was superseded in turn, links it onward.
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
        self.change(key, |fact| {
            (fact.retired, fact.updated, fact.unreconciled) = (None, false, fact.quoted);
        });
        if let Some(retired) = retired {
            self.supersede_with(key, retired.by, Cause::Changed);
        }
    }
}
