//! Background work, and the operations that workflows define.

use http::Method;
use remanent::{Answer, Notice, Outcome};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{AnyUser, List, Nothing, OneUser, route};
use crate::{Api, Operation, Result};

pub(super) fn rows() -> Vec<Operation> {
    vec![
        route(Method::GET, "/v1/work", "list_unfinished").json(
            unfinished,
            "List up to a page of the messages whose work is pending, and of failed operations",
        ),
        route(Method::POST, "/v1/work/settle", "settle")
            .json(settle, "Do the queued work now, even what has failed lately")
            .slow(),
        route(Method::POST, "/v1/work/reconsolidate", "reconsolidate")
            .json(reconsolidate, "Read a user's messages for facts again")
            .slow(),
        route(Method::GET, "/v1/operations", "list_operations")
            .json(list, "List the operations that workflows define"),
        route(Method::POST, "/v1/operations/run", "run_operation")
            .json(run, "Run one of them for a user")
            .slow(),
    ]
}

fn unfinished(api: &Api, input: AnyUser) -> Result<List<Outcome>> {
    Ok(List { items: api.memory.unfinished(input.user.as_deref())? })
}

#[derive(Serialize, JsonSchema)]
struct Settled {
    /// What could not be done, and why. It stays queued.
    notices: Vec<Notice>,
}

fn settle(api: &Api, input: AnyUser) -> Result<Settled> {
    Ok(Settled { notices: api.memory.settle(input.user.as_deref())? })
}

fn reconsolidate(api: &Api, input: OneUser) -> Result<Settled> {
    Ok(Settled { notices: api.memory.reconsolidate(&input.user)? })
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Operation")]
struct Described {
    name: String,
    description: String,
}

fn list(api: &Api, _: Nothing) -> Result<List<Described>> {
    let operations = api.memory.operations();
    let items =
        operations.map(|(name, text)| Described { name: name.into(), description: text.into() });
    Ok(List { items: items.collect() })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RunOperation {
    /// Whose memory.
    user: String,
    /// The operation's name.
    name: String,
    /// For its workers, such as `query`.
    #[serde(default)]
    arguments: Map<String, Value>,
}

fn run(api: &Api, input: RunOperation) -> Result<Answer> {
    Ok(api.memory.run_operation(&input.user, &input.name, input.arguments.into())?)
}
