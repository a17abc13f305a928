//! Redis 8's vector sets as the index of a vector collection.
//!
//! The set is derived from the records. Searches bring it up to date from the change log, one at a
//! time under a lease, and add any items that it still lacks to the shortlist. Writes never wait
//! for it.

use std::time::Duration;

use remanent_json::JsonObject;
use ring::digest::{SHA256, digest};
use serde_json::Value;

use super::client::{Request, Script};
use super::layout::Keys;
use super::{RedisStore, scripts};
use crate::vectors::{self, ITEMS, item, search};
use crate::{
    Error, Head, Lease, Partition, Result, Shortlist, Store, VectorIndex, VectorItem, VectorQuery,
    random,
};

/// A search reads up to this many changed items rather than update the set.
const MAX_LAG: usize = 16;
/// Few enough that a step holds the server for milliseconds.
const ITEMS_PER_STEP: usize = 50;
/// A longer shortlist is no better than a scan.
const MAX_COUNT: usize = 10_000;
const LEASE_TIME: Duration = Duration::from_secs(30);

impl VectorIndex for RedisStore {
    fn shortlist(
        &self,
        partition: &Partition,
        query: &VectorQuery,
        count: usize,
    ) -> Option<Shortlist> {
        let set = VectorSet { store: self, partition, keys: self.layout.keys(partition) };
        (count <= MAX_COUNT).then(|| set.shortlist(query, count).ok())?
    }
}

/// A call returns `Conflict` when the set is being built, or is replaced under it.
struct VectorSet<'a> {
    store: &'a RedisStore,
    partition: &'a Partition,
    keys: Keys,
}

/// How far a complete set is behind the records.
struct Lag {
    build: u64,
    /// The keys that have been written since the set was last updated, up to `head`.
    changed: Vec<Vec<u8>>,
    head: Head,
}

impl VectorSet<'_> {
    fn shortlist(&self, query: &VectorQuery, count: usize) -> Result<Shortlist> {
        let mut lag = self.lag()?;
        // A set that cannot be updated, on a full server say, may still be of use.
        if lag.as_ref().is_none_or(|lag| lag.changed.len() > MAX_LAG) && self.update().is_ok() {
            lag = self.lag()?;
        }
        let Lag { build, changed: mut keys, .. } = lag.ok_or(Error::Conflict)?;

        let request = Request::command("VSIM", &self.keys.vectors()).arg("FP32");
        let request = request.arg(unit(&query.vector)).arg("COUNT").arg(count);
        let mut request = request.arg(&["WITHSCORES", "TRUTH"]);
        if let Some(filter) = &query.filter {
            let tests: Vec<_> = attributes(filter).map(|name| format!(".{name} == 1")).collect();
            request = request.arg("FILTER").arg(tests.join(" and "));
        }
        let nearest: Vec<(Vec<u8>, f64)> = self.store.client.run(&request)?;
        if self.state()?.is_none_or(|(_, still)| still != build) {
            return Err(Error::Conflict);
        }

        // The server adds in single precision.
        let error = (query.vector.len() + 16) as f64 * f64::from(f32::EPSILON);
        let ceiling = nearest.get(count - 1).map(|(_, score)| score + error);
        keys.extend(nearest.into_iter().map(|(key, _)| key));
        Ok(Shortlist { keys, ceiling })
    }

    /// The head that the set reflects, and its build.
    fn state(&self) -> Result<Option<(Head, u64)>> {
        let state: Option<_> = self.store.client.run(&self.request(&scripts::VECTOR_STATE))?;
        Ok(state.map(|(epoch, version, build)| (Head { epoch, version }, build)))
    }

    /// `None` if the set must be built.
    fn lag(&self) -> Result<Option<Lag>> {
        let Some((since, build)) = self.state()? else { return Ok(None) };
        let changes = self.store.changes(self.partition, since)?;
        Ok(changes.keys.map(|keys| {
            let items = keys.into_iter().filter(|change| change.collection == ITEMS.name);
            Lag { build, changed: items.map(|change| change.key).collect(), head: changes.head }
        }))
    }

    fn update(&self) -> Result<()> {
        let lease = Lease { name: "vector_set", holder: random::non_zero()? };
        if !self.store.acquire(self.partition, lease, LEASE_TIME)? {
            return Err(Error::Conflict);
        }
        let updated = self.update_under(lease);
        updated.and(self.store.release(self.partition, lease))
    }

    /// Records newer than the head do no harm: they are in the log, and are applied again.
    fn update_under(&self, lease: Lease) -> Result<()> {
        let lag = self.lag()?;
        let head =
            lag.as_ref().map_or_else(|| self.store.head(self.partition), |lag| Ok(lag.head))?;
        let step = |name: &str, arguments: &[Vec<u8>]| {
            let request = self.request(&scripts::VECTOR_STEP).arg(lease.name).arg(lease.holder);
            let request = request.arg(LEASE_TIME.as_millis()).arg(head.epoch);
            let done: bool = self.store.client.run(&request.arg(name).list(arguments))?;
            if done { Ok(()) } else { Err(Error::Conflict) }
        };
        if let Some(lag) = lag {
            for keys in lag.changed.chunks(ITEMS_PER_STEP) {
                let keys: Vec<_> = keys.iter().map(Vec::as_slice).collect();
                let records = self.store.get(self.partition, ITEMS, &keys)?;
                let values = records.iter().map(|record| Some(&record.as_ref()?.value[..]));
                step("apply", &members(keys.into_iter().zip(values))?)?;
            }
        } else {
            step("start", &[])?;
            vectors::for_each_page(self.store, self.partition, |page| {
                page.chunks(ITEMS_PER_STEP).try_for_each(|records| {
                    let records = records.iter().map(|it| (&it.key[..], Some(&it.value[..])));
                    step("apply", &members(records)?)
                })
            })?;
        }
        step("finish", &[head.version.to_string().into_bytes()])
    }

    fn request(&self, script: &'static Script) -> Request {
        Request::script(script, &[&self.keys.head(), &self.keys.vectors()])
    }
}

/// For each record: its key, its vector and its attributes. A deleted one has only its key.
fn members<'a>(
    records: impl Iterator<Item = (&'a [u8], Option<&'a [u8]>)>,
) -> Result<Vec<Vec<u8>>> {
    let mut arguments = Vec::new();
    for (key, value) in records {
        let item = value.map(item::decode).transpose()?;
        let item = item.unwrap_or_else(|| VectorItem::new("", Vec::new()));
        let names = item.metadata.iter().flat_map(attributes);
        let attributes = Value::Object(names.map(|name| (name, 1.into())).collect());
        arguments.extend([key.to_vec(), unit(&item.vector), attributes.to_string().into_bytes()]);
    }
    Ok(arguments)
}

/// A name for having metadata, and a digest for each of its keys and values, so that nobody's text
/// becomes part of a filter expression.
fn attributes(metadata: &JsonObject) -> impl Iterator<Item = String> + use<> {
    let name = |text: String| {
        let digest = digest(&SHA256, text.as_bytes());
        let letters = digest.as_ref()[..12].iter().map(|byte| char::from(b'a' + byte % 26));
        letters.collect()
    };
    search::canonical_pairs(metadata).into_iter().map(name).chain(["any".to_owned()])
}

/// The vector's bytes at length one, where the server's arithmetic cannot overflow.
fn unit(vector: &[f32]) -> Vec<u8> {
    let length = search::length(vector).max(f64::MIN_POSITIVE);
    vector.iter().flat_map(|&number| ((f64::from(number) / length) as f32).to_le_bytes()).collect()
}
