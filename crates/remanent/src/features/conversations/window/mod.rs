//! The end of a conversation, cut to fit a prompt, and a summary of the rest.

mod key_sentences;
mod summary;
mod tools;

use remanent_text::estimate_tokens;
use serde::Serialize;

pub(crate) use self::summary::{invalidate_summaries, read_summaries};
use super::Conversations;
use super::history::NewestFirst;
use crate::inference::Models;
use crate::model::{Message, Notice, Result, setters};
use crate::storage::MessageKey;

/// The overhead of a chat template for each message.
const TOKENS_PER_MESSAGE: usize = 4;
/// A guess: the cost of a picture or a file depends on the model, not on its size.
const TOKENS_PER_ATTACHMENT: usize = 1000;
const MEDIA: [&str; 4] = ["image", "file", "audio", "document"];

/// How much of a conversation [`Memory::window`](crate::Memory::window) returns.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WindowQuery {
    /// The user.
    pub user: String,
    /// The conversation.
    pub conversation: String,
    /// The maximum number of messages.
    pub last: Option<usize>,
    /// How many estimated tokens the messages may have together. The summary is not counted.
    pub max_tokens: Option<usize>,
    /// Whether the messages before the window are summarised.
    pub summary: bool,
}

impl WindowQuery {
    /// The whole conversation, until a limit is set.
    pub fn new(user: impl Into<String>, conversation: impl Into<String>) -> Self {
        let (user, conversation) = (user.into(), conversation.into());
        Self { user, conversation, last: None, max_tokens: None, summary: false }
    }

    setters! {
        /// Limits the messages.
        last(count: usize) { last = Some(count) }
        /// Limits the tokens.
        max_tokens(tokens: usize) { max_tokens = Some(tokens) }
        /// Asks for a summary of what is left out.
        summary(summary: bool) { summary = summary }
    }
}

/// The end of a conversation, cut to fit a prompt.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Turns {
    /// What came before the messages, if that was asked for and there is anything to tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// Oldest first.
    pub messages: Vec<Message>,
    /// Why the summary is not the LLM's, or a message is missing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
}

impl Conversations<'_> {
    pub fn window(&self, window: &WindowQuery, models: &Models) -> Result<Turns> {
        let user = self.live_partition(&window.user, Some(&window.conversation))?;
        let mut earlier = NewestFirst::new(self.db, &user, &window.conversation);
        let (mut fitting, mut tokens) = (Vec::<(MessageKey, Message)>::new(), 0);
        let left_out = loop {
            let Some(turn) = earlier.next()? else { break None };
            tokens += window.max_tokens.map_or(0, |_| tokens_of(&turn.1));
            if window.last == Some(fitting.len()) || window.max_tokens.is_some_and(|it| tokens > it)
            {
                break Some(turn);
            }
            fitting.push(turn);
        };
        let (keys, mut messages): (Vec<_>, Vec<_>) = fitting.into_iter().rev().unzip();
        let Some((key, message)) = left_out else {
            let notices = Vec::from_iter(Notice::damaged(earlier.damaged));
            return Ok(Turns { summary: None, messages, notices });
        };

        let mut next = Some(message);
        let start = tools::safe_start(&messages, || match next.take() {
            None => Ok(earlier.next()?.map(|(_, message)| message)),
            first => Ok(first),
        })?;
        messages.drain(..start);
        let notices = Vec::from_iter(Notice::damaged(earlier.damaged));
        let mut turns = Turns { summary: None, messages, notices };
        if window.summary {
            let through = keys[..start].last().copied().unwrap_or(key);
            let text =
                self.summarise(models, &user, &window.conversation, through, &mut turns.notices)?;
            turns.summary = Some(text).filter(|text| !text.is_empty());
        }
        Ok(turns)
    }
}

fn tokens_of(message: &Message) -> usize {
    let part_tokens = |part: &str| match tools::string(part, "type").as_deref() {
        // These are the message's text.
        None | Some("text" | "input_text" | "output_text") => 0,
        Some(kind) if kind.split('_').any(|word| MEDIA.contains(&word)) => TOKENS_PER_ATTACHMENT,
        Some(_) => estimate_tokens(part),
    };
    let parts: usize = tools::parts(message).map(part_tokens).sum();
    TOKENS_PER_MESSAGE + estimate_tokens(&message.text) + parts
}
