//! The workers that read messages.

use std::sync::Arc;

use remanent_facts::Said;
use remanent_store::{KeyRange, Order};
use serde::Deserialize;
use serde_json::Value;

use super::{Instance, Step};
use crate::compat::memoryscope::run::NEW;
use crate::compat::memoryscope::{Flow, Run};
use crate::inference::{Asker, Heard};
use crate::model::{DateRange, Day, Error, Message, Result, Role};
use crate::storage::{self, MessageKey, Source, StoredFact, TURNS, VECTORS};

/// A longer message makes sense without the turn before it, of which only the end is shown.
const SHORT_ANSWER_BYTES: usize = 300;

type Messages = [(MessageKey, Arc<Message>)];
type Observed = Vec<(StoredFact, Option<Vec<f32>>)>;

/// Has an LLM drop the messages that say nothing personal. The local reader does its own choosing.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct InfoFilter {
    info_filter_msg_max_size: usize,
    preserved_scores: Scores,
}

impl Default for InfoFilter {
    fn default() -> Self {
        Self { info_filter_msg_max_size: 200, preserved_scores: Scores(vec![2, 3]) }
    }
}

/// Written as `"2,3"`, `[2, 3]` or `3`.
#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct Scores(Vec<i64>);

impl TryFrom<Value> for Scores {
    type Error = Error;

    fn try_from(value: Value) -> Result<Self> {
        let text = value.to_string();
        let scores = text.split(',').map(|score| score.trim_matches(['"', '[', ']', ' ']).parse());
        let scores = scores.map(|score| score.ok().filter(|score| (0..=3).contains(score)));
        let scores = scores.collect::<Option<_>>().map(Self);
        scores.ok_or_else(|| Error::invalid("expected scores from 0 to 3, such as \"2,3\""))
    }
}

impl Step for InfoFilter {
    fn run(&self, run: &Run<'_>, this: &Instance) -> Result<Flow> {
        let mut messages = run.state.lock().messages.clone();
        messages.retain(|(_, message)| !message.text.trim().is_empty());
        if let Some(asker) = asker(run, this, &messages) {
            let size = self.info_filter_msg_max_size;
            let mut scores = asker.rate(&heard(run, &messages)?, size)?.into_iter();
            // A message that was not rated is read, since dropping it could lose a fact.
            let is_kept = |score| self.preserved_scores.0.contains(&score);
            messages.retain(|_| scores.next().flatten().is_none_or(is_kept));
            run.state.lock().messages.clone_from(&messages);
        }
        Ok(if messages.is_empty() { Flow::Halt } else { Flow::Continue })
    }
}

/// Reads facts from the messages that mention a date, or from those that do not.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GetObservation<const WITH_TIME: bool> {}

impl<const WITH_TIME: bool> Step for GetObservation<WITH_TIME> {
    fn run(&self, run: &Run<'_>, this: &Instance) -> Result<Flow> {
        let mut messages = run.state.lock().messages.clone();
        messages.retain(|(_, message)| message.dates.is_empty() != WITH_TIME);
        if messages.is_empty() {
            return Ok(Flow::Continue);
        }
        let observed = match asker(run, this, &messages) {
            Some(asker) => ask(run, &asker, &messages, WITH_TIME)?,
            None => read(run, &messages)?,
        };
        let mut draft = run.draft()?;
        let keys = observed.into_iter().map(|(fact, vector)| draft.propose(fact, vector));
        run.add_to(NEW, keys.collect::<Vec<_>>());
        Ok(Flow::Continue)
    }
}

fn asker<'a>(run: &'a Run<'_>, this: &'a Instance, messages: &'a Messages) -> Option<Asker<'a>> {
    let texts = messages.iter().map(|(_, message)| &*message.text);
    this.asker(run, messages.first()?.1.name.as_deref(), texts)
}

/// Without an LLM.
fn read(run: &Run<'_>, messages: &Messages) -> Result<Observed> {
    let (engine, model) = (&run.memory.engine, run.draft()?.model);
    let keys: Vec<_> = messages.iter().map(|&(key, _)| key).collect();
    let stored = storage::get(&*engine.store, run.partition, VECTORS, &keys)?;
    let vectors = stored.iter().map(|record| {
        let passages = storage::decode_vectors(&record.as_ref()?.value, model?.info().fingerprint)?;
        let [whole] = &passages[..] else { return None };
        Some(whole.values.iter().map(|&value| f32::from(value) * whole.scale).collect::<Vec<_>>())
    });
    let vectors: Vec<_> = vectors.collect();
    let said = messages.iter().zip(&vectors).map(|((_, message), vector)| Said {
        text: &message.text,
        speaker: message.subject(),
        vector: vector.as_deref().filter(|_| model.is_some()),
    });
    let said: Vec<_> = said.collect();
    // When the embedding server fails, grammar alone finds the facts, and their vectors follow.
    let statements = engine.reader(model).statements(&said).or_else(|_| {
        let said: Vec<_> = said.iter().map(|said| Said { vector: None, ..*said }).collect();
        engine.reader(None).statements(&said)
    })?;

    let (draft, mut observed) = (run.draft()?, Vec::new());
    for ((key, message), statements) in messages.iter().zip(statements) {
        let whole = Source::new(message, 0..0);
        for statement in statements {
            let source = Source { span: statement.span, ..whole.clone() };
            let fact = draft.observation(message, key.arrival(), source, statement.text);
            observed
                .extend(fact.map(|fact| (StoredFact { quoted: true, ..fact }, statement.vector)));
        }
    }
    Ok(observed)
}

fn ask(run: &Run<'_>, asker: &Asker<'_>, messages: &Messages, with_time: bool) -> Result<Observed> {
    let found = asker.observe(&heard(run, messages)?, with_time)?;
    let draft = run.draft()?;
    let vectors = draft.embed(&found.iter().map(|found| &*found.text).collect::<Vec<_>>());
    let observed = found.into_iter().zip(vectors).filter_map(|(found, vector)| {
        let (key, message) = &messages[found.position];
        let source = Source::new(message, found.span.clone());
        let mut fact = draft.observation(message, key.arrival(), source, found.text)?;
        fact.metadata.extend(found.keywords.map(|keywords| ("keywords".into(), keywords.into())));
        let said = &message.text[found.span];
        let mut mentioned = message.dates.iter().filter(|date| said.contains(&date.text));
        if let Some((from, to)) = found.days {
            let text = fact.dates.first().or(mentioned.next()).map(|date| date.text.clone());
            fact.dates =
                vec![DateRange { text: text.unwrap_or_default(), from: Day(from), to: Day(to) }];
        } else if fact.dates.is_empty() {
            fact.dates = mentioned.cloned().collect();
        }
        Some((fact, vector))
    });
    Ok(observed.collect())
}

fn heard<'a>(run: &Run<'_>, messages: &'a Messages) -> Result<Vec<Heard<'a>>> {
    let before = messages.iter().map(|(key, message)| turn_before(run, *key, message));
    let both = messages.iter().zip(before);
    both.map(|((_, message), before)| Ok(Heard { message, before: before? })).collect()
}

/// The end of what someone else said just before a short message. A system prompt is never shown.
fn turn_before(run: &Run<'_>, key: MessageKey, message: &Message) -> Result<Option<String>> {
    if message.text.len() > SHORT_ANSWER_BYTES {
        return Ok(None);
    }
    let store = &*run.memory.engine.store;
    let start = storage::conversation_prefix(&message.conversation);
    let range = KeyRange { start, end: Some(storage::turn_key(&message.conversation, key)) };
    let Some(turn) = store.scan(run.partition, TURNS, &range, Order::Descending, 1)?.pop() else {
        return Ok(None);
    };
    let before = storage::read_messages(store, run.partition, &[MessageKey::decode(&turn.key)?])?;
    let is_other = |it: &Message| {
        it.role == Role::Assistant || (it.role == Role::User && it.name != message.name)
    };
    Ok(before.into_iter().flatten().find(is_other).map(|Message { text, .. }| {
        text[text.ceil_char_boundary(text.len().saturating_sub(SHORT_ANSWER_BYTES))..].to_owned()
    }))
}
