//! Records and errors. Nothing here does I/O.

mod access;
mod conversation;
mod decode;
mod error;
mod fact;
mod limits;
mod message;
mod notice;
mod page;
mod progress;
mod record_id;
mod secrets;
mod setters;
mod step;
mod workflow_state;

pub(crate) use access::Access;
pub use conversation::Conversation;
pub use decode::decode_text;
pub(crate) use decode::{Decoder, check_start};
pub use error::{Error, ErrorKind, Result};
pub(crate) use fact::AsOf;
pub use fact::{Cause, Fact, FactKind, FactStatus};
pub use limits::Limits;
pub use message::{
    DEFAULT_CONVERSATION, DateRange, Day, InvalidRole, InvalidTime, Message, MessageId, NewMessage,
    Role, Time, message_size,
};
pub(crate) use message::{Sanitised, dates_in, dates_in_order, dates_like, fields, quoted, spans};
pub use notice::{Notice, NoticeKind, counted};
pub use page::Page;
pub(crate) use progress::Reporter;
pub use progress::{Progress, Stage};
pub use record_id::{RecordId, RecordKind};
pub use secrets::Secrets;
pub(crate) use setters::setters;
pub use step::Step;
pub use workflow_state::WorkflowState;
