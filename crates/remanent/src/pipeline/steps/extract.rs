//! Extracts facts from messages.

use std::sync::Arc;

use remanent_facts::{Labels, Statement};
use smart_default::SmartDefault;

use super::MessageReading;
use crate::features::facts::Reread;
use crate::inference::{Llm, LlmClient, MessageWithContext};
use crate::model::{DateRange, Day, Result, Role};
use crate::pipeline::{Attempt, QueuedMessage};
use crate::storage::{self, FactKey, MessageKey, Source, StoredFact, VECTORS};

/// A longer message makes sense without the turn before it, of which only the end is shown.
const SHORT_ANSWER_BYTES: usize = 300;

type Messages = [QueuedMessage];
type Observed = Vec<(StoredFact, Option<Vec<f32>>)>;

/// Which messages an LLM keeps.
#[derive(SmartDefault)]
pub(crate) struct FilterOptions {
    /// How many characters of each message it is shown.
    #[default(2000)]
    pub characters: usize,
    /// The ratings, from 0 (nothing personal) to 3, of the messages to keep.
    #[default(vec![2, 3])]
    pub scores: Vec<i64>,
}

impl Attempt<'_> {
    /// Drops empty messages, and has an LLM drop those that say nothing personal.
    pub fn filter_messages(
        &self,
        llm: Option<&Llm>,
        mut messages: Vec<QueuedMessage>,
        options: &FilterOptions,
    ) -> Result<Vec<QueuedMessage>> {
        messages.retain(|(_, message)| !message.text.trim().is_empty());
        if let Some(client) = client(self, llm, &messages) {
            let scores = client.rate(&with_context(self, &messages)?, options.characters)?;
            let mut rated = self.read(&messages)?.into_iter().zip(scores);
            // A message that was not rated is kept, since dropping it could lose a fact.
            messages.retain(|_| {
                rated.next().is_none_or(|(read, score)| {
                    score.is_none_or(|it| options.scores.contains(&it))
                        || read.reading.statements.iter().any(is_retraction)
                })
            });
        }
        Ok(messages)
    }

    /// Proposes the facts in the messages that mention a date, or in those that do not.
    pub fn extract_facts(
        &self,
        llm: Option<&Llm>,
        messages: &Messages,
        with_dates: bool,
    ) -> Result<Vec<FactKey>> {
        let all = messages.iter().cloned().zip(self.read(messages)?);
        let (messages, readings): (Vec<_>, Vec<_>) =
            all.filter(|((_, it), _)| it.dates.is_empty() != with_dates).unzip();
        if messages.is_empty() {
            return Ok(Vec::new());
        }
        let client = client(self, llm, &messages);
        let mut observed = quote(self, &messages, &readings, client.is_some())?;
        if let Some(client) = client {
            observed.extend(ask(self, &client, &messages, with_dates)?);
        }
        let mut tx = self.transaction()?;
        Ok(observed.into_iter().map(|(fact, vector)| tx.propose(fact, vector)).collect())
    }
}

fn client<'a>(
    attempt: &'a Attempt<'_>,
    llm: Option<&'a Llm>,
    messages: &'a Messages,
) -> Option<LlmClient<'a>> {
    let texts = messages.iter().map(|(_, message)| &*message.text);
    Some(attempt.client(llm?, messages.first()?.1.name.as_deref(), texts))
}

/// The facts that the local reader found. Beside an LLM, only the requests to forget.
fn quote(
    attempt: &Attempt<'_>,
    messages: &Messages,
    readings: &[Arc<MessageReading>],
    has_llm: bool,
) -> Result<Observed> {
    let mut stated = Vec::new();
    for ((_, message), read) in messages.iter().zip(readings) {
        let statements = read.reading.statements.iter().filter(|it| !has_llm || is_retraction(it));
        let whole = Source::new(message.stored(), 0..0);
        stated.push(Vec::from_iter(statements.map(|statement| {
            let before = statement.completed_from.and_then(|back| read.before.get(back - 1));
            let completed_from = before.map(|turn| turn.id.clone());
            let span = message.stored_range(&statement.span);
            (Source { span, completed_from, ..whole.clone() }, statement.clone())
        })));
    }
    let mut tx = attempt.transaction()?;
    let complete = (messages.iter().zip(readings).zip(&mut stated))
        .filter(|((_, read), _)| !has_llm && !read.reading.is_partial)
        .map(|(((_, it), read), stated)| Reread {
            conversation: &it.conversation,
            id: &it.id,
            context: read.before.iter().map(|turn| &*turn.id).collect(),
            stated,
        });
    tx.replace_readings(complete.collect());

    let (mut facts, mut whole) = (Vec::new(), Vec::new());
    for ((key, message), stated) in messages.iter().zip(stated) {
        for (source, statement) in stated {
            let expires_at = is_retraction(&statement).then_some(message.time);
            let Statement { text, labels, .. } = statement;
            let Some(fact) = tx.observation(message, key.arrival(), source, text) else { continue };
            // The stored vector of a message with a mask may be of other words.
            if fact.text == message.text.trim() && !message.is_changed() {
                whole.push((facts.len(), *key));
            }
            facts.push((StoredFact { quoted: true, labels, expires_at, ..fact }, None));
        }
    }
    if let Some(model) = tx.model {
        let keys: Vec<MessageKey> = whole.iter().map(|&(_, key)| key).collect();
        let stored = attempt.pipeline.db.get_many(attempt.user, VECTORS, &keys)?;
        for (&(at, _), record) in whole.iter().zip(stored) {
            let passages =
                record.and_then(|it| storage::decode_vectors(&it.value, model.fingerprint()));
            if let Some([one]) = passages.as_deref() {
                facts[at].1 =
                    Some(one.values.iter().map(|&it| f32::from(it) * one.scale).collect());
            }
        }
    }
    let lacking = facts.iter_mut().filter(|(_, vector)| vector.is_none());
    let (texts, vectors): (Vec<&str>, Vec<_>) = lacking.map(|(fact, it)| (&*fact.text, it)).unzip();
    if !texts.is_empty() {
        vectors.into_iter().zip(tx.embed(&texts)).for_each(|(vector, made)| *vector = made);
    }
    Ok(facts)
}

fn ask(
    attempt: &Attempt<'_>,
    client: &LlmClient<'_>,
    messages: &Messages,
    with_time: bool,
) -> Result<Observed> {
    let found = client.observe(&with_context(attempt, messages)?, with_time)?;
    let tx = attempt.transaction()?;
    let vectors = tx.embed(&found.iter().map(|found| &*found.text).collect::<Vec<_>>());
    let observed = found.into_iter().zip(vectors).filter_map(|(found, vector)| {
        let (key, message) = &messages[found.position];
        let source = Source::within(message, &found.span);
        let mut fact = tx.observation(message, key.arrival(), source, found.text)?;
        fact.metadata.extend(found.keywords.map(|keywords| ("keywords".into(), keywords.into())));
        let said = &message.text[found.span];
        let mut mentioned = message.dates.iter().filter(|date| said.contains(&date.text));
        // An LLM does not know whether this user puts the day or the month first.
        let has_order = mentioned.clone().any(|date| date.order_used().is_some());
        if let Some((from, to)) = found.days.filter(|_| !has_order) {
            let text = fact.dates.first().or(mentioned.next()).map(|date| date.text.clone());
            fact.dates =
                vec![DateRange { text: text.unwrap_or_default(), from: Day(from), to: Day(to) }];
        } else if fact.dates.is_empty() || has_order {
            fact.dates = mentioned.cloned().collect();
        }
        Some((fact, vector))
    });
    Ok(observed.collect())
}

fn with_context<'a>(
    attempt: &Attempt<'_>,
    messages: &'a Messages,
) -> Result<Vec<MessageWithContext<'a>>> {
    let described = messages.iter().zip(attempt.read(messages)?).map(|((_, message), read)| {
        let is_short = message.text.len() <= SHORT_ANSWER_BYTES;
        let before = read.before.first();
        let before =
            before.filter(|it| is_short && (it.role != Role::User || it.name != message.name));
        let before = before.map(|before| {
            let start = before.text.len().saturating_sub(SHORT_ANSWER_BYTES);
            before.text[before.text.ceil_char_boundary(start)..].to_owned()
        });
        let retractions = read.reading.statements.iter().filter(|it| is_retraction(it));
        let not_own =
            retractions.map(|it| &it.span).chain(&read.reading.not_own).cloned().collect();
        MessageWithContext { message, before, not_own }
    });
    Ok(described.collect())
}

fn is_retraction(statement: &Statement) -> bool {
    statement.labels.as_ref().is_some_and(Labels::is_retraction)
}
