//! Writing, reading, recalling and forgetting messages, and chat.

use super::Memory;
use crate::chat::{Assistant, Chat, Reply};
use crate::compat::memoryscope::Service;
use crate::erasure::{Forget, Forgotten};
use crate::features::conversations::{HistoryQuery, MessageQuery, Transcript, User};
use crate::model::{Message, NewMessage, Page, Result};
use crate::recall::{Query, Recalled};

impl Memory {
    /// Stores messages, and returns their ids once they would survive a power cut.
    ///
    /// If one is invalid, none is stored. Each user's are stored all together or not at all. The
    /// very next recall, from any process, finds them by keywords; their vectors and facts follow.
    ///
    /// A message with the conversation and id of a stored one replaces it. It keeps that one's time
    /// and place, unless it gives another time.
    pub fn add(&self, messages: impl IntoIterator<Item = NewMessage>) -> Result<Vec<String>> {
        self.then_wake(self.pipeline.conversations().add(messages))
    }

    /// A page of a user's messages, oldest first by default. Those with the same time are in the order written.
    pub fn messages(&self, query: &MessageQuery) -> Result<Page<Message>> {
        self.pipeline.conversations().messages(query)
    }

    /// A conversation's messages, oldest first, with no cap on their number. Those with the same
    /// time are in the order written.
    pub fn history(&self, history: &HistoryQuery) -> Result<Vec<Message>> {
        self.pipeline.conversations().history(history)
    }

    /// Deletes some of a user's messages in a conversation, and returns how many there were. The
    /// facts that only they supported go too, unless [kept](Self::keep_facts). Unknown ids are no error.
    pub fn delete_messages(
        &self,
        user: &str,
        conversation: &str,
        ids: &[impl AsRef<str>],
    ) -> Result<u64> {
        self.pipeline.conversations().delete_messages(user, conversation, ids)
    }

    /// Deletes a user's messages and steps in one conversation or in all, and returns how many
    /// messages there were. Facts go as in [`delete_messages`](Self::delete_messages), and
    /// conversations and working memory stay.
    pub fn clear_messages(&self, user: &str, conversation: Option<&str>) -> Result<u64> {
        self.pipeline.conversations().clear_messages(user, conversation)
    }

    /// A page of the tenant's users, by the bytes of their ids. `cursor` is the
    /// [`next`](Page::next) of the page before.
    pub fn users(&self, limit: usize, cursor: Option<&str>) -> Result<Page<User>> {
        self.pipeline.conversations().users(limit, cursor)
    }

    /// A page of the conversations in which a user has messages, in no useful order.
    pub fn transcripts(
        &self,
        user: &str,
        limit: usize,
        cursor: Option<&str>,
    ) -> Result<Page<Transcript>> {
        self.pipeline.conversations().transcripts(user, limit, cursor)
    }

    /// The messages, facts and insights that best answer a query, and a block of the relevant ones
    /// for a prompt. A current fact ranks above what it has superseded, which is marked.
    ///
    /// It sees every write that was acknowledged before it, by any process. If no model is
    /// available it uses keywords only, and says so in [`Recalled::notices`].
    pub fn recall(&self, query: &Query) -> Result<Recalled> {
        self.pipeline.recall().run(query)
    }

    /// Erases some or all of what is known about a user.
    ///
    /// What was derived from it is erased, and what that had superseded is current again. Replies,
    /// steps, working memory and other records whose writer had seen it lose its names, numbers and
    /// uncommon words, unless the user says those elsewhere. The result lists the records that may
    /// still hold it. An import does not bring it back, unless told to
    /// [revive](crate::ImportOptions::revive).
    ///
    /// When it returns, what it erased is in no recall and no export, and in no byte of SQLite's
    /// files. Another process drops its index of the user before it next recalls for them.
    /// Forgetting what is not there is not an error.
    pub fn forget(&self, user: &str, what: Forget<'_>) -> Result<Forgotten> {
        let eraser = self.pipeline.eraser()?;
        self.then_wake(eraser.forget(&self.live_partition(user)?, what))
    }

    /// What [`forget`](Self::forget) would return. It changes nothing.
    pub fn forget_dry_run(&self, user: &str, what: Forget<'_>) -> Result<Forgotten> {
        let eraser = self.pipeline.eraser()?;
        eraser.dry_run(&self.live_partition(user)?, what)
    }

    /// Recalls, has the configured LLM answer, and stores both turns.
    ///
    /// The user's turn is stored before the LLM is called, so an outage does not lose it.
    pub fn chat_with_memory(&self, chat: &Chat) -> Result<Reply> {
        self.then_wake(self.assistant(&self.service()).reply(chat, None))
    }

    /// Like [`chat_with_memory`](Self::chat_with_memory), giving each piece of the answer as it comes.
    pub fn stream_chat_with_memory(
        &self,
        chat: &Chat,
        on_delta: impl FnMut(&str),
    ) -> Result<Reply> {
        self.then_wake(self.assistant(&self.service()).stream(chat, on_delta))
    }

    fn assistant<'a>(&'a self, overrides: &'a Service<'a>) -> Assistant<'a> {
        Assistant { recall: self.pipeline.recall(), overrides }
    }
}
