//! `LISTEN`, on one connection for all of a store's watchers. Behind a pooler they poll instead,
//! since the session would pass to other clients, and its notifications with it.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use super::connector::{Connector, no_thread};
use crate::subscribers::Subscribers;
use crate::{Result, Watch};

const RECONNECT_EVERY: Duration = Duration::from_millis(250);
const POLL_EVERY: Duration = Duration::from_millis(100);

/// Listens for as long as the store or any of its watchers lives.
pub struct Listener {
    subscribers: Arc<Subscribers>,
    events: Sender<Event>,
}

enum Event {
    Disconnected,
    Stop,
}

impl Listener {
    pub fn start(connector: &Arc<Connector>) -> Result<Arc<Self>> {
        let (events, received) = mpsc::channel();
        let (connector, subscribers) = (Arc::clone(connector), Arc::default());
        let listener = Self { subscribers: Arc::clone(&subscribers), events: events.clone() };
        thread::Builder::new()
            .name("remanent-listen".to_owned())
            .spawn(move || keep_listening(&connector, &subscribers, &events, &received))
            .map_err(no_thread)?;
        Ok(Arc::new(listener))
    }

    /// It need not wait for the connection, since everyone gets a hint once that is listening.
    pub fn subscribe(self: &Arc<Self>, topic: i64) -> Box<dyn Watch> {
        self.subscribers.add(topic.to_string().into_bytes(), self.clone())
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let _ = self.events.send(Event::Stop);
    }
}

fn keep_listening(
    connector: &Connector,
    subscribers: &Arc<Subscribers>,
    events: &Sender<Event>,
    received: &Receiver<Event>,
) {
    loop {
        let (notified, events) = (subscribers.clone(), events.clone());
        let connection = connector.connect_with(move |payload| match payload {
            Some(topic) => notified.hint(topic.as_bytes()),
            None => _ = events.send(Event::Disconnected),
        });
        let listening = match connection {
            Ok(open) if open.is_pooled() => break,
            Ok(mut open) => open.listen(&connector.settings.schema).ok().map(|()| open),
            Err(_) => None,
        };
        // Something may have been missed. While there is no connection, this makes readers poll.
        subscribers.hint_all();
        while listening.as_ref().is_some_and(|connection| connection.is_usable()) {
            if !matches!(received.recv(), Ok(Event::Disconnected)) {
                return;
            }
        }
        match received.recv_timeout(RECONNECT_EVERY) {
            Ok(Event::Disconnected) | Err(RecvTimeoutError::Timeout) => {}
            Ok(Event::Stop) | Err(RecvTimeoutError::Disconnected) => return,
        }
    }
    while let Ok(Event::Disconnected) | Err(RecvTimeoutError::Timeout) =
        received.recv_timeout(POLL_EVERY)
    {
        subscribers.hint_all();
    }
}
