//! The native half of the Python package. Its inputs and outputs are JSON.
//!
//! Two rules keep the interpreter safe. Anything that may block releases the GIL first. And no Rust
//! thread runs Python: custom code is [requested](memoryscope) through a queue, so the interpreter
//! can exit at any moment.

mod connection;
mod json;
mod memoryscope;
mod resource;
mod settings;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("Failure", module.py().get_type::<json::Failure>())?;
    module.add_class::<connection::Connection>()?;
    module.add_class::<connection::Watch>()?;
    module.add_class::<memoryscope::Service>()?;
    module.add_class::<memoryscope::Requests>()?;
    module.add_class::<memoryscope::Request>()?;
    module.add_function(wrap_pyfunction!(settings::default_store, module)?)?;
    module.add_function(wrap_pyfunction!(memoryscope::read_document, module)?)?;
    Ok(())
}
