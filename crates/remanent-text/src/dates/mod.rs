//! Finds the days and periods that English and Chinese text mentions.
//!
//! [`tokens`] splits the text, and [`scan`] walks it once. The grammars in [`english`], [`chinese`]
//! and [`numeric`] turn tokens into an [`expr::Expr`], which [`resolve`] converts to days with the
//! arithmetic in [`calendar`].

mod calendar;
mod chinese;
mod cursor;
mod english;
mod expr;
mod numeric;
mod order;
mod resolve;
mod scan;
mod tense;
mod tokens;
mod weekdays;

use std::ops::Range;

use jiff::civil::Date;

pub use order::{DateOrder, agreed_order, order_shown, order_used};
use resolve::Purpose;

/// A day or period that a text mentions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DateMention {
    /// Its byte range in the text.
    pub span: Range<usize>,
    /// Its first day.
    pub from: Date,
    /// Its last day, inclusive.
    pub to: Date,
}

/// The dates that a message mentions, resolved against the day it was said (in the speaker's time
/// zone). They are in text order and their spans do not overlap. One that could well mean two
/// different days is left out.
///
/// ```
/// use jiff::civil::date;
///
/// let text = "We moved house last week.";
/// let found = remanent_text::dates(text, date(2024, 3, 1));
/// assert_eq!(&text[found[0].span.clone()], "last week");
/// assert_eq!((found[0].from, found[0].to), (date(2024, 2, 19), date(2024, 2, 25)));
/// ```
pub fn dates(text: &str, said: Date) -> Vec<DateMention> {
    dates_in_order(text, said, || None)
}

/// Like [`dates`]. It calls `order` if a date such as "03/04/2027" can be read in two ways, and the
/// text's other dates do not say which.
pub fn dates_in_order(
    text: &str,
    said: Date,
    order: impl FnOnce() -> Option<DateOrder>,
) -> Vec<DateMention> {
    scan::mentions(text, said, Purpose::Message, Box::new(order))
}

/// Like [`dates`], for a search query.
///
/// Where the wording leaves the year or week open ("in June", "on Friday", "三月"), the most recent
/// one that has begun is meant, unless the question is plainly about the future. Vague periods are
/// widened: "two months ago" gains half a month on either side, and "from May to July" includes all
/// of July.
pub fn query_dates(text: &str, now: Date) -> Vec<DateMention> {
    query_dates_in_order(text, now, || None)
}

/// Like [`query_dates`], with an `order` as for [`dates_in_order`].
pub fn query_dates_in_order(
    text: &str,
    now: Date,
    order: impl FnOnce() -> Option<DateOrder>,
) -> Vec<DateMention> {
    scan::mentions(text, now, Purpose::Query, Box::new(order))
}
