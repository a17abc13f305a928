//! The format version, checked when a store is opened.

use super::client::{Client, Request, Url};
use super::layout::Layout;
use super::{diagnose, lists, scripts};
use crate::{Error, IfMissing, Result, SCHEMA_VERSION};

/// Writes the version to a new store, and refuses one that this release cannot read.
pub fn prepare(client: &Client, layout: &Layout, url: &Url, if_missing: IfMissing) -> Result<()> {
    let key = layout.format();
    // Read first, so that opening a current store writes nothing.
    let mut found: Option<Vec<u8>> = client.run(&Request::command("GET", &key))?;
    // A store may have lost its version to an eviction or a restart, and kept its partitions.
    if found.is_none() && lists::partitions(client, layout, None, 1)?.is_empty() {
        if if_missing == IfMissing::Fail {
            let Url { seeds, database, prefix, .. } = url;
            let place = format!("{} (Redis database {database}, prefix {prefix})", seeds[0]);
            return Err(Error::Missing(place));
        }
        if !url.relaxed {
            diagnose::require_durability(client)?;
        }
    }
    if found.as_ref().is_none_or(|found| found == b"1") {
        found = client.run(&Request::script(&scripts::MARK, &[&key]).arg(SCHEMA_VERSION))?;
    }
    let Some(found) = found else { return Ok(()) };
    match String::from_utf8_lossy(&found).parse() {
        Ok(SCHEMA_VERSION) => Ok(()),
        Ok(found) if found > SCHEMA_VERSION => Err(Error::newer_format(found)),
        _ => Err(Error::Corrupt(format!("the Redis key {} is not a format version", key.name))),
    }
}
