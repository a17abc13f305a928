//! The cache's keys in Redis, and the scripts that keep them within their bounds.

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

const LIBRARIES: &[&str] = &[PRELUDE, include_str!("lua/accounting.lua")];
static LOOK_UP: Script = Script::new("allow-oom", LIBRARIES, include_str!("lua/look_up.lua"));
static FILL: Script = Script::new("", LIBRARIES, include_str!("lua/fill.lua"));
static ADVANCE: Script = Script::new("allow-oom", LIBRARIES, include_str!("lua/advance.lua"));
static REMOVE: Script = Script::new("allow-oom", LIBRARIES, include_str!("lua/remove.lua"));

#[derive(Clone, Copy)]
pub enum Kind {
    /// Records by key. They stay valid after a batch that does not write them.
    Records,
    /// The results of scans and counts, which any batch may change.
    Answers,
}

/// One partition's cached entries of one kind, in one Redis hash.
pub struct Segment {
    /// The prefix of its accounting keys.
    shard: Key,
    key: Key,
}

/// Permits filling a segment, until the segment is removed. It is stored in the field `ticket`.
pub type FillToken = u64;

#[derive(Default)]
pub struct Lookup {
    /// `None` if the segment is newer than the reader's head.
    pub token: Option<FillToken>,
    /// All that were asked for, or none.
    pub entries: Option<Vec<Vec<u8>>>,
}

pub struct RedisCache {
    client: Client,
    /// One on a single server. A Cluster has several, each with a share of the size.
    shards: Vec<Key>,
    pub ttl: Duration,
    pub size: u64,
}

impl RedisCache {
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

    /// Returns a partition's segment. Its key is a digest, since a read that races with an erasure
    /// may leave an empty segment behind.
    pub fn segment(&self, partition: &Partition, kind: Kind) -> Segment {
        let digest = digest(&SHA256, &layout::encode_name(partition));
        let digest = &digest.as_ref()[..16];
        let shard = self.shards[usize::from(digest[0]) % self.shards.len()].clone();
        let name: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        let kind = match kind {
            Kind::Records => "records",
            Kind::Answers => "answers",
        };
        Segment { key: shard.join(&name).join(kind), shard }
    }

    /// The most bytes that one fill may have, so that no result evicts all the others.
    pub fn largest_fill(&self) -> u64 {
        (self.capacity() / 4).min(4 << 20)
    }

    /// Reads entries at `head`. A segment that is behind `head` is replaced by an empty one.
    pub fn look_up(&self, segment: &Segment, head: Head, fields: &[Vec<u8>]) -> Result<Lookup> {
        let request = segment.request(&LOOK_UP, &[&segment.key]).arg(head.epoch).arg(head.version);
        let request = request.arg(random::non_zero()?).arg(self.ttl.as_millis()).list(fields);
        let (token, entries): (_, Vec<Option<Vec<u8>>>) = self.client.run(&request)?;
        let entries: Option<Vec<_>> = entries.into_iter().collect();
        Ok(Lookup { token, entries: entries.filter(|entries| entries.len() == fields.len()) })
    }

    /// Stores fields and entries, which alternate, after evicting the oldest segments if room is
    /// needed.
    pub fn fill(
        &self,
        segment: &Segment,
        (head, token): (Head, FillToken),
        entries: &[&Vec<u8>],
    ) -> Result<()> {
        let fill = segment.request(&FILL, &[&segment.key]).arg(head.version).arg(token);
        let fill = fill.arg(self.capacity()).list(entries);
        for _ in 0..2 {
            let victims: Vec<String> = self.client.run(&fill)?;
            if victims.is_empty() {
                break;
            }
            // A script may only touch the keys that it is given, so it cannot do this itself.
            let slot = segment.key.slot;
            let victims: Vec<_> = victims.into_iter().map(|name| Key { name, slot }).collect();
            self.client
                .run::<()>(&segment.request(&REMOVE, &victims.iter().collect::<Vec<_>>()))?;
        }
        Ok(())
    }

    /// Updates a segment that was one batch behind `head`, dropping the `written` fields.
    pub fn advance(&self, segment: &Segment, head: Head, written: &[Vec<u8>]) -> Result<()> {
        let request = segment.request(&ADVANCE, &[&segment.key]).arg(head.epoch);
        self.client.run(&request.arg(head.version - 1).arg(head.version).list(written))
    }

    /// Removes all of a partition's entries, and invalidates their fill tokens.
    pub fn purge(&self, partition: &Partition) -> Result<()> {
        let [records, answers] =
            [Kind::Records, Kind::Answers].map(|it| self.segment(partition, it));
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

impl Segment {
    fn request(&self, script: &'static Script, segments: &[&Key]) -> Request {
        let accounting = [&self.shard.join("sizes"), &self.shard.join("expiries")];
        Request::script(script, &[&accounting, segments].concat())
    }
}
