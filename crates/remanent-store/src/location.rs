//! Choosing a back end from the location that the user gave.

use std::io::ErrorKind;
use std::path::{self, Path};
use std::sync::Arc;

use crate::{Error, Result, SqliteStore, Store};

/// What to do when a location has no store.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfMissing {
    /// Make an empty one.
    Create,
    /// Fail with [`Error::Missing`], and write nothing.
    Fail,
}

/// Opens the store at `location`, creating it if need be.
///
/// A file path opens [SQLite](SqliteStore). A `redis://`, `rediss://`, `redis+cluster://` or
/// `rediss+cluster://` URL opens Redis or Valkey, and `postgres://` or `postgresql://` PostgreSQL.
/// Those two need the cargo features `redis` and `postgres`.
pub fn open(location: &str) -> Result<Arc<dyn Store>> {
    open_with(location, None, IfMissing::Create)
}

/// Like [`open`], with the Redis at `cache_url` as a cache in front of the store.
///
/// While the cache is unreachable, only erasures fail. If it rejects the URL's credentials, this
/// call fails. Needs the cargo feature `redis`.
pub fn open_cached(location: &str, cache_url: &str) -> Result<Arc<dyn Store>> {
    open_with(location, Some(cache_url), IfMissing::Create)
}

/// [`open`] or [`open_cached`], with a choice of whether to create the store.
pub fn open_with(
    location: &str,
    cache_url: Option<&str>,
    if_missing: IfMissing,
) -> Result<Arc<dyn Store>> {
    let store = open_back_end(location, if_missing)?;
    match cache_url {
        None => Ok(store),
        #[cfg(feature = "redis")]
        Some(url) => Ok(Arc::new(crate::cache::CachedStore::new(store, url)?)),
        #[cfg(not(feature = "redis"))]
        Some(_) => Err(Error::missing_feature("redis")),
    }
}

fn open_back_end(location: &str, if_missing: IfMissing) -> Result<Arc<dyn Store>> {
    match location.split_once("://") {
        Some((scheme, _)) if RedisScheme::parse(scheme).is_some() => cfg_select! {
            feature = "redis" => Ok(Arc::new(crate::redis::RedisStore::open(location, if_missing)?)),
            _ => Err(Error::missing_feature("redis")),
        },
        Some(("postgres" | "postgresql", _)) => cfg_select! {
            feature = "postgres" => {
                Ok(Arc::new(crate::postgres::PostgresStore::open(location, if_missing)?))
            }
            _ => Err(Error::missing_feature("postgres")),
        },
        Some((scheme, _)) if !is_start_of_path(scheme) => Err(no_back_end(scheme)),
        _ if if_missing == IfMissing::Fail && is_absent_or_empty(Path::new(location)) => {
            let path = path::absolute(location).unwrap_or_else(|_| location.into());
            Err(Error::Missing(path.display().to_string()))
        }
        _ => Ok(Arc::new(SqliteStore::open(Path::new(location))?)),
    }
}

/// Opening reports any other fault of the path.
fn is_absent_or_empty(path: &Path) -> bool {
    match path.metadata() {
        Ok(found) => found.is_file() && found.len() == 0,
        Err(error) => error.kind() == ErrorKind::NotFound,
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
