//! The record of what has been erased, so that an import does not bring it back.
//!
//! It is in the tenant's partition, so that it outlives its user. It has digests of ids, and times.
//! It adds no digest of the text, with which anyone could test guesses at what was forgotten.

use remanent_store::{Batch, Collection, Partition, Tracking};

use super::Db;
use super::keys::digest;
use crate::model::{RecordId, RecordKind, Result, Time};

/// An [`Erased`] thing's digest → the time in microseconds, and a digest of the user.
const ERASURE_LOG: Collection = Collection { name: "erasure_log", tracking: Tracking::None };

/// What an entry stands for.
#[derive(Clone, Copy)]
pub(crate) enum Erased<'a> {
    /// Everything of the user's.
    User(&'a str),
    /// All that the user had in a conversation.
    Transcript { user: &'a str, conversation: &'a str },
    /// A record that was erased or redacted.
    Record { user: &'a str, id: &'a RecordId },
}

impl Erased<'_> {
    fn user(&self) -> &str {
        let (Self::User(user) | Self::Transcript { user, .. } | Self::Record { user, .. }) = self;
        user
    }

    fn key(&self) -> Vec<u8> {
        let (user, id) = match *self {
            Self::User(user) => return digest(&["user", user]),
            Self::Transcript { user, conversation } => {
                return digest(&["transcript", user, conversation]);
            }
            Self::Record { user, id } => (user, id),
        };
        // Some ids are unique in the tenant, and their records need not name a user.
        let (label, user) = match id.kind {
            Some(RecordKind::Conversation) => ("conversation", ""),
            Some(RecordKind::WorkflowState) => ("workflow state", ""),
            Some(RecordKind::Vector) => ("vector", ""),
            Some(RecordKind::Fact | RecordKind::Insight) => ("fact", user),
            Some(RecordKind::Step) => ("step", user),
            Some(RecordKind::WorkingMemory) => ("working memory", user),
            Some(RecordKind::File) => ("file", user),
            Some(RecordKind::Message) | None => ("message", user),
        };
        let parent = id.conversation.as_deref().or(id.collection.as_deref()).unwrap_or_default();
        digest(&[label, user, parent, &id.id])
    }
}

impl Db {
    /// Adds entries to a batch for the tenant's partition.
    pub fn log_erasures<'a>(
        &self,
        batch: &mut Batch,
        erased: impl IntoIterator<Item = Erased<'a>>,
    ) {
        let now = self.now().unix_micros().to_be_bytes();
        for it in erased {
            let value = [&now[..], &Erased::User(it.user()).key()].concat();
            batch.put(ERASURE_LOG, it.key(), value);
        }
    }

    /// When each was erased, in microseconds. Erasing a whole user voids their earlier entries, so
    /// that they can start afresh.
    pub fn erased_at(&self, wanted: &[Erased<'_>]) -> Result<Vec<Option<i64>>> {
        let tenant = Partition::tenant(&self.access.tenant);
        let keys: Vec<_> = wanted.iter().map(Erased::key).collect();
        let records = self.get_many(&tenant, ERASURE_LOG, &keys)?;
        let entries: Vec<_> = records.iter().map(|it| decode(&it.as_ref()?.value)).collect();
        let users: Vec<_> = entries.iter().flatten().map(|&(_, user)| user).collect();
        let mut users = self.get_many(&tenant, ERASURE_LOG, &users)?.into_iter();
        let mut unless_void = |(time, _)| {
            let voided = users.next().flatten().and_then(|it| Some(decode(&it.value)?.0));
            voided.is_none_or(|voided| voided < time).then_some(time)
        };
        Ok(entries.iter().map(|entry| entry.and_then(&mut unless_void)).collect())
    }

    /// Returns true if the user, or one of these records, was erased or redacted from `time` on.
    pub fn is_erased_since(&self, user: &str, records: &[RecordId], time: Time) -> Result<bool> {
        let erased = records.iter().map(|id| Erased::Record { user, id });
        let keys: Vec<_> = erased.chain([Erased::User(user)]).map(|it| it.key()).collect();
        let entries = self.get_many(&Partition::tenant(&self.access.tenant), ERASURE_LOG, &keys)?;
        let mut entries = entries.iter().flatten().filter_map(|it| decode(&it.value));
        Ok(entries.any(|(erased, _)| erased >= time.unix_micros()))
    }

    /// Removes entries, because what they name has been brought back on request.
    pub fn unlog_erasures(&self, revived: &[Erased<'_>]) -> Result<()> {
        let mut batch = Batch::new(Partition::tenant(&self.access.tenant));
        revived.iter().for_each(|it| batch.delete(ERASURE_LOG, it.key()));
        self.commit_unless_changed(batch)
    }
}

fn decode(value: &[u8]) -> Option<(i64, &[u8])> {
    let (time, user) = value.split_first_chunk()?;
    Some((i64::from_be_bytes(*time), user))
}
