//! A watcher's events, as server-sent events.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use remanent::Watcher;
use serde_json::json;

use super::Caller;
use super::stream::Sink;
use crate::shared::Shared;

/// How often a watch checks for a disconnected client or a shutdown.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
/// Proxies close idle connections.
const HEARTBEAT: Duration = Duration::from_secs(15);

/// Replaces the query's cursor with `Last-Event-ID`, which a reconnecting browser sends along with
/// its original URL.
pub(super) fn resumed(query: String, last_event: Option<&str>) -> String {
    let Some(cursor) = last_event.filter(|cursor| !cursor.is_empty()) else { return query };
    let encoded: String = cursor.bytes().map(|byte| format!("%{byte:02X}")).collect();
    let others = query.split('&').filter(|pair| !pair.starts_with("cursor="));
    format!("{}&cursor={encoded}", others.collect::<Vec<_>>().join("&"))
}

/// Sends events until the server stops. An error means that the client has disconnected.
pub(super) fn follow(
    mut watcher: Watcher,
    shared: &Shared,
    caller: &Caller,
    sink: &mut Sink,
) -> io::Result<()> {
    sink.write_all(format!("event: ready\nid: {}\ndata: {{}}\n\n", watcher.cursor()).as_bytes())?;
    let mut last_sent = Instant::now();
    while !sink.is_closed() && !shared.is_stopping() {
        let events = watcher.wait(POLL_INTERVAL).map_err(Into::into);
        if events.as_ref().is_ok_and(Vec::is_empty) && last_sent.elapsed() < HEARTBEAT {
            continue;
        }
        let events = match caller.reauthenticate(shared).and(events) {
            Ok(events) => events,
            Err(error) => {
                let data = json!({ "error": error });
                return sink.write_all(format!("event: error\ndata: {data}\n\n").as_bytes());
            }
        };
        // Only the last event has an id, so a client that disconnects gets the whole batch again.
        let data: Vec<_> = events.iter().map(|event| format!("data: {}\n", json!(event))).collect();
        sink.write_all(format!("{}id: {}\n\n", data.join("\n"), watcher.cursor()).as_bytes())?;
        last_sent = Instant::now();
    }
    Ok(())
}
