//! A message or a fact that was recalled.

use std::sync::Arc;

use super::blend::ScoredFact;
use super::facts::FoundFact;
use super::one_line;
use super::search::Candidate;
use crate::model::{AsOf, DateRange, RecordId, Role, Time};
use crate::storage::{FactKey, MessageKey, Position, StoredFact};

#[derive(Clone)]
pub(crate) enum Item {
    Message(Box<Candidate>),
    Fact(Box<ScoredFact>),
}

impl Item {
    /// A fact that is listed rather than found by a query.
    pub fn listed(key: FactKey, fact: Arc<StoredFact>, at: AsOf) -> Self {
        let (is_superseded, ended, additions) =
            (!fact.holds_at(at), fact.ended_at(at), Default::default());
        let found = FoundFact { is_superseded, ended, ..FoundFact::unranked(key, fact, 1.0) };
        Self::Fact(ScoredFact { found, additions }.into())
    }

    pub fn id(&self) -> RecordId {
        match self {
            Self::Message(it) => RecordId::message(&it.message.conversation, &it.message.id),
            Self::Fact(scored) => scored.found.fact.record_id(scored.found.key),
        }
    }

    pub fn score(&self) -> f32 {
        match self {
            Self::Message(candidate) => candidate.ranked.score,
            Self::Fact(scored) => scored.score(),
        }
    }

    pub fn relevance(&self) -> f32 {
        match self {
            Self::Message(candidate) => candidate.relevance(),
            Self::Fact(scored) => scored.found.relevance,
        }
    }

    pub fn fact(&self) -> Option<(FactKey, &StoredFact)> {
        match self {
            Self::Message(_) => None,
            Self::Fact(scored) => Some((scored.found.key, &scored.found.fact)),
        }
    }

    /// Returns true for an insight that quotes facts, and so adds nothing beside them.
    pub fn only_quotes_facts(&self) -> bool {
        self.fact().is_some_and(|(_, fact)| fact.is_quoting_insight())
    }

    pub fn is_superseded(&self) -> bool {
        match self {
            Self::Message(candidate) => candidate.superseded.is_some(),
            Self::Fact(scored) => scored.found.is_superseded,
        }
    }

    /// When what it says stopped being true, if it has.
    pub fn ended(&self) -> Option<Time> {
        match self {
            Self::Message(candidate) => candidate.superseded.map(|(_, end)| end),
            Self::Fact(scored) => scored.found.ended,
        }
    }

    /// Of a long message, only the passage that matches best.
    pub fn text(&self) -> &str {
        match self {
            Self::Message(it) => &it.message.text[it.passage.clone()],
            Self::Fact(scored) => &scored.found.fact.text,
        }
    }

    pub fn time(&self) -> Time {
        match self {
            Self::Message(candidate) => candidate.message.time,
            Self::Fact(scored) => scored.found.fact.valid_from,
        }
    }

    pub fn dates(&self) -> &[DateRange] {
        match self {
            Self::Message(candidate) => &candidate.message.dates,
            Self::Fact(scored) => &scored.found.fact.dates,
        }
    }

    /// Who "I" is in the text, unless that is the user.
    pub fn speaker(&self, user: &str) -> Option<&str> {
        let name = match self {
            Self::Message(it) if it.message.role != Role::User => {
                return Some(it.message.name.as_deref().unwrap_or(it.message.role.as_str()));
            }
            Self::Message(candidate) => candidate.message.subject(),
            Self::Fact(scored) => &scored.found.fact.subject,
        };
        Some(name).filter(|name| name.to_lowercase() != user.to_lowercase())
    }

    /// `name: ` for a line of output, or nothing if the speaker is the user.
    pub fn speaker_prefix(&self, user: &str) -> String {
        self.speaker(user).map_or(String::new(), |name| one_line(name) + ": ")
    }

    /// Sorts items in the order said, with a message before its facts.
    pub fn position(&self) -> (Position, Option<FactKey>) {
        match self {
            Self::Message(candidate) => {
                let key = MessageKey::from(candidate.ranked.key);
                ((key.unix_micros(), key.arrival(), 0), None)
            }
            Self::Fact(scored) => (scored.found.fact.first_position(), Some(scored.found.key)),
        }
    }
}
