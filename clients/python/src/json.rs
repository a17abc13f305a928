//! Converts results for Python: JSON, or an exception with an error code.

use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use remanent_api::{Code, Error, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

pyo3::create_exception!(_native, Failure, PyException, "Its arguments are a code and a message.");

/// Runs `work` with the GIL released.
pub fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T> + Send) -> PyResult<T> {
    py.detach(work).map_err(raise)
}

pub fn raise(error: Error) -> PyErr {
    Failure::new_err((error.code.to_string(), error.message))
}

pub fn parse<T: DeserializeOwned>(json: &str) -> Result<T> {
    remanent_api::from_json(json.as_bytes())
}

pub fn encode(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(|cause| Error::new(Code::Internal, cause.to_string()))
}

pub fn unknown(name: &str) -> Error {
    Error::invalid(format!("there is no call `{name}`"))
}
