//! A message's record.

use std::borrow::Cow;

use remanent_json::{JsonArray, JsonObject};
use remanent_store::{Collection, KeyRange, Order, Partition, Record, Store};
use serde::{Deserialize, Serialize};

use super::{Db, IDS, MESSAGES, MessageKey, decode_as, encode_json, id_key};
use crate::model::{DateRange, Error, Message, RecordId, Result, Role, Sanitised, Time};

/// Kept apart from [`Message`], so that the interface and the format can each change alone. The
/// user comes from the partition, and the time is in the key.
#[derive(Serialize, Deserialize)]
struct Stored<'a> {
    conversation: Cow<'a, str>,
    id: Cow<'a, str>,
    role: Role,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<Cow<'a, str>>,
    /// From UTC, in seconds.
    offset: i32,
    text: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parts: Option<Cow<'a, JsonArray>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    agent: Option<Cow<'a, str>>,
    #[serde(default, skip_serializing_if = "JsonObject::is_empty")]
    metadata: Cow<'a, JsonObject>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    dates: Cow<'a, [DateRange]>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    known_credentials: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expires_at: Option<Time>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    exposed_to: Cow<'a, [RecordId]>,
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    derived_from: Cow<'a, [RecordId]>,
}

pub(crate) fn encode_message(message: &Message) -> Result<Vec<u8>> {
    // One that was forgotten from the text must not stay here.
    let known = message.known_credentials.iter().filter(|value| message.text.contains(*value));
    let stored = Stored {
        conversation: Cow::Borrowed(&message.conversation),
        id: Cow::Borrowed(&message.id),
        role: message.role,
        name: message.name.as_deref().map(Cow::Borrowed),
        offset: message.time.offset_seconds(),
        text: Cow::Borrowed(&message.text),
        parts: message.parts.as_ref().map(Cow::Borrowed),
        agent: message.agent.as_deref().map(Cow::Borrowed),
        metadata: Cow::Borrowed(&message.metadata),
        dates: Cow::Borrowed(&message.dates),
        known_credentials: known.cloned().collect(),
        expires_at: message.expires_at,
        exposed_to: Cow::Borrowed(&message.exposed_to),
        derived_from: Cow::Borrowed(&message.derived_from),
    };
    encode_json(&stored)
}

pub(crate) fn decode_message(partition: &Partition, record: &Record) -> Result<Message> {
    let stored: Stored<'static> = decode_as(&record.value, "message")?;
    let said = MessageKey::decode(&record.key)?.unix_micros();
    Ok(Message {
        user: partition.user.clone(),
        conversation: stored.conversation.into_owned(),
        id: stored.id.into_owned(),
        role: stored.role,
        name: stored.name.map(Cow::into_owned),
        time: Time::from_unix_micros(said, stored.offset).ok_or_else(|| Error::damaged("time"))?,
        text: stored.text.into_owned(),
        parts: stored.parts.map(Cow::into_owned),
        agent: stored.agent.map(Cow::into_owned),
        metadata: stored.metadata.into_owned(),
        dates: stored.dates.into_owned(),
        known_credentials: stored.known_credentials,
        expires_at: stored.expires_at,
        exposed_to: stored.exposed_to.into_owned(),
        derived_from: stored.derived_from.into_owned(),
    })
}

impl Db {
    /// The keys of the messages with these conversations and ids. Missing ones are left out.
    pub fn find_keys<'a>(
        &self,
        partition: &Partition,
        messages: impl Iterator<Item = (&'a String, &'a String)>,
    ) -> Result<Vec<MessageKey>> {
        let ids: Vec<_> = messages.map(|(conversation, id)| id_key(conversation, id)).collect();
        let records = self.get_many(partition, IDS, &ids)?;
        records.iter().flatten().map(|record| MessageKey::decode(&record.value)).collect()
    }

    /// The messages with these keys, in the same order, with `None` for those that are missing or
    /// damaged: one damaged message must not keep the others from being read.
    pub fn read_messages(
        &self,
        partition: &Partition,
        keys: &[MessageKey],
    ) -> Result<Vec<Option<Message>>> {
        let records = self.get_many(partition, MESSAGES, keys)?;
        Ok(records.iter().map(|record| decode_message(partition, record.as_ref()?).ok()).collect())
    }

    /// The message as everything that is derived or recalled must see it.
    pub fn sanitise(&self, message: Message) -> Sanitised {
        Sanitised::new(message, self.secrets())
    }

    /// [`Self::read_messages`], each [sanitised](Self::sanitise).
    pub fn read_sanitised(
        &self,
        partition: &Partition,
        keys: &[MessageKey],
    ) -> Result<Vec<Option<Sanitised>>> {
        let messages = self.read_messages(partition, keys)?.into_iter();
        Ok(messages.map(|message| Some(self.sanitise(message?))).collect())
    }

    /// Calls `each` with every message that is not damaged, in the order said.
    pub fn for_each_message(
        &self,
        user: &Partition,
        mut each: impl FnMut(MessageKey, Message) -> Result<()>,
    ) -> Result<()> {
        self.for_each(user, MESSAGES, |record| match decode_message(user, record) {
            Ok(message) => each(MessageKey::decode(&record.key)?, message),
            Err(_) => Ok(()),
        })
    }

    /// The key of one message, if it exists.
    pub fn find_key(
        &self,
        user: &Partition,
        conversation: &str,
        id: &str,
    ) -> Result<Option<MessageKey>> {
        let record = self.get_one(user, IDS, id_key(conversation, id))?;
        record.map(|record| MessageKey::decode(&record.value)).transpose()
    }

    /// The first message in a range of turns or of messages, unless it is missing or damaged.
    pub fn first_message(
        &self,
        user: &Partition,
        collection: Collection,
        range: &KeyRange,
        order: Order,
    ) -> Result<Option<Message>> {
        let first = self.scan(user, collection, range, order, 1)?.pop();
        first.map_or(Ok(None), |record| self.read_message(user, MessageKey::decode(&record.key)?))
    }

    /// One message, unless it is missing or damaged.
    pub fn read_message(&self, user: &Partition, key: MessageKey) -> Result<Option<Message>> {
        Ok(self.read_messages(user, &[key])?.pop().flatten())
    }
}
