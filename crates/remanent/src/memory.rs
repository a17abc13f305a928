//! The handle that callers hold. Its methods live beside the work that they do.

use std::ffi::OsStr;
use std::fmt;
use std::sync::Arc;

use remanent_store::Partition;

use crate::engine::Engine;
use crate::work::Background;
use crate::{Error, Options, Result};

const DEFAULT_TENANT: &str = "default";

/// The memories of any number of users, in one store.
///
/// It is cheap to clone, and clones share models and indexes. Any number of threads and processes
/// may use one store at once.
#[derive(Clone)]
pub struct Memory {
    pub(crate) engine: Arc<Engine>,
    pub(crate) tenant: Arc<str>,
    pub(crate) background: Option<Arc<Background>>,
}

impl Memory {
    /// Opens the store at a file path or URL with the default [`Options`], creating it if need be.
    pub fn open(store: impl AsRef<OsStr>) -> Result<Self> {
        Options::new().open(store)
    }

    /// The same store as another tenant sees it. Tenants share nothing; the first is `default`.
    pub fn tenant(&self, tenant: &str) -> Result<Self> {
        self.check_id("tenant", tenant)?;
        Ok(Self { tenant: tenant.into(), ..self.clone() })
    }

    pub(crate) fn with_options(store: &OsStr, options: Options) -> Result<Self> {
        let engine = Arc::new(Engine::open(store, options)?);
        let background =
            engine.options.background.then(|| Background::start(&engine)).transpose()?;
        Ok(Self { engine, tenant: DEFAULT_TENANT.into(), background: background.map(Arc::new) })
    }

    /// Tells the background that there may be something to embed.
    pub(crate) fn wake(&self) {
        self.background.iter().for_each(|background| background.wake());
    }

    /// The only way from a user's id to their data. An empty id would name the tenant's own.
    pub(crate) fn partition(&self, user: &str) -> Result<Partition> {
        self.check_id("user", user)?;
        Ok(Partition::user(&self.tenant, user))
    }

    pub(crate) fn check_id(&self, field: &str, value: &str) -> Result<()> {
        self.engine.options.limits.check_id(field, value).map_err(Error::invalid)
    }

    pub(crate) fn check_page_size(&self, limit: usize) -> Result<()> {
        let most = self.engine.options.limits.page_size;
        if (1..=most).contains(&limit) {
            return Ok(());
        }
        Err(Error::invalid(format!("`limit` is {limit}, and must be from 1 to {most} (page_size)")))
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Memory").field("tenant", &self.tenant).finish_non_exhaustive()
    }
}
