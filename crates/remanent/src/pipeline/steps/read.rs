//! Gives messages to the local reader, each after the turns before it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use remanent_facts::{LONGEST_PLAY, Reading, Turn};
use remanent_store::{KeyRange, Order, Store};

use crate::model::{Result, Role, Sanitised};
use crate::pipeline::{Attempt, QueuedMessage};
use crate::storage::{self, MessageKey, TURNS};

/// A role-play does not go on after a pause this long, in microseconds.
const PAUSE: i64 = 12 * 3600 * 1_000_000;
/// The reader sees this many turns before a message, however old they are.
const CONTEXT_TURNS: usize = 2;
/// Bounds the reading of earlier turns that are very long.
const MAX_CONTEXT_BYTES: usize = 1 << 20;
const PAGE: usize = 64;

pub(in crate::pipeline) struct MessageReading {
    pub reading: Reading,
    /// The turns before the message, latest first.
    pub before: Vec<Arc<Sanitised>>,
}

type Queued = BTreeMap<MessageKey, Arc<Sanitised>>;
/// Consecutive turns, oldest first, and whether each is queued.
type Excerpt = Vec<(QueuedMessage, bool)>;

impl Attempt<'_> {
    /// Reads each message once in an attempt.
    pub(super) fn read(&self, messages: &[QueuedMessage]) -> Result<Vec<Arc<MessageReading>>> {
        let mut known = self.state.lock().readings.clone();
        let mut by_conversation: BTreeMap<&str, Queued> = BTreeMap::new();
        for (key, message) in messages.iter().filter(|(key, _)| !known.contains_key(key)) {
            by_conversation
                .entry(&message.conversation)
                .or_default()
                .insert(*key, Arc::clone(message));
        }
        let mut excerpts = Vec::new();
        for mut queued in by_conversation.into_values() {
            while let Some(last) = queued.pop_last() {
                excerpts.push(self.excerpt(last, &mut queued)?);
            }
        }
        let turns: Vec<_> = excerpts.iter().map(turns).collect();
        let mut readings = self.pipeline.models.reader().read(&turns).into_iter();
        let mut made = HashMap::new();
        for excerpt in &excerpts {
            let queued = excerpt.iter().enumerate().filter(|(_, (_, is_queued))| *is_queued);
            for ((at, ((key, _), _)), reading) in queued.zip(&mut readings) {
                let before = excerpt[..at].iter().rev().take(CONTEXT_TURNS);
                let before = before.map(|((_, turn), _)| Arc::clone(turn)).collect();
                made.insert(*key, Arc::new(MessageReading { reading, before }));
            }
        }
        known.extend(made.clone());
        self.state.lock().readings.extend(made);
        Ok(messages.iter().map(|(key, _)| Arc::clone(&known[key])).collect())
    }

    /// The turns up to `last`, from as far back as can bear on it or on the `queued` ones among them.
    fn excerpt(&self, last: QueuedMessage, queued: &mut Queued) -> Result<Excerpt> {
        let (db, conversation) = (&self.pipeline.db, last.1.conversation.clone());
        let (mut end, mut later) = (last.0, last.1.time.unix_micros());
        let (mut excerpt, mut turns, mut bytes, mut has_paused) = (vec![(last, true)], 0, 0, false);
        'pages: loop {
            let start = storage::conversation_prefix(&conversation);
            let range = KeyRange { start, end: Some(storage::turn_key(&conversation, end)) };
            let keys = MessageKey::of_records(&db.scan(
                self.user,
                TURNS,
                &range,
                Order::Descending,
                PAGE,
            )?)?;
            for (&key, message) in keys.iter().zip(db.read_messages(self.user, &keys)?) {
                let is_said = |role: &Role| matches!(role, Role::User | Role::Assistant);
                let Some(message) = message.filter(|it| is_said(&it.role)) else { continue };
                has_paused |= later - message.time.unix_micros() > PAUSE;
                later = message.time.unix_micros();
                if let Some(message) = queued.remove(&key) {
                    (turns, bytes, has_paused) = (0, 0, false);
                    excerpt.push(((key, message), true));
                    continue;
                }
                if turns >= CONTEXT_TURNS
                    && (has_paused || turns >= LONGEST_PLAY || bytes > MAX_CONTEXT_BYTES)
                {
                    break 'pages;
                }
                (turns, bytes) = (turns + 1, bytes + message.text.len());
                excerpt.push(((key, Arc::new(Sanitised::speech(message, db.secrets()))), false));
            }
            match keys.get(PAGE - 1) {
                Some(&oldest) => end = oldest,
                None => break,
            }
        }
        excerpt.reverse();
        Ok(excerpt)
    }
}

fn turns(excerpt: &Excerpt) -> Vec<Turn<'_>> {
    let mut earlier = None;
    let turns = excerpt.iter().map(|((_, message), is_queued)| {
        let time = message.time.unix_micros();
        Turn {
            speaker: (message.role == Role::User).then(|| message.subject()),
            text: &message.text,
            is_new: *is_queued,
            follows_pause: earlier.replace(time).is_some_and(|earlier| time - earlier > PAUSE),
        }
    });
    turns.collect()
}
