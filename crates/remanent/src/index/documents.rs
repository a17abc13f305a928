//! Translates messages, facts and filters into the search index's terms.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use jiff::civil::Date;
use remanent_search::cluster::Digests;
use remanent_search::{Days, Document, Filter, Key, Label};
use remanent_store::{Partition, Store};
use remanent_text::{is_relative_date, query_dates};
use serde_json::{Value, json};

use crate::model::{Message, Result, Role, Time};
use crate::recall::{HitKind, Query, kind_of};
use crate::storage::{self, FactKey, MessageKey, StoredFact};

/// Every message is measured against each period, and a pasted log can name thousands.
const MAX_PERIODS: usize = 16;

/// Keyed at random, so that nobody can choose two values with the same label.
static LABELS: LazyLock<RandomState> = LazyLock::new(RandomState::new);

/// Makes the labels of one index.
#[derive(Clone, Copy)]
pub(crate) enum Labeller<'a> {
    /// For this process alone.
    Local,
    /// The same in every process, for a cluster.
    Keyed(&'a Digests),
}

impl Labeller<'_> {
    fn text(self, field: &str, value: &str) -> Label {
        match self {
            Self::Local => LABELS.hash_one((field, value)),
            Self::Keyed(digests) => digests.of(field, value.as_bytes()),
        }
    }

    fn entry(self, (key, value): (&String, &Value)) -> Label {
        if let Self::Local = self {
            return LABELS.hash_one(("metadata", key, value));
        }
        let mut entry = json!([key, value]);
        entry.sort_all_objects();
        self.text("metadata", &entry.to_string())
    }

    pub(crate) fn kind(self, kind: HitKind) -> Label {
        self.text("kind", if kind == HitKind::Insight { "insight" } else { "fact" })
    }

    fn message(self, message: &Message) -> Vec<Label> {
        let mut labels = vec![
            self.text("conversation", &message.conversation),
            self.text("role", message.role.as_str()),
        ];
        labels.extend(message.agent.iter().map(|agent| self.text("agent", agent)));
        labels.extend(message.metadata.iter().map(|entry| self.entry(entry)));
        labels
    }
}

fn day_number(date: Date) -> i32 {
    (date.duration_since(Date::constant(1970, 1, 1)).as_hours() / 24) as i32
}

fn days(from: Date, to: Date) -> Days {
    day_number(from)..=day_number(to)
}

/// A query without its relative dates, and the distinct periods that it names. The last periods are
/// kept, since a question follows its background.
pub(crate) fn subject_and_periods(query: &str, now: Time) -> (String, Vec<Days>) {
    let (mut subject, mut periods) = (query.to_owned(), Vec::new());
    for date in query_dates(query, now.date()).into_iter().rev() {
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

pub(crate) fn document<'a>(
    key: MessageKey,
    message: &'a Message,
    labeller: Labeller<'_>,
) -> Document<'a> {
    Document {
        key: key.number(),
        conversation: &message.conversation,
        from_assistant: message.role != Role::User,
        speaker: message.name.as_deref(),
        day: day_number(message.time.date()),
        text: &message.text,
        dates: message.dates.iter().map(|range| days(range.from.0, range.to.0)).collect(),
        labels: labeller.message(message),
    }
}

/// Facts from one conversation are each other's context. The others have none.
pub(crate) fn fact_conversation(fact: &StoredFact) -> &str {
    fact.sources.first().map_or(&fact.text, |source| &source.conversation)
}

pub(crate) fn fact_document<'a>(
    key: FactKey,
    fact: &'a StoredFact,
    labeller: Labeller<'_>,
) -> Document<'a> {
    Document {
        key: key.0,
        conversation: fact_conversation(fact),
        from_assistant: false,
        speaker: Some(&fact.subject),
        day: day_number(fact.valid_from.date()),
        text: &fact.text,
        dates: fact.dates.iter().map(|range| days(range.from.0, range.to.0)).collect(),
        labels: vec![labeller.kind(kind_of(fact))],
    }
}

pub(crate) fn filter(
    store: &dyn Store,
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
    labels.extend(query.metadata.iter().map(|entry| vec![labeller.entry(entry)]));

    let first = query.since.map(|since| MessageKey::new(since, 0).number());
    let last = query
        .until
        .iter()
        .chain(&query.as_of)
        .map(|&until| MessageKey::new(until, u64::MAX).number())
        .min();
    let excluded = query.exclude.iter().map(|message| (&message.conversation, &message.id));
    Ok(Filter {
        labels,
        keys: first.or(last).map(|_| first.unwrap_or(0)..=last.unwrap_or(Key::MAX)),
        excluded: storage::find_keys(store, user, excluded)?
            .into_iter()
            .map(MessageKey::number)
            .collect(),
    })
}

/// Whether a message still has the labels that it was found by: it may have been replaced since.
pub(crate) fn still_matches(filter: &Filter, message: &Message, labeller: Labeller<'_>) -> bool {
    filter.labels.is_empty() || {
        let labels = labeller.message(message);
        filter.labels.iter().all(|group| group.iter().any(|label| labels.contains(label)))
    }
}
