//! Blanks the words that a forgotten fact came from, so that nothing can bring it back.

use std::collections::BTreeMap;
use std::ops::Range;

use remanent_store::Batch;
use serde_json::Value;

use crate::features::conversations::delete_by_id;
use crate::features::facts::FactTransaction;
use crate::model::{Message, Result, dates_in};
use crate::storage::{
    self, FactKey, IDS, MESSAGES, MessageKey, Source, StoredFact, UNEMBEDDED, VECTORS,
};

/// It has no word in it, so that it is neither searched nor read as a fact.
const BLANK: &str = "[…]";

/// Erases facts and blanks their sources. Returns the batch, and the number of facts erased.
pub(super) fn forget(mut tx: FactTransaction<'_>, mut keys: Vec<FactKey>) -> Result<(Batch, u64)> {
    // An insight that only quotes other facts would be made again from them.
    let quoting = keys.iter().filter_map(|&key| tx.get(key));
    let quoting: Vec<_> = quoting.filter(|fact| fact.is_quoting_insight()).collect();
    keys.extend(quoting.iter().flat_map(|insight| &insight.evidence));

    // A correction's words are in the fact that it corrects, which shares its sources.
    let corrections = keys.iter().filter_map(|&key| tx.get(key)).filter(|it| !it.is_insight());
    let originals: Vec<_> = corrections.filter_map(|it| it.evidence.first().copied()).collect();
    keys.extend(originals);

    let mut by_message: BTreeMap<_, Vec<Source>> = BTreeMap::new();
    let facts: Vec<_> = keys.iter().filter_map(|&key| tx.get(key)).collect();
    let mut reworded = Vec::new();
    for fact in &facts {
        let sources = match fact.retired.filter(|_| fact.is_old_wording()) {
            Some(edit) => {
                let sources = disown(&mut tx, edit.by, fact);
                reworded.extend(sources.first().map(|_| edit.by));
                sources
            }
            None => fact.sources.clone(),
        };
        for mut source in sources {
            source.wording.get_or_insert_with(|| fact.text.clone());
            let message = (source.conversation.clone(), source.id.clone());
            by_message.entry(message).or_default().push(source);
        }
    }
    let count = tx.erase(keys, &reworded).max(facts.len().min(1) as u64);
    let mut rewrites = Batch::new(tx.user.clone());
    for ((conversation, id), sources) in &by_message {
        blank_message(&mut tx, conversation, id, sources, &mut rewrites)?;
    }
    let mut batch = tx.finish()?;
    batch.conditions.append(&mut rewrites.conditions);
    batch.writes.append(&mut rewrites.writes);
    Ok((batch, count))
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

fn blank_message(
    tx: &mut FactTransaction<'_>,
    conversation: &str,
    id: &str,
    sources: &[Source],
    batch: &mut Batch,
) -> Result<()> {
    let (db, id_key) = (tx.facts.db, storage::id_key(conversation, id));
    let Some(entry) = db.get_one(&tx.user, IDS, &id_key)? else { return Ok(()) };
    let key = MessageKey::decode(&entry.value)?;
    batch.expect(IDS, &*id_key, Some(entry.version));
    let Some(mut message) = db.read_message(&tx.user, key)? else {
        // A damaged message cannot be blanked, and may still hold the words.
        return delete_by_id(db, batch, conversation, id).map(drop);
    };
    let before = Source::new(&message, 0..0);
    // A message that was replaced since it was read may say the same in another place.
    let said = sources.iter().filter_map(|source| match source.digest == before.digest {
        true => message.text.get(source.span.clone()),
        false => Some(source.wording.as_ref()?.trim_end_matches(['.', '。'])),
    });
    let said: Vec<String> = said.map(|text| text.trim().into()).collect();
    let gaps = blank(&mut message, &said);
    if gaps.is_empty() {
        return Ok(());
    }

    let digest = Source::new(&message, 0..0).digest;
    for (other, _) in tx.said_in(conversation, id) {
        tx.change(other, |fact| {
            let same = |it: &&mut Source| it.is(conversation, id) && it.digest == before.digest;
            for source in fact.sources.iter_mut().filter(same) {
                source.digest = digest;
                source.span = moved(source.span.start, &gaps)..moved(source.span.end, &gaps);
            }
        });
    }
    batch.put(MESSAGES, key, storage::encode_message(&message)?);
    batch.put(IDS, id_key, key);
    batch.delete(VECTORS, key);
    batch.put(UNEMBEDDED, key, []);
    Ok(())
}

/// Blanks every occurrence of what was `said`, and returns where in the old text they were.
fn blank(message: &mut Message, said: &[String]) -> Vec<Range<usize>> {
    let said = said.iter().filter(|said| !said.is_empty() && *said != BLANK);
    let found = said.clone().flat_map(|said| message.text.match_indices(said.as_str()));
    let mut found: Vec<_> = found.map(|(start, said)| start..start + said.len()).collect();
    found.sort_by_key(|range| range.start);
    let mut gaps: Vec<Range<usize>> = Vec::new();
    for range in found {
        match gaps.last_mut() {
            Some(last) if range.start <= last.end => last.end = last.end.max(range.end),
            _ => gaps.push(range),
        }
    }
    // The text may have been joined from several parts, at line breaks.
    let lines = gaps.iter().flat_map(|gap| message.text[gap.clone()].lines());
    let lines: Vec<String> =
        lines.map(|line| line.trim().to_owned()).filter(|line| !line.is_empty()).collect();
    let others = message.parts.iter_mut().flatten().chain(message.metadata.values_mut());
    others.for_each(|value| blank_value(value, &lines));
    for gap in gaps.iter().rev() {
        message.text.replace_range(gap.clone(), BLANK);
    }
    message.dates = dates_in(&message.text, message.time);
    gaps
}

fn blank_value(value: &mut Value, lines: &[String]) {
    match value {
        Value::String(text) => lines.iter().for_each(|line| *text = text.replace(line, BLANK)),
        Value::Array(items) => items.iter_mut().for_each(|item| blank_value(item, lines)),
        Value::Object(fields) => fields.values_mut().for_each(|field| blank_value(field, lines)),
        _ => {}
    }
}

/// Where a byte of the old text is in the new.
fn moved(position: usize, gaps: &[Range<usize>]) -> usize {
    let before = gaps.iter().filter(|gap| gap.start < position);
    let removed: usize = before.clone().map(|gap| gap.end.min(position) - gap.start).sum();
    position - removed + BLANK.len() * before.count()
}
