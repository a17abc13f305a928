//! A memory that is set up by MemoryScope's configuration, with workers and models in Python.

mod component;
mod document;
mod requests;
mod run;

use std::collections::HashMap;
use std::path::PathBuf;

use parking_lot::Mutex;
use pyo3::prelude::*;
use remanent::internal::{self, Schedule};
use remanent::{Chat, HistoryQuery, Memory, MessageId, NewMessage, Options};
use remanent_api::Result;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use self::component::PythonComponent;
use self::requests::Requester;
pub use self::requests::{Request, Requests};
use crate::json::{detached, encode, parse, unknown};
use crate::resource::Resource;
use crate::settings::Settings;

#[derive(Deserialize)]
struct Setup {
    document: Value,
    folder: PathBuf,
    arguments: Map<String, Value>,
    /// The names of the workers and models that are written in Python.
    workers: Vec<String>,
    models: Vec<String>,
    has_monitor: bool,
}

struct OpenService {
    /// By the operation's name, or under `None` for all of them.
    schedules: Mutex<HashMap<Option<String>, Schedule>>,
    memory: Memory,
    python: Requester,
    description: Value,
}

#[pyclass(frozen, module = "remanent._native")]
pub struct Service(Resource<OpenService>);

#[pymethods]
impl Service {
    /// Opens the store. The caller must keep handling the returned requests.
    #[staticmethod]
    fn open(py: Python<'_>, settings: &str, setup: &str) -> PyResult<(Self, Requests)> {
        let (python, requests) = requests::channel();
        let opened = detached(py, || open(parse(settings)?, parse(setup)?, python))?;
        Ok((Self(Resource::new(opened)), requests))
    }

    fn call(&self, py: Python<'_>, name: &str, input: &str) -> PyResult<String> {
        self.0.with(py, |opened| match name {
            "describe" => encode(&opened.description),
            "start" => opened.start(parse(input)?).and_then(|()| encode(&())),
            "stop" => {
                let (waits, schedules) =
                    (parse(input)?, std::mem::take(&mut *opened.schedules.lock()));
                schedules.into_values().filter(|_| waits).for_each(Schedule::finish);
                encode(&())
            }
            _ => call(&opened.memory, &opened.python, name, input),
        })
    }

    fn close(&self, py: Python<'_>, seconds: f64) {
        self.0.close(py, seconds);
    }
}

/// Reads a YAML or JSON file.
#[pyfunction]
pub fn read_document(py: Python<'_>, path: PathBuf) -> PyResult<String> {
    detached(py, || encode(&internal::read_document(&path)?))
}

fn open(settings: Settings, setup: Setup, python: Requester) -> Result<OpenService> {
    let (mut config, mut notices) = internal::from_memoryscope(setup.document, &setup.folder)?;
    notices.extend(config.apply_memoryscope_arguments(&setup.arguments)?);
    // The background operations wait for `start_backend_service`.
    config.facts = false;
    let document = document::of(&config);

    let component = |name: &String| PythonComponent { name: name.clone(), python: python.clone() };
    let mut options = Options::new();
    for name in &setup.workers {
        options = options.worker(name, component(name));
    }
    for name in &setup.models {
        options = internal::with_model(options, name, component(name));
    }
    if setup.has_monitor {
        let python = python.clone();
        options = options.on_cost(move |cost| _ = python.request("cost", "", cost));
    }
    let memory = settings.open(options, config)?;
    let operations: Map<_, _> =
        memory.operations().map(|(name, text)| (name.into(), text.into())).collect();
    let description = json!({ "document": document, "operations": operations, "notices": notices });
    Ok(OpenService { schedules: Mutex::default(), memory, python, description })
}

impl OpenService {
    fn start(&self, name: Option<String>) -> Result<()> {
        let schedule = Schedule::start(&self.memory, name.as_deref())?;
        let mut schedules = self.schedules.lock();
        if schedules.contains_key(&None) || schedules.contains_key(&name) {
            return Ok(());
        }
        if name.is_none() {
            schedules.clear();
        }
        schedules.insert(name, schedule);
        Ok(())
    }
}

#[derive(Deserialize)]
struct Operation {
    user: String,
    name: String,
    arguments: Value,
}

#[derive(Deserialize)]
struct Outcomes {
    user: String,
    messages: Vec<MessageId>,
}

#[derive(Deserialize)]
struct Turn {
    user: String,
    query: String,
    name: Option<String>,
    system_prompt: Option<String>,
    memory_prompt: Option<String>,
    temporary_memories: Vec<String>,
    history: Option<usize>,
    remember_response: bool,
    /// The name under which the answer's chunks are sent to Python.
    stream: Option<String>,
}

/// Handles the calls that are available to both the service and workers.
fn call(memory: &Memory, python: &Requester, name: &str, input: &str) -> Result<String> {
    match name {
        "add" => encode(&memory.add(parse::<Vec<NewMessage>>(input)?)?),
        "costs" => encode(&memory.costs()),
        "history" => {
            let (user, conversation, last): (String, String, usize) = parse(input)?;
            encode(&memory.history(&HistoryQuery::new(user, conversation).last(last))?)
        }
        "outcomes" => {
            let Outcomes { user, messages } = parse(input)?;
            encode(&memory.outcomes(&user, &messages)?)
        }
        "run_operation" => {
            let Operation { user, name, arguments } = parse(input)?;
            encode(&memory.run_operation(&user, &name, arguments)?)
        }
        "chat" => {
            let turn: Turn = parse(input)?;
            let mut chat = Chat::new(turn.user, turn.query);
            (chat.name, chat.history) = (turn.name, turn.history);
            (chat.system_prompt, chat.memory_prompt) = (turn.system_prompt, turn.memory_prompt);
            chat.temporary_memories = turn.temporary_memories;
            chat.remember_response = turn.remember_response;
            encode(&match turn.stream {
                Some(stream) => memory.stream_chat_with_memory(&chat, |delta| {
                    _ = python.request("delta", &stream, &delta)
                }),
                None => memory.chat_with_memory(&chat),
            }?)
        }
        _ => Err(unknown(name)),
    }
}
