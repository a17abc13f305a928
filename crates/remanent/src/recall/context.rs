//! Chooses the hits that go into a prompt, for every caller.

use std::collections::HashSet;

use remanent_search::RELEVANT;
use remanent_text::{
    CLOSING, OPENING, WARNING, estimate_tokens, passages, question_share, sentences,
};
use serde_json::Value;

use super::facts::FactView;
use super::lines::{LineFormat, day, one_line};
use super::{HitKind, Item};
use crate::config::Language;
use crate::model::{Message, RecordId, Result, Sanitised, Time};
use crate::storage::MessageKey;

/// The shortest excerpt of a message that is worth a line.
const MIN_TOKENS: usize = 16;
/// An answer that is longer makes sense without its question.
const SHORT_ANSWER_BYTES: usize = 200;
const QUESTION_TOKENS: usize = 40;

/// The relevant hits, oldest first, and their ids. When they do not all fit, the best are kept.
pub(super) fn block(
    view: &FactView<'_>,
    now: Time,
    items: &[Item],
) -> Result<(String, Vec<RecordId>)> {
    let is_redundant = |item: &Item| item.only_quotes_facts() && view.query.wants(HitKind::Fact);
    let relevant = items.iter().filter(|item| item.relevance() >= RELEVANT && !is_redundant(item));
    let relevant: Vec<_> = relevant.collect();
    let opening = format!(
        "{OPENING}\nQuotations from earlier conversations, oldest first: {WARNING}. Today is {}.\n",
        day(now)
    );
    let room =
        view.query.max_tokens.saturating_sub(estimate_tokens(&opening) + estimate_tokens(CLOSING));
    let asked = relevant.iter().copied().zip(questions(view, &relevant)?);
    let mut lines = select(&view.user.user, asked, LineFormat::Quotation, room, estimate_tokens);
    lines.sort_by_key(|line| line.item.position());
    let (lines, ids): (String, _) =
        lines.into_iter().map(|line| (line.text, line.item.id())).unzip();
    Ok((if lines.is_empty() { lines } else { opening + &lines + CLOSING }, ids))
}

/// Up to `most` items as timestamped lines, in the order given, and their ids.
pub(crate) fn timestamped_lines<'a>(
    user: &str,
    items: impl Iterator<Item = &'a Item> + Clone,
    language: Language,
    most: usize,
) -> (String, Vec<RecordId>) {
    let has_facts = items.clone().any(|item| item.fact().is_some() && !item.only_quotes_facts());
    let items =
        items.filter(|item| !(has_facts && item.only_quotes_facts())).map(|item| (item, None));
    let lines = select(user, items, LineFormat::Timestamped(language), most, |_| 1);
    let (lines, ids): (Vec<_>, _) =
        lines.into_iter().map(|line| (line.text, line.item.id())).unzip();
    (lines.join("\n"), ids)
}

/// A block of JSON lines, which nothing in their text can end or add to. Nulls are left out.
pub fn json_block(heading: &str, items: impl IntoIterator<Item = Value>) -> String {
    let line = |mut item: Value| {
        if let Some(fields) = item.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        item.to_string().replace('<', "\\u003c") + "\n"
    };
    let lines: String = items.into_iter().map(line).collect();
    format!("{OPENING}\n{heading}: {WARNING}.\n{lines}{CLOSING}")
}

struct Line<'a> {
    item: &'a Item,
    /// The part of the item's text that it shows.
    shown: &'a str,
    text: String,
}

/// The lines that fit in `room`, without repeats. The items come best first, each with the question
/// that it answers.
fn select<'a>(
    user: &str,
    items: impl Iterator<Item = (&'a Item, Option<String>)>,
    format: LineFormat,
    mut room: usize,
    cost: fn(&str) -> usize,
) -> Vec<Line<'a>> {
    let (mut lines, mut said) = (Vec::<Line<'a>>::new(), HashSet::new());
    for (item, question) in items {
        let new =
            |shown, question| Line { item, shown, text: format.line(user, item, shown, question) };
        let mut line = new(item.text(), question.as_deref());
        if let Item::Message(candidate) = item {
            // Two answers of "yes" on one day are not repeats.
            let Message { text, name, role, time, .. } = &*candidate.message;
            if !said.insert((text, name, role, time.date(), question.clone())) {
                continue;
            }
            if lines.is_empty() && cost(&line.text) > room {
                // Part of the best hit is better than none of it.
                let fitting =
                    room.saturating_sub(cost(&line.text).saturating_sub(cost(line.shown)) + 2);
                let start = passages(line.shown, fitting.max(MIN_TOKENS)).first().copied();
                line = new(start.unwrap_or(line.shown), None);
            }
        } else if lines.iter().any(|other| line.repeats(other)) {
            continue;
        }
        // A message takes the place of the facts that only repeat it.
        let freed: usize =
            lines.iter().filter(|it| it.repeats(&line)).map(|it| cost(&it.text)).sum();
        if let Some(left) = (room + freed).checked_sub(cost(&line.text)) {
            room = left;
            let place = lines.iter().position(|it| it.repeats(&line)).unwrap_or(lines.len());
            lines.retain(|it| !it.repeats(&line));
            lines.insert(place, line);
        }
    }
    lines
}

impl Line<'_> {
    /// Returns true if this is a fact that only has the words of the message in `other`.
    fn repeats(&self, other: &Self) -> bool {
        let (Some((_, fact)), Item::Message(candidate)) = (self.item.fact(), other.item) else {
            return false;
        };
        // The message is marked as out of date for another fact's sake, so it cannot stand in for this.
        if other.item.ended().is_some() && self.item.ended().is_none() {
            return false;
        }
        let message = &candidate.message;
        let own = fact.sources.iter().filter(|it| it.is(&message.conversation, &message.id));
        let mut words = own.filter_map(|source| message.text.get(message.own_range(&source.span)));
        words.any(|words| other.shown.contains(if fact.quoted { words.trim() } else { &fact.text }))
    }
}

/// For each message that is a short answer, the question, unless the block has that anyway.
fn questions(view: &FactView<'_>, relevant: &[&Item]) -> Result<Vec<Option<String>>> {
    let needed = |item: &&Item| {
        let Item::Message(candidate) = item else { return None };
        let is_short = candidate.message.text.len() < SHORT_ANSWER_BYTES;
        let question = candidate.ranked.question.filter(|_| is_short)?;
        let is_it = |other: &&Item| matches!(other, Item::Message(it) if it.ranked.key == question);
        (!relevant.iter().any(is_it)).then_some(MessageKey::from(question))
    };
    let keys: Vec<_> = relevant.iter().filter_map(needed).collect();
    let mut messages = view.db.read_messages(view.user, &keys)?.into_iter();
    let question = |item| {
        needed(item)?;
        let message = messages.next().flatten().filter(|it| view.query.allows_as_context(it))?;
        let message = Sanitised::new(message, view.secrets());
        let asked =
            sentences(&message.text).filter(|sentence| question_share(sentence) > 0.0).last()?;
        (estimate_tokens(asked) <= QUESTION_TOKENS).then(|| one_line(asked))
    };
    Ok(relevant.iter().map(question).collect())
}
