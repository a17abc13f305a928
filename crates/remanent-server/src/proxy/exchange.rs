//! The memory's part in one request: it stores the new turn, recalls for it, and stores the reply.

use remanent::{HistoryQuery, Memory, MessageId, Query, Role};
use remanent_api::{Api, Result};
use remanent_text::terms;
use serde_json::Value;

use super::request::{ChatRequest, ProxyOptions};
use super::thread::{Prompt, Thread};
use super::turn::{Fingerprint, Turn};
use crate::echo::without_retelling;
use crate::load::lock_user;

/// A question with fewer terms may lean on the one before it.
const MIN_QUERY_TERMS: usize = 3;
/// Each may turn up more copies of what is in the prompt.
const MAX_RECALLS: usize = 3;
const MAX_EARLIER_REPLIES: usize = 16;

/// A turn that is stored, and waits for its reply.
pub(super) struct Exchange {
    memory: Memory,
    user: String,
    asked: MessageId,
    /// What the model was shown.
    block: String,
}

impl Exchange {
    /// Stores the new turn, so that no outage loses it, and adds what it recalls to the request.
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
        // What follows it is the start of the reply, which the model is to go on with.
        let Some(last) = turns.iter().rposition(|turn| turn.role != Role::Assistant) else {
            return Ok(None);
        };
        let prompt = Prompt { earlier: &turns[..last], last: &turns[last] };

        let lock = lock_user(&memory, &user);
        let Thread { conversation, new, repeats, mut excluded } =
            Thread::find(&memory, &user, options.conversation.as_deref(), prompt)?;
        let new = new.iter().filter(|_| options.stores);
        let added = memory.add(new.map(|turn| turn.to_message(&user, &conversation)))?;
        drop(lock);

        let named = |id: &String| MessageId::new(conversation.clone(), id);
        excluded.extend(added.iter().map(named));
        let block = recall(&memory, &user, prompt, excluded)?;
        if !block.is_empty() {
            request.add_block(&block);
        }
        let asked = repeats.as_ref().or(added.last()).filter(|_| options.stores).map(named);
        Ok(asked.map(|asked| Self { memory, user, asked, block }))
    }

    pub fn conversation(&self) -> &str {
        &self.asked.conversation
    }

    /// The caller has paid for the reply, so it gets that even if this fails.
    pub fn finish(self, reply: &Value, is_whole: bool) {
        if let Err(error) = self.store(reply, is_whole) {
            tracing::error!(code = %error.code, "a reply was passed on, but could not be stored");
        }
    }

    fn store(&self, reply: &Value, is_whole: bool) -> Result<()> {
        let Self { memory, user, asked, block } = self;
        let Some(reply) = Turn::of(reply) else { return Ok(()) };
        let text = without_retelling(&reply.text, block);
        let reply = reply.with_text(text);

        let _lock = lock_user(memory, user);
        // A reply repeats its question, so it must not outlast one that was forgotten meanwhile.
        if memory.outcomes(user, std::slice::from_ref(asked))?.is_empty() {
            return Ok(());
        }
        let latest = HistoryQuery::new(user, &asked.conversation).last(MAX_EARLIER_REPLIES);
        let latest = memory.history(&latest)?;
        let mut replies = latest.iter().rev().take_while(|message| message.id != asked.id);
        if replies.any(|earlier| Fingerprint::of_stored(earlier) == reply.fingerprint) {
            return Ok(());
        }
        let mut message = reply.to_message(user, &asked.conversation);
        if !is_whole {
            message.metadata.insert("incomplete".into(), true.into());
        }
        Ok(memory.add([message]).map(drop)?)
    }
}

/// The block for the user's last words, of what is not in the prompt.
fn recall(
    memory: &Memory,
    user: &str,
    prompt: Prompt<'_>,
    exclude: Vec<MessageId>,
) -> Result<String> {
    let turns = prompt.earlier.iter().chain([prompt.last]).rev();
    let mut asked = turns.filter(|turn| turn.role == Role::User).map(|turn| turn.text.trim());
    let Some(last) = asked.next().filter(|text| !text.is_empty()) else { return Ok(String::new()) };
    // What a tool has fetched is not what either side said, and may be anyone's words.
    let mut query = Query::new(user, "").role(Role::User).role(Role::Assistant);
    (query.exclude, query.limit) = (exclude, query.limit.min(memory.limits().page_size));
    let shown = prompt.fingerprints();
    let mut block_for = |text: &str| -> Result<String> {
        // A question tends to follow its background.
        let start = text.len().saturating_sub(memory.limits().query_bytes);
        query.text = text[text.ceil_char_boundary(start)..].into();
        for _ in 0..MAX_RECALLS {
            let (recalled, before) = (memory.recall(&query)?, query.exclude.len());
            query.exclude.extend(recalled.hits.into_iter().filter_map(|hit| {
                let is_shown = shown.contains(&Fingerprint::of(hit.role?, &hit.text, &[]));
                Some(MessageId::new(hit.conversation.filter(|_| is_shown)?, hit.id))
            }));
            if query.exclude.len() == before {
                return Ok(recalled.context);
            }
        }
        Ok(memory.recall(&query)?.context)
    };
    let block = block_for(last)?;
    match asked.next() {
        Some(before) if block.is_empty() && terms(last).len() < MIN_QUERY_TERMS => {
            block_for(&format!("{before}\n{last}"))
        }
        _ => Ok(block),
    }
}
