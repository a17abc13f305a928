//! Remanent over HTTP and MCP, with a chat proxy and a console.
//!
//! The operations and their rules are in `remanent-api`. This crate carries them, finds out who is
//! calling, and bounds the work in hand.

mod connections;
mod console;
mod echo;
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
