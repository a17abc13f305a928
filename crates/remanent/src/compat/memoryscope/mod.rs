//! MemoryScope's operations, workflow language and configuration files, as an adapter on the pipeline.

mod config;
mod custom;
mod import;
mod models;
mod operations;
mod run;
pub(crate) mod syntax;
mod workers;

use std::sync::Arc;

use serde::Serialize;
use serde_json::{Map, Value, json};

pub use config::{MEMORYSCOPE_ARGUMENTS, from_memoryscope, tenant_of_index};
pub(crate) use custom::Workers;
pub use custom::{Flow, Retrieved, Worker};
pub use import::ImportedIndex;
pub(crate) use import::import_index;
pub(crate) use operations::Workflows;
pub use run::Run;

use crate::chat::{Chat, ChatOverrides};
use crate::model::{Error, ErrorKind, Message, Notice, Result, quoted};
use crate::pipeline::{Pipeline, Report};
use crate::recall::{Item, LINE_FACTS, LINE_MESSAGES, Lines, Query, one_line};

/// What [`Memory::run_operation`] gave.
// The link's target is for rustdoc alone, since the text above is also in the OpenAPI document.
#[cfg_attr(doc, doc = "", doc = "[`Memory::run_operation`]: crate::Memory::run_operation")]
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Answer {
    /// Text, messages for `read_message`, or null when there is nothing to give.
    pub result: Value,
    /// What went less well than it could have.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
}

/// Runs operations with one caller's access.
pub(crate) struct Service<'a> {
    pub pipeline: &'a Pipeline,
    pub workflows: &'a Arc<Workflows>,
}

impl Service<'_> {
    pub fn run_operation(&self, user: &str, name: &str, arguments: Value) -> Result<Answer> {
        let user = self.pipeline.conversations().live_partition(user, None)?;
        let plan = self.workflows.get(name).ok_or_else(|| {
            let known: Vec<_> = self.workflows.iter().map(|plan| &*plan.name).collect();
            let text = format!("there is no operation {}: try {}", quoted(name), known.join(", "));
            Error::new(ErrorKind::NotFound, text)
        })?;
        let arguments = match arguments {
            Value::Object(arguments) => arguments,
            Value::Null => Map::new(),
            _ => return Err(Error::invalid("an operation's arguments must be an object")),
        };
        let Report { results, notices } =
            self.pipeline.run_now(&user, &self.workflows.task(plan, arguments))?;
        Ok(Answer { result: results.into_iter().fold(Value::Null, join), notices })
    }
}

/// Joins the results of two runs.
fn join(first: Value, second: Value) -> Value {
    match (first, second) {
        (first, Value::Null) => first,
        (Value::String(text), Value::String(more)) => {
            match more.strip_prefix(workers::ACTIONS).filter(|_| text.starts_with(workers::ACTIONS))
            {
                Some(lines) => text + lines,
                None => format!("{text}\n{more}"),
            }
            .into()
        }
        (_, second) => second,
    }
}

/// A chat runs `read_message` and `retrieve_memory` only where they are customised.
impl ChatOverrides for Service<'_> {
    fn history(&self, chat: &Chat) -> Option<Result<Vec<Message>>> {
        let name = &self.workflows.get("read_message").filter(|plan| !plan.is_stock)?.name;
        let arguments = json!({ "conversation": chat.conversation, "agent": chat.agent });
        Some(self.run_operation(&chat.user, name, arguments).and_then(|answer| {
            let messages = serde_json::from_value(answer.result).map(Option::unwrap_or_default);
            messages.map_err(|_| Error::invalid("`read_message` did not give messages"))
        }))
    }

    fn memories(&self, query: &Query) -> Option<Result<Lines>> {
        let reranks = self.pipeline.config().enable_ranker;
        let name =
            &self.workflows.get("retrieve_memory").filter(|plan| !plan.is_stock || reranks)?.name;
        let arguments =
            json!({ "query": query.text, "agent": query.agents.first(), "exclude": query.exclude });
        Some(self.run_operation(&query.user, name, arguments).and_then(
            |Answer { result, notices }| {
                let text = match result {
                    Value::Null => String::new(),
                    Value::String(lines) => lines,
                    other => other.to_string(),
                };
                // A workflow gives only text, so the candidates that it quotes count as shown.
                let (items, _) =
                    self.pipeline.recall().candidates(query.clone(), LINE_MESSAGES, LINE_FACTS)?;
                let shown = items.iter().filter(|item| text.contains(&one_line(item.text())));
                Ok(Lines { included: shown.map(Item::id).collect(), text, notices })
            },
        ))
    }
}
