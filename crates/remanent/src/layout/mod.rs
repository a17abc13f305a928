//! How messages and vectors are laid out in a store's collections.
//!
//! Everything here is part of the stored format. Keys hold digests, never a user's own strings.

mod keys;
mod messages;
mod vectors;

use remanent_store::{Collection, KeyRange, Order, Partition, Record, Store, Tracking};

pub(crate) use keys::{MessageKey, conversation_prefix, id_key, turn_key};
pub(crate) use messages::{decode_message, encode_message, read_messages};
pub(crate) use vectors::{decode_vectors, encode_vectors};

use crate::Result;

/// [`MessageKey`] → the message. The other collections can be derived from this one.
pub(crate) const MESSAGES: Collection = Collection { name: "messages", tracking: Tracking::Logged };
/// [`id_key`] → [`MessageKey`].
pub(crate) const IDS: Collection = Collection { name: "ids", tracking: Tracking::None };
/// [`turn_key`] → [`id_key`]: each conversation in order.
pub(crate) const TURNS: Collection = Collection { name: "turns", tracking: Tracking::None };
/// [`MessageKey`] → the vectors of its passages, and which model made them.
pub(crate) const VECTORS: Collection = Collection { name: "vectors", tracking: Tracking::Logged };
/// [`MessageKey`] → nothing: the messages that wait for vectors.
pub(crate) const UNEMBEDDED: Collection =
    Collection { name: "unembedded", tracking: Tracking::Queue };
/// In the root partition: a name → JSON.
pub(crate) const SETTINGS: Collection = Collection { name: "settings", tracking: Tracking::None };

const RECORDS_PER_PAGE: usize = 500;

/// Calls `each` with the records in `range`, a page at a time and in order.
pub(crate) fn for_each_page(
    store: &dyn Store,
    partition: &Partition,
    collection: Collection,
    mut range: KeyRange,
    mut each: impl FnMut(&[Record]) -> Result<()>,
) -> Result<()> {
    loop {
        let page = store.scan(partition, collection, &range, Order::Ascending, RECORDS_PER_PAGE)?;
        each(&page)?;
        match page.get(RECORDS_PER_PAGE - 1) {
            Some(last) => range = range.after(&last.key),
            None => return Ok(()),
        }
    }
}

/// [`Store::get`] for any kind of key.
pub(crate) fn get(
    store: &dyn Store,
    partition: &Partition,
    collection: Collection,
    keys: &[impl AsRef<[u8]>],
) -> Result<Vec<Option<Record>>> {
    if keys.is_empty() {
        return Ok(Vec::new());
    }
    let keys: Vec<&[u8]> = keys.iter().map(AsRef::as_ref).collect();
    Ok(store.get(partition, collection, &keys)?)
}

/// [`Store::get`] for one key.
pub(crate) fn get_one(
    store: &dyn Store,
    partition: &Partition,
    collection: Collection,
    key: impl AsRef<[u8]>,
) -> Result<Option<Record>> {
    Ok(get(store, partition, collection, &[key])?.pop().flatten())
}
