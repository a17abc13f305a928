//! Counts what calls cost.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::{Map, Value};

use super::transport::{Client, Failure, read_json};
use crate::Usage;

/// Called for each batch sent to a server: its tokens, its time with retries, and if it succeeded.
pub type OnCall = Arc<dyn Fn(Usage, Duration, bool) + Send + Sync>;

/// The tokens that a reply says it cost, in any provider's format.
pub(super) fn in_reply(reply: &Value) -> Option<Usage> {
    let usage = reply.get("usage").or_else(|| reply.pointer("/meta/billed_units"))?.as_object()?;
    let count = |names: &[&str]| names.iter().find_map(|name| usage.get(*name)?.as_u64());
    let output_tokens = count(&["completion_tokens", "output_tokens"]).unwrap_or(0);
    let input_tokens = count(&["prompt_tokens", "input_tokens"])
        .or_else(|| Some(count(&["total_tokens"])?.saturating_sub(output_tokens)))
        .unwrap_or(0);
    Some(Usage { input_tokens, output_tokens })
}

/// Makes a call whose reply is JSON of at most `limit` bytes, and reports it.
pub(super) fn metered<T>(
    client: &Client,
    on_call: &OnCall,
    body: Map<String, Value>,
    limit: u64,
    read: impl Fn(&Value) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let (start, mut usage) = (Instant::now(), Usage::default());
    let result = client.post(&body, |body| {
        let reply = read_json(body, limit)?;
        usage = in_reply(&reply).unwrap_or_default();
        read(&reply)
    });
    on_call(usage, start.elapsed(), result.is_ok());
    result
}
