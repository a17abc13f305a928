//! What is true about a user now, what was true before, and who said so.

mod draft;
mod edit;
mod erase;

mod list;
mod profile;
mod reconcile;
mod succession;

pub(crate) use draft::{Draft, Keyed};
pub use edit::{FactEdit, NewFact};

pub use list::FactQuery;
pub(crate) use reconcile::Depth;
