//! The profile without an LLM: a line for each attribute, then the most telling facts by topic.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use remanent_facts::{Kind, ParsedFact, Slot, Topic};

use super::{FactTransaction, KeyedFact};
use crate::config::Language;
use crate::model::FactKind;
use crate::storage::{FactKey, FactScope, StoredFact, profile_line};

/// The profile is only a summary: the list of facts has the rest.
const FACTS_PER_TOPIC: usize = 5;
/// An attribute with one value shows two where both stand, since choosing would be a guess.
const VALUES_OF_ONE: usize = 2;
/// For an attribute with several values, and a topic with standing instructions or manual facts.
const MOST_FACTS: usize = 12;
const MAX_QUOTED_BYTES: usize = 1000;
/// The least clarity, in percent, of an extracted fact.
const MIN_CLARITY: u8 = 90;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Heading {
    Attribute(Slot),
    Topic(Topic),
}

type Parsed = (KeyedFact, Arc<ParsedFact>);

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
        let is_quotable = |fact: &StoredFact| {
            let is_short = fact.text.len() <= MAX_QUOTED_BYTES;
            !remove && !fact.is_insight() && is_short && fact.holds_at(at) && in_scope(fact)
        };
        self.label(self.select(|fact| fact.labels.is_none() && is_quotable(fact)));

        let mut keys = Vec::new();
        for ((_, heading), facts) in self.by_heading(self.select(is_quotable)) {
            let facts = most_telling(heading, facts);
            let texts = facts.iter().map(|(_, fact)| &*fact.text);
            let heading = match heading {
                Heading::Attribute(slot) => slot.name(),
                Heading::Topic(topic) => topic.name(
                    self.facts.models.settings.config.language_for(texts) == Language::Chinese,
                ),
            };
            let line = profile_line(heading, facts.iter().map(|(_, fact)| &**fact));
            let Some(insight) = self.insight(heading, &line, &facts) else { continue };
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

    /// A fact is under each attribute that it gives, or else under its topic.
    fn by_heading(&self, facts: Vec<KeyedFact>) -> BTreeMap<(FactScope, Heading), Vec<Parsed>> {
        if !facts.is_empty() {
            self.parse_stored_facts();
        }
        let (cache, secrets) = (self.cache(), self.facts.db.secrets());
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (key, fact) in facts {
            let is_cached = cache.get(key).is_some_and(|cached| Arc::ptr_eq(cached, &fact));
            let cached = cache.parsed(&fact.scope(), key).filter(|_| is_cached);
            let parsed = cached.map_or_else(|| fact.parsed().into(), Arc::clone);
            if fact.has_lapsed(parsed.kind(), self.as_of()) {
                continue;
            }
            let slots = parsed.values().map(|(slot, _)| slot).filter(|&slot| slot != Slot::Pet);
            let mut headings: Vec<_> = slots.map(Heading::Attribute).collect();
            // A credential is masked by the words around it, so it is never quoted without them.
            if !headings.is_empty()
                && (parsed.kind() != Kind::Lasting || secrets.mask(&fact.text) != fact.text)
            {
                headings.clear();
            }
            if headings.is_empty() && (!fact.quoted || stands_alone(&parsed)) {
                headings.push(Heading::Topic(parsed.topic()));
            }
            headings.sort_unstable();
            headings.dedup();
            for heading in headings {
                let entry = ((key, Arc::clone(&fact)), Arc::clone(&parsed));
                groups.entry((fact.scope(), heading)).or_default().push(entry);
            }
        }
        groups
    }
}

fn stands_alone(fact: &ParsedFact) -> bool {
    is_always_shown(fact)
        || fact.clarity().is_none_or(|clarity| clarity >= MIN_CLARITY)
            && !fact.has_dangling_pronoun()
}

fn is_always_shown(fact: &ParsedFact) -> bool {
    fact.is_instruction() || fact.matters_to_safety()
}

/// Chooses the facts to show, and puts them in the order said.
fn most_telling(heading: Heading, mut facts: Vec<Parsed>) -> Vec<KeyedFact> {
    let is_single = matches!(heading, Heading::Attribute(slot) if slot.is_single());
    let is_needed =
        |((_, fact), parsed): &Parsed| fact.kind == FactKind::Manual || is_always_shown(parsed);
    facts.sort_by_key(|entry| {
        let ((key, fact), parsed) = entry;
        let weight = (
            is_needed(entry),
            parsed.kind() == Kind::Lasting,
            fact.sources.len(),
            parsed.clarity(),
        );
        let times = [fact.last_said(), fact.valid_from].map(|time| time.unix_micros());
        Reverse(((!is_single).then_some(weight), times, fact.first_position().2, *key))
    });
    facts.truncate(match heading {
        Heading::Attribute(_) if is_single => VALUES_OF_ONE,
        Heading::Attribute(_) => MOST_FACTS,
        Heading::Topic(_) => {
            facts.iter().filter(|it| is_needed(it)).count().clamp(FACTS_PER_TOPIC, MOST_FACTS)
        }
    });
    let mut facts: Vec<_> = facts.into_iter().map(|(fact, _)| fact).collect();
    facts.sort_by_key(|(key, fact)| (fact.first_position(), *key));
    facts
}
