//! How the engine asks for Python: it queues a request, and waits while a Python thread answers.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use remanent_api::{Code, Error, Result};
use serde::Serialize;

use crate::json::{detached, encode, unknown};

pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// What the Python workers of one run share.
#[derive(Default)]
pub struct Context(OnceLock<Py<PyDict>>);

/// What Python says while it has a request.
enum PythonMessage {
    Call { name: String, input: String, reply: Sender<Result<String>> },
    Done(String),
    Failed(String),
}

pub fn channel() -> (Requester, Requests) {
    let (sender, receiver) = mpsc::channel();
    (Requester(sender), Requests(Mutex::new(receiver)))
}

#[derive(Clone)]
pub struct Requester(Sender<Request>);

impl Requester {
    /// Returns Python's answer. Until then, `serve` answers what Python asks in turn.
    pub fn request_with(
        &self,
        (kind, name): (&'static str, &str),
        input: &impl Serialize,
        context: Arc<Context>,
        mut serve: impl FnMut(&str, &str) -> Result<String>,
    ) -> Result<String, Failure> {
        let (sender, messages) = mpsc::channel();
        // If nobody is there, the request is dropped, and its line with it.
        _ = self.0.send(Request {
            kind,
            name: name.into(),
            input: encode(input)?,
            context,
            sender,
        });
        loop {
            match messages.recv().map_err(|_| "Python did not answer")? {
                PythonMessage::Call { name, input, reply } => _ = reply.send(serve(&name, &input)),
                PythonMessage::Done(answer) => return Ok(answer),
                PythonMessage::Failed(cause) => return Err(cause.into()),
            }
        }
    }

    /// The same for a request that allows no questions.
    pub fn request(
        &self,
        kind: &'static str,
        name: &str,
        input: &impl Serialize,
    ) -> Result<String, Failure> {
        self.request_with((kind, name), input, Arc::default(), |name, _| Err(unknown(name)))
    }
}

#[pyclass(frozen, module = "remanent._native")]
pub struct Requests(Mutex<Receiver<Request>>);

#[pymethods]
impl Requests {
    /// Waits for the next. There is none once the engine has gone.
    fn take(&self, py: Python<'_>) -> Option<Request> {
        py.detach(|| self.0.lock().recv().ok())
    }
}

#[pyclass(frozen, module = "remanent._native")]
pub struct Request {
    #[pyo3(get)]
    kind: &'static str,
    #[pyo3(get)]
    name: String,
    #[pyo3(get)]
    input: String,
    context: Arc<Context>,
    sender: Sender<PythonMessage>,
}

#[pymethods]
impl Request {
    #[getter]
    fn context(&self, py: Python<'_>) -> Py<PyDict> {
        // Made beforehand, since making it may let another thread run.
        let empty = PyDict::new(py).unbind();
        self.context.0.get_or_init(|| empty).clone_ref(py)
    }

    /// Has the thread that made the request do something, and returns what that gave.
    fn call(&self, py: Python<'_>, name: String, input: String) -> PyResult<String> {
        detached(py, || {
            let (reply, replies) = mpsc::channel();
            _ = self.sender.send(PythonMessage::Call { name, input, reply });
            replies.recv().map_err(|_| Error::new(Code::InvalidInput, "the run has ended"))?
        })
    }

    fn finish(&self, answer: String) {
        _ = self.sender.send(PythonMessage::Done(answer));
    }

    fn fail(&self, cause: String) {
        _ = self.sender.send(PythonMessage::Failed(cause));
    }
}
