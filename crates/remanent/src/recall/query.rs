//! What to recall.

use remanent_json::JsonObject;
use serde_json::Value;

use super::HitKind;
use crate::model::{Message, MessageId, Role, Time, setters};

/// A question to one user's memory. Filters narrow what is returned; all of them must hold.
/// A fact passes a filter if one of its messages does, and an insight if all of its facts do.
///
/// ```
/// use remanent::{Query, Role};
///
/// let query = Query::new("ana", "What did I cook last week?").limit(5).role(Role::User).deep(true);
/// assert_eq!(query.limit, 5);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Query {
    /// Whose memory to search.
    pub user: String,
    /// The question, or any text to find related messages for.
    pub text: String,
    /// The maximum number of hits. Default: 10.
    pub limit: usize,
    /// Only hits of these kinds, if any are given.
    pub kinds: Vec<HitKind>,
    /// The reference time for dates such as "last week". Default: `as_of`, or else the present.
    pub now: Option<Time>,
    /// Answers as of this moment, leaving out whatever was said later, and with facts as they stood.
    pub as_of: Option<Time>,
    /// Reranks the best candidates with a cross-encoder. It is slower, and knows only English.
    pub deep: bool,
    /// Gives each hit its signals' shares of its score.
    pub explain: bool,
    /// Shows credentials as they are stored. They are still masked for every model.
    pub reveal_secrets: bool,
    /// The context block's budget, in tokens. Default: 1,500.
    pub max_tokens: usize,
    /// Leaves out hits of lower relevance. Default: 0.
    pub min_relevance: f32,
    /// Only messages in these conversations, if any are given.
    pub conversations: Vec<String>,
    /// Only messages of these agents, if any are given.
    pub agents: Vec<String>,
    /// Only messages in these roles, if any are given.
    pub roles: Vec<Role>,
    /// Only messages said at this time or later.
    pub since: Option<Time>,
    /// Only messages said at this time or earlier.
    pub until: Option<Time>,
    /// Only messages whose metadata has each of these keys with an equal value.
    pub metadata: JsonObject,
    /// Messages to leave out, such as those that are in the prompt already.
    pub exclude: Vec<MessageId>,
}

impl Query {
    /// Asks `text` of `user`'s memory, with every option at its default.
    pub fn new(user: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            user: user.into(),
            text: text.into(),
            limit: 10,
            kinds: Vec::new(),
            now: None,
            as_of: None,
            deep: false,
            explain: false,
            reveal_secrets: false,
            max_tokens: 1500,
            min_relevance: 0.0,
            conversations: Vec::new(),
            agents: Vec::new(),
            roles: Vec::new(),
            since: None,
            until: None,
            metadata: JsonObject::new(),
            exclude: Vec::new(),
        }
    }

    setters! {
        /// Sets how many hits to return at most.
        limit(limit: usize) { limit = limit }
        /// Sets when it is asked.
        now(now: Time) { now = Some(now) }
        /// Answers as of a past moment.
        as_of(as_of: Time) { as_of = Some(as_of) }
        /// Turns the cross-encoder on or off.
        deep(deep: bool) { deep = deep }
        /// Turns explanations on or off.
        explain(explain: bool) { explain = explain }
        /// Shows credentials, or masks them.
        reveal_secrets(reveal_secrets: bool) { reveal_secrets = reveal_secrets }
        /// Sets the context block's budget.
        max_tokens(max_tokens: usize) { max_tokens = max_tokens }
        /// Sets the lowest relevance to return.
        min_relevance(min_relevance: f32) { min_relevance = min_relevance }
        /// Leaves out what was said earlier.
        since(since: Time) { since = Some(since) }
        /// Leaves out what was said later.
        until(until: Time) { until = Some(until) }
        /// Adds a kind of hit to return.
        kind(kind: HitKind) { kinds.push(kind) }
        /// Adds a conversation to search in.
        conversation(conversation: impl Into<String>) { conversations.push(conversation.into()) }
        /// Adds an agent whose messages to search.
        agent(agent: impl Into<String>) { agents.push(agent.into()) }
        /// Adds a role whose messages to search.
        role(role: Role) { roles.push(role) }
        /// Requires a metadata entry.
        metadata(key: impl Into<String>, value: impl Into<Value>) { metadata.insert(key.into(), value.into()) }
        /// Leaves a message out.
        exclude(conversation: impl Into<String>, id: impl Into<String>) { exclude.push(MessageId::new(conversation, id)) }
    }

    pub(super) fn wants(&self, kind: HitKind) -> bool {
        self.kinds.is_empty() || self.kinds.contains(&kind)
    }

    pub(super) fn matches_agent(&self, agent: Option<&String>) -> bool {
        self.agents.is_empty() || agent.is_some_and(|agent| self.agents.contains(agent))
    }

    pub(super) fn matches_role(&self, role: Role) -> bool {
        self.roles.is_empty() || self.roles.contains(&role)
    }

    /// Returns true if a message may be quoted beside a later hit in its conversation.
    pub(super) fn allows_as_context(&self, message: &Message) -> bool {
        self.matches_role(message.role)
            && self.matches_agent(message.agent.as_ref())
            && self.matches_metadata(&message.metadata)
            && self.since.is_none_or(|since| since.unix_micros() <= message.time.unix_micros())
            && !self.exclude.contains(&MessageId::new(&message.conversation, &message.id))
    }

    pub(super) fn matches_metadata(&self, metadata: &JsonObject) -> bool {
        remanent_json::includes(metadata, &self.metadata)
    }

    /// Whether any filter could keep a fact out.
    pub(super) fn filters_facts(&self) -> bool {
        [self.as_of, self.since, self.until].iter().any(Option::is_some)
            || !(self.conversations.is_empty() && self.agents.is_empty() && self.exclude.is_empty())
    }
}
