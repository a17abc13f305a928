//! Mends what was derived from messages before they were [sanitised](Sanitised): by format 1, or
//! with `secrets = "keep"`. It is safe to repeat.

use std::collections::HashMap;
use std::ops::Range;

use remanent_store::{Batch, Condition, Partition, Record, Store};
use remanent_text::{Edits, MASK, occurrences};

use super::{
    Db, FACT_REVISION, FACT_STATE, FACT_TEXTS, FACTS, FactKey, MESSAGE_TEXTS, MESSAGES, MessageKey,
    SUMMARIES, Screen, StoredFact, Texts, UNCONSOLIDATED, conversation_prefix, decode_message,
    encode_json, encode_message,
};
use crate::model::{FactKind, Message, Result, Sanitised, Secrets};

/// The messages that sanitising changes, by conversation and id.
type Changed = HashMap<(String, String), (MessageKey, Sanitised)>;

impl Db {
    pub fn resanitise(&self, user: &Partition) -> Result<()> {
        let (mut screen, mut changed) = (Screen::new(self, user), Changed::new());
        let epoch = self.head(user)?.epoch;
        self.for_each(user, MESSAGES, |record| {
            let Ok(mut message) = decode_message(user, record) else { return Ok(()) };
            let key = MessageKey::decode(&record.key)?;
            screen.annotate(key, &mut message)?;
            let speech =
                Sanitised::speech(Message { parts: None, ..message.clone() }, self.secrets());
            if !speech.is_changed() {
                return Ok(());
            }
            let mut batch = Batch::new(user.clone());
            batch.conditions.push(Condition::Epoch(epoch));
            rewrite(&mut batch, &MESSAGE_TEXTS, record, encode_message(&message)?);
            screen.index(&mut batch, key, &message);
            batch.delete(SUMMARIES, conversation_prefix(&message.conversation));
            changed.insert((message.conversation, message.id), (key, speech));
            self.commit_unless_changed(batch)
        })?;
        self.transact(|| Ok((Some(self.mend_facts(user, &changed)?), ())))
    }

    fn mend_facts(&self, user: &Partition, changed: &Changed) -> Result<Batch> {
        let mut batch = self.batch_in_epoch(user)?;
        let revision = self.get_one(user, FACT_STATE, FACT_REVISION)?;
        batch.expect(FACT_STATE, FACT_REVISION, revision.map(|record| record.version));
        let mut facts = Vec::new();
        self.for_each(user, FACTS, |record| {
            let key = FactKey::decode(&record.key)?;
            facts.extend(StoredFact::decode(&record.value).map(|it| (key, record.clone(), it)));
            Ok(())
        })?;
        let said = facts.iter().map(|(key, _, fact)| (*key, self.credentials_said(fact, changed)));
        let said: HashMap<_, _> = said.collect();

        for (key, record, before) in &facts {
            let mut fact = before.clone();
            let values = fact.evidence.iter().chain([key]).filter_map(|key| said.get(key));
            let values: Vec<_> = values.flatten().copied().collect();
            // A caller's own words have no other copy, and are masked when they are read.
            if !(values.is_empty() || fact.kind == FactKind::Manual || fact.edited) {
                mask_values(&mut fact, &values);
            }
            for source in &mut fact.sources {
                let message = changed.get(&(source.conversation.clone(), source.id.clone()));
                if let Some((key, _)) = message.filter(|(_, it)| is_left_out(it, &source.span)) {
                    // Consolidation takes it for a source that was replaced.
                    source.digest = 0;
                    batch.put(UNCONSOLIDATED, *key, []);
                }
            }
            if fact != *before || self.secrets().mask(&fact.text) != fact.text {
                rewrite(&mut batch, &FACT_TEXTS, record, encode_json(&fact)?);
            }
        }
        if !batch.writes.is_empty() {
            batch.put(FACT_STATE, FACT_REVISION, []);
        }
        Ok(batch)
    }

    /// The credentials in the sentences that a fact came from. Its own wording may not show them.
    fn credentials_said<'a>(&self, fact: &StoredFact, changed: &'a Changed) -> Vec<&'a str> {
        let mut values = Vec::new();
        for source in fact.sources.iter().filter(|_| self.secrets() != Secrets::Keep) {
            let id = (source.conversation.clone(), source.id.clone());
            let Some(message) = changed.get(&id).map(|(_, it)| it.stored()) else { continue };
            values.extend(message.credentials_within(&source.span));
        }
        values
    }
}

/// Writing the record has it sent to a search engine again, without its old vectors.
fn rewrite(batch: &mut Batch, texts: &Texts, record: &Record, value: Vec<u8>) {
    batch.expect(texts.records, &*record.key, Some(record.version));
    batch.put(texts.records, &*record.key, value);
    batch.delete(texts.vectors, &*record.key);
    batch.put(texts.queue, &*record.key, []);
}

/// Returns true if the span is within a context block, a document or a credential.
fn is_left_out(message: &Sanitised, span: &Range<usize>) -> bool {
    !span.is_empty()
        && message
            .text
            .get(message.own_range(span))
            .is_some_and(|it| ["", MASK].contains(&it.trim()))
}

fn mask_values(fact: &mut StoredFact, values: &[&str]) {
    let mask = |text: &mut String| {
        let found = values.iter().flat_map(|value| occurrences(text, value));
        *text = Edits::new(found.map(|range| (range, MASK))).apply(text).into_owned();
    };
    mask(&mut fact.text);
    fact.sources.iter_mut().filter_map(|source| source.wording.as_mut()).for_each(mask);
    if let Some(serde_json::Value::String(keywords)) = fact.metadata.get_mut("keywords") {
        mask(keywords);
    }
}
