//! Erases messages and facts, and everything made from them.

mod blank;
mod echoes;
mod traces;

use remanent_store::{Batch, Partition};
use serde::Serialize;

use self::traces::Traces;
use crate::features::conversations::{delete_by_id, delete_turns};
use crate::features::facts::Draft;
use crate::features::files::Files;
use crate::memory::Memory;
use crate::model::Result;
use crate::storage::{FactKey, MESSAGES, Source};

/// What [`Memory::forget`] erases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Forget<'a> {
    /// Everything about the user, down to their id, and their [own files](Files::space_of).
    All,
    /// One conversation.
    Conversation(&'a str),
    /// One message.
    Message {
        /// The conversation that it is in.
        conversation: &'a str,
        /// Its id.
        id: &'a str,
    },
    /// One fact, by its id, and the words that it came from.
    Fact(&'a str),
}

/// How much was erased.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Forgotten {
    /// The number of messages.
    pub messages: u64,
    /// The number of facts, not counting insights and old wordings that went with them.
    pub facts: u64,
    /// The search engine was out of reach, or this process has none set, so its index still has
    /// their vectors and digests. No recall finds them, and the next process to reach it deletes them.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub search_pending: bool,
}

impl Memory {
    /// Erases some or all of what is known about a user.
    ///
    /// A message takes with it the facts that only it supported, and what they had superseded is
    /// current again. A fact's words are blanked in the messages that it came from. Either way
    /// it reaches the user's summaries, steps, working memory, conversations, workflow states and
    /// [vector items](crate::Vectors).
    ///
    /// When it returns, the words are in no recall and no export, and in no byte of SQLite's
    /// files. Another process drops its index of the user before it next recalls for them.
    /// Forgetting what is not there is not an error.
    pub fn forget(&self, user: &str, what: Forget<'_>) -> Result<Forgotten> {
        let partition = self.partition(user)?;
        match what {
            Forget::All => self.erasing(&partition, || self.forget_user(&partition)),
            Forget::Conversation(conversation) => {
                self.check_id("conversation", conversation)?;
                self.forget_messages(&partition, conversation, None)
            }
            Forget::Message { conversation, id } => {
                self.check_id("conversation", conversation)?;
                self.check_id("message", id)?;
                self.forget_messages(&partition, conversation, Some(id))
            }
            Forget::Fact(id) => {
                self.check_id("fact", id)?;
                self.forget_facts(&partition, id.parse().ok().as_slice())
            }
        }
    }

    pub(crate) fn forget_facts(
        &self,
        partition: &Partition,
        keys: &[FactKey],
    ) -> Result<Forgotten> {
        self.erase_with(partition, &Traces::of_facts(self, partition, keys)?, |draft| {
            let (batch, facts) = draft.forget(keys.to_vec())?;
            Ok((batch, Forgotten { facts, ..Forgotten::default() }))
        })
    }

    fn forget_user(&self, partition: &Partition) -> Result<Forgotten> {
        Traces::of_user(self, partition)?.erase_shared()?;
        self.files(&Files::space_of(&partition.user))?.erase()?;
        let messages = self.engine.store.count(partition, MESSAGES)?;
        let facts = Draft::without_model(&self.engine, partition)?
            .select(|fact| fact.counts_as_forgotten());
        self.engine.store.erase(partition)?;
        Ok(Forgotten { messages, facts: facts.len() as u64, search_pending: false })
    }

    fn forget_messages(
        &self,
        partition: &Partition,
        conversation: &str,
        id: Option<&str>,
    ) -> Result<Forgotten> {
        let (store, traces) =
            (&*self.engine.store, Traces::of_messages(self, partition, conversation, id)?);
        let is_gone = |source: &Source| {
            source.conversation == conversation && id.is_none_or(|id| source.id == id)
        };
        self.erase_with(partition, &traces, |mut draft| {
            let supported = draft.select(|fact| fact.sources.iter().any(is_gone));
            let facts = draft.withdraw(supported, is_gone);
            let mut batch = draft.finish()?;
            let messages = match id {
                Some(id) => delete_by_id(store, &mut batch, conversation, id)?.map_or(0, |_| 1),
                None => delete_turns(store, &mut batch, Some(conversation))?,
            };
            Ok((batch, Forgotten { messages, facts, search_pending: false }))
        })
    }

    /// Erases even when `plan` deletes nothing, which finishes an erasure that was interrupted.
    fn erase_with(
        &self,
        partition: &Partition,
        traces: &Traces<'_>,
        plan: impl Fn(Draft<'_>) -> Result<(Batch, Forgotten)>,
    ) -> Result<Forgotten> {
        traces.erase_shared()?;
        let erase = || {
            let draft = Draft::without_model(&self.engine, partition)?;
            let exists = draft.user_exists();
            let (mut batch, forgotten) = plan(draft)?;
            traces.erase_own(&mut batch)?;
            batch.erases = true;
            Ok((exists.then_some(batch), forgotten))
        };
        let erased = self.erasing(partition, || self.engine.transact(erase));
        self.wake();
        erased
    }

    /// The loaded index still has the words, even after a failure to clean the files.
    fn erasing(
        &self,
        partition: &Partition,
        erase: impl FnOnce() -> Result<Forgotten>,
    ) -> Result<Forgotten> {
        self.engine.erase_everywhere(partition, || {
            let erased = erase();
            self.engine.indexes.evict(partition);
            erased
        })
    }
}
