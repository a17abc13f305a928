//! Adds messages to a conversation that exists.

use std::collections::{BTreeMap, BTreeSet};

use super::records::no_conversation;
use super::{Conversations, Written};
use crate::model::{Error, ErrorKind, NewMessage, Result};
use crate::storage::{self, IDS, MessageKey, StoredConversation};

impl Conversations<'_> {
    pub fn append(
        &self,
        conversation: &str,
        messages: impl IntoIterator<Item = NewMessage>,
    ) -> Result<Vec<String>> {
        self.db.check_id("conversation", conversation)?;
        let (mut messages, ids) = self.prepare(messages)?;
        let mut writers = BTreeMap::new();
        for (message, id) in messages.iter_mut().zip(&ids) {
            if message.conversation.get_or_insert_with(|| conversation.into()) != conversation {
                return Err(Error::invalid("a message names another `conversation`"));
            }
            writers.insert(id.as_str(), message.user.clone());
        }
        let users: BTreeSet<_> = messages.iter().map(|message| message.user.clone()).collect();
        let ids_where = |is_wanted: &dyn Fn(&String) -> bool| -> Vec<&str> {
            writers.iter().filter(|(_, user)| is_wanted(user)).map(|(&id, _)| id).collect()
        };

        let stored = self.join(conversation, &users)?.ok_or_else(no_conversation)?;
        if stored.private && users.iter().any(|user| *user != stored.shown.user) {
            let cause =
                "a key limited to its owner made this conversation, so only they can append";
            return Err(Error::new(ErrorKind::Forbidden, cause));
        }
        let members = || stored.members().filter(|member| self.db.access.can_access(Some(member)));
        for member in members() {
            self.keep_times(member, conversation, &mut messages)?;
        }
        self.write(messages, &mut Written::default())?;

        // A concurrent deletion of the conversation may have missed these messages.
        if self.join(conversation, &users)?.is_none() {
            for user in &users {
                self.delete_messages(user, conversation, &ids_where(&|writer| writer == user))?;
            }
            return Err(no_conversation());
        }
        for member in members() {
            let taken = ids_where(&|writer| writer != member);
            if !taken.is_empty() {
                self.delete_messages(member, conversation, &taken)?;
            }
        }
        Ok(ids)
    }

    /// Gives other users' messages the times of those of `member` that they replace.
    fn keep_times(
        &self,
        member: &str,
        conversation: &str,
        messages: &mut [NewMessage],
    ) -> Result<()> {
        let others: Vec<_> =
            messages.iter_mut().filter(|it| it.user != member && it.time.is_none()).collect();
        let id_key =
            |id: &Option<String>| storage::id_key(conversation, id.as_deref().unwrap_or(""));
        let keys: Vec<_> = others.iter().map(|message| id_key(&message.id)).collect();
        let (db, member) = (self.db, self.db.partition(member)?);
        for (message, record) in others.into_iter().zip(db.get_many(&member, IDS, &keys)?) {
            let Some(record) = record else { continue };
            let old = db.read_message(&member, MessageKey::decode(&record.value)?)?;
            message.time = old.map(|old| old.time);
        }
        Ok(())
    }

    /// Records who is about to write in a conversation, so that deleting it deletes their messages.
    /// `None` if there is no such conversation.
    pub(super) fn join(
        &self,
        id: &str,
        users: &BTreeSet<String>,
    ) -> Result<Option<StoredConversation>> {
        let joined = self.change_conversation(id, |stored| {
            let guests = users.iter().filter(|user| **user != stored.shown.user);
            stored.guests.extend(guests.filter(|_| !stored.private).cloned());
            Ok(stored.clone())
        });
        match joined {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            joined => joined.map(Some),
        }
    }
}
