//! Files in place on the Redis keys of AG2's `RedisKnowledgeStore`, which may be using them too.
//!
//! AG2 maintains no index but its own and publishes nothing, so folders are found by reading all of
//! its index, and changes by polling. Each mutation is one script.

mod keys;
mod watch;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::time::Duration;

use self::keys::{Keys, pattern};
use self::watch::IndexWatch;
use super::path::first_name;
use super::{
    Appended, Content, Expect, FileError, FileLimits, FilePath, FileResult, FileStore, FileWatch,
};
use crate::location::RedisScheme;
use crate::redis::client::{Client, Request, Script, Url, damaged};
use crate::redis::receipts::Senders;
use crate::redis::scripts::{PRELUDE, RECEIPTS};
use crate::{Error, Head, Result};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// Beyond any string, and exact in Lua.
const LARGEST_OFFSET: u64 = 1 << 50;

const LIBRARIES: &[&str] = &[PRELUDE, RECEIPTS, include_str!("lua/files.lua")];
static READ: Script = Script::new("no-writes", &[], include_str!("lua/read.lua"));
static WRITE: Script = Script::new("", LIBRARIES, include_str!("lua/write.lua"));
static APPEND: Script = Script::new("", LIBRARIES, include_str!("lua/append.lua"));
static RENAME: Script = Script::new("", LIBRARIES, include_str!("lua/rename.lua"));
static DELETE: Script = Script::new("allow-oom", LIBRARIES, include_str!("lua/delete.lua"));

/// The files under one of AG2's key prefixes.
pub struct Ag2Files {
    keys: Arc<Keys>,
    senders: Senders,
    limits: FileLimits,
}

impl Ag2Files {
    /// Connects to the Redis at `url`, and writes nothing. `prefix` is AG2's `key_prefix`.
    pub fn open(url: &str, prefix: &str, limits: FileLimits) -> Result<Self> {
        if url.split_once("://").and_then(|(scheme, _)| RedisScheme::parse(scheme)).is_none() {
            return Err(Error::Location("AG2's keys need a redis:// URL as the store".to_owned()));
        }
        let mut keys = Keys::new(Client::new(&Url::parse(url, &[])?, DEFAULT_TIMEOUT)?, prefix)?;
        keys.client.run::<u64>(&Request::command("ZCARD", &keys.index()))?;
        keys.client = keys.client.with_retries();
        Ok(Self { keys: Arc::new(keys), senders: Senders::default(), limits })
    }

    /// Runs a script on `path` exactly once, and returns the `N` numbers in its reply.
    fn mutate<const N: usize>(
        &self,
        script: &'static Script,
        path: &FilePath,
        arguments: impl Fn(Request) -> Request,
    ) -> FileResult<[u64; N]> {
        let keys = &self.keys;
        let declared = [&keys.receipts(), &keys.index(), &keys.counter(), &keys.file(path)];
        let outcome = self.senders.write(&keys.client, declared[0], |write_id| {
            let request = Request::script(script, &declared).arg(&write_id).arg(keys.prefix());
            arguments(request.arg(path.as_str()))
        })?;

        let mut words = outcome.split(' ');
        let kind = words.next().unwrap_or_default();
        let numbers: Vec<u64> = words.filter_map(|word| word.parse().ok()).collect();
        let FileLimits { file_bytes, path_bytes } = self.limits;
        Err(match (kind, numbers.first().copied()) {
            ("done", _) => return Ok(numbers.try_into().map_err(|_| damaged("a receipt"))?),
            ("nothing", _) => FileError::NotFound,
            ("found", found) => FileError::ConditionFailed { found },
            ("large", Some(size)) => FileError::TooLarge { size, limit: file_bytes },
            ("long", Some(length)) => {
                FileError::PathTooLong { length: length as usize, limit: path_bytes }
            }
            _ => damaged("a receipt").into(),
        })
    }
}

impl FileStore for Ag2Files {
    fn read(&self, path: &FilePath, range: Range<u64>) -> FileResult<Option<Content>> {
        let (start, end) = (range.start, range.end.min(LARGEST_OFFSET));
        let last = if start < end { (end - 1).to_string() } else { String::new() };
        let request = Request::script(&READ, &[&self.keys.file(path), &self.keys.index()]);
        let found: Option<(Vec<u8>, u64, f64)> =
            self.keys.client.run(&request.arg(path.as_str()).arg(start).arg(last))?;
        Ok(found.map(|(bytes, size, version)| Content { bytes, size, version: version as u64 }))
    }

    fn write(&self, path: &FilePath, content: &[u8], expect: Expect) -> FileResult<u64> {
        self.limits.check(path, content.len() as u64)?;
        let expected = match expect {
            Expect::Anything => "anything".to_owned(),
            Expect::Absent => "absent".to_owned(),
            Expect::Version(version) => version.to_string(),
        };
        let [version] = self.mutate(&WRITE, path, |request| request.arg(&expected).arg(content))?;
        Ok(version)
    }

    fn append(&self, path: &FilePath, content: &[u8]) -> FileResult<Appended> {
        self.limits.check(path, 0)?;
        let limit = self.limits.file_bytes;
        let [offset, version] =
            self.mutate(&APPEND, path, |request| request.arg(limit).arg(content))?;
        Ok(Appended { offset, version })
    }

    fn list(&self, path: &FilePath) -> FileResult<Vec<String>> {
        let (folder, mut names) = (path.folder(), BTreeSet::new());
        self.keys.scan(&folder, |found, _| {
            names.extend(found.as_str().strip_prefix(&folder).map(first_name).map(String::from));
            ControlFlow::Continue(())
        })?;
        Ok(names.into_iter().collect())
    }

    fn exists(&self, path: &FilePath) -> FileResult<bool> {
        let is_file = self.keys.client.run(&Request::command("EXISTS", &self.keys.file(path)))?;
        Ok(is_file || self.keys.scan(&path.folder(), |_, _| ControlFlow::Break(()))?)
    }

    fn versions(&self, path: &FilePath) -> FileResult<BTreeMap<FilePath, u64>> {
        Ok(self.keys.versions(path)?)
    }

    fn delete(&self, path: &FilePath) -> FileResult<u64> {
        let [count] = self.mutate(&DELETE, path, |request| request.arg(pattern(&path.folder())))?;
        Ok(count)
    }

    fn rename(&self, from: &FilePath, to: &FilePath, replace: bool) -> FileResult<u64> {
        from.check_apart(to)?;
        let [count] = self.mutate(&RENAME, from, |request| {
            let request = request.arg(pattern(&from.folder())).arg(to.as_str());
            request.arg(replace).arg(self.limits.path_bytes)
        })?;
        Ok(count)
    }

    /// The counter stays, since AG2's watchers tell changes by their versions.
    fn erase(&self) -> FileResult<()> {
        self.delete(&FilePath::root()).map(drop)
    }

    fn watch(&self, path: &FilePath, since: Option<Head>) -> FileResult<Box<dyn FileWatch>> {
        Ok(Box::new(IndexWatch::start(Arc::clone(&self.keys), path.clone(), since.is_some())?))
    }
}
