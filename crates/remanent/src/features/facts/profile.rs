//! The profile without an LLM: the current facts, grouped by topic and quoted.

use std::collections::BTreeMap;

use remanent_facts::Topic;

use super::{FactTransaction, KeyedFact};
use crate::config::Language;
use crate::model::FactKind;
use crate::storage::{FactKey, StoredFact};

/// The profile is only a summary: the list of facts has the rest.
const FACTS_PER_TOPIC: usize = 8;
const MAX_QUOTED_BYTES: usize = 1000;

impl FactTransaction<'_> {
    /// An insight made from `evidence`, and dated by the latest of it.
    pub fn insight(
        &self,
        heading: &str,
        value: &str,
        evidence: &[KeyedFact],
    ) -> Option<StoredFact> {
        let (_, latest) = evidence.iter().max_by_key(|(_, fact)| fact.last_position())?;
        let text = StoredFact::insight_text(heading, value);
        // Dates come from the evidence, since each fact's "tomorrow" was said on its own day.
        let dates = evidence.iter().flat_map(|(_, fact)| &fact.dates);
        let dates = dates.filter(|it| !it.text.is_empty() && value.contains(&it.text));
        let said = latest.last_said();
        Some(StoredFact {
            agent: latest.agent.clone(),
            attribute: Some(heading.into()),
            evidence: evidence.iter().map(|&(key, _)| key).collect(),
            dates: dates.cloned().collect(),
            ..StoredFact::new(FactKind::Insight, &latest.subject, text, said, self.now)
        })
    }

    /// Brings the quoting insights in scope up to date, or removes them. Returns their keys.
    ///
    /// They are rewritten in place: the facts that they quote are their history.
    pub fn regroup(
        &mut self,
        in_scope: impl Fn(&StoredFact) -> bool,
        remove: bool,
    ) -> Vec<FactKey> {
        let at = self.as_of();
        let old = self.select(|fact| fact.is_quoting_insight() && in_scope(fact));
        let mut old: BTreeMap<_, _> =
            old.into_iter().map(|it| ((it.1.scope(), it.1.attribute.clone()), it)).collect();
        let facts = self.select(|fact| {
            let is_quotable = !fact.is_insight() && fact.text.len() <= MAX_QUOTED_BYTES;
            !remove && is_quotable && fact.holds_at(at) && in_scope(fact)
        });

        let mut keys = Vec::new();
        for (topic, facts) in self.by_topic(facts) {
            let facts = most_important(facts);
            let texts = facts.iter().map(|(_, fact)| &*fact.text);
            let is_chinese =
                self.facts.models.settings.config.language_for(texts) == Language::Chinese;
            let quotes: Vec<_> = facts.iter().map(|(_, fact)| fact.as_sentence()).collect();
            let Some(insight) = self.insight(topic.name(is_chinese), &quotes.join(" "), &facts)
            else {
                continue;
            };
            // Its vector is left to the queue, so it is the same after an import or a reindex.
            let insight = StoredFact { quoted: true, ..insight };
            match old.remove(&(insight.scope(), insight.attribute.clone())) {
                Some((_, old))
                    if (&old.text, &old.evidence) == (&insight.text, &insight.evidence) => {}
                Some((key, _)) => {
                    self.put(key, Some(insight));
                    keys.push(key);
                }
                None => keys.push(self.insert(insight, None)),
            }
        }
        for (key, _) in old.into_values() {
            self.put(key, None);
            keys.push(key);
        }
        keys
    }

    fn by_topic(&self, facts: Vec<KeyedFact>) -> Vec<(Topic, Vec<KeyedFact>)> {
        if !facts.is_empty() {
            self.parse_stored_facts();
        }
        let (reader, cache) = (self.reader(), self.cache());
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (key, fact) in facts {
            let scope = fact.scope();
            let topic = match cache.parsed(&scope, key) {
                Some(parsed) => reader.topic(parsed),
                None => reader.topic(&self.parse(key, &fact)),
            };
            groups.entry((scope, topic)).or_default().push((key, fact));
        }
        groups.into_iter().map(|((_, topic), facts)| (topic, facts)).collect()
    }
}

/// Manual facts, then those said most often, then the latest; put back in the order said.
fn most_important(mut facts: Vec<KeyedFact>) -> Vec<KeyedFact> {
    facts.sort_by_key(|(_, fact)| {
        std::cmp::Reverse((fact.kind == FactKind::Manual, fact.sources.len(), fact.last_position()))
    });
    facts.truncate(FACTS_PER_TOPIC);
    facts.sort_by_key(|(key, fact)| (fact.first_position(), *key));
    facts
}
