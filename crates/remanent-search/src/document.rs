//! The input of indexing.

use std::ops::RangeInclusive;

/// Identifies a message. Keys sort in the order in which messages were said.
pub type Key = u128;

/// Inclusive days, counted from 1970-01-01.
pub type Days = RangeInclusive<i32>;

/// A digest of something that a search can filter on, such as a role or a metadata entry.
pub type Label = u64;

/// What the index needs to know about a message.
#[derive(Clone, Debug, Default)]
pub struct Document<'a> {
    /// Its unique key, which also orders it in time.
    pub key: Key,
    /// The conversation that it belongs to.
    pub conversation: &'a str,
    /// True for what a program said: the assistant, a tool or a system prompt.
    pub from_assistant: bool,
    /// Who spoke, if known.
    pub speaker: Option<&'a str>,
    /// The day on which it was said, in the speaker's zone.
    pub day: i32,
    /// What was said.
    pub text: &'a str,
    /// The days that it mentions.
    pub dates: Vec<Days>,
    /// What filters can select it by.
    pub labels: Vec<Label>,
}

impl Document<'_> {
    /// False for a message with no text, such as a bare tool call. It is not indexed, so that the
    /// messages around it stay neighbours.
    pub fn is_searchable(&self) -> bool {
        !self.text.trim().is_empty()
    }

    /// The first and last of all the days that it mentions.
    pub(crate) fn mentioned(&self) -> Option<(i32, i32)> {
        let ends = self.dates.iter().map(|days| (*days.start(), *days.end()));
        ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
    }
}
