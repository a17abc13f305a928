//! The collections that hold text to embed and index.

use remanent_store::{Collection, Partition, Record};

use super::{
    Db, FACT_VECTORS, FACTS, MESSAGES, StoredFact, UNEMBEDDED, UNEMBEDDED_FACTS, VECTORS,
    decode_message,
};
use crate::model::Result;

/// Records with text, their vectors and their queue, which all share keys.
pub(crate) struct Texts {
    pub records: Collection,
    pub vectors: Collection,
    pub queue: Collection,
    read: fn(&Db, &Partition, &Record) -> Result<String>,
}

pub(crate) static MESSAGE_TEXTS: Texts = Texts {
    records: MESSAGES,
    vectors: VECTORS,
    queue: UNEMBEDDED,
    read: |db, user, record| Ok(db.sanitise(decode_message(user, record)?).into_message().text),
};

pub(crate) static FACT_TEXTS: Texts = Texts {
    records: FACTS,
    vectors: FACT_VECTORS,
    queue: UNEMBEDDED_FACTS,
    read: |db, _, record| Ok(db.secrets().mask(&StoredFact::decode(&record.value)?.text).into()),
};

impl Texts {
    /// The text to embed. Empty for a missing or damaged record, so that it cannot block the queue.
    pub fn of(&self, db: &Db, user: &Partition, record: Option<&Record>) -> String {
        record.and_then(|record| (self.read)(db, user, record).ok()).unwrap_or_default()
    }
}
/// Returns true if the search index is built from this collection.
pub(crate) fn is_indexed(collection: &str) -> bool {
    [MESSAGES, VECTORS, FACTS, FACT_VECTORS].iter().any(|indexed| indexed.name == collection)
}
