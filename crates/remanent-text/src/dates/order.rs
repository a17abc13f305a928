//! Whether the day or the month comes first in "03/04/2027".

use jiff::civil::Date;
use serde::Deserialize;

use super::tokens::{Kind, Token, tokenize};

/// The order of the day and the month in a date of digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
pub enum DateOrder {
    /// `dmy`: 03/04/2027 is 3 April.
    #[serde(rename = "dmy")]
    DayFirst,
    /// `mdy`: 03/04/2027 is 4 March.
    #[serde(rename = "mdy")]
    MonthFirst,
}

/// The order in which a mention's `words` were read to give these `days`, if it mattered.
pub fn order_used(words: &str, days: [Date; 2]) -> Option<DateOrder> {
    order_of(words, days, |_| true)
}

/// Like [`order_used`], if the words allow no other: "25/03/2027".
pub fn order_shown(words: &str, days: [Date; 2]) -> Option<DateOrder> {
    order_of(words, days, |day| day > 12)
}

/// The order that all of `orders` agree on, if there are any.
pub fn agreed_order(orders: impl IntoIterator<Item = DateOrder>) -> Option<DateOrder> {
    let mut orders = orders.into_iter();
    orders.next().filter(|&first| orders.all(|order| order == first))
}

fn order_of(words: &str, days: [Date; 2], counts: fn(i32) -> bool) -> Option<DateOrder> {
    if !words.contains(char::is_numeric) {
        return None;
    }
    let lowered = words.to_ascii_lowercase();
    let tokens = tokenize(words, &lowered);
    let token = |at: usize| tokens.get(at).unwrap_or(&Token::EDGE);
    let short = |at| match token(at).kind {
        Kind::Number { value, digits: ..=2 } => Some(value),
        _ => None,
    };
    (0..tokens.len()).find_map(|at| {
        let (a, mark, b) = (short(at)?, token(at + 1), short(at + 2)?);
        // "8-22" alone is a range of days, and "2027/03/04" has the same order everywhere.
        let is_joined = mark.is("/") || (mark.is("-|.") && token(at + 3).text == mark.text);
        let follows_year = token(at.wrapping_sub(1)).text == mark.text;
        let reads_as = |day: i32, month: i32| {
            let is_it = |date: &Date| (date.day().into(), date.month().into()) == (day, month);
            is_joined && !follows_year && day != month && counts(day) && days.iter().any(is_it)
        };
        let day_first = reads_as(a, b).then_some(DateOrder::DayFirst);
        day_first.or(reads_as(b, a).then_some(DateOrder::MonthFirst))
    })
}
