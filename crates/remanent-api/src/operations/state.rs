//! Working memory, and the state of an application's own workflows.

use http::Method;
use remanent::{JsonObject, Page, Scope, Time, WorkflowQuery, WorkflowState, internal};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::conversations::set;
use super::{Deleted, Nothing, default_limit, route};
use crate::input::given;
use crate::{Api, Error, Operation, Result};

pub(super) fn rows() -> Vec<Operation> {
    vec![
        route(Method::GET, "/v1/working-memory", "get_working_memory")
            .json(get_working_memory, "Read a user's or a conversation's working memory"),
        route(Method::PUT, "/v1/working-memory", "set_working_memory")
            .json(set_working_memory, "Replace it"),
        route(Method::DELETE, "/v1/working-memory", "delete_working_memory")
            .json(delete_working_memory, "Remove it, if there is one"),
        route(Method::GET, "/v1/workflow-state", "get_workflow_state")
            .json(get, "Read the state of a workflow's run"),
        route(Method::PUT, "/v1/workflow-state", "set_workflow_state")
            .json(replace, "Create it or replace it whole"),
        route(Method::PATCH, "/v1/workflow-state", "update_workflow_state")
            .json(update, "Change it atomically, and refresh `updated_at`"),
        route(Method::DELETE, "/v1/workflow-state", "delete_workflow_state")
            .json(delete, "Delete it, if there is one"),
        route(Method::POST, "/v1/workflow-states/query", "query_workflow_states")
            .json(query, "List runs, the last created first")
            .read_only(),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OneWorkingMemory {
    /// For a user's. Give this or `conversation`.
    user: Option<String>,
    /// For a conversation's.
    conversation: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SetWorkingMemory {
    /// For a user's. Give this or `conversation`.
    user: Option<String>,
    /// For that of a conversation that was created.
    conversation: Option<String>,
    content: String,
    /// Write only if it still has this text or, for null, does not exist.
    #[serde(default, deserialize_with = "given")]
    expected: Option<Option<String>>,
}

#[derive(Serialize, JsonSchema)]
struct WorkingMemory {
    /// Null if there is none.
    content: Option<String>,
}

fn scope<'a>(user: &'a Option<String>, conversation: &'a Option<String>) -> Result<Scope<'a>> {
    match (user, conversation) {
        (Some(user), None) => Ok(Scope::User(user)),
        (None, Some(conversation)) => Ok(Scope::Conversation(conversation)),
        _ => Err(Error::invalid("give exactly one of `user` and `conversation`")),
    }
}

fn get_working_memory(api: &Api, input: OneWorkingMemory) -> Result<WorkingMemory> {
    Ok(WorkingMemory {
        content: api.memory.working_memory(scope(&input.user, &input.conversation)?)?,
    })
}

fn set_working_memory(api: &Api, input: SetWorkingMemory) -> Result<Nothing> {
    let (scope, content) = (scope(&input.user, &input.conversation)?, Some(&*input.content));
    match &input.expected {
        Some(expected) => api.memory.set_working_memory_if(scope, content, expected.as_deref())?,
        None => api.memory.set_working_memory(scope, content)?,
    }
    Ok(Nothing {})
}

fn delete_working_memory(api: &Api, input: OneWorkingMemory) -> Result<Nothing> {
    api.memory.set_working_memory(scope(&input.user, &input.conversation)?, None)?;
    Ok(Nothing {})
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OneWorkflowState {
    /// The run's id.
    id: String,
}

fn get(api: &Api, input: OneWorkflowState) -> Result<WorkflowState> {
    api.memory
        .workflow_state(&input.id)?
        .ok_or_else(|| Error::not_found("workflow state with this id"))
}

fn delete(api: &Api, input: OneWorkflowState) -> Result<Deleted> {
    Ok(Deleted { deleted: api.memory.delete_workflow_state(&input.id)?.into() })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct SetWorkflowState {
    /// The run's id, which is unique in the tenant.
    id: String,
    /// The workflow's id.
    workflow: String,
    /// Any word, such as `running` or `suspended`.
    status: String,
    /// The user with whom it is exported and forgotten. Default: the key's, if it has one.
    user: Option<String>,
    /// The conversation with which it is forgotten.
    conversation: Option<String>,
    /// Default: the present.
    created_at: Option<Time>,
    /// Default: the present.
    updated_at: Option<Time>,
    /// Your own data that a query can filter on.
    metadata: Option<JsonObject>,
    /// The rest of your own data.
    #[serde(default)]
    data: JsonObject,
}

fn replace(api: &Api, input: SetWorkflowState) -> Result<WorkflowState> {
    let mut state = WorkflowState::new(input.id, input.workflow, input.status);
    state.user = input.user.or_else(|| api.user().map(Into::into));
    (state.conversation, state.metadata, state.data) =
        (input.conversation, input.metadata, input.data);
    set(&mut state.created_at, &input.created_at);
    set(&mut state.updated_at, &input.updated_at);
    api.memory.set_workflow_state(&state)?;
    Ok(state)
}

/// What is left out stays as it is.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct UpdateWorkflowState {
    /// The run's id.
    id: String,
    workflow: Option<String>,
    status: Option<String>,
    /// Null clears it.
    #[serde(default, deserialize_with = "given")]
    user: Option<Option<String>>,
    /// Null clears it.
    #[serde(default, deserialize_with = "given")]
    conversation: Option<Option<String>>,
    created_at: Option<Time>,
    /// In place of the old. Null clears it.
    #[serde(default, deserialize_with = "given")]
    metadata: Option<Option<JsonObject>>,
    /// Keys of `data` to set. The others stay.
    #[serde(default)]
    data: JsonObject,
    /// Keys of `data` to remove.
    #[serde(default)]
    remove: Vec<String>,
}

fn update(api: &Api, input: UpdateWorkflowState) -> Result<WorkflowState> {
    Ok(api.memory.update_workflow_state(&input.id, |state| {
        set(&mut state.workflow, &input.workflow);
        set(&mut state.status, &input.status);
        set(&mut state.user, &input.user);
        set(&mut state.conversation, &input.conversation);
        set(&mut state.created_at, &input.created_at);
        set(&mut state.metadata, &input.metadata);
        input.remove.iter().for_each(|key| _ = state.data.shift_remove(key));
        state.data.merge(&input.data);
    })?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct QueryWorkflowStates {
    /// Only this workflow's.
    workflow: Option<String>,
    /// Only those with this status.
    status: Option<String>,
    /// Only this user's.
    user: Option<String>,
    /// Only those created at this time or later.
    from: Option<Time>,
    /// Only those created at this time or earlier.
    to: Option<Time>,
    /// Keys that their metadata must have, with values that are equal throughout.
    #[serde(default)]
    metadata: JsonObject,
    /// How many the first page passes over.
    #[serde(default)]
    offset: usize,
    /// The size of the page.
    #[serde(default = "default_limit")]
    limit: usize,
    /// The `next` of the page before.
    cursor: Option<String>,
}

fn query(api: &Api, input: QueryWorkflowStates) -> Result<Page<WorkflowState>> {
    let mut query = WorkflowQuery::new();
    (query.workflow, query.status, query.user) = (input.workflow, input.status, input.user);
    (query.from, query.to, query.metadata) = (input.from, input.to, input.metadata);
    internal::check_page_size(&api.memory, input.limit)?;
    (query.offset, query.limit, query.cursor) = (input.offset, Some(input.limit), input.cursor);
    Ok(api.memory.workflow_state_page(&query)?)
}
