//! The handle that callers hold. Its methods live beside the work that they do.

mod health;
mod options;
mod schedule;

use std::ffi::OsStr;
use std::fmt;
use std::sync::Arc;

use remanent_store::Partition;

pub use self::health::Check;
pub use self::options::Options;
pub use self::schedule::Schedule;
use crate::model::{Error, ErrorKind, Limits, Result};
use crate::pipeline::Background;
use crate::storage::Engine;

/// The memories of any number of users, in one store.
///
/// It is cheap to clone, and clones share models and indexes. Any number of threads and processes
/// may use one store at once.
#[derive(Clone)]
pub struct Memory {
    pub(crate) engine: Arc<Engine>,
    pub(crate) tenant: Arc<str>,
    /// The one user whose data this handle may reach.
    pub(crate) only: Option<Arc<str>>,
    pub(crate) background: Option<Arc<Background>>,
}

impl Memory {
    /// The tenant that a store is opened as.
    pub const DEFAULT_TENANT: &str = "default";

    /// Opens the store at a file path or URL with the default [`Options`], creating it if need be.
    pub fn open(store: impl AsRef<OsStr>) -> Result<Self> {
        Options::new().open(store)
    }

    /// The same store as another tenant sees it. Tenants share nothing; the first is `default`.
    pub fn tenant(&self, tenant: &str) -> Result<Self> {
        self.require_whole_tenant("change tenant")?;
        self.check_id("tenant", tenant)?;
        Ok(Self { tenant: tenant.into(), ..self.clone() })
    }

    /// A handle that reaches nothing but one user's data.
    ///
    /// Naming anyone else fails with [`Forbidden`](ErrorKind::Forbidden), as does whatever belongs
    /// to the whole tenant. Lists hold only what is theirs, and other people's conversations and
    /// workflow states seem not to exist.
    pub fn only_user(&self, user: &str) -> Result<Self> {
        self.check_user(user)?;
        Ok(Self { only: Some(user.into()), ..self.clone() })
    }

    /// The tenant that it reaches.
    pub fn tenant_name(&self) -> &str {
        &self.tenant
    }

    /// The [one user](Self::only_user) that it is limited to, if any.
    pub fn sole_user(&self) -> Option<&str> {
        self.only.as_deref()
    }

    /// The largest input that it accepts.
    pub fn limits(&self) -> &Limits {
        &self.engine.options.limits
    }

    pub(crate) fn with_options(store: &OsStr, options: Options) -> Result<Self> {
        let engine = Arc::new(Engine::open(store, options)?);
        let background =
            engine.options.background.then(|| Background::start(&engine)).transpose()?;
        let (tenant, background) = (Self::DEFAULT_TENANT.into(), background.map(Arc::new));
        Ok(Self { engine, tenant, only: None, background })
    }

    /// Tells the background that there may be something to embed.
    pub(crate) fn wake(&self) {
        self.background.iter().for_each(|background| background.wake());
    }

    /// The only way from a user's id to their data. An empty id would name the tenant's own.
    pub(crate) fn partition(&self, user: &str) -> Result<Partition> {
        self.check_user(user)?;
        Ok(Partition::user(&self.tenant, user))
    }

    pub(crate) fn check_user(&self, user: &str) -> Result<()> {
        self.check_id("user", user)?;
        self.require_own(Some(user))
    }

    /// Whether this handle may see what has this owner, or none.
    pub(crate) fn reaches(&self, owner: Option<&str>) -> bool {
        self.only.is_none() || self.only.as_deref() == owner
    }

    pub(crate) fn require_own(&self, owner: Option<&str>) -> Result<()> {
        if self.reaches(owner) {
            return Ok(());
        }
        Err(Error::new(
            ErrorKind::Forbidden,
            "access is limited to one user, and `user` is not them",
        ))
    }

    /// `action` completes "cannot …".
    pub(crate) fn require_whole_tenant(&self, action: &str) -> Result<()> {
        if self.only.is_none() {
            return Ok(());
        }
        Err(Error::new(ErrorKind::Forbidden, format!("access limited to one user cannot {action}")))
    }

    /// The user that a filter names or, if it names none, the one that this handle is limited to.
    pub(crate) fn narrowed<'a>(&'a self, user: Option<&'a str>) -> Option<&'a str> {
        user.or(self.only.as_deref())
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
