//! Extracts facts from messages.

use remanent_facts::Utterance;
use remanent_store::{KeyRange, Order};
use smart_default::SmartDefault;

use crate::inference::{Llm, LlmClient, MessageWithContext};
use crate::model::{DateRange, Day, Message, Result, Role, Sanitised};
use crate::pipeline::{Attempt, Pipeline, QueuedMessage};
use crate::storage::{self, FactKey, MessageKey, Source, StoredFact, TURNS, VECTORS};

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
            let mut scores =
                client.rate(&with_context(self, &messages)?, options.characters)?.into_iter();
            // A message that was not rated is kept, since dropping it could lose a fact.
            messages
                .retain(|_| scores.next().flatten().is_none_or(|it| options.scores.contains(&it)));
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
        let messages: Vec<_> =
            messages.iter().filter(|(_, it)| it.dates.is_empty() != with_dates).cloned().collect();
        if messages.is_empty() {
            return Ok(Vec::new());
        }
        let observed = match client(self, llm, &messages) {
            Some(client) => ask(self, &client, &messages, with_dates)?,
            None => read(self, &messages)?,
        };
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

/// Without an LLM.
fn read(attempt: &Attempt<'_>, messages: &Messages) -> Result<Observed> {
    let (Pipeline { db, models, .. }, model) = (attempt.pipeline, attempt.transaction()?.model);
    let keys: Vec<_> = messages.iter().map(|&(key, _)| key).collect();
    let stored = db.get_many(attempt.user, VECTORS, &keys)?;
    let vectors = stored.iter().zip(messages).map(|(record, (_, message))| {
        // Its stored vector may be of other words.
        let record = record.as_ref().filter(|_| !message.is_changed());
        let passages = storage::decode_vectors(&record?.value, model?.fingerprint())?;
        let [whole] = &passages[..] else { return None };
        Some(whole.values.iter().map(|&value| f32::from(value) * whole.scale).collect::<Vec<_>>())
    });
    let vectors: Vec<_> = vectors.collect();
    let said = messages.iter().zip(&vectors).map(|((_, message), vector)| Utterance {
        text: &message.text,
        speaker: message.subject(),
        vector: vector.as_deref().filter(|_| model.is_some()),
    });
    let said: Vec<_> = said.collect();
    // When the embedding server fails, grammar alone finds the facts, and their vectors follow.
    let statements = models.reader(model).statements(&said).or_else(|_| {
        let said: Vec<_> = said.iter().map(|said| Utterance { vector: None, ..*said }).collect();
        models.reader(None).statements(&said)
    })?;

    let (tx, mut observed) = (attempt.transaction()?, Vec::new());
    for ((key, message), statements) in messages.iter().zip(statements) {
        let whole = Source::within(message, &(0..0));
        for statement in statements {
            let source = Source { span: message.stored_range(&statement.span), ..whole.clone() };
            let fact = tx.observation(message, key.arrival(), source, statement.text);
            observed
                .extend(fact.map(|fact| (StoredFact { quoted: true, ..fact }, statement.vector)));
        }
    }
    Ok(observed)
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
    let before = messages.iter().map(|(key, message)| turn_before(attempt, *key, message));
    let both = messages.iter().zip(before);
    both.map(|((_, message), before)| Ok(MessageWithContext { message, before: before? })).collect()
}

/// The end of what someone else said just before a short message. A system prompt is never shown.
fn turn_before(
    attempt: &Attempt<'_>,
    key: MessageKey,
    message: &Message,
) -> Result<Option<String>> {
    if message.text.len() > SHORT_ANSWER_BYTES {
        return Ok(None);
    }
    let db = &attempt.pipeline.db;
    let start = storage::conversation_prefix(&message.conversation);
    let range = KeyRange { start, end: Some(storage::turn_key(&message.conversation, key)) };
    let before = db.first_message(attempt.user, TURNS, &range, Order::Descending)?;
    let is_other = |it: &Message| {
        it.role == Role::Assistant || (it.role == Role::User && it.name != message.name)
    };
    Ok(before.filter(is_other).map(|before| {
        let text = &Sanitised::speech(before, db.secrets()).text;
        text[text.ceil_char_boundary(text.len().saturating_sub(SHORT_ANSWER_BYTES))..].to_owned()
    }))
}
