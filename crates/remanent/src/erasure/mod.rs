//! Erases messages and facts, and everything made from them.

mod echoes;
mod redact;
mod traces;

use remanent_store::{Batch, Partition, Store};
use serde::Serialize;

use self::traces::Traces;
use crate::features::conversations::{delete_by_id, delete_turns};
use crate::features::facts::{FactTransaction, Facts};
use crate::features::files::{Files, Spaces};
use crate::model::Result;
use crate::storage::{Db, FactKey, MESSAGES, Source};

/// What [`Memory::forget`](crate::Memory::forget) erases.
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
    /// One fact, by its id, and the text that it came from.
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

/// Erases messages and facts from everywhere that they are stored.
#[derive(Clone, Copy)]
pub(crate) struct Eraser<'a> {
    db: &'a Db,
    facts: Facts<'a>,
}

impl<'a> Eraser<'a> {
    /// Refuses a caller who may only read, before anything is recorded for the search engine.
    pub fn new(facts: Facts<'a>) -> Result<Self> {
        facts.db.access.require_write().map(|()| Self { db: facts.db, facts })
    }

    pub fn forget(&self, user: &str, what: Forget<'_>) -> Result<Forgotten> {
        let partition = self.db.partition(user)?;
        match what {
            Forget::All => self.erasing(&partition, || self.forget_user(&partition)),
            Forget::Conversation(conversation) => {
                self.db.check_id("conversation", conversation)?;
                self.forget_messages(&partition, conversation, None)
            }
            Forget::Message { conversation, id } => {
                self.db.check_id("conversation", conversation)?;
                self.db.check_id("message", id)?;
                self.forget_messages(&partition, conversation, Some(id))
            }
            Forget::Fact(id) => {
                self.db.check_id("fact", id)?;
                self.forget_facts(&partition, id.parse().ok().as_slice())
            }
        }
    }

    pub fn forget_facts(&self, partition: &Partition, keys: &[FactKey]) -> Result<Forgotten> {
        self.erase_with(partition, &Traces::of_facts(self.facts, partition, keys)?, |tx| {
            let (batch, facts) = redact::forget(tx, keys.to_vec())?;
            Ok((batch, Forgotten { facts, ..Forgotten::default() }))
        })
    }

    fn forget_user(&self, partition: &Partition) -> Result<Forgotten> {
        Traces::of_user(self.facts, partition)?.erase_shared()?;
        Spaces(self.db).open(&Files::space_of(&partition.user))?.erase()?;
        let messages = self.db.count(partition, MESSAGES)?;
        let facts = FactTransaction::without_model(self.facts, partition)?
            .select(|fact| fact.counts_as_forgotten());
        self.db.erase(partition)?;
        Ok(Forgotten { messages, facts: facts.len() as u64, search_pending: false })
    }

    fn forget_messages(
        &self,
        partition: &Partition,
        conversation: &str,
        id: Option<&str>,
    ) -> Result<Forgotten> {
        let (db, traces) = (self.db, Traces::of_messages(self.facts, partition, conversation, id)?);
        let is_gone = |source: &Source| {
            source.conversation == conversation && id.is_none_or(|id| source.id == id)
        };
        self.erase_with(partition, &traces, |mut tx| {
            let supported = tx.select(|fact| fact.sources.iter().any(is_gone));
            let facts = tx.remove_sources(supported, is_gone);
            let mut batch = tx.finish()?;
            let messages = match id {
                Some(id) => delete_by_id(db, &mut batch, conversation, id)?.map_or(0, |_| 1),
                None => delete_turns(db, &mut batch, Some(conversation))?,
            };
            Ok((batch, Forgotten { messages, facts, search_pending: false }))
        })
    }

    /// Erases even when `plan` deletes nothing, which finishes an erasure that was interrupted.
    fn erase_with(
        &self,
        partition: &Partition,
        traces: &Traces<'_>,
        plan: impl Fn(FactTransaction<'_>) -> Result<(Batch, Forgotten)>,
    ) -> Result<Forgotten> {
        traces.erase_shared()?;
        let erase = || {
            let tx = FactTransaction::without_model(self.facts, partition)?;
            let exists = tx.user_exists();
            let (mut batch, forgotten) = plan(tx)?;
            traces.erase_own(&mut batch)?;
            batch.erases = true;
            Ok((exists.then_some(batch), forgotten))
        };
        self.erasing(partition, || self.db.transact(erase))
    }

    fn erasing(
        &self,
        user: &Partition,
        erase: impl FnOnce() -> Result<Forgotten>,
    ) -> Result<Forgotten> {
        let (forgotten, search_pending) = self.facts.indexes.erase(user, erase)?;
        Ok(Forgotten { search_pending, ..forgotten })
    }
}
