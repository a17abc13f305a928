//! Collections of vectors that callers bring themselves, with exact search by cosine.
//!
//! A partition has one collection. Its [`item`]s are ordinary records, so it works on any store and
//! is erased with the partition. A back end may offer an index, which only spares a [`search`] from
//! reading every record.

pub(crate) mod item;
pub(crate) mod search;

use remanent_json::{JsonObject, text};

pub use self::item::VectorItem;
pub use self::search::{VectorHit, VectorQuery};
use crate::{
    Batch, Collection, Condition, Error, KeyRange, Order, Partition, Record, Result, Store,
    Tracking,
};

pub(crate) const ITEMS: Collection =
    Collection { name: "vector_items", tracking: Tracking::Logged };
/// Has one record, [`DIMENSION`], from the first item until the collection is cleared.
const SHAPE: Collection = Collection { name: "vector_shape", tracking: Tracking::None };
const DIMENSION: &[u8] = b"dimension";

const PAGE: usize = 500;
const MAX_DIMENSION: usize = 65_536;
/// Well within what the JSON parser will read back.
const MAX_METADATA_DEPTH: usize = 100;

/// A failed call on a vector collection. After the first two, nothing was written.
#[derive(Clone, Debug, thiserror::Error)]
pub enum VectorError {
    /// The vector's length is not the collection's.
    #[error("vector dimension mismatch: expected {expected}, got {got}")]
    Dimension {
        /// The collection's.
        expected: usize,
        /// The vector's.
        got: usize,
    },
    /// Input that no collection takes.
    #[error("{0}")]
    Invalid(&'static str),
    /// The store failed.
    #[error(transparent)]
    Store(#[from] Error),
}

/// A back end's index, which returns candidates for a search.
pub trait VectorIndex {
    /// About `count` of the items that are nearest and pass the filter, as of any moment during the
    /// call. `None` if the index cannot help, for any reason.
    fn shortlist(
        &self,
        partition: &Partition,
        query: &VectorQuery,
        count: usize,
    ) -> Option<Shortlist>;
}

/// Candidates from an index. It may name some that are gone, or name one twice.
#[derive(Clone, Debug)]
pub struct Shortlist {
    /// Their records' keys.
    pub keys: Vec<Vec<u8>>,
    /// No other item that passes the filter scores more. `None` if there is no other.
    pub ceiling: Option<f64>,
}

/// One partition's vector collection.
pub struct Vectors<'a> {
    store: &'a dyn Store,
    partition: Partition,
}

impl<'a> Vectors<'a> {
    /// The collection, which is empty until it is written.
    pub fn new(store: &'a dyn Store, partition: Partition) -> Self {
        Self { store, partition }
    }

    /// Adds the items, or replaces those with their ids: all of them or none. The first vector
    /// fixes the dimension.
    pub fn upsert(&self, items: &[VectorItem]) -> Result<(), VectorError> {
        let Some(first) = items.first() else { return Ok(()) };
        for item in items {
            check(&item.vector, item.metadata.as_ref())?;
        }
        loop {
            let mut batch = Batch::new(self.partition.clone());
            batch.conditions.push(Condition::Epoch(self.store.head(&self.partition)?.epoch));
            let fixed = self.fixed_dimension()?;
            let dimension = fixed.map_or(first.vector.len(), |(dimension, _)| dimension);
            batch.expect(SHAPE, DIMENSION, fixed.map(|(_, version)| version));
            if fixed.is_none() {
                batch.put(SHAPE, DIMENSION, dimension.to_string());
            }
            for item in items {
                check_dimension(dimension, &item.vector)?;
                batch.put(ITEMS, item::key(&item.id), item::encode(item));
            }
            match self.store.commit(batch) {
                Err(Error::Conflict) => {}
                outcome => return Ok(outcome.map(drop)?),
            }
        }
    }

    /// The item with this id.
    pub fn get(&self, id: &str) -> Result<Option<VectorItem>> {
        let record = self.store.get(&self.partition, ITEMS, &[&item::key(id)])?.pop().flatten();
        record.map(|record| item::decode(&record.value)).transpose()
    }

    /// The nearest items, best first, and by id where scores are equal.
    pub fn search(&self, query: &VectorQuery) -> Result<Vec<VectorHit>, VectorError> {
        check(&query.vector, query.filter.as_ref())?;
        if query.threshold.is_nan() {
            return Err(VectorError::Invalid("a threshold must be a number"));
        }
        let Some((dimension, _)) = self.fixed_dimension()? else { return Ok(Vec::new()) };
        check_dimension(dimension, &query.vector)?;
        Ok(search::search(self.store, &self.partition, query)?)
    }

    /// Visits every item, in no set order, as an export needs.
    pub fn for_each(&self, mut visit: impl FnMut(VectorItem)) -> Result<()> {
        for_each_page(self.store, &self.partition, |page| {
            page.iter().try_for_each(|record| item::decode(&record.value).map(&mut visit))
        })
    }

    /// How many items there are.
    pub fn count(&self) -> Result<u64> {
        self.store.count(&self.partition, ITEMS)
    }

    /// Removes the items with these ids. Unknown ids are no error.
    pub fn delete(&self, ids: &[impl AsRef<str>]) -> Result<()> {
        self.remove(ids, false)
    }

    /// [Erases](Batch::erases) the items with these ids.
    pub fn erase(&self, ids: &[impl AsRef<str>]) -> Result<()> {
        self.remove(ids, true)
    }

    /// [Erases](Batch::erases) every item, a page at a time, and forgets the dimension.
    pub fn clear(&self) -> Result<()> {
        loop {
            let head = self.store.head(&self.partition)?;
            if head.epoch == 0 {
                return Ok(());
            }
            let all = KeyRange::default();
            let page = self.store.scan(&self.partition, ITEMS, &all, Order::Ascending, PAGE)?;
            let is_last = page.len() < PAGE;
            let mut batch = Batch { erases: is_last, ..Batch::new(self.partition.clone()) };
            batch.conditions.push(Condition::Epoch(head.epoch));
            page.into_iter().for_each(|record| batch.delete(ITEMS, record.key));
            if is_last {
                // The dimension may only be deleted if no item has been added meanwhile.
                batch.conditions.push(Condition::Version(head.version));
                batch.delete(SHAPE, DIMENSION);
            }
            match self.store.commit(batch) {
                Ok(_) if is_last => return Ok(()),
                Ok(_) | Err(Error::Conflict) => {}
                Err(error) => return Err(error),
            }
        }
    }

    fn remove(&self, ids: &[impl AsRef<str>], erases: bool) -> Result<()> {
        loop {
            // A batch would recreate an erased partition.
            let epoch = self.store.head(&self.partition)?.epoch;
            if epoch == 0 || (ids.is_empty() && !erases) {
                return Ok(());
            }
            let mut batch = Batch { erases, ..Batch::new(self.partition.clone()) };
            batch.conditions.push(Condition::Epoch(epoch));
            ids.iter().for_each(|id| batch.delete(ITEMS, item::key(id.as_ref())));
            match self.store.commit(batch) {
                Err(Error::Conflict) => {}
                outcome => return outcome.map(drop),
            }
        }
    }

    /// The dimension, and its record's version.
    fn fixed_dimension(&self) -> Result<Option<(usize, u64)>> {
        let record = self.store.get(&self.partition, SHAPE, &[DIMENSION])?.pop().flatten();
        let read = |record: Record| {
            let dimension = String::from_utf8_lossy(&record.value).parse();
            Ok((dimension.map_err(|_| item::damaged())?, record.version))
        };
        record.map(read).transpose()
    }
}

pub(crate) fn for_each_page(
    store: &dyn Store,
    partition: &Partition,
    mut visit: impl FnMut(&[Record]) -> Result<()>,
) -> Result<()> {
    let mut range = KeyRange::default();
    loop {
        let page = store.scan(partition, ITEMS, &range, Order::Ascending, PAGE)?;
        visit(&page)?;
        let Some(last) = page.get(PAGE - 1) else { return Ok(()) };
        range = range.after(&last.key);
    }
}

fn check(vector: &[f32], metadata: Option<&JsonObject>) -> Result<(), VectorError> {
    if !(1..=MAX_DIMENSION).contains(&vector.len()) {
        Err(VectorError::Invalid("a vector must have from 1 to 65,536 numbers"))
    } else if !vector.iter().all(|number| number.is_finite()) {
        Err(VectorError::Invalid("a vector's numbers must be finite"))
    } else if metadata.is_some_and(|it| text::depth(it.text()) > MAX_METADATA_DEPTH + 1) {
        Err(VectorError::Invalid("metadata may be nested at most 100 deep"))
    } else {
        Ok(())
    }
}

fn check_dimension(expected: usize, vector: &[f32]) -> Result<(), VectorError> {
    let got = vector.len();
    if got == expected { Ok(()) } else { Err(VectorError::Dimension { expected, got }) }
}
