//! Server-sent events, read so that a wait for them can end.

use std::io::{BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use remanent_api::{Code, Error, Result};
use serde_json::Value;

const MOST_UNREAD: usize = 1024;
/// How long the server has to say where the stream starts.
const FIRST_WORD: Duration = Duration::from_secs(5);

/// What stands between two blank lines. A keep-alive has neither field.
#[derive(Default)]
struct Block {
    id: Option<String>,
    data: Option<Value>,
}

pub struct Events {
    blocks: Receiver<Block>,
    first: Option<Block>,
    cursor: Option<String>,
}

impl Events {
    /// The reading thread ends with the first block after this is dropped.
    pub fn read(stream: impl Read + Send + 'static) -> Result<Self> {
        let (sender, blocks) = mpsc::sync_channel(MOST_UNREAD);
        thread::Builder::new()
            .spawn(move || forward(stream, &sender))
            .map_err(|cause| Error::new(Code::Io, format!("could not start a thread: {cause}")))?;
        Ok(Self { first: blocks.recv_timeout(FIRST_WORD).ok(), blocks, cursor: None })
    }

    pub fn wait(&mut self, patience: Duration) -> Result<Vec<Value>> {
        let first = match self.first.take().map_or_else(|| self.blocks.recv_timeout(patience), Ok) {
            Ok(block) => block,
            Err(RecvTimeoutError::Timeout) => return Ok(Vec::new()),
            Err(RecvTimeoutError::Disconnected) => {
                return Err(Error::new(Code::Unavailable, "the server ended the stream"));
            }
        };
        let mut events = Vec::new();
        for Block { id, data } in
            [first].into_iter().chain(self.blocks.try_iter().take(MOST_UNREAD))
        {
            self.cursor = id.or(self.cursor.take());
            events.extend(data.filter(|data| data["event"].is_string()));
        }
        Ok(events)
    }

    pub fn cursor(&self) -> Option<&str> {
        self.cursor.as_deref()
    }
}

fn forward(stream: impl Read, sender: &SyncSender<Block>) {
    let mut block = Block::default();
    for line in BufReader::new(stream).lines().map_while(Result::ok) {
        match line.split_once(':') {
            Some(("id", id)) => block.id = Some(id.trim().into()),
            Some(("data", json)) => block.data = serde_json::from_str(json).ok(),
            None if line.is_empty() && sender.send(std::mem::take(&mut block)).is_err() => return,
            _ => {}
        }
    }
}
