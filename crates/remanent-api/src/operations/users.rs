//! The caller's access, the list of users, and erasure.

use http::Method;
use remanent::{Forgotten, Page, User};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::paging::default_limit;
use super::{Nothing, route};
use crate::{Api, Error, Operation, Result};

pub(super) fn rows() -> Vec<Operation> {
    vec![
        route(Method::GET, "/v1/access", "get_access")
            .json(access, "Say what the caller's key allows"),
        route(Method::GET, "/v1/users", "list_users")
            .json(list, "List the users who have a memory"),
        route(Method::POST, "/v1/forget", "forget")
            .json(forget, "Erase a message, a conversation, a fact or a user, for good")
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

/// Give exactly one of `all`, `conversation` and `fact`.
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
}

fn forget(api: &Api, input: Forget) -> Result<Forgotten> {
    use remanent::Forget as What;
    let what = match (input.all, &input.conversation, &input.message, &input.fact) {
        (true, None, None, None) => What::All,
        (false, Some(conversation), None, None) => What::Conversation(conversation),
        (false, Some(conversation), Some(id), None) => What::Message { conversation, id },
        (false, None, None, Some(id)) => What::Fact(id),
        _ => {
            return Err(Error::invalid(
                "give exactly one of `all`, `conversation` (with or without `message`) and `fact`",
            ));
        }
    };
    Ok(api.memory.forget(&input.user, what)?)
}
