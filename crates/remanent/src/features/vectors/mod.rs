//! Named collections of vectors that callers supply.

mod origin;

use std::fmt;

pub(crate) use self::origin::Origin;
use crate::model::{Error, Limits, Result, Secrets};
use crate::storage::Db;
use std::borrow::Cow;

use remanent_store::{Named, Partition, VectorError};
pub use remanent_store::{VectorHit, VectorItem, VectorQuery};

/// A collection of vectors, with exact search by cosine.
///
/// An item whose metadata names a user, a conversation or a message is
/// [forgotten](crate::Memory::forget) with it. The keys are `user`, `conversation` and `message`,
/// each perhaps ending in `Id` or `_id`, and `derived_from`.
///
/// ```
/// use remanent::{VectorItem, VectorQuery};
///
/// # let folder = tempfile::tempdir()?;
/// # let memory = remanent::Memory::open(folder.path().join("memory.db"))?;
/// let vectors = memory.vectors("default")?;
/// vectors.upsert(&[VectorItem::new("north", vec![0.0, 1.0])])?;
/// assert_eq!(vectors.search(&VectorQuery::new(vec![0.1, 0.9]))?[0].item.id, "north");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Vectors {
    db: Db,
    partition: Partition,
}

impl Vectors {
    pub(crate) fn new(db: &Db, name: &str) -> Self {
        Self { db: db.clone(), partition: Named::Vectors.partition(&db.access.tenant, name) }
    }

    /// The collections of the caller's tenant.
    pub(crate) fn names(db: &Db) -> Result<Vec<String>> {
        Ok(Named::Vectors.names(db, &db.access.tenant)?)
    }

    /// Adds the items, or replaces those with their ids: all of them or none. The first vector
    /// fixes the dimension.
    pub fn upsert(&self, items: &[VectorItem]) -> Result<()> {
        let limits = self.db.limits();
        limits.check_count("items", items.len()).map_err(Error::invalid)?;
        for (position, item) in items.iter().enumerate() {
            check_item(item, limits)
                .map_err(|cause| Error::invalid(format!("items[{position}]: {cause}")))?;
        }
        let mut items = Cow::from(items);
        if self.db.secrets() == Secrets::Redact {
            let contents = items.to_mut().iter_mut().filter_map(|item| item.content.as_mut());
            contents.for_each(|content| Secrets::Redact.mask_string(content));
        }
        Ok(self.stored().upsert(&items)?)
    }

    /// The item with this id.
    pub fn get(&self, id: &str) -> Result<Option<VectorItem>> {
        Ok(self.stored().get(id)?)
    }

    /// The nearest items, best first, and by id where scores are equal.
    pub fn search(&self, query: &VectorQuery) -> Result<Vec<VectorHit>> {
        Ok(self.stored().search(query)?)
    }

    /// How many items there are.
    pub fn count(&self) -> Result<u64> {
        Ok(self.stored().count()?)
    }

    /// Removes the items with these ids. Unknown ids are no error.
    pub fn delete(&self, ids: &[impl AsRef<str>]) -> Result<()> {
        Ok(self.stored().delete(ids)?)
    }

    /// Erases every item, and forgets the dimension.
    pub fn clear(&self) -> Result<()> {
        Ok(self.stored().clear()?)
    }

    /// Calls `each` with every item, in no set order, until it fails.
    pub(crate) fn for_each(&self, mut each: impl FnMut(VectorItem) -> Result<()>) -> Result<()> {
        let mut outcome = Ok(());
        self.stored().for_each(|item| {
            if outcome.is_ok() {
                outcome = each(item);
            }
        })?;
        outcome
    }

    /// Erases some items, and every trace of those that were deleted before.
    pub(crate) fn erase(&self, ids: &[impl AsRef<str>]) -> Result<()> {
        Ok(self.stored().erase(ids)?)
    }

    fn stored(&self) -> remanent_store::Vectors<'_> {
        remanent_store::Vectors::new(&self.db, self.partition.clone())
    }
}

impl fmt::Debug for Vectors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Vectors").finish_non_exhaustive()
    }
}

pub(crate) fn check_item(item: &VectorItem, limits: &Limits) -> Result<(), String> {
    // Callers join a conversation's id and a message's to make one.
    Limits { id_bytes: limits.id_bytes.saturating_mul(4), ..*limits }.check_id("id", &item.id)?;
    item.content.iter().try_for_each(|content| limits.check_text("content", content))?;
    item.metadata.iter().try_for_each(|metadata| limits.check_json("metadata", metadata))
}

#[doc(hidden)]
impl From<VectorError> for Error {
    fn from(error: VectorError) -> Self {
        match error {
            VectorError::Store(error) => error.into(),
            VectorError::Dimension { .. } | VectorError::Invalid(_) => Self::invalid(error),
        }
    }
}
