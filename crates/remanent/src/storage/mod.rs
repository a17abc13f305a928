//! How messages, facts, vectors and conversations are laid out in a store's collections.
//!
//! Everything here is part of the stored format. Keys hold digests, never a user's own strings.

mod conversations;
mod date_order;
mod db;
mod erasure_log;
mod fact_history;
mod facts;
mod format;
mod keys;
mod messages;
mod profile_lines;
mod read;
mod registry;
mod resanitise;
mod retry;
mod screen;
mod texts;
mod vectors;

use remanent_store::{Collection, Record, Tracking};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub(crate) use conversations::{
    EXPIRY_QUEUE, OWN_NOTE, STEPS, SUMMARIES, StoredConversation, StoredStep, Summary,
    WORKING_MEMORY, step_key,
};
pub(crate) use db::{Db, SEARCH_SETTING, UNINDEXED_KEY};
pub(crate) use erasure_log::Erased;
pub(crate) use fact_history::Position;
pub(crate) use facts::{FactKey, FactScope, Source, StoredFact, Supersession};
pub(crate) use keys::{
    MessageKey, conversation_prefix, expiring_id_key, expiry_key, id_key, turn_key, turns_through,
};
pub(crate) use messages::{decode_message, encode_message};
pub(crate) use profile_lines::{profile_line, slot_named};
pub(crate) use registry::{Place, Registered, Registry, SecondaryIndex};
pub(crate) use retry::Retry;
pub(crate) use screen::Screen;
pub(crate) use texts::{FACT_TEXTS, MESSAGE_TEXTS, Texts, is_indexed};
pub(crate) use vectors::{decode_any_vectors, decode_vectors, encode_vectors};

use crate::model::{Error, Result};

/// [`MessageKey`] → the message. The other collections can be derived from this one.
pub(crate) const MESSAGES: Collection = Collection { name: "messages", tracking: Tracking::Logged };
/// [`id_key`] → [`MessageKey`].
pub(crate) const IDS: Collection = Collection { name: "ids", tracking: Tracking::None };
/// [`turn_key`] → [`id_key`]: each conversation in order.
pub(crate) const TURNS: Collection = Collection { name: "turns", tracking: Tracking::None };
/// [`turn_key`] → nothing: the turns that first gave a credential in their conversation.
pub(crate) const CREDENTIAL_TURNS: Collection =
    Collection { name: "credential_turns", tracking: Tracking::None };
/// [`MessageKey`] → the vectors of its passages, and which model made them.
pub(crate) const VECTORS: Collection = Collection { name: "vectors", tracking: Tracking::Logged };
/// [`MessageKey`] → [`Retry`]: the messages that wait for vectors.
pub(crate) const UNEMBEDDED: Collection =
    Collection { name: "unembedded", tracking: Tracking::Queue };
/// [`MessageKey`] → [`Retry`]: the messages that wait for consolidation.
pub(crate) const UNCONSOLIDATED: Collection =
    Collection { name: "unconsolidated", tracking: Tracking::Queue };
/// [`expiry_key`] → one byte if its facts stay, or else nothing: the messages that expire.
pub(crate) const EXPIRING: Collection = Collection { name: "expiring", tracking: Tracking::Queue };
/// [`FactKey`] → [`StoredFact`].
pub(crate) const FACTS: Collection = Collection { name: "facts", tracking: Tracking::Logged };
/// [`FactKey`] → its vectors, as for a message.
pub(crate) const FACT_VECTORS: Collection =
    Collection { name: "fact_vectors", tracking: Tracking::Logged };
/// [`FactKey`] → [`Retry`]: the facts that wait for vectors.
pub(crate) const UNEMBEDDED_FACTS: Collection =
    Collection { name: "unembedded_facts", tracking: Tracking::Queue };
/// `revision` → nothing. Every change to a user's facts rewrites it.
pub(crate) const FACT_STATE: Collection =
    Collection { name: "fact_state", tracking: Tracking::None };
/// A key of [`FACT_STATE`], present while some messages wait to be read again by the fact model.
pub(crate) const READ_WITHOUT_MODEL: &str = "read-without-model";
/// The key of [`FACT_STATE`] that every change to facts rewrites.
pub(crate) const FACT_REVISION: &str = "revision";
/// An operation's name → [`Retry`]: the background operations that have new input.
pub(crate) const DUE: Collection = Collection { name: "due", tracking: Tracking::Queue };
/// `changes` → nothing, while a search engine's index may lack some of the user's changes.
pub(crate) const UNINDEXED: Collection =
    Collection { name: "unindexed", tracking: Tracking::Queue };
/// In the root partition: a user's digest → an erasure that must reach a search engine's index.
pub(crate) const ERASURES: Collection =
    Collection { name: "search_erasures", tracking: Tracking::None };
/// In the root partition: a name → JSON.
pub(crate) const SETTINGS: Collection = Collection { name: "settings", tracking: Tracking::None };
/// In the root partition: the SHA-256 of a secret → its [`Key`](crate::Key) as JSON.
pub(crate) const KEYS: Collection = Collection { name: "keys", tracking: Tracking::None };

pub(crate) fn encode_json(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(value).map_err(Error::invalid)
}

pub(crate) fn decode_json<T: DeserializeOwned>(record: &Record) -> Result<T> {
    decode_as(&record.value, "record")
}

/// An error calls the value a damaged `what`.
pub(crate) fn decode_as<T: DeserializeOwned>(bytes: &[u8], what: &str) -> Result<T> {
    // The parser's own error could quote the text.
    serde_json::from_slice(bytes).map_err(|_| Error::damaged(what))
}
