//! The API's operations, wherever they run.

mod ag2;
mod events;
mod http;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use parking_lot::Mutex;
use pyo3::prelude::*;
use remanent::{Files, Limits, Options, Watcher};
use remanent_api::{Api, Code, Error, Input, Operation, Result};
use serde_json::json;

use self::events::Events;
use self::http::Server;
use crate::json::{detached, encode, parse, unknown};
use crate::resource::Resource;
use crate::settings::Settings;

enum Transport {
    InProcess(Api),
    Http(Server),
    /// Only the operations on files.
    Ag2Keys(Files),
}

#[pyclass(frozen, module = "remanent._native")]
pub struct Connection(Resource<Transport>);

#[pymethods]
impl Connection {
    #[staticmethod]
    fn in_process(py: Python<'_>, settings: &str, config: &str) -> PyResult<Self> {
        Self::new(py, || {
            let memory = parse::<Settings>(settings)?.open(Options::new(), parse(config)?)?;
            Ok(Transport::InProcess(Api::new(memory)))
        })
    }

    #[staticmethod]
    fn to_server(
        py: Python<'_>,
        url: &str,
        api_key: Option<&str>,
        timeout: Option<f64>,
    ) -> PyResult<Self> {
        Self::new(py, || Server::new(url, api_key, timeout).map(Transport::Http))
    }

    #[staticmethod]
    fn on_ag2_keys(py: Python<'_>, url: &str, key_prefix: &str) -> PyResult<Self> {
        Self::new(py, || {
            Ok(Transport::Ag2Keys(Files::on_ag2_keys(url, key_prefix, Limits::default())?))
        })
    }

    fn call(&self, py: Python<'_>, id: &str, input: &str) -> PyResult<String> {
        self.0.with(py, |transport| match transport {
            Transport::InProcess(api) => text(api.call(find(id)?, as_input(input))?),
            Transport::Http(server) => server.call(find(id)?, input, None),
            Transport::Ag2Keys(files) => ag2::call(files, id, input),
        })
    }

    fn upload(&self, py: Python<'_>, id: &str, input: &str, path: PathBuf) -> PyResult<String> {
        self.0.with(py, |transport| {
            let mut file = File::open(&path).map_err(|cause| at(&path, &cause))?;
            match transport {
                Transport::InProcess(api) => {
                    text(api.upload(find(id)?, as_input(input), &mut file)?)
                }
                Transport::Http(server) => server.call(find(id)?, input, Some(&file)),
                Transport::Ag2Keys(_) => Err(unknown(id)),
            }
        })
    }

    /// The file appears whole or not at all, and only its owner may read it.
    fn download(&self, py: Python<'_>, id: &str, input: &str, path: PathBuf) -> PyResult<()> {
        self.0.with(py, |transport| {
            let fault = |cause: io::Error| at(&path, &cause);
            let target = path.canonicalize().or_else(|_| std::path::absolute(&path));
            let target = target.map_err(fault)?;
            if target.exists() && !target.is_file() {
                return Err(Error::invalid(format!("{} is not a regular file", path.display())));
            }
            let folder = target.parent().unwrap_or(&target);
            let temp_file = tempfile::NamedTempFile::new_in(folder).map_err(fault)?;
            let mut output = BufWriter::new(temp_file.as_file());
            match transport {
                Transport::InProcess(api) => {
                    api.download(find(id)?, as_input(input), &mut output)?;
                }
                Transport::Http(server) => server.download(find(id)?, input, &mut output)?,
                Transport::Ag2Keys(_) => return Err(unknown(id)),
            }
            output.flush().and_then(|()| temp_file.as_file().sync_all()).map_err(fault)?;
            drop(output);
            temp_file.persist(&target).map(drop).map_err(|failed| fault(failed.error))
        })
    }

    fn watch(&self, py: Python<'_>, input: &str) -> PyResult<Watch> {
        let source = self.0.with(py, |transport| {
            let operation = find("watch_files")?;
            Ok(match transport {
                Transport::InProcess(api) => Source::Store(api.watch(operation, as_input(input))?),
                Transport::Http(server) => Source::Server(server.watch(operation, input)?),
                Transport::Ag2Keys(files) => Source::Store(ag2::watch(files, input)?),
            })
        })?;
        Ok(Watch(Resource::new(Mutex::new(source))))
    }

    fn close(&self, py: Python<'_>, seconds: f64) {
        self.0.close(py, seconds);
    }
}

impl Connection {
    fn new(py: Python<'_>, open: impl FnOnce() -> Result<Transport> + Send) -> PyResult<Self> {
        detached(py, open).map(|transport| Self(Resource::new(transport)))
    }
}

enum Source {
    Store(Watcher),
    Server(Events),
}

/// A subscription to changes in files.
#[pyclass(frozen, weakref, module = "remanent._native")]
pub struct Watch(Resource<Mutex<Source>>);

#[pymethods]
impl Watch {
    /// Gives the `events` that come within `seconds`, and the `cursor` after them.
    fn wait(&self, py: Python<'_>, seconds: f64) -> PyResult<String> {
        let timeout = Duration::try_from_secs_f64(seconds).unwrap_or_default();
        self.0.with(py, |source| match &mut *source.lock() {
            Source::Store(watcher) => {
                encode(&json!({ "events": watcher.wait(timeout)?, "cursor": watcher.cursor() }))
            }
            Source::Server(events) => {
                encode(&json!({ "events": events.wait(timeout)?, "cursor": events.cursor() }))
            }
        })
    }

    fn close(&self, py: Python<'_>, seconds: f64) {
        self.0.close(py, seconds);
    }
}

fn find(id: &str) -> Result<&'static Operation> {
    Operation::find(id).ok_or_else(|| unknown(id))
}

fn as_input(json: &str) -> Input<'_> {
    Input::Json(json.as_bytes())
}

fn text(reply: Vec<u8>) -> Result<String> {
    String::from_utf8(reply).map_err(|_| Error::new(Code::Internal, "the reply is not UTF-8"))
}

fn at(path: &Path, cause: &io::Error) -> Error {
    Error::new(Code::Io, format!("{}: {cause}", path.display()))
}
