//! Operations: named workflows of workers. Consolidation and reflection are two of them.

mod config;
mod custom;
mod import;
mod models;
mod operations;
mod run;
pub(crate) mod syntax;
mod workers;

use serde::Serialize;
use serde_json::{Map, Value};

pub use config::{MEMORYSCOPE_ARGUMENTS, from_memoryscope};
pub use custom::{Flow, Retrieved, Worker};
pub use import::ImportedIndex;
pub(crate) use operations::{Operations, Plan};
pub use run::Run;
pub(crate) use run::refuse_within_worker;
pub(crate) use workers::ACTIONS;

use crate::config::OperationKind;
use crate::memory::Memory;
use crate::model::{Error, ErrorKind, Notice, Result, quoted};
use crate::storage::FactKey;

/// What [`Memory::run_operation`] gave.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Answer {
    /// Text, messages for `read_message`, or null when there is nothing to give.
    pub result: Value,
    /// What went less well than it could have.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notices: Vec<Notice>,
    /// The facts to erase once the run is committed.
    #[serde(skip)]
    pub(crate) forgotten: Vec<FactKey>,
}

impl Memory {
    /// Runs an operation for a user, with `arguments` as a JSON object or null.
    ///
    /// The stock workers read `query`, `timestamp`, `memory_id` and `conversation`, and keep to a
    /// `subject` or an `agent` if one is given.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let memory = remanent::Options::new().model("none").open(folder.path().join("memory.db"))?;
    /// use serde_json::json;
    ///
    /// memory.run_operation("ana", "add_memory", json!({ "query": "Keeps bees" }))?;
    /// let answer = memory.run_operation("ana", "retrieve_memory", json!({ "query": "my bees" }))?;
    /// assert!(answer.result.as_str().unwrap().ends_with("Keeps bees"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn run_operation(&self, user: &str, name: &str, arguments: Value) -> Result<Answer> {
        let user = self.partition(user)?;
        self.engine.expire(&user)?;
        let plan = self.engine.operations.get(name).ok_or_else(|| {
            let known: Vec<_> = self.operations().map(|(name, _)| name).collect();
            let text = format!("there is no operation {}: try {}", quoted(name), known.join(", "));
            Error::new(ErrorKind::NotFound, text)
        })?;
        let arguments = match arguments {
            Value::Object(arguments) => arguments,
            Value::Null => Map::new(),
            _ => return Err(Error::invalid("an operation's arguments must be an object")),
        };
        let answer = match plan.kind {
            OperationKind::Frontend => self.run_frontend(&user, plan, &arguments),
            OperationKind::Backend => self.run_backend_now(&user, plan, &arguments),
            OperationKind::Consolidate => self.consolidate_now(&user, plan, &arguments),
        };
        self.wake();
        answer
    }

    /// Each operation's name and description.
    pub fn operations(&self) -> impl Iterator<Item = (&str, &str)> {
        self.engine.operations.iter().map(|plan| (&*plan.name, &*plan.description))
    }
}
