//! Finds out whether a user writes the day or the month first.
//!
//! It is read from their messages when a date needs it, which is rare. So nothing is stored that
//! would have to be migrated or erased.

use remanent_store::{KeyRange, Order, Partition, Store};
use remanent_text::{DateOrder, agreed_order};

use super::{Db, MESSAGES, decode_message};
use crate::model::{DateRange, Role};

/// How many of the user's latest messages are searched, and how many at a time.
const MAX_MESSAGES: usize = 10_000;
const PAGE: usize = 100;
/// The search ends after this many examples.
const ENOUGH: usize = 5;

impl Db {
    /// The order that the user's latest dates agree on, `new` ones included, or else the setting.
    pub fn date_order(&self, user: &Partition, new: &[DateRange]) -> Option<DateOrder> {
        let mut shown: Vec<_> = new.iter().filter_map(DateRange::order_shown).collect();
        let mut range = KeyRange::default();
        for _ in (0..MAX_MESSAGES).step_by(PAGE) {
            if shown.len() >= ENOUGH {
                break;
            }
            // If the store fails, the date is left out, and the caller's own call reports it.
            let page = self.scan(user, MESSAGES, &range, Order::Descending, PAGE).ok()?;
            let messages = page.iter().filter_map(|record| decode_message(user, record).ok());
            for message in messages.filter(|message| message.role == Role::User) {
                shown.extend(message.dates.iter().filter_map(DateRange::order_shown));
            }
            let Some(last) = page.last().filter(|_| page.len() == PAGE) else { break };
            range.end = Some(last.key.clone());
        }
        agreed_order(shown).or(self.default_date_order())
    }
}
