//! Compares facts by the credentials that their masks stand for.
//!
//! The values are read from the facts' sources each time, so nothing derived keeps them or a digest.

use remanent_facts::{ParsedFact, Relation};
use remanent_text::{MASK, credentials};

use super::FactTransaction;
use crate::model::Secrets;
use crate::storage::{Source, StoredFact};

/// A fact with its credentials. It must not be stored, or leave this process.
pub(super) struct Unmasked {
    pub text: String,
    /// Empty if they are no longer stored.
    values: Vec<String>,
    pub parsed: ParsedFact,
}

impl Unmasked {
    /// Corrects a `relation` that took two different values for one.
    pub fn by_values(&self, other: &Self, relation: Relation) -> Relation {
        match relation {
            Relation::Same if self.values == other.values => relation,
            // The reader ignores letter case and punctuation, which a password does not.
            Relation::Same if self.letters() == other.letters() => Relation::Replaces,
            Relation::Same => Relation::Unrelated,
            _ => relation,
        }
    }

    fn letters(&self) -> String {
        self.text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "")
    }
}

impl FactTransaction<'_> {
    /// Returns true if both have credentials, and not the same ones, which an LLM cannot see.
    pub fn have_different_credentials(&self, facts: [&StoredFact; 2]) -> bool {
        let [a, b] = facts.map(|fact| self.unmasked(fact));
        a.zip(b).is_some_and(|(a, b)| a.values != b.values)
    }

    /// `None` if the fact has no credential.
    pub(super) fn unmasked(&self, fact: &StoredFact) -> Option<Unmasked> {
        if self.facts.db.secrets() == Secrets::Keep {
            return None;
        }
        let (text, values): (_, Vec<String>) = if fact.text.contains(MASK) {
            let said = fact.sources.iter().find_map(|it| self.credentials_said(it));
            let values = said.unwrap_or_default();
            let (mut parts, mut rest) = (fact.text.split(MASK), values.iter());
            let mut text = parts.next().unwrap_or_default().to_owned();
            parts.for_each(|part| text.extend([rest.next().map_or(MASK, String::as_str), part]));
            (text, values)
        } else {
            let found = Some(credentials(&fact.text)).filter(|found| !found.is_empty())?;
            (fact.text.clone(), found.into_iter().map(|it| fact.text[it].into()).collect())
        };
        let parsed = self.parse_text(&text, &fact.subject);
        Some(Unmasked { text, values: values.into_iter().map(ungrouped).collect(), parsed })
    }

    /// `None` if the message has gone, has changed or cannot be read.
    fn credentials_said(&self, source: &Source) -> Option<Vec<String>> {
        let db = self.facts.db;
        let key = db.find_key(&self.user, &source.conversation, &source.id).ok()??;
        let message = db.read_message(&self.user, key).ok()??;
        let values = message.credentials_within(&source.span).into_iter().map(String::from);
        Source::new(&message, 0..0).is_same_version(source).then(|| values.collect())
    }
}

/// A card's number is the same however its digits are grouped.
fn ungrouped(value: String) -> String {
    let digits = value.replace([' ', '-'], "");
    if digits.bytes().all(|byte| byte.is_ascii_digit()) { digits } else { value }
}
