//! Remanent's operations as JSON in and JSON out, with who may call each.
//!
//! There is no HTTP here. The server, the MCP tools and the Python package all call this one table,
//! and the OpenAPI document is made from it.
//!
//! ```
//! use remanent_api::{Api, Input, Operation};
//!
//! # let folder = tempfile::tempdir()?;
//! # let memory = remanent::Options::new().model("none").open(folder.path().join("memory.db"))?;
//! let api = Api::new(memory);
//! let input = Input::Json(br#"{"messages": [{"user": "ana", "id": "m1", "text": "Hello"}]}"#);
//! let reply = api.call(Operation::find("add_messages").unwrap(), input)?;
//! assert_eq!(reply, br#"{"ids":["m1"]}"#);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod api;
mod error;
mod input;
mod openapi;
mod operation;
mod operations;

pub use api::Api;
pub use error::{Code, Error, Result};
pub use input::{Input, Measured, from_json, from_value};
pub use openapi::{openapi, openapi_entry};
pub use operation::{Form, Operation};
