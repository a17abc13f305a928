//! Calendar days, and the spans of them that a message mentions.

use std::fmt;

use jiff::civil::Date;
use remanent_text::{DateOrder, agreed_order, order_shown, order_used};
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

impl DateRange {
    /// The order in which its day and month were read, if that mattered.
    pub(crate) fn order_used(&self) -> Option<DateOrder> {
        order_used(&self.text, [self.from.0, self.to.0])
    }

    /// The order of day and month, if its words can be read in only one.
    pub(crate) fn order_shown(&self) -> Option<DateOrder> {
        order_shown(&self.text, [self.from.0, self.to.0])
    }
}

/// The dates that `text` mentions, resolved relative to when it was `said`.
pub(crate) fn dates_in(text: &str, said: Time) -> Vec<DateRange> {
    dates_in_order(text, said, || None)
}

/// Like [`dates_in`], with day and month in the order that the `earlier` dates were read in.
pub(crate) fn dates_like(text: &str, said: Time, earlier: &[DateRange]) -> Vec<DateRange> {
    dates_in_order(text, said, || agreed_order(earlier.iter().filter_map(DateRange::order_used)))
}

/// Like [`dates_in`], calling `order` if a date such as "03/04/2027" needs it.
pub(crate) fn dates_in_order(
    text: &str,
    said: Time,
    order: impl FnOnce() -> Option<DateOrder>,
) -> Vec<DateRange> {
    let mentions = remanent_text::dates_in_order(text, said.date(), order).into_iter();
    mentions
        .map(|found| DateRange {
            text: text[found.span].into(),
            from: Day(found.from),
            to: Day(found.to),
        })
        .collect()
}
