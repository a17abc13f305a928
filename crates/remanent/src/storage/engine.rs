//! What every handle on one store shares.

use std::ffi::OsStr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use remanent_search::Tuning;
use remanent_store::{Batch, Head, Partition, Store};

use crate::compat::memoryscope::Operations;
use crate::index::{self, Indexes, SearchEngine};
use crate::inference::{Llms, Models, Monitor};
use crate::memory::Options;
use crate::model::{Error, ErrorKind, Result, Time};

/// The JSON parser reads 128 levels, and a record adds a few.
const MAX_JSON_DEPTH: usize = 120;
const MAX_ATTEMPTS: u32 = 60;
const USERS_PER_PAGE: usize = 1000;

pub(crate) struct Engine {
    pub store: Arc<dyn Store>,
    pub options: Options,
    pub models: Models,
    pub llms: Llms,
    pub operations: Operations,
    pub monitor: Arc<Monitor>,
    pub indexes: Indexes,
    pub tuning: Tuning,
    pub search: Option<SearchEngine>,
    /// This process or another uses a search engine, which must learn who has changed.
    has_search_index: bool,
    last_arrival: AtomicU64,
}

impl Engine {
    pub fn open(location: &OsStr, mut options: Options) -> Result<Self> {
        if options.limits.json_depth > MAX_JSON_DEPTH {
            return Err(Error::invalid(format!("`json_depth` can be at most {MAX_JSON_DEPTH}")));
        }
        if Time::from_unix_micros(0, options.utc_offset).is_none() {
            return Err(Error::invalid(format!(
                "{} seconds is not an offset from UTC",
                options.utc_offset
            )));
        }
        let location = location
            .to_str()
            .ok_or_else(|| Error::invalid("the store's path is not valid Unicode"))?;
        let llms = Llms::new(&options)?;
        let operations = Operations::new(&options, &llms)?;
        if let Some(url) = options.search.take() {
            options.config.search.set_url(url);
        }
        let tuning = Tuning::new(&options.config.search)?;
        let search = SearchEngine::new(&options.config.search)?;
        let store = match &options.cache {
            Some(cache) => remanent_store::open_cached(location, cache)?,
            None => remanent_store::open(location)?,
        };
        Ok(Self {
            operations,
            llms,
            monitor: Arc::new(Monitor::new(options.on_cost.clone())),
            has_search_index: search.is_some()
                || matches!(index::cluster::home(&*store), Ok(Some(_))),
            tuning,
            search,
            store,
            models: Models::default(),
            indexes: Indexes::default(),
            last_arrival: AtomicU64::new(0),
            options,
        })
    }

    /// The first of `count` numbers that are higher than any before: nanoseconds since 1970, made distinct.
    ///
    /// A counter in the store would make one user's writers wait for each other's syncs.
    pub fn arrivals(&self, count: usize) -> u64 {
        let now =
            SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| since.as_nanos() as u64);
        let after = |last: u64| last.max(now) + count as u64;
        self.last_arrival.update(Ordering::Relaxed, Ordering::Relaxed, after).max(now)
    }

    /// The time of an arrival, which never runs backwards in one process.
    pub fn time_of(&self, arrival: u64) -> Time {
        Time::from_unix_micros((arrival / 1000) as i64, self.options.utc_offset)
            .unwrap_or_else(Time::now)
    }

    pub fn now(&self) -> Time {
        self.time_of(self.arrivals(0))
    }

    /// Commits the batch that `plan` makes from what it reads, planning again if that has changed.
    pub fn transact<T>(&self, mut plan: impl FnMut() -> Result<(Option<Batch>, T)>) -> Result<T> {
        for attempt in 0..MAX_ATTEMPTS {
            let (batch, outcome) = plan()?;
            match batch.map(|batch| self.commit(batch)) {
                Some(Err(remanent_store::Error::Conflict)) => {
                    std::thread::sleep(Duration::from_micros(fastrand::u64(
                        ..=200 << attempt.min(9),
                    )));
                }
                Some(Err(error)) => return Err(error.into()),
                _ => return Ok(outcome),
            }
        }
        Err(Error::new(
            ErrorKind::Unavailable,
            "other writers kept changing the same data: try again",
        ))
    }

    /// Commits a batch that is pointless if its conditions no longer hold.
    pub fn commit_unless_changed(&self, batch: Batch) -> Result<()> {
        match (!batch.writes.is_empty()).then(|| self.commit(batch)) {
            None | Some(Ok(_) | Err(remanent_store::Error::Conflict)) => Ok(()),
            Some(Err(error)) => Err(error.into()),
        }
    }

    fn commit(&self, mut batch: Batch) -> remanent_store::Result<Head> {
        if self.has_search_index {
            index::cluster::mark_unindexed(&mut batch);
        }
        self.store.commit(batch)
    }

    /// Calls `each` with every user of one tenant, or of all.
    pub fn for_each_user(
        &self,
        tenant: Option<&str>,
        mut each: impl FnMut(&Partition) -> Result<()>,
    ) -> Result<()> {
        let mut after = Partition::tenant(tenant.unwrap_or_default());
        loop {
            let page = self.store.partitions(Some(&after), USERS_PER_PAGE)?;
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
