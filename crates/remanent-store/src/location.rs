//! Choosing a back end from the location that the user gave.

use std::path::Path;
use std::sync::Arc;

use crate::{Error, Result, SqliteStore, Store};

/// Opens the store at `location`, creating it if need be.
///
/// A file path opens [SQLite](SqliteStore). A `redis://`, `rediss://`, `redis+cluster://` or
/// `rediss+cluster://` URL opens Redis or Valkey, and `postgres://` or `postgresql://` PostgreSQL.
/// Those two need the cargo features `redis` and `postgres`.
pub fn open(location: &str) -> Result<Arc<dyn Store>> {
    match location.split_once("://") {
        Some((scheme, _)) if RedisScheme::parse(scheme).is_some() => cfg_select! {
            feature = "redis" => Ok(Arc::new(crate::redis::RedisStore::open(location)?)),
            _ => Err(Error::missing_feature("redis")),
        },
        Some(("postgres" | "postgresql", _)) => cfg_select! {
            feature = "postgres" => Ok(Arc::new(crate::postgres::PostgresStore::open(location)?)),
            _ => Err(Error::missing_feature("postgres")),
        },
        Some((scheme, _)) if !is_start_of_path(scheme) => Err(no_back_end(scheme)),
        _ => Ok(Arc::new(SqliteStore::open(Path::new(location))?)),
    }
}

/// Like [`open`], with the Redis at `cache_url` as a cache in front of the store.
///
/// While the cache is unreachable, only erasures fail. If it rejects the URL's credentials, this
/// call fails. Needs the cargo feature `redis`.
#[cfg_attr(not(feature = "redis"), expect(unused_variables))]
pub fn open_cached(location: &str, cache_url: &str) -> Result<Arc<dyn Store>> {
    cfg_select! {
        feature = "redis" => Ok(Arc::new(crate::cache::CachedStore::new(open(location)?, cache_url)?)),
        _ => Err(Error::missing_feature("redis")),
    }
}

/// The options in a Redis URL's scheme.
#[cfg_attr(not(feature = "redis"), expect(dead_code))]
pub(crate) struct RedisScheme {
    pub tls: bool,
    pub cluster: bool,
}

impl RedisScheme {
    /// Returns `None` if the scheme is not Redis's or Valkey's.
    pub fn parse(scheme: &str) -> Option<Self> {
        let scheme = scheme.to_ascii_lowercase();
        let single = scheme.strip_suffix("+cluster");
        let tls = match single.unwrap_or(&scheme) {
            "redis" | "valkey" => false,
            "rediss" | "valkeys" => true,
            _ => return None,
        };
        Some(Self { tls, cluster: single.is_some() })
    }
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
