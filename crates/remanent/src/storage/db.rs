//! The store as one caller may use it: transactions, the clock, and the access check on every write.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use backon::{BackoffBuilder, ExponentialBuilder};
use remanent_store::{
    Batch, Changes, Collection, Condition, Finding, Head, IfMissing, KeyRange, Lease, Order,
    Partition, Record, Store, VectorIndex, Watch, Write,
};

use super::{SETTINGS, UNINDEXED, is_indexed};
use crate::config::{DateOrder, Settings};
use crate::model::{Access, Error, ErrorKind, Limits, Result, Secrets, Time};

/// The setting that holds the location of the search engine's index.
pub(crate) const SEARCH_SETTING: &str = "search";
/// The one key of [`UNINDEXED`].
pub(crate) const UNINDEXED_KEY: &str = "changes";

const AFTER_CONFLICT: ExponentialBuilder = ExponentialBuilder::new()
    .with_min_delay(Duration::from_micros(100))
    .with_max_delay(Duration::from_millis(40))
    .with_max_times(59)
    .with_jitter();

type StoreResult<T> = remanent_store::Result<T>;

/// A cheap handle on the store. It is itself a [`Store`], so files and vector collections run the
/// same check as everything else.
#[derive(Clone)]
pub(crate) struct Db {
    shared: Arc<Shared>,
    pub access: Access,
    is_checked: bool,
    uses_reserve: bool,
}

struct Shared {
    store: Arc<dyn Store>,
    limits: Limits,
    secrets: Secrets,
    utc_offset: i32,
    date_order: Option<DateOrder>,
    /// This process or another uses a search engine, which must learn which users have changed.
    has_search_index: bool,
    last_arrival: AtomicU64,
}

impl Db {
    pub fn open(
        location: &str,
        settings: &Settings,
        tenant: &str,
        uses_search: bool,
    ) -> Result<Self> {
        let if_missing = if settings.must_exist { IfMissing::Fail } else { IfMissing::Create };
        let store = remanent_store::open_with(location, settings.cache.as_deref(), if_missing)?;
        let search = store.get(&Partition::root(), SETTINGS, &[SEARCH_SETTING.as_bytes()]);
        let shared = Shared {
            has_search_index: uses_search || search.is_ok_and(|found| found[0].is_some()),
            store,
            limits: settings.limits,
            secrets: settings.config.secrets,
            utc_offset: settings.utc_offset,
            date_order: settings.config.date_order,
            last_arrival: AtomicU64::new(0),
        };
        let access = Access::to_tenant(tenant);
        let db = Self { shared: Arc::new(shared), access, is_checked: true, uses_reserve: false };
        super::format::migrate(&db).map(|()| db)
    }

    pub fn with_access(&self, access: Access) -> Self {
        Self { shared: Arc::clone(&self.shared), access, is_checked: true, uses_reserve: false }
    }

    /// For the store's own maintenance, which even a read may have to do: expiring conversations,
    /// and recording the model and the search index.
    pub fn unchecked(&self) -> Self {
        Self { is_checked: false, ..self.clone() }
    }

    /// For the steps of an erasure or a deletion, which a full store must still take.
    pub fn using_reserve(&self) -> Self {
        Self { uses_reserve: true, ..self.clone() }
    }

    pub fn limits(&self) -> &Limits {
        &self.shared.limits
    }

    pub fn secrets(&self) -> Secrets {
        self.shared.secrets
    }

    pub(super) fn default_date_order(&self) -> Option<DateOrder> {
        self.shared.date_order
    }

    /// The only way from a user's id to their data. An empty id would name the tenant's partition.
    pub fn partition(&self, user: &str) -> Result<Partition> {
        self.check_user(user)?;
        Ok(Partition::user(&self.access.tenant, user))
    }

    pub fn check_user(&self, user: &str) -> Result<()> {
        self.check_id("user", user)?;
        self.access.require_own(Some(user))
    }

    pub fn check_id(&self, field: &str, value: &str) -> Result<()> {
        self.limits().check_id(field, value).map_err(Error::invalid)
    }

    pub fn check_page_size(&self, limit: usize) -> Result<()> {
        let most = self.limits().page_size;
        if (1..=most).contains(&limit) {
            return Ok(());
        }
        Err(Error::invalid(format!("`limit` is {limit}, and must be from 1 to {most} (page_size)")))
    }

    /// Reserves `count` sequence numbers (distinct nanoseconds since 1970), and returns the first.
    ///
    /// A counter in the store would make one user's writers wait for each other's syncs.
    pub fn arrivals(&self, count: usize) -> u64 {
        let now =
            SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64);
        let after = |last: u64| last.max(now) + count as u64;
        self.shared.last_arrival.update(Ordering::Relaxed, Ordering::Relaxed, after).max(now)
    }

    /// Converts a sequence number to a time, which never decreases within a process.
    pub fn time_of(&self, arrival: u64) -> Time {
        Time::from_unix_micros((arrival / 1000) as i64, self.shared.utc_offset)
            .unwrap_or_else(Time::now)
    }

    pub fn now(&self) -> Time {
        self.time_of(self.arrivals(0))
    }

    /// An empty batch that fails if the user is erased from now on.
    pub fn batch_in_epoch(&self, user: &Partition) -> Result<Batch> {
        let mut batch = Batch::new(user.clone());
        batch.conditions.push(Condition::Epoch(self.head(user)?.epoch));
        Ok(batch)
    }

    /// An empty batch that fails if anything of the user's changes from now on.
    pub fn batch_at_head(&self, user: &Partition) -> Result<Batch> {
        let Head { epoch, version } = self.head(user)?;
        let conditions = vec![Condition::Epoch(epoch), Condition::Version(version)];
        Ok(Batch { conditions, ..Batch::new(user.clone()) })
    }

    /// An optimistic transaction: commits the batch that `plan` makes from what it reads, and plans
    /// again after a conflict. A batch that changes nothing is not committed.
    pub fn transact<T>(&self, mut plan: impl FnMut() -> Result<(Option<Batch>, T)>) -> Result<T> {
        let mut delays = AFTER_CONFLICT.build();
        loop {
            let (batch, outcome) = plan()?;
            let batch = batch.filter(|batch| batch.erases || !batch.writes.is_empty());
            match batch.map(|batch| self.commit(batch)) {
                Some(Err(remanent_store::Error::Conflict)) => {
                    let cause = "other writers kept changing the same data: try again";
                    std::thread::sleep(
                        delays.next().ok_or_else(|| Error::new(ErrorKind::Unavailable, cause))?,
                    );
                }
                Some(Err(error)) => return Err(error.into()),
                _ => return Ok(outcome),
            }
        }
    }

    /// Commits a batch, and ignores a conflict.
    pub fn commit_unless_changed(&self, batch: Batch) -> Result<()> {
        match (!batch.writes.is_empty()).then(|| self.commit(batch)) {
            None | Some(Ok(_) | Err(remanent_store::Error::Conflict)) => Ok(()),
            Some(Err(error)) => Err(error.into()),
        }
    }

    /// Partitions with no tenant hold the store's settings, files and vectors, and a tenant's own
    /// holds its registry. Who owns a record in those is checked where the record is known.
    fn check_write(&self, Partition { tenant, user }: &Partition) -> StoreResult<()> {
        let check = || {
            self.access.require_write()?;
            if !tenant.is_empty() && **tenant != *self.access.tenant {
                return Err(Error::new(ErrorKind::Forbidden, "the data is another tenant's"));
            }
            let is_shared = tenant.is_empty() || user.is_empty();
            if is_shared { Ok(()) } else { self.access.require_own(Some(user)) }
        };
        let checked = if self.is_checked { check() } else { Ok(()) };
        checked.map_err(|refusal| remanent_store::Error::Forbidden(refusal.to_string()))
    }
}

impl Store for Db {
    fn commit(&self, mut batch: Batch) -> StoreResult<Head> {
        self.check_write(&batch.partition)?;
        // Decided first, since the mark below must not keep a deletion out of a full store.
        batch.uses_reserve = self.uses_reserve || batch.may_use_reserve();
        let affects_index = |write: &Write| is_indexed(write.target().0.name);
        let Partition { tenant, user } = &batch.partition;
        if self.shared.has_search_index
            && !(tenant.is_empty() || user.is_empty())
            && (batch.erases || batch.writes.iter().any(affects_index))
        {
            batch.put(UNINDEXED, UNINDEXED_KEY, []);
        }
        self.shared.store.commit(batch)
    }

    fn erase(&self, partition: &Partition) -> StoreResult<()> {
        self.check_write(partition)?;
        self.shared.store.erase(partition)
    }

    fn acquire(&self, partition: &Partition, lease: Lease, ttl: Duration) -> StoreResult<bool> {
        self.check_write(partition)?;
        self.shared.store.acquire(partition, lease, ttl)
    }

    delegate::delegate! {
        to self.shared.store {
            fn release(&self, partition: &Partition, lease: Lease) -> StoreResult<()>;
            fn get(&self, partition: &Partition, collection: Collection, keys: &[&[u8]])
                -> StoreResult<Vec<Option<Record>>>;
            fn scan(&self, partition: &Partition, collection: Collection, range: &KeyRange,
                order: Order, limit: usize) -> StoreResult<Vec<Record>>;
            fn count(&self, partition: &Partition, collection: Collection) -> StoreResult<u64>;
            fn head(&self, partition: &Partition) -> StoreResult<Head>;
            fn changes(&self, partition: &Partition, since: Head) -> StoreResult<Changes>;
            fn watch(&self, partition: &Partition) -> StoreResult<Box<dyn Watch>>;
            fn partitions(&self, after: Option<&Partition>, limit: usize)
                -> StoreResult<Vec<Partition>>;
            fn backlog(&self, queue: Collection) -> StoreResult<Vec<Partition>>;
            fn vector_index(&self) -> Option<&dyn VectorIndex>;
            fn diagnose(&self) -> StoreResult<Vec<Finding>>;
        }
    }
}
