//! The public facade. [`Memory`] holds a caller's access, and delegates to the layers below.

mod conversations;
mod facts;
mod files;
mod health;
mod messages;
mod options;
mod schedule;
mod state;
mod transfer;
mod work;

use std::ffi::OsStr;
use std::fmt;
use std::sync::Arc;

use remanent_store::Partition;

pub use self::health::Check;
pub use self::options::Options;
pub use self::schedule::Schedule;
use crate::compat::memoryscope::{Service, Workflows};
use crate::model::{Access, Limits, Result};
use crate::pipeline::{Background, Pipeline};
use crate::storage::Db;

/// The memories of any number of users, in one store.
///
/// It is cheap to clone, and clones share models and indexes. Any number of threads and processes
/// may use one store at once.
#[derive(Clone)]
pub struct Memory {
    pub(crate) pipeline: Pipeline,
    workflows: Arc<Workflows>,
    background: Option<Arc<Background>>,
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
        self.db().access.require_whole_tenant("change tenant")?;
        self.db().check_id("tenant", tenant)?;
        Ok(self.with_access(Access { tenant: tenant.into(), ..self.db().access.clone() }))
    }

    /// Returns a handle that can access only one user's data.
    ///
    /// Naming anyone else fails with [`Forbidden`](crate::ErrorKind::Forbidden), as does whatever
    /// belongs to the whole tenant. Lists hold only what is theirs, and other people's
    /// conversations and workflow states seem not to exist.
    pub fn only_user(&self, user: &str) -> Result<Self> {
        self.db().check_user(user)?;
        Ok(self.with_access(Access { user: Some(user.into()), ..self.db().access.clone() }))
    }

    /// Returns a handle whose deletions, and the expiries that it sets, keep or remove the facts
    /// that only the deleted messages supported. It overrides [`Config::keep_facts`](crate::Config::keep_facts).
    #[must_use]
    pub fn keep_facts(&self, keep: bool) -> Self {
        let mut this = self.clone();
        this.pipeline.keep_facts = Some(keep);
        this
    }

    /// The tenant that it can access.
    pub fn tenant_name(&self) -> &str {
        &self.db().access.tenant
    }

    /// The [one user](Self::only_user) that it is limited to, if any.
    pub fn sole_user(&self) -> Option<&str> {
        self.db().access.user.as_deref()
    }

    /// The largest input that it accepts.
    pub fn limits(&self) -> &Limits {
        self.db().limits()
    }

    pub(crate) fn new(
        pipeline: Pipeline,
        workflows: Arc<Workflows>,
        background: Option<Background>,
    ) -> Self {
        Self { pipeline, workflows, background: background.map(Arc::new) }
    }

    pub(crate) fn db(&self) -> &Db {
        &self.pipeline.db
    }

    pub(crate) fn with_access(&self, access: Access) -> Self {
        Self { pipeline: self.pipeline.with_db(self.db().with_access(access)), ..self.clone() }
    }

    /// The user's partition, without whatever has expired.
    fn live_partition(&self, user: &str) -> Result<Partition> {
        self.pipeline.conversations().live_partition(user, None)
    }

    fn service(&self) -> Service<'_> {
        Service { pipeline: &self.pipeline, workflows: &self.workflows }
    }

    /// Passes on the result of a write, and wakes the thread that embeds.
    fn then_wake<T>(&self, result: T) -> T {
        self.background.iter().for_each(|background| background.wake());
        result
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Memory").field("tenant", &self.tenant_name()).finish_non_exhaustive()
    }
}
