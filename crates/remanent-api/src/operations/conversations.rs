//! Conversations' records, and their steps.

use http::Method;
use remanent::{
    Conversation, ConversationOrder, ConversationQuery, JsonObject, Page, Step, StepQuery, Time,
    internal,
};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Count, List, Nothing, default_limit, route};
use crate::input::given;
use crate::{Api, Error, Operation, Result};

pub(super) fn rows() -> Vec<Operation> {
    vec![
        route(Method::POST, "/v1/conversations", "create_conversation")
            .json(create, "Create a conversation, unless its id is taken"),
        route(Method::GET, "/v1/conversations", "list_conversations")
            .json(list, "List the conversations that were created"),
        route(Method::GET, "/v1/conversations/count", "count_conversations")
            .json(count, "Count them"),
        route(Method::GET, "/v1/conversation", "get_conversation")
            .json(get, "Read a conversation's record"),
        route(Method::PATCH, "/v1/conversation", "update_conversation")
            .json(update, "Set some of its fields, and refresh `updated_at`"),
        route(Method::DELETE, "/v1/conversation", "delete_conversation")
            .json(delete, "Delete it with its messages and steps, and those messages' facts"),
        route(Method::POST, "/v1/steps", "save_steps")
            .json(save_steps, "Store an agent's steps, replacing those with their ids"),
        route(Method::GET, "/v1/steps", "list_steps")
            .json(steps, "Read a conversation's steps, by index"),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CreateConversation {
    /// Unique in the tenant.
    id: String,
    /// Whose it is.
    user: String,
    /// What it is held with, such as an agent's id.
    #[serde(default)]
    resource: String,
    #[serde(default)]
    title: String,
    /// Your own data.
    #[serde(default)]
    metadata: JsonObject,
    /// When it is deleted by itself.
    expires_at: Option<Time>,
    /// Leave its facts when it expires or is deleted. Default: the setting, which is off.
    keep_facts: Option<bool>,
}

fn create(api: &Api, input: CreateConversation) -> Result<Conversation> {
    let mut new =
        Conversation::new(input.id, input.user).resource(input.resource).title(input.title);
    (new.metadata, new.expires_at) = (input.metadata, input.expires_at);
    new.keep_facts = input.keep_facts;
    Ok(api.memory.create_conversation(new)?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ListConversations {
    /// Only those that this user owns.
    user: Option<String>,
    /// Only those with this resource.
    resource: Option<String>,
    /// Default: `updated_at`.
    order: Option<ConversationOrder>,
    /// Smallest first.
    #[serde(default)]
    ascending: bool,
    /// How many the first page passes over.
    #[serde(default)]
    offset: usize,
    /// The size of the page.
    #[serde(default = "default_limit")]
    limit: usize,
    /// The `next` of the page before.
    cursor: Option<String>,
}

fn list(api: &Api, input: ListConversations) -> Result<Page<Conversation>> {
    internal::check_page_size(&api.memory, input.limit)?;
    let mut query = filter(input.user, input.resource).order(input.order.unwrap_or_default());
    (query.offset, query.limit, query.cursor) = (input.offset, Some(input.limit), input.cursor);
    Ok(api.memory.conversation_page(&query.ascending(input.ascending))?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CountConversations {
    /// Only those that this user owns.
    user: Option<String>,
    /// Only those with this resource.
    resource: Option<String>,
}

fn count(api: &Api, input: CountConversations) -> Result<Count> {
    Ok(Count { count: api.memory.count_conversations(&filter(input.user, input.resource))? })
}

fn filter(user: Option<String>, resource: Option<String>) -> ConversationQuery {
    let mut query = ConversationQuery::new();
    (query.user, query.resource) = (user, resource);
    query
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OneConversation {
    /// The conversation's id.
    id: String,
}

fn get(api: &Api, input: OneConversation) -> Result<Conversation> {
    api.memory.conversation(&input.id)?.ok_or_else(|| Error::not_found("conversation with this id"))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DeleteConversation {
    /// The conversation's id.
    id: String,
    /// Leave the facts that only its messages supported. Default: the conversation's, or the setting.
    keep_facts: Option<bool>,
}

fn delete(api: &Api, input: DeleteConversation) -> Result<Nothing> {
    Ok(api.keeping_facts(input.keep_facts).delete_conversation(&input.id).map(|()| Nothing {})?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct UpdateConversation {
    /// The conversation's id.
    id: String,
    /// A new owner. The messages stay with those who wrote them.
    user: Option<String>,
    resource: Option<String>,
    title: Option<String>,
    /// In place of the old, and so of its working memory.
    metadata: Option<JsonObject>,
    /// A new expiry, or null for none.
    #[serde(default, deserialize_with = "given")]
    expires_at: Option<Option<Time>>,
    /// Leave its facts when it expires or is deleted.
    keep_facts: Option<bool>,
}

fn update(api: &Api, input: UpdateConversation) -> Result<Conversation> {
    Ok(api.memory.update_conversation(&input.id, |conversation| {
        set(&mut conversation.user, &input.user);
        set(&mut conversation.resource, &input.resource);
        set(&mut conversation.title, &input.title);
        set(&mut conversation.metadata, &input.metadata);
        set(&mut conversation.expires_at, &input.expires_at);
        conversation.keep_facts = input.keep_facts.or(conversation.keep_facts);
    })?)
}

pub(super) fn set<T: Clone>(field: &mut T, given: &Option<T>) {
    given.iter().for_each(|value| field.clone_from(value));
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SaveSteps {
    #[schemars(with = "Vec<Step>")]
    steps: Vec<StrictStep>,
}

/// Rejects unknown fields, which [`Step`] allows because it also reads stored records.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StrictStep {
    user: String,
    conversation: String,
    id: String,
    operation: Option<String>,
    #[serde(default)]
    index: u64,
    #[serde(default)]
    data: JsonObject,
}

impl From<StrictStep> for Step {
    fn from(given: StrictStep) -> Self {
        let mut step = Self::new(given.user, given.conversation, given.id);
        (step.operation, step.index, step.data) = (given.operation, given.index, given.data);
        step
    }
}

fn save_steps(api: &Api, input: SaveSteps) -> Result<Nothing> {
    Ok(api.memory.save_steps(input.steps.into_iter().map(Step::from)).map(|()| Nothing {})?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ListSteps {
    /// Whose memory.
    user: String,
    /// The conversation's id.
    conversation: String,
    /// Only those of this run of the agent.
    operation: Option<String>,
    /// Only the last so many. Default: all.
    last: Option<usize>,
}

fn steps(api: &Api, input: ListSteps) -> Result<List<Step>> {
    let mut query = StepQuery::new(input.user, input.conversation);
    (query.operation, query.last) = (input.operation, input.last);
    Ok(List { items: api.memory.steps(&query)? })
}
