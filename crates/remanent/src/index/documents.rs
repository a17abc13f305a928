//! Converts messages and facts to the search index's documents.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

use jiff::civil::Date;
use remanent_json::{JsonObject, canonical, text};
use remanent_search::cluster::Digests;
use remanent_search::{Days, Document, Label};

use crate::model::{Message, Role, Sanitised};
use crate::storage::{FactKey, MessageKey, StoredFact};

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
    pub fn text(self, field: &str, value: &str) -> Label {
        match self {
            Self::Local => LABELS.hash_one((field, value)),
            Self::Keyed(digests) => digests.of(field, value.as_bytes()),
        }
    }

    /// One label for each key and its value.
    pub fn entries(self, metadata: &JsonObject) -> impl Iterator<Item = Label> {
        text::members(metadata.text()).into_iter().map(move |(key, value)| {
            self.text("metadata", &text::array([text::quote(&key), canonical(value)]))
        })
    }

    pub fn kind(self, is_insight: bool) -> Label {
        self.text("kind", if is_insight { "insight" } else { "fact" })
    }

    pub fn message(self, message: &Message) -> Vec<Label> {
        let mut labels = vec![
            self.text("conversation", &message.conversation),
            self.text("role", message.role.as_str()),
        ];
        labels.extend(message.agent.iter().map(|agent| self.text("agent", agent)));
        labels.extend(self.entries(&message.metadata));
        labels
    }
}

fn day_number(date: Date) -> i32 {
    (date.duration_since(Date::constant(1970, 1, 1)).as_hours() / 24) as i32
}

pub(crate) fn days(from: Date, to: Date) -> Days {
    day_number(from)..=day_number(to)
}

pub(crate) fn document<'a>(
    key: MessageKey,
    message: &'a Sanitised,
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

/// `text` is the fact's, with its credentials masked.
pub(crate) fn fact_document<'a>(
    key: FactKey,
    fact: &'a StoredFact,
    text: &'a str,
    labeller: Labeller<'_>,
) -> Document<'a> {
    Document {
        key: key.0,
        conversation: fact_conversation(fact),
        from_assistant: false,
        speaker: Some(&fact.subject),
        day: day_number(fact.valid_from.date()),
        text,
        dates: fact.dates.iter().map(|range| days(range.from.0, range.to.0)).collect(),
        labels: vec![labeller.kind(fact.is_insight())],
    }
}
