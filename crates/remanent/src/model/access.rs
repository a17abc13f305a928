//! A caller's access rights.

use std::sync::Arc;

use super::{Error, ErrorKind, Result};

/// A caller's rights: one tenant, perhaps only one of its users, and perhaps only to read.
#[derive(Clone)]
pub(crate) struct Access {
    pub tenant: Arc<str>,
    pub user: Option<Arc<str>>,
    pub read_only: bool,
}

impl Access {
    /// Read and write access to all of a tenant's users.
    pub fn to_tenant(tenant: &str) -> Self {
        Self { tenant: tenant.into(), user: None, read_only: false }
    }

    /// Returns true if the caller may see a record with this owner, or with none.
    pub fn can_access(&self, owner: Option<&str>) -> bool {
        self.user.is_none() || self.user.as_deref() == owner
    }

    /// The user that a filter names or, if it names none, the one that the caller is limited to.
    pub fn effective_user<'a>(&'a self, user: Option<&'a str>) -> Option<&'a str> {
        user.or(self.user.as_deref())
    }

    pub fn require_own(&self, owner: Option<&str>) -> Result<()> {
        require(self.can_access(owner), "access is limited to one user, and `user` is not them")
    }

    /// `action` completes "cannot …".
    pub fn require_whole_tenant(&self, action: &str) -> Result<()> {
        require(self.user.is_none(), format_args!("access limited to one user cannot {action}"))
    }

    /// For maintenance that changes the whole store.
    pub fn require_admin(&self, action: &str) -> Result<()> {
        self.require_whole_tenant(action).and(self.require_write())
    }

    pub fn require_write(&self) -> Result<()> {
        require(!self.read_only, "this key may only read")
    }
}

fn require(is_allowed: bool, refusal: impl ToString) -> Result<()> {
    if is_allowed { Ok(()) } else { Err(Error::new(ErrorKind::Forbidden, refusal)) }
}
