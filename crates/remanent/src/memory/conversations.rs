//! Conversations, their windows and their steps.

use super::Memory;
use crate::features::conversations::{ConversationQuery, StepQuery, Turns, WindowQuery};
use crate::model::{Conversation, NewMessage, Page, Result, Step};

impl Memory {
    /// Registers a conversation, and returns it with both of its times set to now.
    ///
    /// Its id is unique in the tenant: of concurrent calls one succeeds, and the others fail with
    /// [`AlreadyExists`](crate::ErrorKind::AlreadyExists).
    pub fn create_conversation(&self, conversation: Conversation) -> Result<Conversation> {
        self.pipeline.conversations().create_conversation(conversation)
    }

    /// The conversation that was created with this id, unless it is deleted or has expired.
    pub fn conversation(&self, id: &str) -> Result<Option<Conversation>> {
        self.pipeline.conversations().conversation(id)
    }

    /// Changes a conversation atomically, sets `updated_at` to now, and returns it.
    ///
    /// `edit` runs again after a write conflict. It cannot change `id` or `created_at`. With a new
    /// `user`, the messages stay with those who wrote them.
    pub fn update_conversation(
        &self,
        id: &str,
        edit: impl FnMut(&mut Conversation),
    ) -> Result<Conversation> {
        self.pipeline.conversations().update_conversation(id, edit)
    }

    /// Deletes a conversation with its messages, steps and working memory, whoever
    /// [appended](Self::append) them. The facts that only those messages supported go too, unless
    /// [kept](Self::keep_facts).
    pub fn delete_conversation(&self, id: &str) -> Result<()> {
        self.pipeline.conversations().delete_conversation(id)
    }

    /// The [created](Self::create_conversation) conversations that match.
    pub fn conversations(&self, query: &ConversationQuery) -> Result<Vec<Conversation>> {
        Ok(self.conversation_page(query)?.items)
    }

    /// The same, with a cursor for the next page. Creating, updating or deleting conversations
    /// between pages makes the listing skip or repeat no other.
    pub fn conversation_page(&self, query: &ConversationQuery) -> Result<Page<Conversation>> {
        self.pipeline.conversations().conversations(query)
    }

    /// How many conversations match, whatever the query's offset and limit.
    pub fn count_conversations(&self, query: &ConversationQuery) -> Result<u64> {
        self.pipeline.conversations().count_conversations(query)
    }

    /// Like [`add`](Self::add), into a conversation that was [created](Self::create_conversation).
    /// Without one it fails with [`NotFound`](crate::ErrorKind::NotFound), and stores nothing.
    ///
    /// The messages are deleted with the conversation, even if their user is not its owner. An id
    /// is unique in the whole conversation, so a message replaces another user's that has it.
    pub fn append(
        &self,
        conversation: &str,
        messages: impl IntoIterator<Item = NewMessage>,
    ) -> Result<Vec<String>> {
        self.then_wake(self.pipeline.conversations().append(conversation, messages))
    }

    /// The newest messages that fit. A tool call and its results are all in it or all left out, so
    /// it may be shorter than its limits allow, or empty.
    ///
    /// The summary is stored, and grows as the window moves on. Bringing it up to date waits for the
    /// LLM, if there is one.
    pub fn window(&self, window: &WindowQuery) -> Result<Turns> {
        self.pipeline.conversations().window(window, &self.pipeline.models)
    }

    /// Stores steps, each user's all together or not at all. One with the id of a stored step
    /// replaces it. If one is invalid, none is stored.
    pub fn save_steps(&self, steps: impl IntoIterator<Item = Step>) -> Result<()> {
        self.pipeline.conversations().save_steps(steps)
    }

    /// A user's steps in a conversation, by index and then as first saved.
    pub fn steps(&self, query: &StepQuery) -> Result<Vec<Step>> {
        self.pipeline.conversations().steps(query)
    }
}
