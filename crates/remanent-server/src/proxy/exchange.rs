//! The memory steps of one proxied request: store the new turn, recall, then store the reply.

use remanent::{HistoryQuery, Memory, MessageId, Query, RecordId, Role, Time, internal};
use remanent_api::{Api, Result};
use remanent_text::terms;
use serde_json::Value;

use super::request::{ChatRequest, ProxyOptions};
use super::thread::{Prompt, Thread};
use super::turn::{Fingerprint, Turn};
use crate::load::lock_user;

/// A shorter query that recalls nothing is retried together with the previous user message.
const MIN_QUERY_TERMS: usize = 3;
/// Recall is repeated while it returns copies of messages that are already in the prompt.
const MAX_RECALLS: usize = 3;
const MAX_EARLIER_REPLIES: usize = 16;

/// A stored turn whose reply has not been stored yet.
pub(super) struct Exchange {
    memory: Memory,
    user: String,
    asked: MessageId,
    /// What the context block held.
    included: Vec<RecordId>,
    began: Time,
}

impl Exchange {
    /// Stores the new turn first, so that an upstream outage cannot lose it. Then adds the recalled
    /// context to the request.
    pub fn begin(
        api: &Api,
        options: &ProxyOptions,
        request: &mut ChatRequest,
    ) -> Result<Option<Self>> {
        if !options.recalls {
            return Ok(None);
        }
        let user = request.user(api)?;
        let memory = api.memory().only_user(&user)?;
        if options.stores {
            request.check_new_turn(memory.limits())?;
        }
        let turns: Vec<_> = request.messages().iter().filter_map(Turn::of).collect();
        // Trailing assistant messages are a prefill, which the model continues.
        let Some(last) = turns.iter().rposition(|turn| turn.role != Role::Assistant) else {
            return Ok(None);
        };
        let prompt = Prompt { earlier: &turns[..last], last: &turns[last] };

        let (began, lock) = (Time::now(), lock_user(&memory, &user));
        let Thread { conversation, new, repeats, mut excluded } =
            Thread::find(&memory, &user, options.conversation.as_deref(), prompt)?;
        let new = new.iter().filter(|_| options.stores);
        let added = memory.add(new.map(|turn| turn.to_message(&user, &conversation)))?;
        drop(lock);

        let named = |id: &String| MessageId::new(conversation.clone(), id);
        excluded.extend(added.iter().map(named));
        let (block, included) = recall(&memory, &user, prompt, excluded)?;
        if !block.is_empty() {
            request.add_block(&block);
        }
        let asked = repeats.as_ref().or(added.last()).filter(|_| options.stores).map(named);
        Ok(asked.map(|asked| Self { memory, user, asked, included, began }))
    }

    pub fn conversation(&self) -> &str {
        &self.asked.conversation
    }

    /// Stores the reply. A failure is only logged, so that the caller still gets the reply.
    pub fn finish(self, reply: &Value, is_whole: bool) {
        if let Err(error) = self.store(reply, is_whole) {
            tracing::error!(code = %error.code, "a reply was passed on, but could not be stored");
        }
    }

    fn store(&self, reply: &Value, is_whole: bool) -> Result<()> {
        let Self { memory, user, asked, included, began } = self;
        let Some(reply) = Turn::of(reply) else { return Ok(()) };

        let _lock = lock_user(memory, user);
        // A reply may repeat its question or the block, so skip it if those are gone meanwhile.
        let shown = [included, &[asked.clone().into()][..]].concat();
        if memory.outcomes(user, std::slice::from_ref(asked))?.is_empty()
            || internal::is_forgotten_since(memory, user, &shown, *began)?
        {
            return Ok(());
        }
        let latest = HistoryQuery::new(user, &asked.conversation).last(MAX_EARLIER_REPLIES);
        let latest = memory.history(&latest)?;
        let mut replies = latest.iter().rev().take_while(|message| message.id != asked.id);
        if replies.any(|earlier| Fingerprint::of_stored(earlier) == reply.fingerprint) {
            return Ok(());
        }
        let mut message = reply.to_message(user, &asked.conversation).exposed_to(included.clone());
        if !is_whole {
            message.metadata.insert("incomplete".into(), true.into());
        }
        Ok(memory.add([message]).map(drop)?)
    }
}

/// Returns the context block for the last user message, and what it holds. What is already in the
/// prompt is excluded.
fn recall(
    memory: &Memory,
    user: &str,
    prompt: Prompt<'_>,
    exclude: Vec<MessageId>,
) -> Result<(String, Vec<RecordId>)> {
    let turns = prompt.earlier.iter().chain([prompt.last]).rev();
    let mut asked = turns.filter(|turn| turn.role == Role::User).map(|turn| turn.text.trim());
    let Some(last) = asked.next().filter(|text| !text.is_empty()) else {
        return Ok(Default::default());
    };
    // Exclude tool messages, which may hold untrusted third-party text.
    let mut query = Query::new(user, "").role(Role::User).role(Role::Assistant);
    (query.exclude, query.limit) = (exclude, query.limit.min(memory.limits().page_size));
    let shown = prompt.fingerprints();
    let mut block_for = |text: &str| -> Result<(String, Vec<RecordId>)> {
        // Keep the end of a long text, where the question usually is.
        let start = text.len().saturating_sub(memory.limits().query_bytes);
        query.text = text[text.ceil_char_boundary(start)..].into();
        for _ in 0..MAX_RECALLS {
            let (recalled, before) = (memory.recall(&query)?, query.exclude.len());
            query.exclude.extend(recalled.hits.into_iter().filter_map(|hit| {
                let is_shown = shown.contains(&Fingerprint::of(hit.role?, &hit.text, &[]));
                Some(MessageId::new(hit.conversation.filter(|_| is_shown)?, hit.id))
            }));
            if query.exclude.len() == before {
                return Ok((recalled.context, recalled.included));
            }
        }
        Ok(memory.recall(&query).map(|recalled| (recalled.context, recalled.included))?)
    };
    let block = block_for(last)?;
    match asked.next() {
        Some(before) if block.0.is_empty() && terms(last).len() < MIN_QUERY_TERMS => {
            block_for(&format!("{before}\n{last}"))
        }
        _ => Ok(block),
    }
}
