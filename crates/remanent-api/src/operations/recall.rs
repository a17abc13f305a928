//! The recall operation.

use http::Method;
use remanent::{HitKind, JsonObject, MessageId, Query, Recalled, Role, Time};
use schemars::JsonSchema;
use serde::Deserialize;

use super::route;
use crate::{Api, Operation, Result};

pub(super) fn rows() -> Vec<Operation> {
    vec![
        route(Method::POST, "/v1/recall", "recall")
            .json(recall, "Find what bears on a query, with a block for a prompt")
            .read_only(),
    ]
}

/// A question to one user's memory. Every filter that is given must hold.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Recall {
    /// Whose memory.
    user: String,
    /// The question, or any text to find related things for.
    query: String,
    /// How many hits at most. Default: 10.
    limit: Option<usize>,
    /// Only hits of these kinds.
    #[serde(default)]
    kinds: Vec<HitKind>,
    /// When it is asked, which "last week" is counted from. Default: `as_of`, or else the present.
    now: Option<Time>,
    /// Answers as of this moment, leaving out what was said later.
    as_of: Option<Time>,
    /// Has a cross-encoder read the best candidates. It is slower, and knows only English.
    #[serde(default)]
    deep: bool,
    /// Gives each hit its signals' shares of its score.
    #[serde(default)]
    explain: bool,
    /// Shows credentials as they are stored, in place of `[secret]`.
    #[serde(default)]
    reveal_secrets: bool,
    /// The most that the context may take of a prompt. Default: 1,500.
    max_tokens: Option<usize>,
    /// Leaves out hits of lower relevance.
    #[serde(default)]
    #[schemars(range(min = 0, max = 1))]
    min_relevance: f32,
    /// Only in this conversation.
    conversation: Option<String>,
    /// Only in one of these conversations.
    #[serde(default)]
    conversations: Vec<String>,
    /// Only this agent's.
    agent: Option<String>,
    /// Only one of these agents'.
    #[serde(default)]
    agents: Vec<String>,
    /// Only in this role.
    role: Option<Role>,
    /// Only in one of these roles.
    #[serde(default)]
    roles: Vec<Role>,
    /// Only what was said at this time or later.
    since: Option<Time>,
    /// Only what was said at this time or earlier.
    until: Option<Time>,
    /// Only what has each of these keys in its metadata, with an equal value.
    #[serde(default)]
    metadata: JsonObject,
    /// Messages to leave out, such as those that are in the prompt already.
    #[serde(default)]
    exclude: Vec<MessageId>,
}

fn recall(api: &Api, input: Recall) -> Result<Recalled> {
    let mut query = Query::new(input.user, input.query).deep(input.deep).explain(input.explain);
    query.limit = input.limit.unwrap_or(query.limit);
    query.max_tokens = input.max_tokens.unwrap_or(query.max_tokens);
    query.min_relevance = input.min_relevance;
    query.reveal_secrets = input.reveal_secrets;
    query.kinds = input.kinds;
    (query.now, query.as_of) = (input.now, input.as_of);
    query.conversations = input.conversations.into_iter().chain(input.conversation).collect();
    query.agents = input.agents.into_iter().chain(input.agent).collect();
    query.roles = input.roles.into_iter().chain(input.role).collect();
    (query.since, query.until) = (input.since, input.until);
    (query.metadata, query.exclude) = (input.metadata, input.exclude);
    Ok(api.memory.recall(&query)?)
}
