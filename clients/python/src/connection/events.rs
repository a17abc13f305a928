//! A server's stream of file changes. A thread reads it, so that a wait for them can time out.

use std::io::{BufReader, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use remanent_api::{Code, Error, Result};
use remanent_http::sse::{Event, EventReader};
use serde_json::Value;

const MOST_UNREAD: usize = 1024;
/// How long the server has to send its first event, which holds the starting cursor.
const FIRST_EVENT_TIMEOUT: Duration = Duration::from_secs(5);

pub struct Events {
    received: Receiver<Event>,
    first: Option<Event>,
    cursor: Option<String>,
}

impl Events {
    /// The reading thread ends at the first event or keep-alive after this is dropped.
    pub fn read(stream: impl Read + Send + 'static) -> Result<Self> {
        let (sender, received) = mpsc::sync_channel(MOST_UNREAD);
        thread::Builder::new()
            .spawn(move || forward(stream, &sender))
            .map_err(|cause| Error::io("start a thread", cause))?;
        Ok(Self { first: received.recv_timeout(FIRST_EVENT_TIMEOUT).ok(), received, cursor: None })
    }

    pub fn wait(&mut self, timeout: Duration) -> Result<Vec<Value>> {
        let first = match self.first.take().map_or_else(|| self.received.recv_timeout(timeout), Ok)
        {
            Ok(event) => event,
            Err(RecvTimeoutError::Timeout) => return Ok(Vec::new()),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Error::new(Code::Unavailable, "the server ended the stream"));
            }
        };
        let mut changes = Vec::new();
        for event in [first].into_iter().chain(self.received.try_iter().take(MOST_UNREAD)) {
            self.cursor = event.id.or(self.cursor.take());
            let data = serde_json::from_str::<Value>(&event.data).ok();
            changes.extend(data.filter(|data| data["event"].is_string()));
        }
        Ok(changes)
    }

    pub fn cursor(&self) -> Option<&str> {
        self.cursor.as_deref()
    }
}

fn forward(stream: impl Read, sender: &SyncSender<Event>) {
    let mut events = EventReader::new(BufReader::new(stream));
    while let Ok(Some(event)) = events.next_event()
        && sender.send(event).is_ok()
    {}
}
