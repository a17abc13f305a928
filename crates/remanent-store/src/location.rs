//! Choosing a back end from the location that the user gave.

use std::path::Path;
use std::sync::Arc;

use crate::cache::CachedStore;
use crate::postgres::PostgresStore;
use crate::redis::RedisStore;
use crate::redis::client::Url;
use crate::{Error, Result, SqliteStore, Store};

/// Opens the store at `location`, creating it if need be.
///
/// A file path opens [SQLite](SqliteStore). A `redis://`, `rediss://`, `redis+cluster://` or
/// `rediss+cluster://` URL opens Redis or Valkey, and `postgres://` or `postgresql://` PostgreSQL.
pub fn open(location: &str) -> Result<Arc<dyn Store>> {
    match location.split_once("://") {
        Some((scheme, _)) if Url::has_scheme(scheme) => Ok(Arc::new(RedisStore::open(location)?)),
        Some(("postgres" | "postgresql", _)) => Ok(Arc::new(PostgresStore::open(location)?)),
        Some((scheme, _)) if !is_start_of_path(scheme) => Err(no_back_end(scheme)),
        _ => Ok(Arc::new(SqliteStore::open(Path::new(location))?)),
    }
}

/// Like [`open`], with the Redis at `cache_url` as a cache in front of the store.
///
/// A cache that is out of reach, now or later, fails no call but an erasure. One that refuses the
/// URL's login is refused here.
pub fn open_cached(location: &str, cache_url: &str) -> Result<Arc<dyn Store>> {
    Ok(Arc::new(CachedStore::new(open(location)?, cache_url)?))
}

/// Whether the text before `://` is a folder or a Windows drive, and so no scheme.
fn is_start_of_path(text: &str) -> bool {
    text.contains(['/', '\\']) || (cfg!(windows) && text.len() == 1)
}

fn no_back_end(scheme: &str) -> Error {
    // Only a well-formed scheme is echoed: anything else in a URL may be a password.
    let well_formed = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c));
    let kind = if well_formed { format!("{scheme}:// URLs") } else { "URLs".to_owned() };
    Error::Location(format!("this build has no back end for {kind}; give a file path for SQLite"))
}
