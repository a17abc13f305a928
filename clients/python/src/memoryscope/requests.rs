//! Calls into Python: the engine queues a request, and blocks until a Python thread answers.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use remanent_api::{Error, Result};
use serde::Serialize;

use crate::json::{detached, encode, unknown};

pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The dictionary shared by the Python workers of one run.
#[derive(Default)]
pub struct Context(OnceLock<Py<PyDict>>);

/// A message from the Python thread that is handling a request.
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
    /// Sends a request and returns Python's answer. Meanwhile, `serve` handles calls from Python.
    pub fn request_with(
        &self,
        (kind, name): (&'static str, &str),
        input: &impl Serialize,
        context: Arc<Context>,
        mut serve: impl FnMut(&str, &str) -> Result<String>,
    ) -> Result<String, Failure> {
        let (sender, messages) = mpsc::channel();
        // If the receiver is gone, the request and its sender are dropped, so `recv` fails below.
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

    /// Sends a request during which Python cannot call back.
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
    /// Waits for the next request. Returns `None` once the engine has closed.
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
        // Create it outside `get_or_init`, because allocating may let another thread run.
        let empty = PyDict::new(py).unbind();
        self.context.0.get_or_init(|| empty).clone_ref(py)
    }

    /// Runs a call on the thread that made the request, and returns its result.
    fn call(&self, py: Python<'_>, name: String, input: String) -> PyResult<String> {
        detached(py, || {
            let (reply, replies) = mpsc::channel();
            _ = self.sender.send(PythonMessage::Call { name, input, reply });
            replies.recv().map_err(|_| Error::invalid("the run has ended"))?
        })
    }

    fn finish(&self, answer: String) {
        _ = self.sender.send(PythonMessage::Done(answer));
    }

    fn fail(&self, cause: String) {
        _ = self.sender.send(PythonMessage::Failed(cause));
    }
}
