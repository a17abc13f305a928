//! Partitions for a tenant's named file spaces and vector collections.

use crate::{Partition, Result, Store};

const NAMES_PER_PAGE: usize = 100;

/// A kind of thing that has a partition for each name. The partitions' names are stored format.
#[derive(Clone, Copy, Debug)]
pub enum Named {
    /// Spaces of files.
    Files,
    /// Collections of vectors.
    Vectors,
}

impl Named {
    /// Returns the partition for a name. It is under the empty tenant, so it cannot collide with a
    /// user's. The length prefix keeps tenants apart.
    pub fn partition(self, tenant: &str, name: &str) -> Partition {
        let kind = match self {
            Self::Files => "files",
            Self::Vectors => "vectors",
        };
        Partition::user("", &format!("{kind}:{}:{tenant}:{name}", tenant.len()))
    }

    /// Returns the tenant's names of this kind, in byte order.
    pub fn names(self, store: &dyn Store, tenant: &str) -> Result<Vec<String>> {
        let unnamed = self.partition(tenant, "");
        let name = |partition: &Partition| {
            let name = partition.user.strip_prefix(&unnamed.user)?;
            (partition.tenant == unnamed.tenant).then(|| name.to_owned())
        };
        let mut names: Vec<String> = Vec::new();
        loop {
            let after = self.partition(tenant, names.last().map_or("", String::as_str));
            let known = names.len();
            names.extend(store.partitions(Some(&after), NAMES_PER_PAGE)?.iter().map_while(name));
            if names.len() - known < NAMES_PER_PAGE {
                return Ok(names);
            }
        }
    }
}
