//! A fact as it is read back.

use remanent_json::JsonObject;
use serde::{Deserialize, Serialize};

use super::{DateRange, MessageId, Time};

/// Something that is, or was, true about someone.
///
/// It has two time lines: when it held (`valid_from`, `valid_to`), and when the memory learned
/// that (`recorded_at`, `superseded_at`).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Fact {
    /// Unique within its user's memory, and kept through edits, export and import.
    pub id: String,
    /// Whose memory it is in.
    pub user: String,
    /// Whose life it tells of, and so who "I" is in its text: the speaker's name, or else the user.
    pub subject: String,
    /// What it says.
    pub text: String,
    /// Where it came from.
    pub kind: FactKind,
    /// The part of the profile that an insight covers.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attribute: Option<String>,
    /// Whether it still holds.
    pub status: FactStatus,
    /// When it was first said.
    pub valid_from: Time,
    /// When it stopped holding.
    pub valid_to: Option<Time>,
    /// When it was stored.
    pub recorded_at: Time,
    /// The id of the fact that took its place.
    pub superseded_by: Option<String>,
    /// When that was stored.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub superseded_at: Option<Time>,
    /// Why it is superseded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// When it lapses, if it has been given a time.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expires_at: Option<Time>,
    /// The agent that heard it.
    pub agent: Option<String>,
    /// The dates that it mentions.
    pub dates: Vec<DateRange>,
    /// The writer's own data, and an LLM's `keywords`.
    pub metadata: JsonObject,
    /// The messages that say it, oldest first.
    pub sources: Vec<MessageId>,
}

/// Where a [`Fact`] came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FactKind {
    /// Read from messages.
    Observation,
    /// Given to [`Memory::add_fact`](crate::Memory::add_fact).
    Manual,
    /// An entry of the profile, made from other facts.
    Insight,
}

/// Whether a [`Fact`] still holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum FactStatus {
    /// As far as is known, it does.
    Current,
    /// It is kept as history, and can be [restored](crate::Memory::restore_fact).
    Superseded,
}

/// Why a [`Fact`] is superseded.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// A later fact tells of a change.
    Changed,
    /// Another fact says all that it does.
    Contained,
    /// Its text was corrected, and this is the old wording.
    Edited,
    /// A caller named the fact that replaces it.
    Replaced,
    /// Its time ran out.
    Expired,
}

/// The time as of which facts are read.
#[derive(Clone, Copy)]
pub(crate) enum AsOf {
    /// Everything stored counts, even if it is dated ahead of this clock.
    Now(Time),
    /// What was said later is unknown.
    Past(Time),
}

impl AsOf {
    pub fn new(now: Time, as_of: Option<Time>) -> Self {
        as_of.map_or(Self::Now(now), Self::Past)
    }

    pub fn includes(self, said: Time) -> bool {
        matches!(self, Self::Now(_)) || self.has_passed(said)
    }

    pub fn has_passed(self, time: Time) -> bool {
        let (Self::Now(as_of) | Self::Past(as_of)) = self;
        time.unix_micros() <= as_of.unix_micros()
    }
}
