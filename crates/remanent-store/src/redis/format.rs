//! The format version, checked when a store is opened.

use super::client::{Client, Request};
use super::layout::Layout;
use super::scripts;
use crate::{Error, Result};

pub const VERSION: u32 = 1;

/// Writes the version to a new store, and refuses one that this release cannot read.
pub fn check(client: &Client, layout: &Layout) -> Result<()> {
    let key = layout.format();
    // Read first, since a full server refuses every SET.
    let mut found: Option<Vec<u8>> = client.run(&Request::command("GET", &key))?;
    if found.is_none() {
        found = client.run(&Request::script(&scripts::MARK, &[&key]).arg(VERSION))?;
    }
    let Some(found) = found else { return Ok(()) };
    match String::from_utf8_lossy(&found).parse() {
        Ok(VERSION) => Ok(()),
        Ok(found) if found > VERSION => Err(Error::NewerFormat { found, supported: VERSION }),
        _ => Err(Error::Corrupt(format!("the Redis key {} is not a format version", key.name))),
    }
}
