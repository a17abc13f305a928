//! Requests that hold several others. They answer 200 even when some of those have failed.

use std::thread;

use backon::BackoffBuilder;
use serde_json::Value;

use super::{READ_BACKOFF, Transport, WRITE_BACKOFF};
use crate::{Error, Result};

const LINES: &str = "application/x-ndjson";

impl Transport {
    /// Sends `operations`, each one or two whole lines, and retries those that fail transiently.
    ///
    /// A conflict counts as done, since a later version is stored, and so does deleting a missing
    /// document.
    pub fn bulk(&self, path: &str, first: &str, operations: &[String]) -> Result<()> {
        let mut waiting: Vec<&str> = operations.iter().map(String::as_str).collect();
        let mut delays = WRITE_BACKOFF.build();
        loop {
            waiting.splice(..0, Some(first).filter(|first| !first.is_empty()));
            let reply = self.send("POST", path, Some((LINES, &waiting.concat())), WRITE_BACKOFF)?;
            let items = reply["items"].as_array().filter(|items| items.len() == waiting.len());
            let (mut again, mut refusal) = (Vec::new(), None);
            for (operation, item) in waiting.into_iter().zip(items.ok_or_else(|| self.odd_reply())?)
            {
                let item = item.get("index").unwrap_or(&item["delete"]);
                match self.failure(item) {
                    _ if !item["status"].is_u64() => return Err(self.odd_reply()),
                    None | Some(Error::Refused { status: 409, .. }) => {}
                    Some(error) if error.may_pass() => {
                        again.extend(Some(operation).filter(|&it| it != first));
                        refusal = Some(error);
                    }
                    Some(error) => return Err(error),
                }
            }
            match (refusal, delays.next()) {
                (None, _) => return Ok(()),
                (Some(error), None) => return Err(error),
                (_, Some(delay)) => thread::sleep(delay),
            }
            waiting = again;
        }
    }

    /// Runs searches that share a header, and returns their replies in order.
    pub fn searches(&self, path: &str, header: &Value, bodies: &[Value]) -> Result<Vec<Value>> {
        if bodies.is_empty() {
            return Ok(Vec::new());
        }
        let lines: String = bodies.iter().map(|body| format!("{header}\n{body}\n")).collect();
        let mut delays = WRITE_BACKOFF.build();
        loop {
            let mut reply = self.send("POST", path, Some((LINES, &lines)), READ_BACKOFF)?;
            let replies = match reply.get_mut("responses").map(Value::take) {
                Some(Value::Array(replies)) if replies.len() == bodies.len() => replies,
                _ => return Err(self.odd_reply()),
            };
            let check = |reply| self.failure(reply).map_or_else(|| self.check_whole(reply), Err);
            match (replies.iter().try_for_each(check), delays.next()) {
                // The shards of an index that has just been made take a moment to start.
                (Err(Error::Refused { status: 503, .. }), Some(delay)) => thread::sleep(delay),
                (checked, _) => return checked.map(|()| replies),
            }
        }
    }

    fn failure(&self, item: &Value) -> Option<Error> {
        let status = item["status"].as_u64().and_then(|status| status.try_into().ok());
        item.get("error").map(|_| self.refusal(status.unwrap_or(500), item))
    }
}
