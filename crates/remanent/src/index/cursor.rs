//! Follows a user's change log, for anything that is derived from their records.

use std::collections::BTreeSet;

use remanent_store::{Change, Collection, Head, Partition, Store};

use crate::model::Result;
use crate::storage::{Db, is_indexed};

/// A position in one user's change log. The default is before everything.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cursor(pub Head);

/// What must be read to catch up from a [`Cursor`].
pub(crate) enum Update {
    /// Read these records again.
    Apply(ChangedKeys),
    /// Read everything again, after an erasure or because the log has been trimmed.
    Reload,
}

pub(crate) struct ChangedKeys(Vec<Change>);

impl Cursor {
    pub fn has_reached(self, head: Head) -> bool {
        self.0.epoch == head.epoch && self.0.version >= head.version
    }

    /// The update, and the position after it. Records that are read afterwards may be newer than
    /// that position. Their changes are then applied twice, which is harmless.
    pub fn next(self, db: &Db, user: &Partition) -> Result<(Update, Self)> {
        let changes = db.changes(user, self.0)?;
        let update = changes.keys.map_or(Update::Reload, |keys| Update::Apply(ChangedKeys(keys)));
        Ok((update, Self(changes.head)))
    }
}

impl Update {
    /// Returns true if no message, fact or vector has changed.
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Apply(keys) if !keys.0.iter().any(|key| is_indexed(&key.collection)))
    }
}

impl ChangedKeys {
    /// The keys that changed in any of these collections, in order and each once.
    pub fn of(&self, collections: &[Collection]) -> Vec<&[u8]> {
        let is_wanted =
            |change: &&Change| collections.iter().any(|it| it.name == change.collection);
        Vec::from_iter(BTreeSet::from_iter(self.0.iter().filter(is_wanted).map(|it| &*it.key)))
    }
}
