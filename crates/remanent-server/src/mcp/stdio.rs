//! MCP on standard input and output, for a host that starts the process.

use std::sync::Arc;
use std::time::Duration;

use remanent::Memory;
use remanent_api::{Api, Error, Result};
use rmcp::service::ServerInitializeError;
use rmcp::transport::async_rw::AsyncRwTransport;

use super::Handler;
use crate::Settings;
use crate::load::Limiters;
use crate::server::runtime;

const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Serves one user's memory until standard input closes and all received calls have finished.
pub fn serve_mcp_on_stdio(memory: &Memory, user: &str, settings: &Settings) -> Result<()> {
    let limiters = Arc::new(Limiters::new(settings));
    let handler = Handler::new(Api::new(memory.clone()), user, Arc::clone(&limiters))?;
    let runtime = runtime(settings)?;
    let served = runtime.block_on(async {
        let pipes = AsyncRwTransport::new_server(tokio::io::stdin(), tokio::io::stdout())
            .with_max_line_length(memory.limits().request_bytes.max(1));
        match rmcp::serve_server(handler, pipes).await {
            Ok(service) => drop(service.waiting().await),
            Err(ServerInitializeError::ConnectionClosed(_)) => {}
            // Omit the cause, which quotes the client's input.
            Err(_) => return Err(Error::invalid("the client did not begin as MCP requires")),
        }
        // The SDK waits only a few seconds for calls in flight.
        while [&limiters.writes, &limiters.slow].iter().any(|limiter| limiter.in_flight() > 0) {
            tokio::time::sleep(POLL_INTERVAL).await;
        }
        Ok(())
    });
    // A thread may still be waiting for input.
    runtime.shutdown_background();
    served
}
