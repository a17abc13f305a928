//! What was said: writing, listing and forgetting messages.

mod forget;
mod list;
mod write;

pub use forget::{Forget, Forgotten};
pub use list::{Listing, Page};
pub(crate) use write::{Written, dates_in};
