//! Remanent over HTTP and MCP, with a chat proxy and a console.
//!
//! The operations and their rules are in `remanent-api`. This crate adds the transports,
//! authentication and back-pressure.

mod connections;
mod console;
mod http;
mod load;
mod mcp;
mod observe;
mod proxy;
mod server;
mod settings;
mod shared;

pub use mcp::serve_mcp_on_stdio;
pub use observe::{LogFormat, start_logging};
pub use server::Server;
pub use settings::Settings;
