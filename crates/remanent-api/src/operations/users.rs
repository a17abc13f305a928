//! The caller's access, the list of users, and erasure.

use http::Method;
use remanent::{Forgotten, Page, Time, User};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Nothing, default_limit, route};
use crate::{Api, Error, Operation, Result};

pub(super) fn rows() -> Vec<Operation> {
    vec![
        route(Method::GET, "/v1/access", "get_access")
            .json(access, "Say what the caller's key allows"),
        route(Method::GET, "/v1/users", "list_users")
            .json(list, "List the users who have a memory"),
        route(Method::POST, "/v1/forget", "forget")
            .json(
                forget,
                "Erase a message, a conversation, a fact, a string, what is old or a user",
            )
            .slow(),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Access {
    /// The tenant that the caller reaches.
    tenant: String,
    /// The one user that they are limited to, if any.
    user: Option<String>,
    /// Whether they are refused every change.
    read_only: bool,
    /// Remanent's version.
    version: &'static str,
}

fn access(api: &Api, _: Nothing) -> Result<Access> {
    Ok(Access {
        tenant: api.tenant().into(),
        user: api.user().map(Into::into),
        read_only: api.require_writing().is_err(),
        version: env!("CARGO_PKG_VERSION"),
    })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ListUsers {
    /// The size of the page.
    #[serde(default = "default_limit")]
    limit: usize,
    /// The `next` of the page before.
    cursor: Option<String>,
}

fn list(api: &Api, input: ListUsers) -> Result<Page<User>> {
    Ok(api.memory.users(input.limit, input.cursor.as_deref())?)
}

/// Give exactly one of `all`, `conversation`, `fact`, `before` and `text`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Forget {
    /// Whose memory.
    user: String,
    /// Everything about the user.
    #[serde(default)]
    all: bool,
    /// One conversation.
    conversation: Option<String>,
    /// Only this message of the conversation.
    message: Option<String>,
    /// One fact, and the words that it came from.
    fact: Option<String>,
    /// What was said before this time.
    before: Option<Time>,
    /// A string to redact in all of the user's records.
    text: Option<String>,
    /// Only say what would be erased.
    #[serde(default)]
    dry_run: bool,
}

fn forget(api: &Api, input: Forget) -> Result<Forgotten> {
    use remanent::Forget as What;
    let in_conversation = input.conversation.as_deref().map(|conversation| match &input.message {
        Some(id) => What::Message { conversation, id },
        None => What::Conversation(conversation),
    });
    let given = [
        input.all.then_some(What::All),
        in_conversation,
        input.fact.as_deref().map(What::Fact),
        input.before.map(What::Before),
        input.text.as_deref().map(What::Text),
    ];
    match Vec::from_iter(given.into_iter().flatten())[..] {
        [what] if input.message.is_none() || in_conversation.is_some() => Ok(match input.dry_run {
            true => api.memory.forget_dry_run(&input.user, what)?,
            false => api.memory.forget(&input.user, what)?,
        }),
        _ => Err(Error::invalid(
            "give exactly one of `all`, `conversation` (with or without `message`), `fact`, \
             `before` and `text`",
        )),
    }
}
