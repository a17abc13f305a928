//! The cache's keys in Redis, and the scripts that keep them within their bounds.

use std::sync::LazyLock;
use std::time::Duration;

use ring::digest::{SHA256, digest};

use crate::redis::client::{Client, Key, Request, Script, Url};
use crate::redis::layout::{self, Layout};
use crate::redis::scripts::PRELUDE;
use crate::{Head, Partition, Result, random};

/// A cache that is slower than this is worse than none.
const DEFAULT_TIMEOUT: Duration = Duration::from_millis(250);
const DEFAULT_TTL: Duration = Duration::from_secs(600);
const LONGEST_TTL: Duration = Duration::from_secs(30 * 86_400);
const DEFAULT_SIZE: u64 = 256 << 20;
/// Part of every key, so that releases with different formats can share a cache.
const FORMAT: &str = "cache1";

const LEDGER: &str = include_str!("lua/ledger.lua");
static LOOK_UP: LazyLock<Script> =
    LazyLock::new(|| Script::new("allow-oom", &[PRELUDE, LEDGER, include_str!("lua/look_up.lua")]));
static FILL: LazyLock<Script> =
    LazyLock::new(|| Script::new("", &[PRELUDE, LEDGER, include_str!("lua/fill.lua")]));
static ADVANCE: LazyLock<Script> =
    LazyLock::new(|| Script::new("allow-oom", &[PRELUDE, LEDGER, include_str!("lua/advance.lua")]));
static REMOVE: LazyLock<Script> =
    LazyLock::new(|| Script::new("allow-oom", &[PRELUDE, LEDGER, include_str!("lua/remove.lua")]));

/// What a shelf holds.
#[derive(Clone, Copy)]
pub enum Kind {
    /// Records by key. They outlive a batch that does not write them.
    Records,
    /// The answers to scans and counts, which any batch may change.
    Answers,
}

/// One partition's entries of one kind.
pub struct Shelf {
    /// The start of its ledger's keys.
    shard: Key,
    key: Key,
}

/// The right to fill a shelf, which ends when the shelf is removed.
pub type Ticket = u64;

/// The answer to a look-up.
#[derive(Default)]
pub struct Found {
    /// There is none if the shelf is ahead of the reader.
    pub ticket: Option<Ticket>,
    /// All that were asked for, or none.
    pub entries: Option<Vec<Vec<u8>>>,
}

/// The cache's Redis.
pub struct Shelves {
    client: Client,
    /// One on a single server. A Cluster has several, each with a share of the size.
    shards: Vec<Key>,
    pub ttl: Duration,
    pub size: u64,
}

impl Shelves {
    /// Connects to nothing yet.
    pub fn new(url: &str) -> Result<Self> {
        let url = Url::parse(url, &["ttl", "size"])?;
        let client = Client::new(&url, DEFAULT_TIMEOUT)?;
        let count = if client.is_cluster() { layout::BUCKETS } else { 1 };
        let layout = Layout::new(&url.prefix);
        let shards = layout.buckets()[..count].iter().map(|bucket| bucket.join(FORMAT)).collect();
        let ttl = url.duration("ttl", DEFAULT_TTL, LONGEST_TTL)?;
        Ok(Self { client, shards, ttl, size: url.size("size", DEFAULT_SIZE)? })
    }

    /// Named by a digest, since a read that races with an erasure may leave an empty shelf.
    pub fn shelf(&self, partition: &Partition, kind: Kind) -> Shelf {
        let digest = digest(&SHA256, &layout::encode_name(partition));
        let digest = &digest.as_ref()[..16];
        let shard = self.shards[usize::from(digest[0]) % self.shards.len()].clone();
        let name: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        let kind = match kind {
            Kind::Records => "records",
            Kind::Answers => "answers",
        };
        Shelf { key: shard.join(&name).join(kind), shard }
    }

    /// The most bytes that one fill may have, so that no answer pushes all the others out.
    pub fn largest_fill(&self) -> u64 {
        (self.capacity() / 4).min(4 << 20)
    }

    /// A shelf that is behind `head` is replaced by an empty one.
    pub fn look_up(&self, shelf: &Shelf, head: Head, fields: &[Vec<u8>]) -> Result<Found> {
        let request = shelf.request(&LOOK_UP, &[&shelf.key]).arg(head.epoch).arg(head.version);
        let request = request.arg(random::non_zero()?).arg(self.ttl.as_millis()).list(fields);
        let (ticket, entries): (_, Vec<Option<Vec<u8>>>) = self.client.run(&request)?;
        let entries: Option<Vec<_>> = entries.into_iter().collect();
        Ok(Found { ticket, entries: entries.filter(|entries| entries.len() == fields.len()) })
    }

    /// Stores fields and entries, which alternate, after removing the oldest shelves if room is needed.
    pub fn fill(
        &self,
        shelf: &Shelf,
        (head, ticket): (Head, Ticket),
        entries: &[&Vec<u8>],
    ) -> Result<()> {
        let fill = shelf.request(&FILL, &[&shelf.key]).arg(head.version).arg(ticket);
        let fill = fill.arg(self.capacity()).list(entries);
        for _ in 0..2 {
            let victims: Vec<String> = self.client.run(&fill)?;
            if victims.is_empty() {
                break;
            }
            // A script may only touch the keys that it is given, so it cannot do this itself.
            let slot = shelf.key.slot;
            let victims: Vec<_> = victims.into_iter().map(|name| Key { name, slot }).collect();
            self.client.run::<()>(&shelf.request(&REMOVE, &victims.iter().collect::<Vec<_>>()))?;
        }
        Ok(())
    }

    /// Brings a shelf that was one batch behind `head` up to it.
    pub fn advance(&self, shelf: &Shelf, head: Head, written: &[Vec<u8>]) -> Result<()> {
        let request = shelf.request(&ADVANCE, &[&shelf.key]).arg(head.epoch);
        self.client.run(&request.arg(head.version - 1).arg(head.version).list(written))
    }

    /// Removes all of a partition's entries, and voids their tickets.
    pub fn purge(&self, partition: &Partition) -> Result<()> {
        let [records, answers] = [Kind::Records, Kind::Answers].map(|it| self.shelf(partition, it));
        self.client.run(&records.request(&REMOVE, &[&records.key, &answers.key]))
    }

    /// The bytes that are counted against the size.
    pub fn used(&self) -> Result<i64> {
        let ask = |shard: &Key| Request::command("HGET", &shard.join("sizes")).arg("total");
        let requests: Vec<_> = self.shards.iter().map(ask).collect();
        Ok(self.client.run_all::<Option<i64>>(&requests)?.into_iter().flatten().sum())
    }

    fn capacity(&self) -> u64 {
        self.size / self.shards.len() as u64
    }
}

impl Shelf {
    fn request(&self, script: &'static Script, shelves: &[&Key]) -> Request {
        let ledger = [&self.shard.join("sizes"), &self.shard.join("expiries")];
        Request::script(script, &[&ledger, shelves].concat())
    }
}
