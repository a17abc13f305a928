//! The collections that hold text to embed and index.

use remanent_store::{Collection, Partition, Record};

use super::{
    FACT_VECTORS, FACTS, MESSAGES, StoredFact, UNEMBEDDED, UNEMBEDDED_FACTS, VECTORS,
    decode_message,
};
use crate::model::Result;

/// Records with text, their vectors and their queue, which all share keys.
pub(crate) struct Texts {
    pub records: Collection,
    pub vectors: Collection,
    pub queue: Collection,
    read: fn(&Partition, &Record) -> Result<String>,
}

pub(crate) static MESSAGE_TEXTS: Texts = Texts {
    records: MESSAGES,
    vectors: VECTORS,
    queue: UNEMBEDDED,
    read: |user, record| Ok(decode_message(user, record)?.text),
};

pub(crate) static FACT_TEXTS: Texts = Texts {
    records: FACTS,
    vectors: FACT_VECTORS,
    queue: UNEMBEDDED_FACTS,
    read: |_, record| Ok(StoredFact::decode(&record.value)?.text),
};

impl Texts {
    /// Empty for a missing or damaged record, so that it cannot block the queue.
    pub fn of(&self, user: &Partition, record: Option<&Record>) -> String {
        record.and_then(|record| (self.read)(user, record).ok()).unwrap_or_default()
    }
}
/// Returns true if the search index is built from this collection.
pub(crate) fn is_indexed(collection: &str) -> bool {
    [MESSAGES, VECTORS, FACTS, FACT_VECTORS].iter().any(|indexed| indexed.name == collection)
}
