//! Facts and the profile.

use http::Method;
use remanent::{Fact, FactEdit, FactKind, FactQuery, JsonObject, NewFact, Page, Time, internal};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{OneUser, default_limit, route};
use crate::input::given;
use crate::{Api, Error, Operation, Result};

pub(super) fn rows() -> Vec<Operation> {
    vec![
        route(Method::GET, "/v1/facts", "list_facts")
            .json(list, "List a user's facts, in the order first said"),
        route(Method::POST, "/v1/facts", "add_fact")
            .json(add, "Store a fact, or merge it with one that says the same"),
        route(Method::GET, "/v1/fact", "get_fact").json(get, "Read one fact"),
        route(Method::PATCH, "/v1/fact", "edit_fact")
            .json(edit, "Correct a fact, keeping its old wording as history"),
        route(Method::POST, "/v1/fact/restore", "restore_fact")
            .json(restore, "Undo a fact's supersession, expiry or edit"),
        route(Method::GET, "/v1/profile", "get_profile")
            .json(profile, "Read what is known about a user, in brief"),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ListFacts {
    /// Whose memory.
    user: String,
    /// Default: `current`.
    status: Option<FactsWanted>,
    /// As things stood at this time.
    as_of: Option<Time>,
    /// Only these kinds. Default: observations and manual facts.
    #[serde(default)]
    kinds: Vec<FactKind>,
    /// Only those about this subject.
    subject: Option<String>,
    /// Only those that this agent heard.
    agent: Option<String>,
    /// The size of the page.
    #[serde(default = "default_limit")]
    limit: usize,
    /// The `next` of the page before.
    cursor: Option<String>,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum FactsWanted {
    Current,
    All,
}

fn list(api: &Api, input: ListFacts) -> Result<Page<Fact>> {
    let mut listing = FactQuery::new(input.user).all(input.status == Some(FactsWanted::All));
    if !input.kinds.is_empty() {
        listing.kinds = input.kinds;
    }
    (listing.as_of, listing.subject, listing.agent) = (input.as_of, input.subject, input.agent);
    (listing.limit, listing.cursor) = (input.limit, input.cursor);
    Ok(api.memory.facts(&listing)?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AddFact {
    /// Whose memory.
    user: String,
    /// What it says.
    text: String,
    /// Whose life it tells of. Default: the subject of the fact that it replaces, or else the user.
    subject: Option<String>,
    /// The agent that it belongs to.
    agent: Option<String>,
    /// From when it holds. Default: the present.
    time: Option<Time>,
    /// When it lapses.
    expires_at: Option<Time>,
    /// The id of a fact that it supersedes.
    replaces: Option<String>,
    /// The messages and facts that it was made from. Forgetting one of those erases it.
    #[serde(default)]
    derived_from: Vec<remanent::RecordId>,
    /// Your own data, which comes back unchanged.
    #[serde(default)]
    metadata: JsonObject,
}

fn add(api: &Api, input: AddFact) -> Result<Fact> {
    let mut new = NewFact::new(input.user, input.text).metadata(input.metadata);
    (new.subject, new.agent, new.replaces) = (input.subject, input.agent, input.replaces);
    (new.time, new.expires_at) = (input.time, input.expires_at);
    Ok(api.memory.add_fact(&new.derived_from(input.derived_from))?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OneFact {
    /// Whose memory.
    user: String,
    /// The fact's id.
    id: String,
}

fn get(api: &Api, input: OneFact) -> Result<Fact> {
    api.memory.fact(&input.user, &input.id)?.ok_or_else(|| Error::not_found("fact with this id"))
}

fn restore(api: &Api, input: OneFact) -> Result<Fact> {
    Ok(api.memory.restore_fact(&input.user, &input.id)?)
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct EditFact {
    /// Whose memory.
    user: String,
    /// The fact's id.
    id: String,
    /// A corrected text.
    text: Option<String>,
    /// A new time at which it lapses, or null for never.
    #[serde(default, deserialize_with = "given")]
    expires_at: Option<Option<Time>>,
    /// In place of the old.
    metadata: Option<JsonObject>,
}

fn edit(api: &Api, input: EditFact) -> Result<Fact> {
    let mut edit = FactEdit::new();
    (edit.text, edit.expires_at, edit.metadata) = (input.text, input.expires_at, input.metadata);
    Ok(api.memory.edit_fact(&input.user, &input.id, &edit)?)
}

fn profile(api: &Api, input: OneUser) -> Result<Page<Fact>> {
    Ok(internal::page(api.memory.profile(&input.user)?, None))
}
