//! Reading and deleting messages.

use http::Method;
use remanent::{
    HistoryQuery, Message, MessageQuery, Page, Role, Time, Transcript, Turns, WindowQuery, internal,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Deleted, List, default_limit, route};
use crate::{Api, Operation, Result};

/// A page is read in batches, and ends early once its size reaches `message_bytes`.
const MAX_PER_READ: usize = 32;

pub(super) fn rows() -> Vec<Operation> {
    vec![
        route(Method::GET, "/v1/messages", "list_messages")
            .json(list, "List a user's messages, oldest first"),
        route(Method::GET, "/v1/transcripts", "list_transcripts")
            .json(transcripts, "List the conversations in which a user has messages"),
        route(Method::GET, "/v1/history", "get_history")
            .json(history, "Read a whole conversation or its end, oldest first"),
        route(Method::GET, "/v1/window", "get_window")
            .json(window, "Read the end of a conversation, cut to fit a prompt")
            .slow(),
        route(Method::POST, "/v1/messages/delete", "delete_messages")
            .json(delete, "Delete messages, and the facts that only they supported"),
        route(Method::POST, "/v1/messages/clear", "clear_messages")
            .json(clear, "Delete a user's messages and steps, and those messages' facts"),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ListMessages {
    /// Whose memory.
    user: String,
    /// Only this conversation's.
    conversation: Option<String>,
    /// The size of the page.
    #[serde(default = "default_limit")]
    limit: usize,
    /// The `next` of the page before.
    cursor: Option<String>,
}

fn list(api: &Api, input: ListMessages) -> Result<Page<Message>> {
    internal::check_page_size(&api.memory, input.limit)?;
    let mut listing = MessageQuery::new(input.user);
    (listing.conversation, listing.cursor) = (input.conversation, input.cursor);
    let (mut items, mut bytes, most) = (Vec::new(), 0, api.memory.limits().message_bytes);
    loop {
        // Estimate how many more fit, from the average size so far.
        let fitting = (most - bytes) / (bytes / items.len().max(1)).max(1);
        listing.limit =
            fitting.min(items.len()).clamp(1, MAX_PER_READ).min(input.limit - items.len());
        let part = api.memory.messages(&listing)?;
        let size = |it: &Message| internal::message_size(&it.text, it.parts.as_ref(), &it.metadata);
        bytes += part.items.iter().map(size).sum::<usize>();
        items.extend(part.items);
        listing.cursor = part.next;
        let is_full = items.len() == input.limit || bytes >= most;
        if is_full || listing.cursor.is_none() {
            return Ok(internal::page(items, listing.cursor));
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ListTranscripts {
    /// Whose memory.
    user: String,
    /// The size of the page.
    #[serde(default = "default_limit")]
    limit: usize,
    /// The `next` of the page before.
    cursor: Option<String>,
}

fn transcripts(api: &Api, input: ListTranscripts) -> Result<Page<Transcript>> {
    Ok(api.memory.transcripts(&input.user, input.limit, input.cursor.as_deref())?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GetHistory {
    /// Whose memory.
    user: String,
    /// The conversation's id.
    conversation: String,
    /// Only those with one of these roles.
    #[serde(default)]
    roles: Vec<Role>,
    /// Only those said after this time, to the microsecond.
    after: Option<Time>,
    /// Only those said before this time.
    before: Option<Time>,
    /// Only the newest so many of those that pass the filters. Default: all.
    last: Option<usize>,
}

fn history(api: &Api, input: GetHistory) -> Result<List<Message>> {
    let mut history = HistoryQuery::new(input.user, input.conversation).roles(input.roles);
    (history.after, history.before, history.last) = (input.after, input.before, input.last);
    Ok(List { items: api.memory.history(&history)? })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GetWindow {
    /// Whose memory.
    user: String,
    /// The conversation's id.
    conversation: String,
    /// How many messages at most.
    last: Option<usize>,
    /// How many estimated tokens they may have together.
    max_tokens: Option<usize>,
    /// Summarise what came before. The summary is stored, so this needs a key that may write.
    #[serde(default)]
    summary: bool,
}

fn window(api: &Api, input: GetWindow) -> Result<Turns> {
    if input.summary {
        api.require_writing()?;
    }
    let mut window = WindowQuery::new(input.user, input.conversation).summary(input.summary);
    (window.last, window.max_tokens) = (input.last, input.max_tokens);
    Ok(api.memory.window(&window)?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DeleteMessages {
    /// Whose memory.
    user: String,
    /// The conversation that they are in.
    conversation: String,
    /// Unknown ones are no error.
    ids: Vec<String>,
    /// Leave the facts that only those messages supported. Default: the setting, which is off.
    keep_facts: Option<bool>,
}

fn delete(api: &Api, input: DeleteMessages) -> Result<Deleted> {
    Ok(Deleted {
        deleted: api.keeping_facts(input.keep_facts).delete_messages(
            &input.user,
            &input.conversation,
            &input.ids,
        )?,
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ClearMessages {
    /// Whose memory.
    user: String,
    /// Only in this conversation. Default: in all.
    conversation: Option<String>,
    /// Leave the facts that only those messages supported. Default: the setting, which is off.
    keep_facts: Option<bool>,
}

fn clear(api: &Api, input: ClearMessages) -> Result<Deleted> {
    Ok(Deleted {
        deleted: api
            .keeping_facts(input.keep_facts)
            .clear_messages(&input.user, input.conversation.as_deref())?,
    })
}
