//! Remanent over HTTP and MCP, with a chat proxy and a console.
