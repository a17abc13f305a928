//! What was said: writing, reading, deleting and forgetting messages.

mod delete;
mod echoes;
mod forget;
mod history;
mod list;
mod overview;
mod traces;
mod window;
mod write;

pub(crate) use delete::delete_by_id;
pub use forget::{Forget, Forgotten};
pub use history::HistoryQuery;
pub use list::{MessageQuery, Page};
pub use overview::{Transcript, User};
pub(crate) use window::read_summaries;
pub use window::{Turns, WindowQuery};
pub(crate) use write::{Written, dates_in};
