//! Facts in an export. They come before their messages, which then need not be consolidated again.

use std::collections::BTreeMap;
use std::ops::Range;

use remanent_json::flattened;
use serde::{Deserialize, Serialize};

use super::Transfer;
use crate::features::facts::FactTransaction;
use crate::model::{Limits, NewMessage, Result};
use crate::storage::{FactKey, StoredFact};

/// All that is stored of a fact, so that edits, restores and history survive an export.
#[derive(Debug, Serialize)]
pub(crate) struct ExportedFact {
    pub user: String,
    pub id: FactKey,
    #[serde(flatten)]
    pub fact: StoredFact,
}

impl ExportedFact {
    pub fn read(json: &str, limits: &Limits) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Rest {
            user: String,
            id: FactKey,
        }
        let read = flattened(&mut serde_json::Deserializer::from_str(json));
        // The parser's own error could quote the text.
        let (fact, Rest { user, id }) = read.map_err(|_| "not a fact as `export` writes them")?;
        Self { user, id, fact }.checked(limits)
    }

    pub fn checked(self, limits: &Limits) -> Result<Self, String> {
        let mut message = NewMessage::new(&self.user, &self.fact.text);
        (message.agent, message.metadata) = (self.fact.agent.clone(), self.fact.metadata.clone());
        message.prepare(limits)?;
        limits.check_id("subject", &self.fact.subject)?;
        let fits = |span: &Range<usize>| span.start <= span.end && span.end <= limits.text_bytes;
        if !self.fact.sources.iter().all(|source| fits(&source.span)) {
            return Err("a source's `span` ends before it starts, or beyond text_bytes".into());
        }
        Ok(self)
    }
}

impl Transfer<'_> {
    /// Stores the facts that the store lacks. Its own version of one may be newer, and is kept.
    /// Returns how many were new.
    pub fn write_facts(&self, facts: Vec<ExportedFact>) -> Result<u64> {
        let mut by_user: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for ExportedFact { user, id, mut fact } in facts {
            fact.labels = None;
            fact.mask(self.0.db.secrets().on_write());
            by_user.entry(user).or_default().push((id, fact));
        }
        let mut added = 0;
        for (user, facts) in by_user {
            let partition = self.0.db.partition(&user)?;
            added += self.0.db.transact(|| {
                let mut tx = FactTransaction::without_model(self.0.facts(), &partition)?;
                let mut new = 0;
                for (key, fact) in &facts {
                    if tx.get(*key).is_none() {
                        tx.put(*key, Some(fact.clone()));
                        new += 1;
                    }
                }
                Ok((Some(tx.finish()?), new))
            })?;
        }
        Ok(added)
    }
}
