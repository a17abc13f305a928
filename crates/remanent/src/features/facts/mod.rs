//! A user's facts, with their history and sources.

mod edit;
mod erase;
mod list;
mod profile;
mod reconcile;
mod replay;
mod reread;
mod supersession;
mod transaction;
mod unmasked;

use remanent_store::Batch;

pub use edit::{FactEdit, NewFact};
pub(crate) use erase::Edited;
pub use list::FactQuery;
pub(crate) use reconcile::Depth;
pub(crate) use reread::Reread;
pub(crate) use transaction::{FactTransaction, KeyedFact};

use crate::index::Indexes;
use crate::inference::Models;
use crate::storage::{DUE, Db};

/// The operations on one caller's facts.
#[derive(Clone, Copy)]
pub(crate) struct Facts<'a> {
    pub db: &'a Db,
    pub models: &'a Models,
    pub indexes: &'a Indexes,
    /// The background tasks that run after a user's facts have changed.
    pub dependents: &'a [String],
}

impl Facts<'_> {
    /// Queues the batch's user for each dependent task but the one that is `running`.
    pub fn queue_dependents(&self, batch: &mut Batch, running: Option<&str>) {
        let others = self.dependents.iter().filter(|name| Some(name.as_str()) != running);
        others.for_each(|name| batch.put(DUE, &**name, []));
    }
}
