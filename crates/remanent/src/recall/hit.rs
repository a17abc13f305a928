//! What a recall returns.

use std::collections::BTreeMap;

use remanent_search::{Setting, Signal};
use serde::Serialize;
use serde_json::{Map, Value};

use super::search::Candidate;
use crate::{DateRange, Notice, Role, Time};

/// The answer to a [`Query`](crate::Query).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Recalled {
    /// Best first. They are the best there is, which may not be good: see [`Hit::relevance`].
    pub hits: Vec<Hit>,
    /// The relevant hits as a dated block for a prompt. Empty when none is relevant.
    pub context: String,
    /// Why the answer may be poorer than it could be.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
}

/// What kind of thing a [`Hit`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HitKind {
    /// Something that was said.
    Message,
}

/// Something that was recalled.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Hit {
    /// What it is.
    pub kind: HitKind,
    /// Its id.
    pub id: String,
    /// A message's conversation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub conversation: Option<String>,
    /// A message's role.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    /// Who spoke.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// When it was said.
    pub time: Time,
    /// All of its text.
    pub text: String,
    /// The part of a long text that best matches the query.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<String>,
    /// The agent that took part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// The writer's own data.
    pub metadata: Map<String, Value>,
    /// The dates that the text mentions.
    pub dates: Vec<DateRange>,
    /// Orders the hits of one query, and means nothing beyond that.
    pub score: f32,
    /// From 0 to 1, and comparable between queries. From [`Hit::RELEVANT`] it enters the context.
    pub relevance: f32,
    /// Each signal's share of the score, on request. The signals may differ between releases.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explain: Option<BTreeMap<&'static str, f32>>,
}

impl Hit {
    /// The relevance from which a hit is worth showing to a model.
    pub const RELEVANT: f32 = remanent_search::RELEVANT;

    pub(super) fn new(candidate: Candidate, explain: Option<Setting>) -> Self {
        let explain = explain.map(|setting| {
            let products = candidate
                .ranked
                .signals
                .iter()
                .zip(setting.weights())
                .map(|(value, weight)| value * weight);
            let shares = Signal::ALL.map(Signal::name).into_iter().zip(products);
            shares.filter(|&(_, share)| share != 0.0).collect()
        });
        let (score, relevance) = (candidate.ranked.score, candidate.relevance());
        let Candidate { message, passage, .. } = candidate;
        Self {
            kind: HitKind::Message,
            id: message.id,
            conversation: Some(message.conversation),
            role: Some(message.role),
            name: message.name,
            time: message.time,
            excerpt: (passage.len() < message.text.len())
                .then(|| message.text[passage].trim().to_owned()),
            text: message.text,
            agent: message.agent,
            metadata: message.metadata,
            dates: message.dates,
            score,
            relevance,
            explain,
        }
    }
}
