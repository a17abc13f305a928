//! The format version, checked when a store is opened.

use super::client::{Client, Request};
use super::layout::Layout;
use super::scripts;
use crate::{Error, Result, SCHEMA_VERSION};

/// Writes the version to a new store, and refuses one that this release cannot read.
pub fn check(client: &Client, layout: &Layout) -> Result<()> {
    let key = layout.format();
    // Read first, so that opening a current store writes nothing.
    let mut found: Option<Vec<u8>> = client.run(&Request::command("GET", &key))?;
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
