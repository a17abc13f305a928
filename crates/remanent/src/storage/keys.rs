//! The keys of records.

use remanent_search::Key;
use remanent_store::{KeyRange, Record};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::model::{Error, Result, Time};

const SIGN_BIT: u64 = 1 << 63;

/// A message's time and then its arrival number, as bytes that sort in that order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct MessageKey([u8; 16]);

impl MessageKey {
    pub fn new(said: Time, arrival: u64) -> Self {
        Self::from(Key::from(said.unix_micros() as u64 ^ SIGN_BIT) << 64 | Key::from(arrival))
    }

    /// Reads the key that `bytes` end with.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        bytes.last_chunk().copied().map(Self).ok_or_else(|| Error::damaged("key"))
    }

    pub fn of_records(records: &[Record]) -> Result<Vec<Self>> {
        records.iter().map(|record| Self::decode(&record.key)).collect()
    }

    pub fn unix_micros(self) -> i64 {
        ((self.number() >> 64) as u64 ^ SIGN_BIT) as i64
    }

    pub fn arrival(self) -> u64 {
        self.number() as u64
    }

    /// The key in the search index's form.
    pub fn number(self) -> Key {
        Key::from_be_bytes(self.0)
    }
}

impl From<Key> for MessageKey {
    fn from(number: Key) -> Self {
        Self(number.to_be_bytes())
    }
}

impl From<MessageKey> for Vec<u8> {
    fn from(key: MessageKey) -> Self {
        key.0.to_vec()
    }
}

impl AsRef<[u8]> for MessageKey {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

/// A digest of a message's conversation and id.
pub(crate) fn id_key(conversation: &str, id: &str) -> Vec<u8> {
    digest(&[conversation, id])
}

/// What the [`turn_key`]s of a conversation start with.
pub(crate) fn conversation_prefix(conversation: &str) -> Vec<u8> {
    digest(&[conversation])
}

pub(crate) fn turn_key(conversation: &str, key: MessageKey) -> Vec<u8> {
    [&conversation_prefix(conversation), key.as_ref()].concat()
}

/// Sorts by a message's expiry, and ends with its [`id_key`].
pub(crate) fn expiry_key(time: Time, id_key: &[u8]) -> Vec<u8> {
    [&MessageKey::new(time, 0).0[..8], id_key].concat()
}

pub(crate) fn expiring_id_key(expiry_key: &[u8]) -> &[u8] {
    expiry_key.get(8..).unwrap_or_default()
}

/// The range of a conversation's turns up to and including `last`.
pub(crate) fn turns_through(conversation: &str, last: MessageKey) -> KeyRange {
    let end = Some([turn_key(conversation, last), vec![0]].concat());
    KeyRange { start: conversation_prefix(conversation), end }
}

pub(super) fn digest(parts: &[&str]) -> Vec<u8> {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_be_bytes());
        hasher.update(part);
    }
    hasher.finalize()[..16].to_vec()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_sort_by_time_on_both_sides_of_1970_and_then_by_arrival() {
        let key = |time: &str, arrival| MessageKey::new(time.parse().unwrap(), arrival);
        let keys =
            [key("1950-01-01", 9), key("2024-03-01T09:00+01:00", 7), key("2024-03-01T08:00Z", 8)];
        assert!(keys.is_sorted());
        assert_eq!((keys[0].unix_micros(), keys[0].arrival()), (-631_152_000_000_000, 9));
    }

    #[test]
    fn ids_do_not_run_into_their_conversations() {
        assert_ne!(id_key("a", "bc"), id_key("ab", "c"));
    }
}
