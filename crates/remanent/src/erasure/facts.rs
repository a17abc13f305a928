//! Erases the facts that a plan names, and finds the words in their messages.

use std::collections::BTreeMap;

use remanent_text::{Edits, word_ranges};

use super::Forget;
use super::plan::Plan;
use super::redact::{BLANK, blanks};
use super::review::Review;
use super::wording::Reach;
use crate::features::facts::{Edited, FactTransaction};
use crate::model::{Message, MessageId, Result, dates_like};
use crate::storage::{FactKey, Source, StoredFact};

/// Each message that states a forgotten fact, and where. Every source has its wording.
pub(super) type Statements = BTreeMap<MessageId, Vec<Source>>;

impl Plan<'_> {
    /// Also returns how many observations and manual facts were erased.
    pub fn erase_facts(&self, tx: &mut FactTransaction<'_>) -> Result<(Statements, u64)> {
        if matches!(self.what, Forget::Before(_)) {
            let count = tx.remove_sources_everywhere(|it| self.is_old(it.time), Edited::Keep);
            return Ok((Statements::new(), count));
        }
        let (statements, mut count) = forget(tx, self.named_facts.clone());
        let is_gone = |source: &Source| {
            source.quoted_ids().any(|id| self.deleted.has_message(&source.conversation, id))
        };
        count += tx.remove_sources_everywhere(is_gone, Edited::Erase);
        let derived = tx.select(|fact| self.origins.has_any(&fact.derived_from));
        count += tx.erase(derived.into_iter().map(|(key, _)| key).collect(), &[]);
        if self.wording.is_literal() {
            count += self.redact_facts(tx)?;
        }
        Ok((statements, count))
    }

    /// An insight is erased instead, and made again from its facts.
    fn redact_facts(&self, tx: &mut FactTransaction<'_>) -> Result<u64> {
        let (mut erased, mut reworded) = (Vec::new(), Vec::new());
        for (key, before) in tx.select(|_| true) {
            let mut fact = (*before).clone();
            if !self.review_fact(&mut fact)?.is_redacted {
                continue;
            }
            if fact.is_insight() || word_ranges(&fact.text).is_empty() {
                erased.push(key);
                continue;
            }
            if fact.text != before.text {
                fact.dates = dates_like(&fact.text, fact.valid_from, &fact.dates);
                reworded.push(key);
            }
            tx.put(key, Some(fact));
        }
        Ok(tx.erase(erased, &reworded))
    }

    pub fn review_fact(&self, fact: &mut StoredFact) -> Result<Review<'_>> {
        let mut review = Review::new(&self.wording, false);
        let wordings = fact.sources.iter_mut().filter_map(|source| source.wording.as_mut());
        for text in wordings.chain([&mut fact.text]) {
            review.text(text, Reach::Nothing);
        }
        review.json(&mut fact.metadata, Reach::Nothing)?;
        Ok(review)
    }
}

fn forget(tx: &mut FactTransaction<'_>, mut keys: Vec<FactKey>) -> (Statements, u64) {
    // An insight that only quotes other facts would be made again from them.
    let quoting = keys.iter().filter_map(|&key| tx.get(key));
    let quoting: Vec<_> = quoting.filter(|fact| fact.is_quoting_insight()).collect();
    keys.extend(quoting.iter().flat_map(|insight| &insight.evidence));

    // A correction's words are in the fact that it corrects, which shares its sources.
    let corrections = keys.iter().filter_map(|&key| tx.get(key)).filter(|it| !it.is_insight());
    let originals: Vec<_> = corrections.filter_map(|it| it.evidence.first().copied()).collect();
    keys.extend(originals);

    let (mut statements, mut reworded) = (Statements::new(), Vec::new());
    let facts: Vec<_> = keys.iter().filter_map(|&key| tx.get(key)).collect();
    for fact in &facts {
        let sources = match fact.retired.filter(|_| fact.is_old_wording()) {
            Some(edit) => {
                let sources = disown(tx, edit.by, fact);
                reworded.extend(sources.first().map(|_| edit.by));
                sources
            }
            None => fact.sources.clone(),
        };
        for mut source in sources {
            source.wording.get_or_insert_with(|| fact.text.clone());
            let message = MessageId::new(&source.conversation, &source.id);
            statements.entry(message).or_default().push(source);
        }
    }
    let mut count = tx.erase(keys, &reworded).max(facts.len().min(1) as u64);
    // Another fact that quotes the same words of the message would keep them.
    for (MessageId { conversation, id }, sources) in &statements {
        for (key, fact) in tx.said_in(conversation, id).into_iter().filter(|(_, it)| it.quoted) {
            let overlaps = |own: &Source| {
                let own_words = own.wording.as_ref().unwrap_or(&fact.text);
                let mut words = sources.iter().filter_map(|it| it.wording.as_deref());
                own.is(conversation, id)
                    && words.any(|it| own_words.contains(it) || it.contains(&**own_words))
            };
            count += tx.remove_sources(vec![(key, fact.clone())], overlaps, Edited::Keep);
        }
    }
    // So would one that took its subject from those words.
    for (key, fact) in tx.select(|fact| fact.sources.iter().any(|it| it.completed_from.is_some())) {
        let has_taken = |own: &Source| {
            let subject = own.wording.as_ref().unwrap_or(&fact.text).split(':').next();
            let noun = subject.and_then(|it| it.split_whitespace().last()).unwrap_or_default();
            let from = own.completed_from.as_ref().map(|id| MessageId::new(&own.conversation, id));
            let mut said = from.and_then(|it| statements.get(&it)).into_iter().flatten();
            said.any(|it| {
                it.wording.iter().any(|it| it.to_lowercase().contains(&noun.to_lowercase()))
            })
        };
        count += tx.remove_sources(vec![(key, fact.clone())], has_taken, Edited::Erase);
    }
    (statements, count)
}

/// Takes an old wording out of what the other versions of the fact `key` keep of their
/// sources. Returns the sources that put it that way.
fn disown(tx: &mut FactTransaction<'_>, key: FactKey, old: &StoredFact) -> Vec<Source> {
    let is_it = |source: &Source| source.wording.as_ref() == Some(&old.text);
    let Some(fact) = tx.get(key) else { return Vec::new() };
    let is_version =
        |it: &StoredFact| it.is_old_wording() && it.retired.is_some_and(|it| it.by == key);
    for key in tx.select(is_version).into_iter().map(|(key, _)| key).chain([key]) {
        tx.change(key, |fact| {
            fact.sources.iter_mut().filter(|it| is_it(it)).for_each(|it| it.wording = None);
        });
    }
    fact.sources.iter().filter(|it| is_it(it)).cloned().collect()
}

/// The words with which a message states these sources.
pub(super) fn said<'a>(message: &'a Message, sources: &'a [Source]) -> Vec<&'a str> {
    let digest = Source::new(message, 0..0).digest;
    // A message that was replaced since it was read may say the same in another place.
    let said = sources.iter().filter_map(|source| match source.digest == digest {
        true => message.text.get(source.span.clone()),
        false => Some(source.wording.as_ref()?.trim_end_matches(['.', '。'])),
    });
    said.map(str::trim).filter(|said| !said.is_empty() && *said != BLANK).collect()
}

/// Blanks every occurrence of those words.
pub(super) fn blanking(message: &Message, sources: &[Source]) -> Edits {
    let found = said(message, sources).into_iter().flat_map(|it| message.text.match_indices(it));
    blanks(found.map(|(start, said)| start..start + said.len()))
}

/// Keeps the other facts of a message pointing at their words after `edits` to its text.
pub(super) fn move_sources(
    tx: &mut FactTransaction<'_>,
    before: &Source,
    after: &Message,
    edits: &Edits,
) {
    let Source { conversation, id, .. } = before;
    let digest = Source::new(after, 0..0).digest;
    for (key, _) in tx.said_in(conversation, id) {
        tx.change(key, |fact| {
            let is_same = |it: &&mut Source| it.is(conversation, id) && it.digest == before.digest;
            for source in fact.sources.iter_mut().filter(is_same) {
                source.digest = digest;
                source.span = edits.to_edited(&source.span);
            }
        });
    }
}
