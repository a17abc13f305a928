//! AG2's keys, and reading its index.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use crate::files::FilePath;
use crate::redis::client::{Client, Key, Request, slot_of};
use crate::{Error, Result};

/// Members that one `ZSCAN` looks at: a few milliseconds of the server's time.
const SCAN_COUNT: usize = 4000;

/// Members and their scores, as Redis gives them.
type Scored = Vec<(Vec<u8>, f64)>;

/// The index's size and highest version: cheap to read, and altered by nearly every change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct IndexSummary {
    files: u64,
    pub newest: u64,
}

/// The keys under one prefix, on one Redis.
pub struct Keys {
    pub client: Client,
    base: Key,
}

impl Keys {
    pub fn new(client: Client, prefix: &str) -> Result<Self> {
        let name = prefix.trim_end_matches(':').to_owned();
        let tag = name.split_once('{').and_then(|(_, rest)| Some(rest.split_once('}')?.0));
        let slot = match tag.filter(|tag| !tag.is_empty()) {
            Some(tag) => slot_of(tag.as_bytes()),
            None if client.is_cluster() => {
                let advice = "on a Cluster, AG2's prefix needs a hash tag, as in {ag2}:knowledge";
                return Err(Error::Location(advice.to_owned()));
            }
            None => 0,
        };
        Ok(Self { client, base: Key { name, slot } })
    }

    /// What comes before a path in its key.
    pub fn prefix(&self) -> String {
        self.base.join("").name
    }

    /// A string: the file's bytes.
    pub fn file(&self, path: &FilePath) -> Key {
        self.base.join(path.as_str())
    }

    /// A sorted set: each path, scored by its version.
    pub fn index(&self) -> Key {
        self.base.join("__index")
    }

    /// The last version that was assigned.
    pub fn counter(&self) -> Key {
        self.base.join("__version_counter")
    }

    /// The only key that Remanent adds. AG2 ignores it. It makes a write happen exactly once.
    pub fn receipts(&self) -> Key {
        self.base.join("__remanent_receipts")
    }

    pub fn summary(&self) -> Result<IndexSummary> {
        let last = Request::command("ZRANGE", &self.index()).arg(&["-1", "-1", "WITHSCORES"]);
        let last: Scored = self.client.run(&last)?;
        let files = self.client.run(&Request::command("ZCARD", &self.index()))?;
        Ok(IndexSummary { files, newest: last.first().map_or(0, |&(_, score)| score as u64) })
    }

    /// The index's entries after `version`, oldest first.
    pub fn newer_than(
        &self,
        version: u64,
    ) -> Result<impl Iterator<Item = (FilePath, u64)> + use<>> {
        let request = Request::command("ZRANGE", &self.index()).arg(format!("({version}"));
        self.client.run(&request.arg(&["+inf", "BYSCORE", "WITHSCORES"])).map(entries)
    }

    /// The index's entries for the path and all beneath it.
    pub fn versions(&self, path: &FilePath) -> Result<BTreeMap<FilePath, u64>> {
        let mut versions = BTreeMap::new();
        self.scan(path.as_str(), |found, version| {
            if path.covers(&found) {
                versions.insert(found, version);
            }
            ControlFlow::Continue(())
        })?;
        Ok(versions)
    }

    /// Visits, perhaps twice, each entry whose path has this prefix. Returns whether `visit`
    /// stopped it. The server filters, a page at a time, so that other clients are not held up.
    pub fn scan(
        &self,
        start: &str,
        mut visit: impl FnMut(FilePath, u64) -> ControlFlow<()>,
    ) -> Result<bool> {
        let (index, pattern, mut cursor) = (self.index(), pattern(start), 0_u64);
        loop {
            let request = Request::command("ZSCAN", &index).arg(cursor).arg("MATCH").arg(&pattern);
            let page: Scored;
            (cursor, page) = self.client.run(&request.arg("COUNT").arg(SCAN_COUNT))?;
            if entries(page).any(|(path, version)| visit(path, version).is_break()) {
                return Ok(true);
            }
            if cursor == 0 {
                return Ok(false);
            }
        }
    }
}

/// A member that is not UTF-8 is no path, and is left out.
fn entries(scored: Scored) -> impl Iterator<Item = (FilePath, u64)> {
    scored.into_iter().filter_map(|(member, score)| {
        Some((FilePath::new(str::from_utf8(&member).ok()?), score as u64))
    })
}

/// A glob for everything that has this prefix.
pub fn pattern(start: &str) -> String {
    let mut pattern = String::new();
    for character in start.chars() {
        if matches!(character, '\\' | '*' | '?' | '[' | ']') {
            pattern.push('\\');
        }
        pattern.push(character);
    }
    pattern + "*"
}
