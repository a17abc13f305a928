//! What is true about a user now, what was true before, and who said so.

mod blank;
mod draft;
mod edit;
mod erase;
mod fact;
mod history;
mod ledger;
mod list;
mod profile;
mod reconcile;
mod succession;

pub(crate) use draft::{Draft, Keyed};
pub use edit::{FactEdit, NewFact};
pub(crate) use fact::Moment;
pub use fact::{Cause, Fact, FactKind, FactStatus};
pub(crate) use ledger::Ledger;
pub use list::FactQuery;
pub(crate) use reconcile::Depth;
