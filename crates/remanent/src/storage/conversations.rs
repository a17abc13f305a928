//! The stored records of conversations, steps, summaries and workflow states.

use std::collections::BTreeSet;

use remanent_json::flattened;
use remanent_store::{Collection, Tracking};
use serde::{Deserialize, Deserializer, Serialize};

use super::registry::{INDEX, Registered, SecondaryIndex};
use super::{MessageKey, conversation_prefix, id_key};
use crate::model::{Conversation, Step, Time, WorkflowState};

/// [`step_key`] → [`StoredStep`].
pub(crate) const STEPS: Collection = Collection { name: "steps", tracking: Tracking::None };
/// [`conversation_prefix`] → its last few [`Summary`]s, in the order made.
pub(crate) const SUMMARIES: Collection = Collection { name: "summaries", tracking: Tracking::None };
/// [`OWN_NOTE`] → the user's working memory, as a JSON string.
pub(crate) const WORKING_MEMORY: Collection =
    Collection { name: "working_memory", tracking: Tracking::None };
pub(crate) const OWN_NOTE: &str = "user";
/// In the registry: the conversations that expire, ordered by expiry time.
pub(crate) const EXPIRY_QUEUE: Collection =
    Collection { name: "endings", tracking: Tracking::Queue };

const REMEMBERED_UPDATES: usize = 32;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct StoredConversation {
    #[serde(flatten)]
    pub shown: Conversation,
    /// The users other than its owner who may have messages or steps in it.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub guests: BTreeSet<String>,
    /// A caller limited to the owner created it or set its expiry. Nobody else can join, or the
    /// expiry would delete their messages.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
    /// It is marked as deleted, and its members' messages have yet to be removed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub closed: bool,
    /// Its first `updated_at` and its last few, oldest first, for a listing that began before them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub earlier_updates: Vec<Time>,
}

impl<'de> Deserialize<'de> for StoredConversation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Default, Deserialize)]
        #[serde(default)]
        struct Rest {
            guests: BTreeSet<String>,
            private: bool,
            closed: bool,
            earlier_updates: Vec<Time>,
        }
        let (shown, Rest { guests, private, closed, earlier_updates }) = flattened(deserializer)?;
        Ok(Self { shown, guests, private, closed, earlier_updates })
    }
}

impl StoredConversation {
    /// Records that `updated_at` was `before` until now.
    pub fn note_update(&mut self, before: Time) {
        if self.earlier_updates.len() >= REMEMBERED_UPDATES {
            self.earlier_updates.remove(1);
        }
        self.earlier_updates.push(before);
    }

    /// What `updated_at` was at `time`, or else what it was first.
    pub fn updated_as_of(&self, time: Time) -> Time {
        let mut updates = self.earlier_updates.iter().copied().chain([self.shown.updated_at]);
        let first = self.earlier_updates.first().copied().unwrap_or(self.shown.updated_at);
        updates.rfind(|update| update.unix_micros() <= time.unix_micros()).unwrap_or(first)
    }

    pub fn members(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.shown.user).chain(&self.guests)
    }

    pub fn has_expired(&self, now: Time) -> bool {
        self.expiry().is_some_and(|expiry| expiry.unix_micros() <= now.unix_micros())
    }

    /// A closed conversation counts as expired on every process's clock.
    fn expiry(&self) -> Option<Time> {
        if self.closed { Time::from_unix_micros(0, 0) } else { self.shown.expires_at }
    }
}

impl Registered for StoredConversation {
    const RECORDS: Collection = Collection { name: "conversations", tracking: Tracking::None };

    fn id(&self) -> &str {
        &self.shown.id
    }

    fn indexes(&self) -> Vec<(SecondaryIndex, Time)> {
        let Conversation { user, resource, created_at, updated_at, .. } = &self.shown;
        let mut indexes = vec![
            (SecondaryIndex::conversations(), *updated_at),
            (SecondaryIndex::conversations_of(user), *updated_at),
            (SecondaryIndex::conversations_with(resource), *updated_at),
        ];
        indexes.extend(
            self.guests.iter().map(|guest| (SecondaryIndex::visited_by(guest), *created_at)),
        );
        if let Some(expiry) = self.expiry() {
            indexes.push((SecondaryIndex::expiring(), expiry));
            indexes.extend(
                self.members().map(|member| (SecondaryIndex::expiring_for(member), expiry)),
            );
        }
        indexes
    }
}

impl Registered for WorkflowState {
    const RECORDS: Collection = Collection { name: "workflow_states", tracking: Tracking::None };

    fn id(&self) -> &str {
        &self.id
    }

    fn indexes(&self) -> Vec<(SecondaryIndex, Time)> {
        let indexes = [
            Some(SecondaryIndex::runs()),
            Some(SecondaryIndex::runs_of_workflow(&self.workflow)),
            Some(SecondaryIndex::runs_with_status(&self.workflow, &self.status)),
            self.user.as_deref().map(SecondaryIndex::runs_of),
            self.conversation.as_deref().map(SecondaryIndex::runs_in),
        ];
        indexes.into_iter().flatten().map(|index| (index, self.created_at)).collect()
    }
}

impl SecondaryIndex {
    pub fn conversations() -> Self {
        Self::new(INDEX, &["conversations"])
    }

    pub fn conversations_of(user: &str) -> Self {
        Self::new(INDEX, &["owner", user])
    }

    pub fn conversations_with(resource: &str) -> Self {
        Self::new(INDEX, &["resource", resource])
    }

    pub fn visited_by(guest: &str) -> Self {
        Self::new(INDEX, &["guest", guest])
    }

    pub fn expiring() -> Self {
        Self::new(EXPIRY_QUEUE, &[])
    }

    pub fn expiring_for(member: &str) -> Self {
        Self::new(INDEX, &["endings", member])
    }

    pub fn runs() -> Self {
        Self::new(INDEX, &["runs"])
    }

    pub fn runs_of(user: &str) -> Self {
        Self::new(INDEX, &["runs of user", user])
    }

    pub fn runs_in(conversation: &str) -> Self {
        Self::new(INDEX, &["runs in conversation", conversation])
    }

    pub fn runs_of_workflow(workflow: &str) -> Self {
        Self::new(INDEX, &["runs of workflow", workflow])
    }

    pub fn runs_with_status(workflow: &str, status: &str) -> Self {
        Self::new(INDEX, &["runs of workflow", workflow, status])
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct StoredStep {
    #[serde(flatten)]
    pub step: Step,
    /// Orders steps that share an index.
    pub arrival: u64,
}

impl<'de> Deserialize<'de> for StoredStep {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Rest {
            arrival: u64,
        }
        flattened(deserializer).map(|(step, Rest { arrival })| Self { step, arrival })
    }
}

pub(crate) fn step_key(conversation: &str, id: &str) -> Vec<u8> {
    [conversation_prefix(conversation), id_key(conversation, id)].concat()
}

/// A summary of a conversation's first messages.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Summary {
    /// The last message that it covers.
    pub through: MessageKey,
    /// How many it covers.
    pub messages: u64,
    pub text: String,
}
