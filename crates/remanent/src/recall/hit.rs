//! What a recall returns.

use std::collections::BTreeMap;

use remanent_json::JsonObject;
use remanent_search::{Ranked, RankingProfile, Signal};
use serde::{Deserialize, Serialize};

use super::Item;
use super::blend::ScoredFact;
use super::facts::{FactView, kind_of};
use super::search::Candidate;
use crate::model::{DateRange, MessageId, Notice, RecordId, Role, Time};

/// The answer to a [`Query`](crate::Query).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Recalled {
    /// Best first. They are the best there is, which may not be good: see [`Hit::relevance`].
    pub hits: Vec<Hit>,
    /// The relevant hits as a dated block for a prompt. Empty when none is relevant.
    pub context: String,
    /// What the block holds. Store it with the reply, as `exposed_to`.
    pub included: Vec<RecordId>,
    /// Why the answer may be poorer than it could be.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
}

/// What kind of thing a [`Hit`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HitKind {
    /// Something that was said.
    Message,
    /// An observation or a manual fact.
    Fact,
    /// An entry of the profile.
    Insight,
}

/// Something that was recalled.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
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
    /// Who spoke, or a fact's subject.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// When it was first said.
    pub time: Time,
    /// All of its text, with credentials masked and without any context block that it repeats.
    pub text: String,
    /// The part of a long text that best matches the query.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<String>,
    /// The agent that took part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// The writer's own data.
    pub metadata: JsonObject,
    /// The dates that the text mentions.
    pub dates: Vec<DateRange>,
    /// The messages that a fact comes from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<MessageId>,
    /// Whether what it says has been overtaken.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub superseded: bool,
    /// Orders the hits of one query, and means nothing beyond that.
    pub score: f32,
    /// From 0 to 1, and comparable between queries. From [`Hit::RELEVANT`] it enters the context.
    pub relevance: f32,
    /// Each signal's share of the score, on request. The signals may differ between releases.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explain: Option<BTreeMap<String, f32>>,
}

impl Hit {
    /// The relevance from which a hit is worth showing to a model.
    pub const RELEVANT: f32 = remanent_search::RELEVANT;

    pub(super) fn new(item: Item, view: &FactView<'_>, profile: RankingProfile) -> Self {
        match item {
            Item::Message(candidate) => Self::of_message(*candidate, view, profile),
            Item::Fact(scored) => Self::of_fact(&scored, view),
        }
    }

    fn of_message(candidate: Candidate, view: &FactView<'_>, profile: RankingProfile) -> Self {
        let relevance = candidate.relevance();
        let Candidate { ranked, message, passage, superseded } = candidate;
        let mut message = message.into_message();
        view.secrets().mask_object(&mut message.metadata);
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
            sources: Vec::new(),
            superseded: superseded.is_some(),
            score: ranked.score,
            relevance,
            explain: view.query.explain.then(|| without_zeros(shares(&ranked, profile))),
        }
    }

    fn of_fact(scored: &ScoredFact, view: &FactView<'_>) -> Self {
        let (found, fact) = (&scored.found, view.to_fact(&scored.found));
        let ranked = found.ranked.iter().flat_map(|(ranked, profile)| shares(ranked, *profile));
        let shares = ranked.chain(scored.additions.by_name());
        Self {
            kind: kind_of(&found.fact),
            id: fact.id,
            conversation: None,
            role: None,
            name: Some(fact.subject),
            time: fact.valid_from,
            text: fact.text,
            excerpt: None,
            agent: fact.agent,
            metadata: fact.metadata,
            dates: fact.dates,
            sources: fact.sources,
            superseded: found.is_superseded,
            score: scored.score(),
            relevance: found.relevance,
            explain: view.query.explain.then(|| without_zeros(shares)),
        }
    }
}

type Share = (&'static str, f32);

fn shares(ranked: &Ranked, profile: RankingProfile) -> impl Iterator<Item = Share> {
    let products =
        ranked.signals.iter().zip(profile.weights()).map(|(value, weight)| value * weight);
    Signal::ALL.map(Signal::name).into_iter().zip(products)
}

fn without_zeros(shares: impl Iterator<Item = Share>) -> BTreeMap<String, f32> {
    shares.filter(|&(_, share)| share != 0.0).map(|(name, share)| (name.into(), share)).collect()
}
