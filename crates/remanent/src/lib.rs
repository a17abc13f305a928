//! Memory for AI agents: keeps conversations and recalls the right parts in milliseconds.

mod formats;
mod limits;
mod message;

pub use formats::Problem;
pub use limits::Limits;
pub use message::{DateRange, Day, InvalidRole, InvalidTime, Message, NewMessage, Role, Time};
