//! Erases messages and facts, with what was derived from them, and redacts the records that were
//! exposed to them.
//!
//! The tenant's records go first, and the messages last. So until a call has finished, the words
//! to look for are still there, and repeating it finishes the job.

mod facts;
mod messages;
mod notes;
mod phrases;
mod plan;
mod provenance;
mod redact;
mod review;
mod shared;
mod wording;

use std::collections::BTreeSet;

use remanent_store::{Batch, Partition, Store};
use serde::Serialize;

use self::plan::Plan;
pub use self::redact::BLANK;
use crate::features::conversations::{delete_by_id, delete_steps, delete_turns};
use crate::features::facts::{FactTransaction, Facts};
use crate::model::{Error, MessageId, RecordId, RecordKind, Result, Time};
use crate::storage::{self, Db, FactKey, SUMMARIES};

/// What [`Memory::forget`](crate::Memory::forget) erases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Forget<'a> {
    /// Everything about the user, down to their id, and their [own files](crate::Files::space_of).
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
    /// What was said before a time, and the facts that only it supported.
    Before(Time),
    /// A string, in any letter case, which is redacted in all of the user's records.
    Text(&'a str),
}

/// What was erased, and what was left. Each list names at most 1,000 records.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Forgotten {
    /// The number of messages.
    pub messages: u64,
    /// The number of facts, not counting insights and old wordings that went with them.
    pub facts: u64,
    /// The records that stay, with the forgotten words replaced by an ellipsis in brackets.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub redacted: Vec<RecordId>,
    /// The records that still have a name, a number or an uncommon word of the forgotten text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub possible_copies: Vec<RecordId>,
    /// The records whose writer had seen the forgotten text, and may have put it in other words.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub exposed: Vec<RecordId>,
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

    pub fn forget(&self, user: &Partition, what: Forget<'_>) -> Result<Forgotten> {
        self.erase(&self.plan(user, what)?)
    }

    pub fn dry_run(&self, user: &Partition, what: Forget<'_>) -> Result<Forgotten> {
        Ok(self.plan(user, what)?.findings.result())
    }

    pub fn forget_facts(&self, user: &Partition, keys: &[FactKey]) -> Result<Forgotten> {
        self.erase(&Plan::new(self.facts, user, Forget::Fact(""), keys.to_vec())?)
    }

    fn plan<'p>(&'p self, user: &'p Partition, what: Forget<'p>) -> Result<Plan<'p>> {
        let (db, mut facts) = (self.db, Vec::new());
        match what {
            Forget::All | Forget::Before(_) => {}
            Forget::Conversation(conversation) => db.check_id("conversation", conversation)?,
            Forget::Message { conversation, id } => {
                db.check_id("conversation", conversation)?;
                db.check_id("message", id)?;
            }
            Forget::Fact(id) => {
                db.check_id("fact", id)?;
                facts.extend(id.parse::<FactKey>());
            }
            Forget::Text(text) => {
                db.limits().check_text("text", text).map_err(Error::invalid)?;
                if text.chars().filter(|c| c.is_alphanumeric()).count() < 2 {
                    return Err(Error::invalid("`text` needs at least two letters or digits"));
                }
            }
        }
        Plan::new(self.facts, user, what, facts)
    }

    /// Erases even when the plan deletes nothing, which finishes an erasure that was interrupted.
    fn erase(&self, plan: &Plan<'_>) -> Result<Forgotten> {
        let (db, user) = (self.db, plan.user);
        plan.erase_shared(db.head(user)?.epoch != 0)?;
        let erase = || match plan.what {
            Forget::All => Ok(db.erase(user).map(|()| plan.findings.result())?),
            _ => db.transact(|| self.batch(plan)),
        };
        let (forgotten, search_pending) = self.facts.indexes.erase(user, erase)?;
        Ok(Forgotten { search_pending, ..forgotten })
    }

    /// The changes to the user's own partition.
    fn batch(&self, plan: &Plan<'_>) -> Result<(Option<Batch>, Forgotten)> {
        let (db, mut own) = (self.db, Batch::new(plan.user.clone()));
        let mut tx = FactTransaction::without_model(self.facts, plan.user)?;
        let (statements, facts) = plan.erase_facts(&mut tx)?;
        let named = |id: &RecordId| Some(MessageId::new(id.conversation.as_ref()?, &id.id));
        let changed = plan.findings.changes_of(RecordKind::Message).filter_map(named);
        let changed: BTreeSet<_> = changed.chain(statements.keys().cloned()).collect();

        let mut messages = match plan.what {
            Forget::Before(time) => delete_turns(db, &mut own, None, Some(time))?,
            Forget::Conversation(id) => {
                delete_steps(db, &mut own, Some(id))?;
                own.delete(SUMMARIES, storage::conversation_prefix(id));
                delete_turns(db, &mut own, Some(id), None)?
            }
            _ => 0,
        };
        for message @ MessageId { conversation, id } in &changed {
            if matches!(plan.what, Forget::Before(_))
                || plan.what == Forget::Conversation(conversation)
            {
                continue;
            }
            own.delete(SUMMARIES, storage::conversation_prefix(conversation));
            if plan.deleted.has_message(conversation, id) {
                messages += delete_by_id(db, &mut own, conversation, id)?.map_or(0, |_| 1);
            } else {
                plan.redact_message(&mut tx, &mut own, message, statements.get(message))?;
            }
        }
        plan.erase_own(&mut own)?;

        let mut batch = Batch { erases: true, ..tx.finish()? };
        batch.append(own);
        let forgotten = Forgotten { messages, facts, ..plan.findings.result() };
        Ok((tx.user_exists().then_some(batch), forgotten))
    }
}
