//! Calendar days, and the spans of them that a message mentions.

use std::fmt;

use jiff::civil::Date;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::model::Time;

/// A calendar day with no time zone, shown as `YYYY-MM-DD`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Day(pub(crate) Date);

/// Words in a message that refer to a date, and the days they meant when they were said.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct DateRange {
    /// The words, such as "last week".
    pub text: String,
    /// The first day, in the speaker's time zone.
    pub from: Day,
    /// The last day, inclusive.
    pub to: Day,
}

impl fmt::Display for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Day {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Day {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Day {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Day).map_err(de::Error::custom)
    }
}

/// The dates that `text` mentions, resolved relative to when it was `said`.
pub(crate) fn dates_in(text: &str, said: Time) -> Vec<DateRange> {
    let mentions = remanent_text::dates(text, said.date()).into_iter();
    mentions
        .map(|found| DateRange {
            text: text[found.span].into(),
            from: Day(found.from),
            to: Day(found.to),
        })
        .collect()
}
