//! Finds the credentials that only an earlier turn of a conversation gives away, and redacts.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap, HashSet};

use remanent_store::{Batch, KeyRange, Order, Partition};
use remanent_text::{
    asked_credential, credentials, distinctive_values, may_have_distinctive_value, occurrences,
};

use super::{CREDENTIAL_TURNS, Db, MessageKey, TURNS, conversation_prefix, turn_key};
use crate::model::{Message, Result, Secrets};

/// A conversation's credentials, each with the first turn that gave it.
type Given = HashMap<String, MessageKey>;

/// Reads one user's messages in the order said.
pub(crate) struct Screen<'a> {
    db: &'a Db,
    user: &'a Partition,
    /// The last message of each conversation so far, before it was redacted.
    latest: HashMap<String, Message>,
    given: HashMap<String, Given>,
    first_givers: HashSet<MessageKey>,
}

impl<'a> Screen<'a> {
    pub fn new(db: &'a Db, user: &'a Partition) -> Self {
        Self {
            db,
            user,
            latest: HashMap::new(),
            given: HashMap::new(),
            first_givers: HashSet::new(),
        }
    }

    /// Prepares a message to be stored, perhaps in place of an `earlier` version.
    pub fn apply(
        &mut self,
        key: MessageKey,
        message: &mut Message,
        earlier: Option<&Message>,
    ) -> Result<()> {
        message.known_credentials = earlier.map_or(Vec::new(), |it| it.known_credentials.clone());
        self.annotate(key, message)?;
        if self.db.secrets() == Secrets::Redact {
            message.redact();
        }
        Ok(())
    }

    /// Adds to the message's `known_credentials`.
    pub(super) fn annotate(&mut self, key: MessageKey, message: &mut Message) -> Result<()> {
        if self.db.secrets() == Secrets::Keep {
            return Ok(());
        }
        let mut previous = self.latest.remove(&message.conversation);
        if may_have_distinctive_value(&message.text) {
            if previous.is_none() {
                let start = conversation_prefix(&message.conversation);
                let range = KeyRange { start, end: Some(turn_key(&message.conversation, key)) };
                previous = self.db.first_message(self.user, TURNS, &range, Order::Descending)?;
            }
            let given = self.given_in(&message.conversation)?;
            let earlier =
                given.iter().filter(|&(_, &first)| first < key).map(|(value, _)| &**value);
            // The turn before may have been stored with another setting, and not be indexed.
            let mut values: BTreeSet<_> =
                earlier.chain(previous.iter().flat_map(values_of)).collect();
            values.retain(|value| occurrences(&message.text, value).next().is_some());
            values
                .extend(previous.as_ref().and_then(|it| asked_credential(&it.text, &message.text)));
            let own = credentials(&message.text);
            values.retain(|it| occurrences(&message.text, it).any(|range| !own.contains(&range)));
            let values: Vec<_> = values.into_iter().map(String::from).collect();
            message.known_credentials.extend(values);
            if note(given, key, message) {
                self.first_givers.insert(key);
            }
        }
        message.known_credentials.retain(|value| message.text.contains(value));
        message.known_credentials.sort();
        message.known_credentials.dedup();
        self.latest
            .insert(message.conversation.clone(), Message { parts: None, ..message.clone() });
        Ok(())
    }

    /// Lets later writes find a screened message, if it is the first to give a credential.
    pub fn index(&self, batch: &mut Batch, key: MessageKey, message: &Message) {
        if self.first_givers.contains(&key) && !message.credentials().is_empty() {
            batch.put(CREDENTIAL_TURNS, turn_key(&message.conversation, key), []);
        }
    }

    /// The conversation's credentials so far. Of its stored turns, only those that give one are read.
    fn given_in(&mut self, conversation: &str) -> Result<&mut Given> {
        let entry = match self.given.entry(conversation.into()) {
            Entry::Occupied(entry) => return Ok(entry.into_mut()),
            Entry::Vacant(entry) => entry,
        };
        let (db, mut given) = (self.db, Given::new());
        let range = KeyRange::prefix(&conversation_prefix(conversation));
        db.for_each_page(self.user, CREDENTIAL_TURNS, range, |turns| {
            let keys = MessageKey::of_records(turns)?;
            for (&key, message) in keys.iter().zip(db.read_messages(self.user, &keys)?) {
                if let Some(message) = message {
                    note(&mut given, key, &message);
                }
            }
            Ok(())
        })?;
        Ok(entry.insert(given))
    }
}

/// Adds the message's credentials to `given`. Returns true if it is the first to give any of them.
fn note(given: &mut Given, key: MessageKey, message: &Message) -> bool {
    let mut is_first = false;
    for value in values_of(message) {
        let first = given.entry(value.into()).or_insert(key);
        // A message whose time is changed keeps its arrival number.
        *first = if first.arrival() == key.arrival() { key } else { key.min(*first) };
        is_first |= *first == key;
    }
    is_first
}

fn values_of(message: &Message) -> BTreeSet<&str> {
    distinctive_values(&message.text, &message.credentials())
}
