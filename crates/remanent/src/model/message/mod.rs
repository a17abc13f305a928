//! The message record: as it is written ([`NewMessage`]) and as it is read back ([`Message`]).

mod day;
pub(crate) mod fields;
mod from_json;
mod id;
mod new;
mod parse_time;
mod role;
mod sanitised;
#[cfg(feature = "schema")]
mod schema;
mod stored;
mod time;

use std::ops::Range;

use remanent_json::{JsonArray, JsonObject};

pub use day::{DateRange, Day};
pub(crate) use day::{dates_in, dates_in_order, dates_like};
pub use id::MessageId;
pub use new::NewMessage;
pub use role::{InvalidRole, Role};
pub(crate) use sanitised::Sanitised;
pub use stored::Message;
pub use time::{InvalidTime, Time};

/// The conversation of a message that names none.
pub const DEFAULT_CONVERSATION: &str = "default";

/// The size in bytes of a message with these fields, as `message_bytes` counts it.
pub fn message_size(text: &str, parts: Option<&JsonArray>, metadata: &JsonObject) -> usize {
    let parts = parts.filter(|parts| !parts.is_empty()).map_or(0, |parts| parts.text().len());
    text.len() + parts + if metadata.is_empty() { 0 } else { metadata.text().len() }
}

/// The byte range of each piece in the text that the pieces make up.
pub(crate) fn spans<'a>(
    pieces: impl IntoIterator<Item = &'a str>,
) -> impl Iterator<Item = Range<usize>> {
    pieces.into_iter().scan(0, |end, piece| {
        *end += piece.len();
        Some(*end - piece.len()..*end)
    })
}

/// Quotes a value for an error message, shortened so that a huge one cannot flood a log.
pub(crate) fn quoted(value: &str) -> String {
    match value.char_indices().nth(60) {
        Some((end, _)) => format!("{:?}…", &value[..end]),
        None => format!("{value:?}"),
    }
}
