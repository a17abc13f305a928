//! Stores messages.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use remanent_store::{Batch, Condition, Partition, Store};

use super::Conversations;
use super::delete::delete_message;
use super::window::invalidate_summaries;
use crate::model::{
    DEFAULT_CONVERSATION, Error, Message, NewMessage, Result, Role, Time, dates_in, dates_in_order,
};
use crate::storage::{
    self, Db, EXPIRING, IDS, MESSAGES, MessageKey, Retry, TURNS, UNCONSOLIDATED, UNEMBEDDED,
    VECTORS,
};

/// Counts the outcomes of a write.
#[derive(Clone, Copy, Default)]
pub(crate) struct Written {
    pub added: u64,
    pub replaced: u64,
    pub unchanged: u64,
}

impl Conversations<'_> {
    pub fn add(&self, messages: impl IntoIterator<Item = NewMessage>) -> Result<Vec<String>> {
        let (messages, ids) = self.prepare(messages)?;
        self.write(messages, &mut Written::default())?;
        Ok(ids)
    }

    /// Checks the messages of one call, and gives each an id.
    pub fn prepare(
        &self,
        messages: impl IntoIterator<Item = NewMessage>,
    ) -> Result<(Vec<NewMessage>, Vec<String>)> {
        let limits = self.db.limits();
        let most = limits.messages_per_request;
        let mut messages: Vec<_> = messages.into_iter().take(most.saturating_add(1)).collect();
        limits.check_count("messages", messages.len()).map_err(Error::invalid)?;
        let several = messages.len() > 1;
        let mut ids = Vec::with_capacity(messages.len());
        for (position, message) in messages.iter_mut().enumerate() {
            let located =
                |cause| if several { format!("messages[{position}]: {cause}") } else { cause };
            message.prepare(limits).map_err(|cause| Error::invalid(located(cause)))?;
            self.db.check_user(&message.user)?;
            let id = message.id.get_or_insert_with(|| uuid::Uuid::new_v4().simple().to_string());
            ids.push(id.clone());
        }
        Ok((messages, ids))
    }

    /// Stores messages that are prepared and have ids, and counts them in `total`.
    pub fn write(&self, messages: Vec<NewMessage>, total: &mut Written) -> Result<()> {
        let mut by_user: BTreeMap<String, Vec<NewMessage>> = BTreeMap::new();
        for message in messages {
            by_user.entry(message.user.clone()).or_default().push(message);
        }
        for (user, messages) in by_user {
            let partition = self.live_partition(&user, None)?;
            *total = self.db.transact(|| plan(self, &partition, &messages, *total))?;
        }
        Ok(())
    }
}

/// The stored and the new version of one message id.
#[derive(Default)]
struct Slot {
    id_version: Option<u64>,
    stored: Option<(MessageKey, Message)>,
    wanted: Option<(MessageKey, Message)>,
}

fn plan(
    conversations: &Conversations<'_>,
    partition: &Partition,
    messages: &[NewMessage],
    mut written: Written,
) -> Result<(Option<Batch>, Written)> {
    let db = conversations.db;
    let id_keys: Vec<_> =
        messages.iter().map(|new| storage::id_key(conversation(new), id(new))).collect();
    let epoch = db.head(partition)?.epoch;
    let mut slots = read_slots(db, partition, &id_keys, messages)?;
    let first_arrival = db.arrivals(messages.len());
    let received = db.time_of(first_arrival);
    let mut screen = storage::Screen::new(db, partition);
    let date_order = LazyCell::new(|| {
        let own = messages.iter().filter(|new| new.role == Role::User);
        let dates = own.flat_map(|new| dates_in(&new.text, new.time.unwrap_or(received)));
        db.date_order(partition, &dates.collect::<Vec<_>>())
    });

    for ((new, id_key), arrival) in messages.iter().zip(&id_keys).zip(first_arrival..) {
        let slot = slots.entry(id_key).or_default();
        let earlier = slot.wanted.as_ref().or(slot.stored.as_ref());
        let time = new.time.or(earlier.map(|(_, message)| message.time)).unwrap_or(received);
        let key = MessageKey::new(time, earlier.map_or(arrival, |(key, _)| key.arrival()));
        let mut message = complete(new, time);
        message.dates = match earlier {
            // Storing a message again changes nothing, whatever the user has written since.
            Some((_, same)) if (&same.text, same.time) == (&new.text, time) => same.dates.clone(),
            _ => dates_in_order(&new.text, time, || date_order.filter(|_| new.role != Role::Tool)),
        };
        screen.apply(key, &mut message, earlier.map(|(_, it)| it))?;
        match earlier {
            None => written.added += 1,
            Some((_, earlier)) if *earlier == message => written.unchanged += 1,
            Some(_) => written.replaced += 1,
        }
        slot.wanted = Some((key, message));
    }

    let mut batch = Batch::new(partition.clone());
    // Versions start again once a user is erased, so those that were read hold only in their epoch.
    if slots.values().any(|slot| slot.id_version.is_some()) {
        batch.conditions.push(Condition::Epoch(epoch));
    }
    for (id_key, slot) in &slots {
        // Every write of a message rewrites its id's record, so this one condition covers them all.
        // Unchanged messages need it too, or two writers could each leave half of their batch.
        batch.expect(IDS, *id_key, slot.id_version);
        if slot.wanted != slot.stored {
            write_slot(&mut batch, id_key, slot, conversations.keeps_facts())?;
            slot.wanted.iter().for_each(|(key, message)| screen.index(&mut batch, *key, message));
        }
    }
    let changed = slots.values().filter(|slot| slot.wanted != slot.stored);
    let versions = changed.flat_map(|slot| slot.stored.iter().chain(&slot.wanted));
    let places = versions.map(|(key, message)| (&*message.conversation, *key));
    invalidate_summaries(db, &mut batch, places)?;
    Ok((Some(batch), written))
}

fn read_slots<'a>(
    db: &Db,
    partition: &Partition,
    id_keys: &'a [Vec<u8>],
    messages: &[NewMessage],
) -> Result<BTreeMap<&'a [u8], Slot>> {
    let ids = db.get_many(partition, IDS, id_keys)?;
    let known = ids.into_iter().enumerate().filter_map(|(at, record)| Some((at, record?)));
    let known: Vec<_> = known.collect();
    let keys = known.iter().map(|(_, record)| MessageKey::decode(&record.value));
    let keys = keys.collect::<Result<Vec<_>>>()?;
    let stored = db.read_messages(partition, &keys)?;
    let slots = known.iter().zip(keys).zip(stored).map(|((&(at, ref record), key), message)| {
        let stored = message.or_else(|| placeholder(&messages[at], key)).map(|it| (key, it));
        (id_keys[at].as_slice(), Slot { id_version: Some(record.version), stored, wanted: None })
    });
    Ok(slots.collect())
}

/// An empty message in a damaged one's place, so that `new` replaces that like any other.
fn placeholder(new: &NewMessage, key: MessageKey) -> Option<Message> {
    let same = complete(new, Time::from_unix_micros(key.unix_micros(), 0)?);
    Some(Message { role: Role::User, text: String::new(), parts: None, ..same })
}

fn write_slot(batch: &mut Batch, id_key: &[u8], slot: &Slot, keep_facts: bool) -> Result<()> {
    let Some((key, message)) = &slot.wanted else { return Ok(()) };
    let same_place = slot.stored.as_ref().filter(|(old_key, _)| old_key == key);
    // A turn is written only when its message moves, so a streaming reply cannot starve `forget`.
    if same_place.is_none() {
        if let Some((old_key, old)) = &slot.stored {
            delete_message(batch, &storage::turn_key(&old.conversation, *old_key), id_key)?;
        }
        batch.expect(MESSAGES, *key, None);
        batch.put(TURNS, storage::turn_key(&message.conversation, *key), id_key);
    }
    batch.put(MESSAGES, *key, storage::encode_message(message)?);
    batch.put(IDS, id_key, *key);
    if let Some(time) = message.expires_at {
        batch.put(
            EXPIRING,
            storage::expiry_key(time, id_key),
            Vec::from_iter(keep_facts.then_some(1)),
        );
    }
    // Only the user's messages have facts, so a streaming reply queues nothing here.
    let old = slot.stored.as_ref().map(|(_, old)| old);
    if old.into_iter().chain([message]).any(|version| version.role == Role::User) {
        batch.put(UNCONSOLIDATED, *key, if old.is_none() { Retry::NEW } else { &[] });
    }
    if same_place.is_some_and(|(_, old)| {
        old.text == message.text && old.known_credentials == message.known_credentials
    }) {
        return Ok(());
    }
    if same_place.is_some() {
        batch.delete(VECTORS, *key);
        batch.delete(UNEMBEDDED, *key);
    }
    if !message.text.trim().is_empty() {
        batch.put(UNEMBEDDED, *key, []);
    }
    Ok(())
}

fn conversation(new: &NewMessage) -> &str {
    new.conversation.as_deref().unwrap_or(DEFAULT_CONVERSATION)
}

fn id(new: &NewMessage) -> &str {
    new.id.as_deref().unwrap_or_default()
}

fn complete(new: &NewMessage, time: Time) -> Message {
    Message {
        user: new.user.clone(),
        conversation: conversation(new).into(),
        id: id(new).into(),
        role: new.role,
        name: new.name.clone(),
        time,
        text: new.text.clone(),
        parts: new.parts.clone(),
        agent: new.agent.clone(),
        metadata: new.metadata.clone(),
        expires_at: new.expires_at,
        exposed_to: new.exposed_to.clone(),
        derived_from: new.derived_from.clone(),
        dates: Vec::new(),
        known_credentials: Vec::new(),
    }
}
