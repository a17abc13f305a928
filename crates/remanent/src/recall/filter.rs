//! Converts a query's dates and filters for the search index.

use remanent_search::{Days, Filter, Key, Label};
use remanent_store::Partition;
use remanent_text::{DateOrder, is_relative_date, query_dates_in_order};

use super::Query;
use crate::index::{Labeller, days};
use crate::model::{Message, Result, Time};
use crate::storage::{Db, MessageKey};

/// Every message is measured against each period, and a pasted log can name thousands.
const MAX_PERIODS: usize = 16;

/// A query without its relative dates, and the distinct periods that it names. The last periods are
/// kept, since a question follows its background.
pub(super) fn subject_and_periods(
    query: &str,
    now: Time,
    order: impl FnOnce() -> Option<DateOrder>,
) -> (String, Vec<Days>) {
    let (mut subject, mut periods) = (query.to_owned(), Vec::new());
    for date in query_dates_in_order(query, now.date(), order).into_iter().rev() {
        let period = days(date.from, date.to);
        if periods.len() < MAX_PERIODS && !periods.contains(&period) {
            periods.push(period);
        }
        if subject.get(date.span.clone()).is_some_and(is_relative_date) {
            subject.replace_range(date.span, "");
        }
    }
    // Someone who searches for just "tomorrow" is looking for the word.
    (if subject.contains(char::is_alphanumeric) { subject } else { query.to_owned() }, periods)
}

pub(super) fn filter(
    db: &Db,
    user: &Partition,
    query: &Query,
    labeller: Labeller<'_>,
) -> Result<Filter> {
    let mut labels: Vec<Vec<Label>> = vec![
        query.conversations.iter().map(|it| labeller.text("conversation", it)).collect(),
        query.agents.iter().map(|agent| labeller.text("agent", agent)).collect(),
        query.roles.iter().map(|role| labeller.text("role", role.as_str())).collect(),
    ];
    labels.retain(|group| !group.is_empty());
    labels.extend(labeller.entries(&query.metadata).map(|label| vec![label]));

    let first = query.since.map(|since| MessageKey::new(since, 0).number());
    let ends = query.until.iter().chain(&query.as_of);
    let last = ends.map(|&end| MessageKey::new(end, u64::MAX).number()).min();
    let excluded = query.exclude.iter().map(|message| (&message.conversation, &message.id));
    Ok(Filter {
        labels,
        keys: first.or(last).map(|_| first.unwrap_or(0)..=last.unwrap_or(Key::MAX)),
        excluded: db.find_keys(user, excluded)?.into_iter().map(MessageKey::number).collect(),
    })
}

/// Whether a message still has the labels that it was found by: it may have been replaced since.
pub(super) fn still_matches(filter: &Filter, message: &Message, labeller: Labeller<'_>) -> bool {
    filter.labels.is_empty() || {
        let labels = labeller.message(message);
        filter.labels.iter().all(|group| group.iter().any(|label| labels.contains(label)))
    }
}
