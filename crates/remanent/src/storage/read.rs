//! Reads that the store's primitives do not offer directly.

use remanent_store::{Collection, KeyRange, Order, Partition, Record, Store};

use super::Db;
use crate::model::Result;

const RECORDS_PER_PAGE: usize = 500;
const USERS_PER_PAGE: usize = 1000;

impl Db {
    /// Calls `each` with the records in `range`, a page at a time and in order.
    pub fn for_each_page(
        &self,
        partition: &Partition,
        collection: Collection,
        mut range: KeyRange,
        mut each: impl FnMut(&[Record]) -> Result<()>,
    ) -> Result<()> {
        loop {
            let page =
                self.scan(partition, collection, &range, Order::Ascending, RECORDS_PER_PAGE)?;
            each(&page)?;
            match page.get(RECORDS_PER_PAGE - 1) {
                Some(last) => range = range.after(&last.key),
                None => return Ok(()),
            }
        }
    }

    /// [`Store::get`] for any kind of key.
    pub fn get_many(
        &self,
        partition: &Partition,
        collection: Collection,
        keys: &[impl AsRef<[u8]>],
    ) -> Result<Vec<Option<Record>>> {
        if keys.is_empty() {
            return Ok(Vec::new());
        }
        let keys: Vec<&[u8]> = keys.iter().map(AsRef::as_ref).collect();
        Ok(self.get(partition, collection, &keys)?)
    }

    /// [`Store::get`] for one key.
    pub fn get_one(
        &self,
        partition: &Partition,
        collection: Collection,
        key: impl AsRef<[u8]>,
    ) -> Result<Option<Record>> {
        Ok(self.get_many(partition, collection, &[key])?.pop().flatten())
    }

    /// Calls `each` with every record of a collection, in order.
    pub fn for_each(
        &self,
        partition: &Partition,
        collection: Collection,
        mut each: impl FnMut(&Record) -> Result<()>,
    ) -> Result<()> {
        self.for_each_page(partition, collection, KeyRange::default(), |page| {
            page.iter().try_for_each(&mut each)
        })
    }

    /// Calls `each` with every user of one tenant, or of all.
    pub fn for_each_user(
        &self,
        tenant: Option<&str>,
        mut each: impl FnMut(&Partition) -> Result<()>,
    ) -> Result<()> {
        let mut after = Partition::tenant(tenant.unwrap_or_default());
        loop {
            let page = self.partitions(Some(&after), USERS_PER_PAGE)?;
            let mut wanted = page
                .iter()
                .filter(|partition| tenant.is_none_or(|tenant| partition.tenant == tenant));
            wanted
                .clone()
                .filter(|partition| !partition.tenant.is_empty() && !partition.user.is_empty())
                .try_for_each(&mut each)?;
            match wanted.nth(USERS_PER_PAGE - 1) {
                Some(last) => after = last.clone(),
                None => return Ok(()),
            }
        }
    }
}
